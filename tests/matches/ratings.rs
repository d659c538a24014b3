//! `fivefold rate`.

use serde_json::{Value, json};

use crate::common::{Folder, assert_holds};

/// `count` games with this result, as c-gomoku-cli writes them. Each has a first move of its own.
fn games(rule: u8, black: &str, white: &str, result: &str, count: u8) -> String {
    let game = |index: u8| {
        let [x, y] = [index % 15, index / 15].map(|coordinate| char::from(b'a' + coordinate));
        format!("(;FF[4]GM[4]RU[{rule}]SZ[15]PB[{black}]PW[{white}]RE[{result}];B[{x}{y}]C[opening move])\n")
    };
    (0..count).map(game).collect()
}

/// At 3 to 1 with Black and evens with White, the lead and Black's advantage are each half of 400 log 3.
fn lopsided(strong: &str, weak: &str) -> String {
    let black = games(0, strong, weak, "B+1", 150) + &games(0, strong, weak, "W+1", 50);
    black
        + &games(0, weak, strong, "B+1", 80)
        + &games(0, weak, strong, "0", 40)
        + &games(0, weak, strong, "W+1", 80)
}

fn names(list: &Value) -> Vec<&str> {
    list["engines"].as_array().unwrap().iter().map(|engine| engine["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1.0, "{value} is not {expected}");
}

#[test]
fn a_chain_of_files_gives_one_list() {
    let folder = Folder::new().with("ab.sgf", lopsided("a", "b")).with("bc.sgf", lopsided("b", "c"));
    let list = folder.json("rate bc.sgf ab.sgf --anchor c=1000");
    assert_eq!((names(&list), &list["games"]), (vec!["a", "b", "c"], &json!(800)));
    for (engine, elo) in [1190.8, 1095.4, 1000.0].into_iter().enumerate() {
        assert_near(&list["engines"][engine]["elo"], elo);
    }
    assert_near(&list["black_advantage"]["elo"], 95.4);
    assert_eq!(list["engines"][2]["elo_interval"], json!([1000.0, 1000.0]));
    assert_eq!(list["engines"][1]["against"], json!({ "a": [130, 40, 230], "c": [230, 40, 130] }));
    assert_near(&folder.json("rate bc.sgf ab.sgf")["engines"][1]["elo"], 0.0);
    assert_holds(&folder.run("rate bc.sgf ab.sgf").stdout, "+230 =40 -130");
}

#[test]
fn a_game_in_a_folder_and_in_its_file_counts_once() {
    let folder = Folder::new();
    folder.run(
        "match --engine random name=A --engine random name=B --opening-rule swap2 --size 7 --games 6 --out m",
    );
    let run = folder.run("rate m m/games/00002.sgf m --json").saying("7 games that repeated");
    assert_eq!(run.json()["games"], 6);
}

#[test]
fn rules_are_kept_apart_and_strangers_are_named() {
    let freestyle = games(0, "a", "b", "B+1", 2) + &games(0, "b", "c", "0", 1) + &games(0, "x", "y", "0", 1);
    let unrated = "(;GM[4]PB[a]RE[B+1];B[aa])(;GM[4]PB[a]PW[b];B[aa])";
    let folder = Folder::new().with("all.sgf", freestyle + &games(4, "a", "b", "W+1", 2) + unrated);
    let run =
        folder.run("rate all.sgf --json").saying("1 game without two").saying("1 game without a result");
    let lists = run.json_lines();
    assert_eq!((names(&lists[0]), &lists[0]["rule"]), (vec!["b", "a"], &json!("renju")));
    assert_eq!((&lists[1]["games"], &lists[1]["unconnected"]), (&json!(3), &json!(["x", "y"])));
    assert_holds(&folder.run("rate all.sgf --anchor x=0").stdout, "connects them to the list: a, b, c");
    folder.refuses("rate all.sgf --pgn all.pgn", "would mix");
}

#[test]
fn the_pgn_holds_each_result_and_replaces_no_games() {
    let sgf = games(0, "a \"1\"", "b", "B+1", 2) + &games(0, "b", "a \"1\"", "0", 1);
    let folder = Folder::new().with("g.sgf", &sgf).with("other.sgf", &sgf);
    for _ in 0..2 {
        folder.run("rate g.sgf --pgn r.pgn");
    }
    let pgn = folder.read("r.pgn");
    assert_eq!(pgn.matches("[White \"b\"]\n[Black \"a '1'\"]\n[Result \"0-1\"]\n\n0-1\n").count(), 2);
    assert_eq!(pgn.matches("[Result ").count(), 3);
    folder.refuses("rate g.sgf --pgn g.sgf", "this command reads");
    folder.refuses("rate g.sgf --pgn other.sgf", "not a .sgf file");
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::new().with("g.sgf", games(0, "a", "b", "0", 1)).with("moves.pos", "h8i9\n");
    folder.refuses("rate g.sgf --anchor nobody=0", "nobody");
    folder.refuses_usage("rate g.sgf --anchor a=nan", "NAME=ELO");
    folder.refuses("rate moves.pos", "no game to rate");
    folder.refuses("rate missing.sgf", "missing.sgf");
    folder.refuses("rate .", "not the folder of a match");
}

#[test]
fn several_anchors_all_hold_and_join_their_groups() {
    let all = lopsided("a", "b") + &lopsided("b", "c") + &lopsided("x", "y");
    let folder = Folder::new().with("all.sgf", all);
    let list = folder.json("rate all.sgf --anchor a=300 --anchor c=100 --anchor y=-500");
    assert_eq!((names(&list), &list["anchors"]), (vec!["a", "b", "c", "x", "y"], &json!(["a", "c", "y"])));
    for (engine, elo) in [300.0, 200.0, 100.0, -404.6, -500.0].into_iter().enumerate() {
        assert_near(&list["engines"][engine]["elo"], elo);
    }
    folder.refuses("rate all.sgf --anchor a=1 --anchor a=2", "twice");
}

#[test]
fn its_own_pgn_gives_the_same_list() {
    let folder = Folder::new().with("g.sgf", lopsided("a", "b").replace("RU[0]SZ[15]", "RU[4]SZ[17]"));
    let list = folder.json("rate g.sgf --pgn r.pgn");
    assert_eq!((&list["rule"], &list["size"]), (&json!("renju"), &json!("17")));
    assert_eq!(folder.json("rate r.pgn"), list);
}

#[test]
fn the_results_of_gomocups_judge_are_rated_across_tournaments() {
    let game = |white, black, score| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{score}\"]\n\n1. d4 d5 {score}\n\n")
    };
    let first = game("0#OAK", "1#ELM", "1-0").repeat(2) + &game("1#ELM", "0#OAK", "1/2-1/2");
    let folder = Folder::new().with("1.pgn", first).with("2.pgn", game("0#ELM", "1#OAK", "0-1"));
    let run = folder.run("rate 1.pgn 2.pgn --json");
    assert_eq!((names(&run.json()), run.stderr.as_str()), (vec!["OAK", "ELM"], ""));
    assert_eq!(run.json()["engines"][0]["against"], json!({ "ELM": [3, 1, 0] }));
}

#[test]
fn with_tied_ratings_the_los_is_over_the_next_row() {
    let both_ways = |a, b, [first, second]: [&str; 2]| games(0, a, b, first, 9) + &games(0, b, a, second, 9);
    let sweeps = ["a", "b", "c"].map(|name| both_ways(name, "weak", ["B+1", "W+1"])).concat();
    let list = Folder::new().with("g.sgf", sweeps).json("rate g.sgf");
    assert_eq!(names(&list), ["a", "b", "c", "weak"]);
    let los = [0, 1, 2, 3].map(|engine| list["engines"][engine]["los"].as_f64());
    assert!(los[..2] == [Some(0.5); 2] && los[2] > Some(0.95) && los[3].is_none(), "{los:?}");
}

#[test]
fn more_players_than_can_be_rated_are_refused() {
    let pairs = (0..5001).map(|pair| games(0, &format!("a{pair}"), &format!("b{pair}"), "0", 1));
    Folder::new().with("g.sgf", pairs.collect::<String>()).refuses("rate g.sgf", "limit of 10000 players");
}
