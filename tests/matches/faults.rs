//! Engines that misbehave.

use std::fs;

use serde_json::json;

use crate::support::{Desk, Played, assert_holds};

/// Two games against the random mover, which the first-empty-point strategy beats.
fn play(desk: &Desk, fault: &str, options: &str) -> Played {
    desk.play(&format!("--engine 'FAULTY {fault}' --engine random --openings centre.txt {options}"))
}

#[track_caller]
fn assert_forfeits(fault: &str, options: &str, cause: &str, reason: &str) {
    let played = play(&Desk::new(), fault, options);
    assert_eq!(played.scores(), [[0, 0, 2], [2, 0, 0]], "{fault}");
    assert_eq!(played.result["engines"][0]["forfeits"], json!({ cause: 2 }), "{fault}");
    assert_holds(played.each("reason")[1], reason);
    assert_holds(&played.stderr, reason);
}

#[test]
fn an_engine_that_never_moves_loses_on_time() {
    for fault in ["hang", "deaf", "flood", "flood-replies", "endless-line", "script thinking"] {
        assert_forfeits(fault, "--tc 0/0.05 --tolerance 10ms", "timeout", "no move within 60 ms");
    }
    assert_forfeits("silent", "--startup 50ms", "timeout", "no OK to START 15");
}

#[test]
fn an_engine_that_reads_nothing_cannot_block_the_runner() {
    let more_than_a_pipe_holds =
        format!("--option key={} ", "x".repeat(if cfg!(windows) { 10_000 } else { 100_000 }));
    let options = more_than_a_pipe_holds + "--tc 0/0.05 --tolerance 10ms";
    assert_forfeits("deaf", &options, "timeout", "no move");
}

#[test]
fn a_crash_is_shown_with_its_last_words() {
    assert_forfeits("crash", "--tc 0/60", "crash", "3, after \"out of cheese\"");
    assert_forfeits("crash-at-start", "", "crash", ": 3");
}

#[test]
fn an_error_in_place_of_an_answer_loses() {
    assert_forfeits("script ERROR", "--tc 0/0.5 --tolerance 0s", "error", "\"ERROR\" and no move");
    assert_forfeits("script ERROR", "--tc 0/100000 --concurrency 2", "error", "and no move");
    assert_forfeits("refuse", "--concurrency 2", "error", "\"ERROR unsupported size\" to START 15");
}

#[test]
fn an_impossible_move_loses() {
    let cases = [
        ("15,0", "15,0 is off the board"),
        ("-1,-1", "-1,-1 is off the board"),
        ("7,7", "h8 is occupied"),
        ("SWAP", "no swap"),
        ("\"1,1 2,2\"", "wrong number of stones"),
    ];
    for (answer, reason) in cases {
        assert_forfeits(&format!("script {answer}"), "--tc 0/60", "illegal_move", reason);
    }
}

#[test]
#[cfg(any(target_os = "linux", windows))]
fn too_much_memory_loses() {
    assert_forfeits("greedy", "--tc 0/60 --memory 32MiB", "memory", "32.0 MiB allowed");
    assert_eq!(play(&Desk::new(), "", "--tc 0/60 --memory 32MiB").scores()[0], [2, 0, 0]);
}

#[test]
fn bad_manners_alone_lose_nothing() {
    let desk = Desk::new();
    let expected = play(&desk, "", "--tc 0/60").moves();
    let faults = [
        "no-about",
        "banner",
        "chatter",
        "flood-stderr",
        "complain",
        "untidy",
        "suggest",
        "no-restart",
        "one-game",
        "no-end",
    ];
    for fault in faults {
        let played = play(&desk, fault, "--tc 0/60");
        assert_eq!(played.each("ending"), ["five", "five"], "{fault}");
        assert_eq!(played.moves(), expected, "{fault}");
    }
}

#[test]
fn an_engine_is_restarted_after_its_forfeit() {
    assert_eq!(play(&Desk::new(), "crash-once marker", "--tc 0/60").each("ending"), ["crash", "five"]);
}

#[test]
fn the_tolerance_saves_a_late_move_but_not_a_spent_clock() {
    assert_eq!(play(&Desk::new(), "slow 20", "--tc 0/0.001 --tolerance 60s").scores()[0], [2, 0, 0]);
    assert_forfeits("slow 50", "--tc 0.1/60 --tolerance 20ms", "timeout", "no move");
}

#[test]
fn a_flood_leaves_a_bounded_log() {
    let desk = Desk::new();
    play(&desk, "flood", "--games 1 --tc 0/1 --tolerance 0s --out out --log");
    assert!(fs::metadata(desk.path("out/games/00001.log")).unwrap().len() < 5 << 20);
}
