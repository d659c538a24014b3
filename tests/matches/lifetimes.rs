//! What becomes of engines and games when the runner ends or is held up.

use std::fs::File;
use std::process::{Child, Command, Stdio};

use crate::common::{Finished, Folder, wait_until};
use crate::support::{Played, match_folder};

const GAME: &str = "--engine random --openings centre.txt --games 1 --out out --json";

/// The engine's child holds a lock for as long as it lives.
fn child_is_alive(folder: &Folder) -> bool {
    File::open(folder.path("lock")).is_ok_and(|file| file.try_lock().is_err())
}

/// A game whose engine starts a child, and then thinks until there is a file named `go`.
fn held_game(folder: &Folder) -> Command {
    folder.command(&format!("--engine 'faulty_engine child lock' {GAME} --tc 0/600"))
}

fn start(mut command: Command, has_started: impl FnMut() -> bool) -> Child {
    let runner = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(has_started);
    runner
}

#[track_caller]
fn finish(runner: Child, status: i32) -> Played {
    Finished::from(runner.wait_with_output().unwrap()).with_status(status).into()
}

#[test]
fn an_engines_children_end_with_the_match() {
    let folder = match_folder();
    let runner = start(held_game(&folder), || child_is_alive(&folder));
    folder.write("go", "");
    assert_eq!(finish(runner, 0).each("ending"), ["five"]);
    wait_until(|| !child_is_alive(&folder));
}

#[test]
fn an_engines_children_end_when_the_runner_is_killed() {
    let folder = match_folder();
    let mut runner = start(held_game(&folder), || child_is_alive(&folder));
    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_until(|| !child_is_alive(&folder));
}

#[cfg(unix)]
mod signals {
    use std::thread;
    use std::time::Duration;

    use super::*;
    use crate::common::assert_holds;

    fn signal(runner: &Child, name: &str) {
        let kill = format!("kill -s {name} {}", runner.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[test]
    fn ctrl_c_ends_the_engines_and_scores_no_unfinished_game() {
        let folder = match_folder();
        let runner = start(held_game(&folder), || child_is_alive(&folder));
        signal(&runner, "INT");
        let played = finish(runner, 1);
        assert_eq!(played.scores(), [[0; 3]; 2]);
        assert_holds(&played.stderr, "the same command resumes");
        wait_until(|| !child_is_alive(&folder));
    }

    /// The engine's first process never moves, so the game is won only if it starts again.
    #[test]
    fn a_suspended_runner_starts_the_game_again() {
        let folder = match_folder();
        let command = folder.command(&format!("--engine 'faulty_engine hang-once marker' {GAME}"));
        let runner = start(command, || folder.path("marker").exists());
        signal(&runner, "STOP");
        thread::sleep(Duration::from_secs(2));
        signal(&runner, "CONT");
        assert_eq!(finish(runner, 0).each("ending"), ["five"]);
    }

    #[test]
    fn under_nohup_a_match_outlives_its_terminal() {
        let folder = match_folder();
        let (plain, mut nohup) = (held_game(&folder), folder.program("nohup"));
        nohup.arg(plain.get_program()).args(plain.get_args());
        let runner = start(nohup, || child_is_alive(&folder));
        signal(&runner, "HUP");
        folder.write("go", "");
        assert_eq!(finish(runner, 0).each("ending"), ["five"]);
    }
}
