//! Engines that misbehave.

use std::fs;

use serde_json::json;

use crate::common::{Folder, assert_holds};
use crate::support::{Play, Played, in_enough_time, match_folder};

/// Two games against the random mover, which the first-empty-point strategy beats.
fn play(folder: &Folder, fault: &str, options: &str) -> Played {
    folder.play(&format!("--engine 'faulty_engine {fault}' --engine random --openings centre.txt {options}"))
}

#[track_caller]
fn assert_forfeits(fault: &str, options: &str, cause: &str, reason: &str) {
    assert_forfeited(&play(&match_folder(), fault, options), fault, cause, reason);
}

/// For an engine that prints a line, and then lets its time run out.
#[track_caller]
fn assert_forfeits_after_saying(fault: &str, cause: &str, reason: &str) {
    let attempt = |seconds| play(&match_folder(), fault, &format!("--tc 0/{seconds} --tolerance 0s"));
    let played =
        in_enough_time(attempt, |played| played.each("reason").iter().all(|said| said.contains('"')));
    assert_forfeited(&played, fault, cause, reason);
}

#[track_caller]
fn assert_forfeited(played: &Played, fault: &str, cause: &str, reason: &str) {
    assert_eq!(played.scores(), [[0, 0, 2], [2, 0, 0]], "{fault}");
    assert_eq!(played.result["engines"][0]["forfeits"], json!({ cause: 2 }), "{fault}");
    assert_holds(played.each("reason")[1], reason);
    assert_holds(&played.stderr, reason);
}

#[test]
fn an_engine_that_never_moves_loses_on_time() {
    for fault in ["hang", "deaf marker", "flood", "flood-replies", "endless-line", "script thinking"] {
        assert_forfeits(fault, "--tc 0/0.05 --tolerance 10ms", "timeout", "no move within 60 ms");
    }
}

#[test]
fn an_unreadable_move_is_quoted() {
    assert_forfeits_after_saying("script \"(6, 8)\"", "illegal_move", "\"(6, 8)\" cannot be read");
    assert_forfeits_after_saying("script thinking", "timeout", "ms, after \"thinking\"");
}

#[test]
fn an_engine_that_cannot_start_ends_the_match() {
    let folder = match_folder();
    let cases = [
        ("crash-at-start", ": 3"),
        ("silent", "no OK to START 15"),
        ("refuse", "\"ERROR unsupported size\" to START 15"),
    ];
    for (fault, reason) in cases {
        let line = format!("--engine random --engine 'faulty_engine {fault}' --sprt 0,10 --out out");
        let attempt = |seconds| folder.fails(&format!("{line} --startup {seconds}s"), "cannot start");
        assert_eq!(in_enough_time(attempt, |run| run.stderr.contains(reason)).stdout, "");
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn an_engine_that_no_longer_starts_loses_no_game_by_it() {
    let folder = match_folder();
    let line = "--engine 'faulty_engine break marker' --engine random --openings centre.txt --games 4 --tc 0/60 --out out";
    let played = Played::from(folder.fails(&format!("{line} --json"), "cannot start"));
    assert_eq!(played.each("ending"), ["crash"]);
}

#[test]
fn an_engine_that_reads_nothing_cannot_block_the_runner() {
    let more_than_a_pipe_holds =
        format!("--option key={} ", "x".repeat(if cfg!(windows) { 10_000 } else { 100_000 }));
    let options = more_than_a_pipe_holds + "--tc 0/0.05 --tolerance 10ms";
    assert_forfeits("deaf marker", &options, "timeout", "no move");
}

#[test]
fn a_crash_is_shown_with_its_last_words() {
    assert_forfeits("crash", "--tc 0/60", "crash", "3, after \"out of cheese\"");
}

#[test]
fn an_error_in_place_of_an_answer_loses() {
    assert_forfeits_after_saying("script ERROR", "error", "\"ERROR\" and no move");
}

#[test]
fn a_stray_error_does_not_cut_a_move_short() {
    let played = play(&match_folder(), "error-then-slow 5500", "--tc 0/60 --games 1 --draw-after 3");
    assert_eq!(played.each("ending"), ["move_limit"]);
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
    assert_eq!(play(&match_folder(), "", "--tc 0/60 --memory 32MiB").scores()[0], [2, 0, 0]);
}

#[test]
fn bad_manners_alone_lose_nothing() {
    let folder = match_folder();
    let expected = play(&folder, "", "--tc 0/60").moves();
    let faults = [
        "no-about",
        "banner",
        "chatter",
        "flood-stderr",
        "complain",
        "untidy",
        "suggest",
        "no-restart",
        "ignore-restart",
        "one-game",
        "no-end",
    ];
    for fault in faults {
        let played = play(&folder, fault, "--tc 0/60 --tolerance 0s");
        assert_eq!(played.each("ending"), ["five", "five"], "{fault}");
        assert_eq!(played.moves(), expected, "{fault}");
    }
}

#[test]
fn an_engine_that_is_slow_to_give_its_name_keeps_it() {
    assert_eq!(play(&match_folder(), "slow-about 1200", "--games 1").each("winner"), ["Faulty"]);
}

#[test]
fn an_engine_is_restarted_after_its_forfeit() {
    assert_eq!(play(&match_folder(), "crash-once marker", "--tc 0/60").each("ending"), ["crash", "five"]);
}

#[test]
fn the_tolerance_saves_a_late_move_but_not_a_spent_clock() {
    let line = "--engine 'faulty_engine slow 20' tc=0/0.001 --engine random --openings centre.txt --tc 0/60 \
                --tolerance 60s --draw-after 6";
    let engines = &match_folder().play(line).result["engines"];
    assert_eq!([&engines[0]["draws"], &engines[0]["late_moves"], &engines[1]["late_moves"]], [2, 5, 0]);
    assert_holds(&match_folder().run(line).stdout, "Faulty needed the tolerance for 5 of its moves");
    assert_forfeits("slow 50", "--tc 0.1/60 --tolerance 20ms", "timeout", "no move");
}

#[test]
fn a_flood_leaves_a_bounded_log() {
    let folder = match_folder();
    play(&folder, "flood", "--games 1 --tc 0/1 --tolerance 0s --out out --log");
    assert!(fs::metadata(folder.path("out/games/00001.log")).unwrap().len() < 5 << 20);
}
