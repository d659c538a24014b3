//! Importing games, and finding them again.

use std::collections::BTreeMap;

use fivefold::game::{Colour, Outcome, Position, Rule};
use fivefold::grid::{Point, Size};
use fivefold::record::Record;
use fivefold::study::Study;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use crate::common::{Folder, assert_holds};
use crate::{column, show, studied};

fn assert_has_the_fixtures_games(folder: &Folder, study: &str) {
    let page = show(folder, study, "h8h9i9i7");
    assert_eq!((column(&page, "move"), column(&page, "wins")), (json!(["o15", "j10"]), json!([0, 1])));
    assert_eq!(
        (&page["games"], &page["draws"], &page["labels"]),
        (&json!(2), &json!(1), &json!({"j10": "A"}))
    );
    assert_eq!(show(folder, study, "h8h7g7g9")["labels"], json!({"f6": "A"}));
    assert_eq!(show(folder, study, "i9i7h8h9j10")["comment"], "The point.");
    assert_eq!(show(folder, study, "")["comment"], "");
    let opening = &show(folder, study, "h8h9")["moves"][0];
    assert_eq!(
        [&opening["score"], &opening["depth"], &opening["mirrors"]],
        [&json!(120), &json!(20), &json!(["g9"])]
    );
    assert_eq!(opening["comment"], "花月, \"flower moon\".");
    assert_eq!(show(folder, study, "h8i9f6")["result"], "win");
    let games = folder.json_lines(&format!("games {study} h8h9i9i7 --rule renju --player cy"));
    assert_eq!((games.len(), &games[0]["next"], &games[0]["moves"][1]), (1, &json!("o15"), &json!("g7")));
}

#[test]
fn move_orders_and_mirror_images_are_joined() {
    assert_has_the_fixtures_games(&studied(), "my.study");
}

#[test]
fn a_study_of_one_rule_and_size_needs_neither() {
    let folder = Folder::for_subcommand("study")
        .with("a.sgf", "(;RU[caro]SZ[20]PB[Ann];B[aa];W[bb])")
        .with("b.pos", "a20t1");
    folder.run("import my.study a.sgf");
    assert_holds(&folder.run("import my.study b.pos").stderr, "caro is taken");
    assert_eq!(folder.json("show my.study a20")["games"], 2);
    assert_eq!(folder.json("show my.study b.pos")["games"], 1);
    assert_eq!(folder.json_lines("games my.study").len(), 2);
    assert_holds(&folder.run("export my.study - a20 --to sgf").stdout, "SZ[20]");
    folder.run("grow my.study a20 --positions 1 --nodes 1000");
    assert_holds(&folder.run("show my.study a20").stdout, "caro 20");

    folder.write("c.sgf", "(;RU[renju]PB[Bo];B[hh])");
    folder.run("import my.study c.sgf");
    assert_eq!(folder.json("show my.study")["games"], 0);
    assert_eq!(folder.json("show my.study --rule caro")["games"], 2);
}

#[test]
fn games_are_picked_by_player_colour_and_result() {
    let games = [
        ("Ann", "Bo", "B+R"),
        ("Bo", "Ann", "B+R"),
        ("Cy", "Ann", "W+R"),
        ("Ann", "Cy", "W+R"),
        ("Cy", "Ann", "0"),
    ];
    let sgf =
        games.map(|(black, white, result)| format!("(;PB[{black}]PW[{white}]RE[{result}];B[hh])")).concat();
    let folder = Folder::new().with("all.sgf", &sgf);
    folder.run("study import my.study all.sgf");
    for (filter, wanted) in [
        ("--player ann --colour white --result loss", &[2][..]),
        ("--player ann --result loss", &[2, 4]),
        ("--player ANN --colour black", &[1, 4]),
        ("--colour white --result win", &[3, 4]),
        ("--result draw", &[5]),
    ] {
        let found = folder.json_lines(&format!("study games my.study {filter}"));
        assert_eq!(
            json!(found.iter().map(|game| &game["game"]).collect::<Vec<_>>()),
            json!(wanted),
            "{filter}"
        );
        folder.run(&format!("convert all.sgf some.sgf --force {filter}"));
        let key = |game: &serde_json::Value| json!([game["players"], game["result"]]);
        assert!(folder.json_lines("show some.sgf").iter().map(key).eq(found.iter().map(key)), "{filter}");
    }
    assert_eq!(folder.json("study games my.study --player ann --result loss --limit 1")["game"], 2);
    folder.refuses("study games my.study --result loss", "--result needs --player or --colour");
    folder.refuses("convert all.sgf none.lib --player nobody", "there is no such game");
    folder.refuses("convert all.sgf all.sgf --force --result draw", "this command reads all.sgf");
    assert_eq!(folder.read("all.sgf"), sgf);
}

#[test]
fn version_1_opens_whole() {
    let folder =
        Folder::for_subcommand("study").with_fixture("study/v1.study").with_fixture("study/games.sgf");
    assert_has_the_fixtures_games(&folder, "v1.study");
    let grown = folder.json("grow v1.study h8i9 --positions 2 --nodes 1000");
    assert!(grown["searches"] == 0 && grown["score"].is_number());
    assert_eq!(folder.json("import v1.study games.sgf")["known_games"], 2);
}

