//! `play` saving over a file.

use crate::common::{Folder, assert_holds};
use crate::{GAMES, main_lines};

const FIRST: &str = "h8i9j7g9";
const SECOND: &str = "c13d12e11";

/// Types `lines`, which are split at `/`.
fn play(folder: &Folder, position: &str, lines: &str) -> String {
    folder.run_with_input(&format!("play {position} --side both"), lines.replace('/', "\n")).stdout
}

#[test]
fn saving_to_a_loaded_collection_only_adds_to_it() {
    for (position, lines, games) in [
        ("", "load games.sgf --game 2/a1/save games.sgf", &[FIRST, "c13d12e11a1"][..]),
        ("games.sgf", "a1/save games.sgf/b2/save twin.sgf", &["h8i9j7g9a1b2", SECOND]),
        ("games.sgf --game 2", "undo/a1/save games.sgf/b2/save games.sgf", &[FIRST, SECOND, "c13d12a1b2"]),
        ("games.sgf", "new/a1/save games.sgf/new/b2/save games.sgf", &[FIRST, SECOND, "a1", "b2"]),
    ] {
        let folder = Folder::new().with("games.sgf", GAMES);
        #[cfg(unix)]
        std::os::unix::fs::symlink("games.sgf", folder.path("twin.sgf")).unwrap();
        let lines = if cfg!(unix) { lines.to_owned() } else { lines.replace("twin", "games") };
        play(&folder, position, &lines);
        assert_eq!(main_lines(&folder, "games.sgf"), games, "{lines}");
        ["C[aside]", "PB[Second]"].iter().for_each(|kept| assert_holds(&folder.read("games.sgf"), kept));
    }
}

#[test]
fn a_part_of_a_loaded_game_changes_nothing() {
    let folder = Folder::new().with("games.sgf", GAMES);
    let printed = play(&folder, "", "load games.sgf --game 2 --move 1/save games.sgf");
    assert_holds(&printed, "games.sgf has these moves already, in game 2");
    assert_eq!(folder.read("games.sgf"), GAMES);
}

#[test]
fn a_loaded_file_that_cannot_be_added_to_is_left_alone() {
    let latin_1 = b"(;GM[4]PB[Ren\xe9];B[hh])".to_vec();
    let damaged = format!("{GAMES}(;GM[4];B[hh];W[hh];B[aa])").into_bytes();
    for (name, content) in [("a.sgf", latin_1), ("a.sgf", damaged), ("a.pos", b"# mine\nh8i9\n".to_vec())] {
        let folder = Folder::new().with(name, &content);
        assert_holds(&play(&folder, name, &format!("a1/save {name} --force")), "saving would lose part of");
        assert_eq!(folder.read_bytes(name), content);
    }
    let folder = Folder::new();
    play(&folder, "h8i9", "save one.psq");
    assert_holds(&play(&folder, "one.psq", "j7/save one.psq/undo/a1/save one.psq"), "saving would lose");
    assert_eq!(main_lines(&folder, "one.psq"), ["h8i9j7"]);
}

#[test]
fn a_script_replaces_a_file_only_by_force() {
    let folder = Folder::new();
    play(&folder, "h8i9j7", "save out.sgf/undo/save out.sgf");
    assert_holds(&play(&folder, "a1", "save out.sgf"), "add --force");
    assert_eq!(main_lines(&folder, "out.sgf"), ["h8i9"]);
    for (position, line) in
        [("a1", "save out.sgf --force"), ("b2", "save --force out.sgf"), ("c3 --force", "save out.sgf")]
    {
        play(&folder, position, line);
        assert_eq!(main_lines(&folder, "out.sgf"), [&position[..2]]);
    }
}

#[cfg(unix)]
#[test]
fn a_terminal_is_asked_before_another_file_is_replaced() {
    use std::fs::File;
    use std::io::{Read, Write};

    let folder = Folder::new().with("games.sgf", GAMES);
    let pty = nix::pty::openpty(None, None).unwrap();
    let mut command = folder.command("play h8 --side both");
    command.env("TERM", "dumb").stdin(pty.slave.try_clone().unwrap()).stdout(pty.slave);
    let (mut child, mut terminal) = (command.spawn().unwrap(), File::from(pty.master));
    drop(command);
    let mut answer = |line: &str, prompt: &str| {
        terminal.write_all(line.as_bytes()).unwrap();
        let mut shown = Vec::new();
        while !["> ", "[y/N] "].iter().any(|end| shown.ends_with(end.as_bytes())) {
            let mut byte = [0];
            terminal.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
        assert_holds(&String::from_utf8_lossy(&shown), prompt);
    };
    answer("", "White> ");
    answer("save games.sgf\n", "Replace games.sgf");
    answer("\n", "Not saved");
    assert_eq!(folder.read("games.sgf"), GAMES);
    answer("save games.sgf\n", "Replace games.sgf");
    answer("y\n", "Saved");
    answer("i9\n", "Black> ");
    answer("save games.sgf\n", "Saved");
    answer("new\n", "Black> ");
    answer("save games.sgf\n", "Replace games.sgf");
    terminal.write_all(b"n\nquit\n").unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(main_lines(&folder, "games.sgf"), ["h8i9"]);
}
