//! `play`, through a pipe.

use crate::common::{Folder, assert_holds, fixture};
use crate::main_lines;

/// Plays `lines`, which are split at `/`, and returns what was printed and the game's moves at the end.
fn play(folder: &Folder, options: &str, lines: &str) -> (String, String) {
    let input = format!("{lines}/save end.sgf --force/quit/a1").replace('/', "\r\n");
    let printed = folder.run_with_input(&format!("play --time 10ms --threads 1 {options}"), input);
    (printed.stdout, main_lines(folder, "end.sgf").concat())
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
    assert_eq!(folder.json("show end.sgf")["result"], "black");
}

#[test]
fn a_game_can_be_analysed_solved_passed_and_resigned() {
    let folder = Folder::new();
    let (out, moves) = play(&folder, "h8h9i8a1j8a15 --side both", "analyse 2/solve/pass/pass/undo/a2/resign");
    for wanted in ["+M3  100%", "Main line: ", "Draw: both sides passed", "White won: resignation"] {
        assert_holds(&out, wanted);
    }
    assert_eq!(moves, "h8h9i8a1j8a15a2");
    assert_holds(&folder.read("end.sgf"), "RE[W+R]");
    assert_holds(&folder.read("end.sgf"), ";B[];W[an]");
}

#[test]
fn variations_and_comments_outlast_a_change_of_course() {
    let folder = Folder::new().with("a.sgf", "(;GM[4];B[hh]C[one](;W[ig]C[two];B[ji])(;W[hg]C[three]))");
    for (lines, main_line) in [("undo/undo/h9/a1", "h8h9a1"), ("undo/undo", "h8"), ("", "h8i9j7")] {
        assert_eq!(play(&folder, "a.sgf --side both", lines).1, main_line);
        for part in ["B[hh]C[one]", "W[ig]C[two]", "B[ji]", "W[hg]C[three]"] {
            assert_eq!(folder.read("end.sgf").matches(part).count(), 1, "{lines}: {part}");
        }
    }
}

#[test]
fn an_opening_is_prompted_saved_and_taken_up() {
    let folder = Folder::new();
    let (out, moves) =
        play(&folder, "--opening-rule soosyrv --side both", "a1/h8 h9 i9/pass/black/g8/9/2/undo/3/stay/g7");
    for wanted in [
        "a1 is not allowed here: the player must place a black stone at the centre",
        "D4 Kagetsu. The second player must stay White or swap to Black. Type stay or swap.",
        "The second player swapped to Black.",
        "from 1 to 8",
        "<?>",
    ] {
        assert_holds(&out, wanted);
    }
    assert_eq!(moves, "h8h9i9g8");
    folder.write("half.sgf", folder.read("end.sgf"));
    assert_eq!(play(&folder, "half.sgf --side both", "j10 i8/i7/i8/a1").1, "h8h9i9g8i8a1");
    assert_holds(&folder.read("end.sgf"), "Opening (soosyrv): h8 h9 i9 swap g8 n=3 stay ?g7 ?j10 ?i8 !i8");
}

#[test]
fn a_hint_in_the_opening_is_a_table_of_choices_that_can_be_typed() {
    let (folder, start) = (Folder::new(), "'h8 h9 h6' --opening-rule soosyrv --side both");
    let (out, _) = play(&folder, start, "hint");
    assert_holds(&out, "Chances  Then");
    let row = out.lines().find(|line| line.starts_with("stay ")).unwrap();
    let words: Vec<&str> = row.split_whitespace().take(3).collect();
    assert_eq!(play(&folder, start, &words.join(" ")).1, format!("h8h9h6{}", words[1]));
}

#[test]
fn the_engine_swaps_and_takes_the_colour_that_it_chose() {
    let folder = Folder::new();
    let (out, moves) = play(&folder, "--opening-rule swap", "h8 a1 i8/a3");
    assert_holds(&out, "The engine swapped to Black.");
    assert!(moves.starts_with("h8a1i8a3") && moves.len() > 8, "{moves}");
    assert_eq!(folder.json("show end.sgf")["players"]["black"], "Fivefold");
    assert_eq!(play(&folder, "--opening-rule swap", "h8 a1 i8/undo").1, "h8a1");
    let hint = folder.run_with_input("play --opening-rule rif --side both", "h8 h9 i9\nswap\ng8\ng7").stderr;
    assert_holds(&folder.run(hint.split_once("fivefold ").unwrap().1).stdout, "must offer fifth move 2 of 2");
}

#[test]
fn the_engine_plays_from_its_book() {
    let folder = Folder::new().with("odd.pos", "a2n3");
    folder.run("book build odd.book odd.pos");
    assert_eq!(play(&folder, "--book odd.book", "a2").1, "a2n3");
    assert_ne!(play(&folder, "--book odd.book --strength 9 --seed 1", "a2").1, "a2n3");
    folder.refuses("play --book odd.pos", "not a Fivefold opening book");
}

#[test]
fn the_engine_can_be_watched_to_the_end() {
    let folder = Folder::new();
    play(&folder, "--side none --size 5", "");
    assert!(folder.json("show end.sgf")["result"].is_string());
}

#[test]
fn black_with_only_forbidden_points_loses_here_as_in_a_match() {
    // Both of the last two points would give Black a row of six.
    let rows = ["XXX.XXO", "OOXOOOX", "XOOOXOO", "OOXXOOX", "XXOOXOO", "XX.XXXO"];
    let points = |symbol| {
        let cells = rows
            .iter()
            .zip((1..=6).rev())
            .flat_map(|(row, y)| row.chars().zip('a'..).map(move |cell| (cell, y)));
        cells.filter(move |&((found, _), _)| found == symbol).map(|((_, x), y)| format!("{x}{y}"))
    };
    let moves: String = points('X').zip(points('O')).map(|(black, white)| black + &white).collect();
    let folder = Folder::new().with("opening.txt", moves.strip_suffix("g1").unwrap());
    let (out, _) = play(&folder, &format!("{moves} --size 7x6 --rule renju"), "");
    assert_holds(&out, "White wins: every empty point is forbidden to Black");
    // The opening stops a move short, and in some games White happens to play that move.
    let line =
        "match --engine random --engine random --size 7x6 --rule renju --openings opening.txt --games 20";
    assert_holds(&folder.run(line).stderr, "0-1 (every empty point is forbidden to Black)");
}

#[test]
fn colour_is_only_added_to_the_plain_board() {
    let board = |folder: Folder| folder.run_with_input("play h8i9 --side both", "quit").stdout;
    let forced = || Folder::new().with_env("CLICOLOR_FORCE", "1");
    let (coloured, plain) =
        (board(forced().with_env("NO_COLOR", "")), board(forced().with_env("NO_COLOR", "1")));
    assert_ne!(coloured, plain);
    let stripped = anstream::adapter::strip_str(&coloured).to_string();
    assert!(stripped.lines().map(str::trim_end).eq(plain.lines()), "{stripped}");
}

#[test]
fn any_file_loads_and_replays() {
    for extension in ["sgf", "psq", "lib", "txt", "pos"] {
        let game = std::fs::read(fixture(&format!("records/game.{extension}"))).unwrap();
        let folder = Folder::new().with("my game", game);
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
        let second = folder.run(first.stderr.split_once("fivefold ").unwrap().1);
        let board = |out: &str| {
            out.rsplit("\n\n").next().unwrap().rsplit_once("  b  ").unwrap().0.replace(['[', ']'], " ")
        };
        assert_eq!(board(&second.stdout), board(&first.stdout));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_does_not_lose_the_game() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    let mut command = folder.command("play --side both");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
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
