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
    folder.run("match --engine random name=A --engine random name=B --swap2 --size 7 --games 6 --out m");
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
