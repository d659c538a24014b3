//! `fivefold book` and `fivefold openings`, and the engine's use of a book.

mod common;

use std::collections::BTreeSet;

use common::Folder;
use fivefold::game::Rule;
use fivefold::grid::Size;
use fivefold::record::openings;
use serde_json::{Value, json};

fn folder() -> Folder {
    Folder::new().with_fixture("book/games.sgf").with_fixture("book/v1.book")
}

/// Each listed move as `[move, games, wins, losses]`.
fn tallies(folder: &Folder, arguments: &str) -> Value {
    let listing = folder.json(&format!("book list --rule renju {arguments}"));
    let tally = |known: &Value| json!([known["move"], known["games"], known["wins"], known["losses"]]);
    listing["moves"].as_array().unwrap().iter().map(tally).collect()
}

/// What the engine says to a script under renju.
fn engine(folder: &Folder, script: &str) -> String {
    folder.run_with_input("", format!("START 15\nINFO rule 4\nINFO max_node 500\n{script}\n")).stdout
}

#[test]
fn mirror_images_and_variations_are_counted() {
    let folder = folder();
    assert_eq!(folder.json("book build new.book games.sgf")["moves"], 13);
    assert_eq!(tallies(&folder, "--book new.book"), json!([["h8", 3, 2, 1]]));
    assert_eq!(tallies(&folder, "--book new.book h8h9i9"), json!([["g7", 2, 0, 2]]));
    assert_eq!(tallies(&folder, "--book new.book h8i8i9"), json!([["g7", 2, 0, 2]]));
    assert_eq!(tallies(&folder, "--book new.book h8h9j10"), json!([["i8", 1, 0, 0]]));
    assert_eq!(folder.json("book list --book new.book --rule standard")["moves"], json!([]));
    assert_eq!(folder.json("book build new.book games.sgf --plies 1")["moves"], 3);
    assert_eq!(tallies(&folder, "--book new.book"), json!([["h8", 6, 4, 2]]));
}

#[test]
fn a_renlib_library_is_read_with_its_branches() {
    let folder = folder();
    let nodes = [0x78, 0x00, 0x68, 0x80, 0x69, 0x40, 0x69, 0x00, 0x9a, 0x40];
    let library = [&b"\xffRenLib\xff\x03\x00"[..], &[0xff; 10], &nodes].concat();
    folder.write("tree.lib", library);
    assert_eq!(folder.json("book build new.book tree.lib --rule renju")["moves"], 5);
    assert_eq!(tallies(&folder, "--book new.book h8").as_array().unwrap().len(), 2);
}

#[test]
fn a_set_up_is_a_start_and_a_pass_is_an_end() {
    let folder = folder();
    folder.write("odd.sgf", "(;GM[4]SZ[15]AB[hh][ii]AW[aa];W[jj];B[];W[bb];B[cc])");
    assert_eq!(folder.json("book build new.book odd.sgf --rule renju")["moves"], 1);
    assert_eq!(tallies(&folder, "--book new.book h8a15i7"), json!([["j6", 1, 0, 0]]));
}

#[test]
fn a_proof_adds_its_moves_and_no_win() {
    let folder = folder();
    folder.run("solve h8h9i8a1i9a15 --rule renju --threads 1 --proof win.proof");
    folder.run("book build new.book win.proof");
    assert_eq!(tallies(&folder, "--book new.book h8h9i8"), json!([["a1", 1, 0, 0]]));
}

#[test]
fn growth_is_the_same_in_steps_and_on_any_threads() {
    let folder = folder();
    let grow = |book: &str, more: &str| {
        folder.json(&format!("book grow {book} --size 12x9 --nodes 2000 {more}"))["searches"].clone()
    };
    assert_eq!(grow("whole.book", "--positions 60 --threads 1"), 60);
    assert_eq!(grow("steps.book", "--positions 41 --threads 3"), 41);
    assert_eq!(grow("steps.book", "--positions 60 --threads 2"), 19);
    assert_eq!(grow("steps.book", "--positions 60"), 0);
    assert_eq!(folder.read_bytes("whole.book"), folder.read_bytes("steps.book"));
}

