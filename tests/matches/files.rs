//! A match destroys none of its files.

use std::env::consts::EXE_SUFFIX;
use std::fs;

use crate::common::assert_holds;
use crate::support::{Play, match_folder};

const MATCH: &str = "--engine random --engine random --openings centre.txt";

#[test]
fn the_page_replaces_no_input() {
    let folder = match_folder().with("bot.py", "a script").with("net.bin", "weights");
    fs::create_dir(folder.path("bots")).unwrap();
    folder.write("bots/bot.js", "a script");
    let program = format!("faulty_engine{EXE_SUFFIX}");
    let cases = [
        ("random", "bots/../centre.txt"),
        ("faulty_engine", &program),
        ("'faulty_engine run bot.py'", "./bot.py"),
        ("'faulty_engine run bot.js' dir=bots", "bots/bot.js"),
        ("'faulty_engine --net=net.bin'", "net.bin"),
        ("faulty_engine option.net=net.bin", "net.bin"),
    ];
    for (engine, page) in cases {
        let before = folder.read_bytes(page);
        folder.refuses(&format!("{MATCH} --engine {engine} --html {page}"), "this command reads");
        assert_eq!(folder.read_bytes(page), before);
    }
}

#[test]
fn the_page_replaces_nothing_in_a_match_folder() {
    let folder = match_folder();
    let entries = ["m/match.journal", "m/settings.json", "m/games/00001.sgf"];
    for entry in entries {
        folder.refuses(&format!("{MATCH} --out m --html {entry}"), "also writes");
    }
    folder.refuses(&format!("{MATCH} --out m --html m"), "cannot write m");
    assert!(!folder.path("m").exists());

    folder.play(&format!("{MATCH} --out m"));
    let before = entries.map(|entry| folder.read_bytes(entry));
    for entry in entries {
        folder.refuses(&format!("{MATCH} --out m --html {entry}"), entry);
        folder.refuses(&format!("--merge m --html {entry}"), entry);
    }
    assert_eq!(entries.map(|entry| folder.read_bytes(entry)), before);
}

#[test]
fn a_match_may_replace_its_own_page_and_merge_into_its_own_part() {
    let folder = match_folder();
    for shard in [1, 2] {
        folder.play(&format!("{MATCH} --games 4 --shard {shard}/2 --out m{shard} --html m1/page.html"));
    }
    assert_eq!(folder.play("--merge m1 m2 --out ./m1 --html m1/page.html").result["games"], 4);
    assert_holds(&folder.read("m1/page.html"), "<h1>4 games");
}
