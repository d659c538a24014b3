//! What UCI has for a board that knows no rules: marks, game files, proofs, reviews and the bench.

use std::fs;

use fivefold::grid::Size;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::{Value, json};

use crate::client::{Client, QUIET};
use crate::common::{Folder, assert_holds, fixture};
use crate::uci::uci;

const WIN: &str = "position startpos moves h8a1i8a4j9a7j10a10";

fn upload(client: &mut Client, bytes: impl AsRef<[u8]>) -> &mut Client {
    for part in bytes.as_ref().chunks(1000) {
        client.send(&format!("data {}", percent_encode(part, NON_ALPHANUMERIC)));
    }
    client
}

fn download(client: &mut Client, format: &str) -> String {
    client.send(&format!("save {format}"));
    let parts = std::iter::repeat_with(|| client.expect("*")).take_while(|line| line != "saved");
    let text: String = parts.map(|line| line.strip_prefix("data ").unwrap().to_owned()).collect();
    percent_decode_str(&text).decode_utf8().unwrap().into_owned()
}

#[test]
fn marks_name_the_row_the_foul_or_the_forbidden_points() {
    let mut client = uci("setoption name Rule value renju");
    for (moves, marks) in [
        ("h8", "marks"),
        ("g8a1i8a3h7a5h9a7", "marks forbidden h8"),
        ("g8a1i8a3h7a5h9a7h8", "marks foul h8"),
        ("h8a1i8a3j8a5k8a7l8", "marks row h8 i8 j8 k8 l8"),
    ] {
        client.send(&format!("position startpos moves {moves}\nmarks")).expect(marks);
    }
}

#[test]
fn the_chances_of_a_line_add_up() {
    let mut client = uci(&format!("setoption name UCI_ShowWDL value true\nposition startpos moves {QUIET}"));
    client.send("setoption name MultiPV value 3\ngo depth 4");
    let line = client.expect("info depth 4 * wdl *");
    let shares = line.split(' ').skip_while(|&word| word != "wdl").skip(1).take(3);
    assert_eq!(shares.map(|share| share.parse::<u32>().unwrap()).sum::<u32>(), 1000);
    client.expect("bestmove *");
    client
        .send("position startpos moves h8a1i8a3j8a5k8a7\ngo depth 2")
        .expect("info * mate 1 wdl 1000 0 0 *");
}

#[test]
fn a_game_keeps_everything_on_its_way_through_json() {
    let long = "棋 100% ".repeat(900);
    let sgf = format!(
        "(;SZ[20:8]RU[renju]PB[René]RE[W+R]EV[a\\]b]AB[aa][bb]AW[cc]PL[W];W[dd]C[120ms\n{long}]LB[aa:x][bb:y]\
         (;B[];W[ee];AE[aa]PL[W];C[only words])(;B[ff]5A[gg];B[hh]))"
    );
    let mut client = uci("");
    upload(&mut client, &sgf).send("load").expect("loaded 1 of 1");
    let (before, json) = (download(&mut client, "sgf"), download(&mut client, "json"));
    assert_holds(&before, long.trim_end());
    upload(&mut client, &json).send("load json").expect("loaded 1 of 1");
    assert_eq!(download(&mut client, "sgf"), before);
    assert_eq!(download(&mut client, "json"), json);
    let game: Value = serde_json::from_str(&json).unwrap();
    assert_eq!([&game["size"], &game["black"], &game["result"]], ["20x8", "René", "white"]);
    assert_eq!(game["nodes"][2], json!({ "depth": 2, "move": ["black", "pass"] }));
    assert_holds(&download(&mut client, "svg"), "René (Black)");
}

#[test]
fn a_file_loads_as_it_converts() {
    let (mut client, path) = (uci(""), fixture("records/game.psq"));
    upload(&mut client, fs::read(&path).unwrap()).send("load name game.psq").expect("loaded 1 of 1");
    let converted = Folder::new().with_fixture("records/game.psq").run("convert game.psq - --to sgf").stdout;
    assert_eq!(download(&mut client, "sgf").trim_end(), converted.trim_end());
}

