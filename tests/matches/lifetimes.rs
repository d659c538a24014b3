//! What becomes of engines and games when the runner ends or is held up.

use std::fs::File;
use std::process::{Child, Stdio};

use crate::support::{Desk, wait_until};

/// The engine's child holds a lock for as long as it lives.
fn child_is_alive(desk: &Desk) -> bool {
    File::open(desk.path("lock")).is_ok_and(|file| file.try_lock().is_err())
}

fn start_hanging_match(desk: &Desk, time: &str) -> Child {
    let arguments =
        format!("--engine 'FAULTY child lock' --engine random --games 1 --tc {time} --out out --json");
    let runner = desk.command(&arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| child_is_alive(desk));
    runner
}

#[test]
fn an_engines_children_end_with_the_match() {
    let desk = Desk::new();
    assert!(start_hanging_match(&desk, "0/0.5").wait().unwrap().success());
    wait_until(|| !child_is_alive(&desk));
}

#[test]
fn an_engines_children_end_when_the_runner_is_killed() {
    let desk = Desk::new();
    let mut runner = start_hanging_match(&desk, "0/600");
    runner.kill().unwrap();
    runner.wait().unwrap();
    wait_until(|| !child_is_alive(&desk));
}

#[cfg(unix)]
mod signals {
    use std::process::Command;
    use std::thread;
    use std::time::Duration;

    use assert_cmd::assert::OutputAssertExt;

    use super::*;
    use crate::support::{Played, assert_holds};

    fn signal(runner: &Child, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -s {name} {}", runner.id())]).assert().success();
    }

    #[test]
    fn ctrl_c_ends_the_engines_and_scores_no_unfinished_game() {
        let desk = Desk::new();
        let runner = start_hanging_match(&desk, "0/600");
        signal(&runner, "INT");
        let played = Played::from(&runner.wait_with_output().unwrap().assert().code(1));
        assert_eq!(played.scores(), [[0; 3]; 2]);
        assert_holds(&played.stderr, "the same command resumes");
        wait_until(|| !child_is_alive(&desk));
    }

    const SLOW_GAME: &str = "--engine 'FAULTY slow 100' --engine random --openings centre.txt --games 1 --tc 1.5 \
                         --tolerance 0s --out out --json";

    /// Disturbs a game in progress, and expects it to be won all the same.
    fn assert_survives(desk: &Desk, mut command: Command, disturb: impl Fn(&Child)) {
        let runner = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| desk.path("out/settings.json").exists());
        thread::sleep(Duration::from_millis(50));
        disturb(&runner);
        let played = Played::from(&runner.wait_with_output().unwrap().assert().success());
        assert_eq!(played.each("ending"), ["five"]);
    }

    #[test]
    fn a_suspended_runner_charges_the_engines_nothing() {
        let desk = Desk::new();
        assert_survives(&desk, desk.command(SLOW_GAME), |runner| {
            signal(runner, "STOP");
            thread::sleep(Duration::from_secs(2));
            signal(runner, "CONT");
        });
    }

    #[test]
    fn under_nohup_a_match_outlives_its_terminal() {
        let desk = Desk::new();
        let (plain, mut nohup) = (desk.command(SLOW_GAME), Command::new("nohup"));
        nohup.current_dir(desk.path("")).arg(plain.get_program()).args(plain.get_args());
        assert_survives(&desk, nohup, |runner| signal(runner, "HUP"));
    }
}