#[test]
fn growth_scores_imported_positions_and_keeps_their_games() {
    let folder = folder();
    folder.json("book build new.book games.sgf");
    folder.json("book grow new.book --rule renju --positions 40 --nodes 2000");
    let listing = folder.json("book list --book new.book --rule renju h8h9j10");
    let moves = listing["moves"].as_array().unwrap();
    assert!(listing["nodes"] == 2000 && moves[0]["score"].is_i64() && moves[0]["playable"] == true);
    assert!(moves.iter().any(|known| known["move"] == "i8" && known["games"] == 1));
}

#[test]
fn a_book_of_version_1_opens() {
    let listing = folder().json("book list --book v1.book --rule renju");
    let known = json!({ "move": "h8", "score": 14, "games": 3, "wins": 2, "losses": 1, "playable": true });
    assert_eq!(listing, json!({ "nodes": 1000, "moves": [known], "proved": null }));
}

#[test]
fn the_engine_varies_its_book_moves_by_seed() {
    let folder = folder();
    let replies = |seed| engine(&folder, &format!("INFO seed {seed}\n{}", "BOARD\n7,7,2\nDONE\n".repeat(20)));
    let text = replies(1);
    assert_eq!(text.matches("MESSAGE book ev ").count(), 20);
    assert!(text.lines().filter(|line| line.contains(',')).collect::<BTreeSet<_>>().len() > 2);
    assert!(text == replies(1) && text != replies(2));
}

#[test]
fn the_book_yields_to_options_analysis_and_blocked_points() {
    let folder = folder();
    let position = "7,7,1\n7,6,2\nDONE";
    let own_book = engine(&folder, &format!("INFO book v1.book\nYXBLOCK\n8,6\nDONE\nBOARD\n{position}"));
    assert_eq!(own_book, "OK\nMESSAGE book\n6,6\n");
    for script in ["INFO use_book 0\nBEGIN", "YXNBEST 1", "YXBLOCK\n7,7\nDONE\nBEGIN", "BOARD\n0,0,3\nDONE"] {
        assert!(engine(&folder, script).starts_with("OK\nMESSAGE depth "), "{script}");
    }
}

#[test]
fn a_damaged_book_is_refused_and_left_alone() {
    let folder = folder();
    let mut bytes = folder.read_bytes("v1.book");
    bytes[40] ^= 1;
    folder.write("v1.book", &bytes);
    let message = "v1.book: this opening book is damaged or cut short\n";
    for command in ["book list --book v1.book", "book grow v1.book", "book build v1.book games.sgf"] {
        folder.refuses(command, message);
    }
    assert_eq!(folder.read_bytes("v1.book"), bytes);
    let said = engine(&folder, "INFO book v1.book\nBEGIN");
    assert!(
        said.starts_with(&format!("OK\nMESSAGE warning: INFO book: {message}MESSAGE depth "))
            && said.ends_with("\n7,7\n")
    );
    folder.write("more.sgf", folder.read("games.sgf"));
    folder.refuses("book build games.sgf more.sgf", "games.sgf: this is not a Fivefold opening book");
}

#[test]
fn openings_are_the_same_in_either_notation_and_on_any_threads() {
    let folder = folder();
    let list = |more: &str| {
        let arguments = format!("openings --count 3 --rule renju --size 13 --nodes 3000 --margin 300 {more}");
        folder.run(&arguments).stdout
    };
    let read = |text: &str| openings::parse(text, Size::square(13).unwrap(), Rule::Renju).unwrap();
    let offsets = list("--threads 1");
    assert_eq!(list("--threads 2 --notation moves --out list.txt"), "");
    let moves = folder.read("list.txt");
    assert!(offsets.contains(',') && !moves.contains(','));
    assert_eq!(read(&offsets), read(&moves));
    assert_eq!(BTreeSet::from_iter(read(&offsets)).len(), 3);
    assert_ne!(list("--threads 1 --seed 1"), offsets);
}