#[test]
fn a_refused_game_leaves_the_loaded_one() {
    let mut client = uci("save sgf");
    client.expect("ERROR no game is loaded");
    upload(&mut client, "(;B[aa])(;B[hh];W[hh])")
        .send("load game 2")
        .expect("warning line 1: move 2: h8 is occupied*");
    client.expect("loaded 2 of 2");
    let game = |nodes: Value| json!({ "size": "15", "nodes": nodes }).to_string();
    let stone = |depth: usize| json!({ "depth": depth, "move": ["black", "h8"] });
    for (data, command, error) in [
        (String::new(), "load", "the file is empty"),
        ("dear sir".into(), "load", "*does not start a game*"),
        ("h8".into(), "load game 2", "the last game is number 1"),
        ("h8".into(), "load quickly", "expected json, game N or name NAME*"),
        ("h8".into(), "load json", "expected value*"),
        (game(json!([{}, stone(2)])), "load json", "node 1 cannot have depth 2"),
        (game(json!([{}, stone(1), stone(2)])), "load json", "node 2: h8 is occupied"),
        (game(json!([stone(0)])), "load json", "node 0: a move needs a node of its own*"),
        (game(json!([{ "properties": [["X[];B", ["aa"]]] }])), "load json", "*cannot name a property"),
        (String::new(), "save psq", "expected sgf, svg or json*"),
    ] {
        upload(&mut client, data).send(command).expect(&format!("ERROR {error}"));
    }
    assert_holds(&download(&mut client, "sgf"), ";B[hh])");
}

#[test]
fn a_proof_beats_every_first_defence() {
    let mut client = uci(&format!("{WIN}\nproofmove"));
    client.expect("proofmove none");
    client.send("solve").expect("solution win *");
    let mut ask = |moves: &str, query: &str| {
        let answer = client.send(&format!("{WIN} {moves}\n{query}")).expect(&format!("{query}*"));
        answer.split(' ').skip(1).map(str::to_owned).collect::<Vec<_>>()
    };
    let first = ask("", "proofmove").concat();
    let defences = ask(&first, "legalmoves");
    assert_eq!(defences.len(), Size::default().area() - 9);
    for (index, defence) in defences.iter().enumerate() {
        let mut moves = format!("{first} {defence}");
        loop {
            moves += &format!(" {}", ask(&moves, "proofmove").concat());
            let replies = ask(&moves, "legalmoves");
            let Some(reply) = replies.get(index * 7 % replies.len().max(1)) else { break };
            moves += &format!(" {reply}");
        }
        assert_eq!(ask(&moves, "outcome"), ["black"], "{moves}");
    }
    assert_eq!(ask("o15 o14", "proofmove"), ["none"]);
}

#[test]
fn a_review_has_a_verdict_for_each_move_and_can_be_stopped() {
    let mut client = uci("data h8h9i8i9j8a1k8g8l8\nload\nreview");
    client.expect("loaded 1 of 1");
    client.expect("ERROR a review needs a movetime, a depth or nodes");
    client.send("review nodes 3000").expect("info review 9 of 9");
    let verdicts: Vec<String> =
        (0..=9).map(|number| client.expect(&format!("verdict {number} black *"))).collect();
    client.expect("reviewed 9");
    assert_holds(&verdicts[6], "black 1.0000 mark losing-move better ");
    client.send("review movetime 3600000\nstop").expect("reviewed stopped");
}

#[test]
fn the_bench_gives_the_signature_of_the_command() {
    let signature = Folder::new().json("bench --depth 4")["nodes"].clone();
    let mut client = uci("bench 4");
    client.expect(&format!("bench nodes {signature} time *"));
    client.send("bench 60\nstop").expect("bench stopped");
}
