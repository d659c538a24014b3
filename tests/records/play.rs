//! `play`, through a pipe.

use fivefold::game::{Colour, Outcome};

use crate::support::*;

/// Plays `lines`, which are split at `/`, and returns what was printed and the game's moves at the end.
fn play(folder: &Folder, options: &str, lines: &str) -> (String, String) {
    let input = format!("{lines}/save end.sgf/quit/a1").replace('/', "\r\n");
    let printed = folder.run_with_input(&format!("play --time 10ms --threads 1 {options}"), input);
    (printed.out, main_line(&clean(folder.read("end.sgf"))))
}

#[test]
fn a_bad_move_gets_its_reason_and_another_try() {
    let lines = "h8/g8/z99/15,0/nonsense/save nowhere.lib/load missing.sgf/ 0 , 0 /H8";
    let (out, moves) = play(&Folder::new(), "g8a1i8a3h7a5h9a7 --side both --rule renju", lines);
    let reasons = ["h8 is forbidden to Black: double three", "g8 is occupied", "z99 is off", "15,0 is off"];
    for wanted in
        reasons.into_iter().chain(["'nonsense' is neither", "'lib' is not", "missing.sgf", " X  !  X "])
    {
        assert_holds(&out, wanted);
    }
    assert_eq!(moves, "g8a1i8a3h7a5h9a7a15h8");
    assert!(!out.contains('\x1b'));
}

#[test]
fn undo_and_redo_go_by_the_persons_turns() {
    let folder = Folder::new().with("a.pos", "h8i9j7a1b2");
    assert_eq!(play(&folder, "a.pos --move 4", "undo").1, "h8i9");
    assert_eq!(play(&folder, "a.pos --move 4", "undo/undo/undo/redo").1, "h8i9");
    assert_eq!(play(&folder, "a.pos --side white", "undo/undo/undo").1, "h8");
    let (out, moves) = play(&folder, "a.pos --side both", "undo/undo/c3/redo");
    assert_holds(&out, "nothing to redo");
    assert_eq!(moves, "h8i9j7c3");
}

#[test]
fn the_engine_hints_answers_and_wins() {
    let folder = Folder::new();
    assert_holds(&play(&folder, "h8g8i8a1j8a3k8 --side white", "hint").0, "Hint: l8");
    let (out, moves) = play(&folder, "h8g8i8a1j8a3k8 --side white --strength 1", "a5/a7");
    assert_holds(&out, " O (X)(X)(X)(X)[X] ");
    assert_holds(&out, "Black wins with h8 i8 j8 k8 l8.\nthe game is over");
    assert_eq!(moves, "h8g8i8a1j8a3k8a5l8");
    assert_eq!(clean(folder.read("end.sgf")).result, Some(Outcome::Win(Colour::Black)));
}

#[test]
fn the_engine_can_be_watched_to_the_end() {
    let folder = Folder::new();
    play(&folder, "--side none --size 5", "");
    assert!(clean(folder.read("end.sgf")).final_position().outcome().is_some());
}

#[test]
fn any_file_loads_and_replays() {
    for name in FIXTURES {
        let folder = Folder::new().with("my game", fixture(name));
        let (out, moves) = play(&folder, "--side both", "load \"my game\" --move 2/replay/redo");
        assert_holds(out.split_once("1. Black played h8").unwrap().1, "2. White played i9");
        assert_eq!(moves, "h8i9j7");
    }
}

#[test]
fn an_unsaved_game_can_be_resumed() {
    let folder = Folder::new();
    for start in ["c3 --size 9x7", "--black 'c3 c4' --turn black --rule caro"] {
        let first = folder.run_with_input(&format!("play --side both {start}"), b"\xff\nd4");
        let second = folder.run(first.err.split_once("fivefold ").unwrap().1);
        let board = |out: &str| {
            out.rsplit("\n\n").next().unwrap().rsplit_once("  b  ").unwrap().0.replace(['[', ']'], " ")
        };
        assert_eq!(board(&second.out), board(&first.out));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_does_not_lose_the_game() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let mut command = Command::new(env!("CARGO_BIN_EXE_fivefold"));
    command
        .args(["play", "--side", "both"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"h8\ni9\nready\n").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("'ready'")));
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    assert_holds(&String::from_utf8_lossy(&output.stderr), "fivefold play h8i9 ");
}
