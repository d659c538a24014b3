//! What becomes of engines and games when the runner ends or is held up.

use std::fs::File;
use std::process::{Child, Stdio};

use crate::common::{Folder, wait_until};
use crate::support::match_folder;

/// The engine's child holds a lock for as long as it lives.
fn child_is_alive(folder: &Folder) -> bool {
    File::open(folder.path("lock")).is_ok_and(|file| file.try_lock().is_err())
}

fn start_hanging_match(folder: &Folder, time: &str) -> Child {
    let arguments =
        format!("--engine 'faulty_engine child lock' --engine random --games 1 --tc {time} --out out --json");
    let runner = folder.command(&arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| child_is_alive(folder));
    runner
}

#[test]
fn an_engines_children_end_with_the_match() {
    let folder = match_folder();
    assert!(start_hanging_match(&folder, "0/0.5").wait().unwrap().success());
    wait_until(|| !child_is_alive(&folder));
}

#[test]
fn an_engines_children_end_when_the_runner_is_killed() {
    let folder = match_folder();
    let mut runner = start_hanging_match(&folder, "0/600");
    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_until(|| !child_is_alive(&folder));
}

#[cfg(unix)]
mod signals {
    use std::process::Command;
    use std::thread;
    use std::time::Duration;

    use super::*;
    use crate::common::{Finished, assert_holds};
    use crate::support::Played;

    fn signal(runner: &Child, name: &str) {
        let kill = format!("kill -s {name} {}", runner.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[test]
    fn ctrl_c_ends_the_engines_and_scores_no_unfinished_game() {
        let folder = match_folder();
        let runner = start_hanging_match(&folder, "0/600");
        signal(&runner, "INT");
        let played = Played::from(Finished::from(runner.wait_with_output().unwrap()).with_status(1));
        assert_eq!(played.scores(), [[0; 3]; 2]);
        assert_holds(&played.stderr, "the same command resumes");
        wait_until(|| !child_is_alive(&folder));
    }

    const SLOW_GAME: &str = "--engine 'faulty_engine slow 100' --engine random --openings centre.txt --games 1 --tc 1.5 \
                         --tolerance 0s --out out --json";

    /// Disturbs a game in progress, and expects it to be won all the same.
    fn assert_survives(folder: &Folder, mut command: Command, disturb: impl Fn(&Child)) {
        let runner = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| folder.path("out/settings.json").exists());
        thread::sleep(Duration::from_millis(50));
        disturb(&runner);
        let played = Played::from(Finished::from(runner.wait_with_output().unwrap()).with_status(0));
        assert_eq!(played.each("ending"), ["five"]);
    }

    #[test]
    fn a_suspended_runner_charges_the_engines_nothing() {
        let folder = match_folder();
        assert_survives(&folder, folder.command(SLOW_GAME), |runner| {
            signal(runner, "STOP");
            thread::sleep(Duration::from_secs(2));
            signal(runner, "CONT");
        });
    }

    #[test]
    fn under_nohup_a_match_outlives_its_terminal() {
        let folder = match_folder();
        let (plain, mut nohup) = (folder.command(SLOW_GAME), Command::new("nohup"));
        nohup.current_dir(folder.path("")).arg(plain.get_program()).args(plain.get_args());
        assert_survives(&folder, nohup, |runner| signal(runner, "HUP"));
    }
}