#[test]
fn the_same_input_twice_adds_nothing() {
    let folder = studied();
    let again = folder.json("import my.study games.sgf");
    assert_eq!(
        ["games", "known_games", "positions", "updates"].map(|key| again[key].as_u64().unwrap()),
        [0, 2, 0, 0]
    );
}

#[test]
fn sgf_and_another_study_carry_everything() {
    let folder = studied();
    folder.run("export my.study all.sgf");
    for (study, source) in [("a.study", "all.sgf"), ("b.study", "my.study")] {
        folder.run(&format!("import {study} {source}"));
        assert_has_the_fixtures_games(&folder, study);
        assert_eq!(folder.json(&format!("import my.study {study}"))["updates"], 0);
    }
}

#[test]
fn a_merge_keeps_both_comments_and_the_deeper_result() {
    let other = "(;RU[renju];B[hh](;W[gh];B[gg]C[score -50, depth 9\nMine.])(;W[aa]))";
    let folder = studied().with("other.sgf", other);
    folder.run("import my.study other.sgf games.sgf other.sgf");
    let page = show(&folder, "my.study", "h8h9i9");
    assert_eq!((&page["score"], &page["comment"]), (&json!(-120), &json!("花月, \"flower moon\".\n\nMine.")));
}

#[test]
fn games_are_found_by_the_words_of_a_name() {
    let folder = studied();
    let count = |options: &str| folder.json_lines(&format!("games my.study --rule renju {options}")).len();
    let options = ["", "--player 'LEE, ann'", "--player bo", "--player an", "--limit 1", "h8h9", "h8a1"];
    assert_eq!(options.map(count), [2, 2, 1, 0, 1, 1, 0]);
    assert_holds(
        &folder.run("games my.study h8h9 --rule renju --sgf out.sgf").stdout,
        "Ann Lee  Bo     1-0     i9",
    );
    assert_holds(&folder.read("out.sgf"), "C[A quick one.]");
}

#[test]
fn a_game_is_listed_once_if_both_players_fit() {
    let folder = studied().with("sisters.sgf", "(;RU[renju]PB[Di Lee]PW[Eve Lee];B[hh];W[aa])");
    folder.run("import my.study sisters.sgf");
    let count = |options: &str| folder.json_lines(&format!("games my.study --rule renju {options}")).len();
    assert_eq!(["--player lee", "h8a1 --player lee", "--player lee --limit 2"].map(count), [3, 1, 2]);
}

#[test]
fn the_wrong_rule_shows_what_is_there() {
    assert_holds(
        &studied().run("show my.study h8 --rule caro").stdout,
        "nothing here. It holds:\nrule   size  games",
    );
}

/// The stones of the least image, found by turning the board.
fn shape(size: Size, moves: &[Point]) -> Vec<(Point, usize)> {
    let (last, mut moves, mut images) = (size.width() - 1, moves.to_vec(), Vec::new());
    for step in 0..8 {
        let turn =
            |&Point { x, y }: &Point| if step == 4 { Point::new(y, x) } else { Point::new(last - y, x) };
        moves = moves.iter().map(turn).collect();
        let mut stones: Vec<_> = moves.iter().copied().zip((0..2).cycle()).collect();
        stones.sort_unstable();
        images.push(stones);
    }
    images.into_iter().min().unwrap()
}

#[test]
fn statistics_agree_with_a_scan_of_the_games() {
    let (folder, size) = (Folder::new(), Size::square(5).unwrap());
    let (study, mut random) = (Study::open(&folder.path("s")).unwrap(), Xoshiro256PlusPlus::seed_from_u64(3));
    let mut points: Vec<Point> = size.points().filter(|point| point.x % 2 + point.y % 2 == 0).collect();
    let mut games = Vec::new();
    for _ in 0..3 {
        let mut edit = study.edit().unwrap();
        for _ in 0..100 {
            points.shuffle(&mut random);
            let mut record = Record::from_moves(size, &points[..6]).unwrap();
            record.players[Colour::Black] = Some(games.len().to_string());
            record.result = Some(Outcome::Win(Colour::after(games.len())));
            edit.add_record(&record).unwrap();
            games.push(points[..6].to_vec());
        }
        edit.commit().unwrap();
    }
    for (line, ply) in games.iter().zip((0..6).cycle()).take(60) {
        let position = Position::from_moves(size, Rule::Freestyle, &line[..ply]).unwrap();
        let (mut wanted, mut numbers) = (BTreeMap::<_, (u32, u32)>::new(), Vec::new());
        for (game, index) in games.iter().zip(0..) {
            if shape(size, &game[..ply]) == shape(size, &line[..ply]) {
                let (count, wins) = wanted.entry(shape(size, &game[..=ply])).or_default();
                (*count, *wins) = (*count + 1, *wins + u32::from(index % 2 == ply % 2));
                numbers.push(index as u32 + 1);
            }
        }
        // Rarely, two moves that are not mirror images lead to one position.
        let mut found = BTreeMap::<_, (u32, u32)>::new();
        for known in study.moves(&position).unwrap() {
            let (count, wins) =
                found.entry(shape(size, &[&line[..ply], &[known.point]].concat())).or_default();
            (*count, *wins) = (*count + known.results.games, *wins + known.results.wins);
        }
        assert_eq!(found, wanted);
        let listed = study.games(&position, None, usize::MAX).unwrap();
        assert_eq!(listed.iter().map(|game| game.number).collect::<Vec<_>>(), numbers);
    }
}
