//! `fivefold tune`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Folder, assert_holds, fixture};
use crate::support::with_engines;

const RUN: &str = "--engine pbrain-fivefold --param strength=20,10,100,20 --nodes 300 --size 9 --games 40";

fn tune_folder() -> Folder {
    with_engines(Folder::for_subcommand("tune"))
}

#[test]
fn a_value_climbs_and_a_killed_run_takes_the_same_course() {
    let folder = tune_folder();
    let whole = folder.json(RUN);
    assert!(whole["parameters"][0]["value"].as_i64() > Some(25), "{whole}");

    let mut run = folder.command(&format!("{RUN} --out out")).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("6 of 40")));
    run.kill().unwrap();
    run.wait().unwrap();
    let resumed = folder.run("--out out --html course.html --json");
    assert!(!resumed.stderr.starts_with("2 of 40"), "{}", resumed.stderr);
    assert_eq!(resumed.json(), whole);
    assert_holds(&folder.read("course.html"), "strength, by games played");
    folder.refuses(&format!("{RUN} --out out --seed 5"), "seed");
}

#[test]
fn a_journal_of_format_version_1_still_opens() {
    let folder = tune_folder();
    fs::create_dir(folder.path("out")).unwrap();
    fs::copy(fixture("matches/tune-v1.journal"), folder.path("out/tune.journal")).unwrap();
    assert_holds(&folder.run("--out out").stdout, "option.strength=26");
}

#[test]
fn options_that_cannot_be_tuned_are_named() {
    let folder = tune_folder();
    folder.refuses_usage("--engine faulty_engine --param a=5,6,9", "the start must lie");
    folder.refuses("--engine faulty_engine option.a=1 --param A=5,1,9", "A");
    folder.refuses("--engine random --param a=5,1,9", "one engine");
    folder
        .run("--engine faulty_engine --param a=5,1,9 --games 4 --openings centre.txt")
        .saying("may be ignoring");
}

#[test]
fn the_search_has_options_only_with_the_tune_feature() {
    let folder = tune_folder();
    let run = folder.attempt(
        "--engine pbrain-fivefold --param futility_per_ply=68,1,200,60 --nodes 500 --games 2 --json",
    );
    if cfg!(feature = "tune") {
        assert_eq!(run.with_status(0).json()["identical_pairs"], 0);
    } else {
        run.with_status(1).saying("only a build with the feature tune");
    }
}

#[test]
fn forfeits_alone_give_no_values() {
    let folder = tune_folder();
    let line = "--engine 'faulty_engine crash' --param a=5,1,9 --openings centre.txt --tc 0/60";
    folder.refuses(&format!("{line} --games 4 --out out"), "all 4 games were forfeited");
    folder.refuses("--out out --json", "all 4 games were forfeited");
    folder.fails(line, "all 20 games were forfeited").saying("out of cheese");
}
