//! A huge file of the wrong kind, and what a killed command leaves.

#![cfg(target_os = "linux")]

use std::fs::{self, File};

use crate::common::{FIVEFOLD, Finished, Folder};

/// Runs a command under a limit of the shell's `ulimit`.
fn limited(folder: &Folder, limit: &str, line: &str) -> Finished {
    let mut shell = folder.program("sh");
    shell.args(["-c", &format!("ulimit {limit} && exec \"$0\" {line}"), FIVEFOLD]);
    Finished::of(shell)
}

#[test]
fn a_huge_file_is_refused_from_its_start() {
    let folder = Folder::new();
    fs::create_dir(folder.path("m")).unwrap();
    for name in ["huge", "m/match.journal", "m/plan.json"] {
        File::create(folder.path(name)).unwrap().set_len(1 << 30).unwrap();
    }
    for (line, message) in [
        ("train huge --out new", "not a journal"),
        ("selfplay huge", "not a journal"),
        ("queens merge huge", "not a journal"),
        ("queens count 8 --threads 1 --journal huge", "not a journal"),
        ("match --merge m", "not a journal"),
        ("cluster status m", "a plan has at most"),
        ("bench --weights huge", "not a Fivefold weights file"),
        ("book list --book huge", "not a Fivefold opening book"),
        ("study show huge", "not a Fivefold study"),
        ("study grow huge", "not a Fivefold study"),
        ("verify huge", "not a proof"),
        ("route huge", "none of S, G"),
    ] {
        // There is not the memory to read it all.
        limited(&folder, "-d 500000", line).with_status(1).saying(message);
    }
}

#[test]
fn a_command_that_is_killed_as_it_writes_leaves_the_old_file() {
    let folder = Folder::new().with("board.svg", "<svg/>");
    // The system kills a process that writes past its limit.
    assert_eq!(limited(&folder, "-c 0 && ulimit -f 1", "queens list 8 --svg board.svg").status, None);
    assert_eq!(folder.read("board.svg"), "<svg/>");
}
