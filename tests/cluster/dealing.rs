//! An SPRT and a tuning run, whose shards are dealt their pairs.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::SystemTime;

use serde_json::{Value, json};

use super::common::{Folder, PBRAIN, assert_holds, wait_until};
use super::site;

pub const TEST: &str = "match --engine random --engine random --size 7 --opening-rule swap2 --sprt 0,80";
const TUNING: &str =
    "tune --engine ./engine --param strength=20,10,100,20 --nodes 100 --size 9 --games 24 --tolerance 60s";

fn start_shard(site: &Folder, shard: u32) -> Child {
    let mut command = site.command(&format!("cluster run run {shard}"));
    command.stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(shard: Child) {
    let output = shard.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Kills a run once its log has a line that starts so.
fn kill_at(mut run: Child, start: &str) {
    let mut lines = BufReader::new(run.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with(start)));
    run.kill().unwrap();
    run.wait().unwrap();
}

fn let_leases_run_out(site: &Folder) {
    for lease in fs::read_dir(site.path("run/shards/leases")).unwrap() {
        let file = File::options().write(true).open(lease.unwrap().path()).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
}

fn verdict(result: &Value) -> [&Value; 3] {
    ["games", "pairings", "sprt"].map(|key| &result[key])
}

fn with_engine() -> Folder {
    let site = site();
    site.install(PBRAIN, "engine");
    site
}

#[test]
fn a_test_ends_at_the_game_where_one_board_would_end_it() {
    let site = site();
    let whole = site.json(TEST);
    assert_eq!(whole["sprt"]["accepted"], "H0");
    site.run(&format!("cluster plan run --shards 4 -- {TEST} --concurrency 2 --html test.html"));
    site.refuses("cluster merge run", "undecided after 0 games");

    [1, 2, 4].map(|shard| start_shard(&site, shard)).into_iter().for_each(finish);
    let status = site.json("cluster status run");
    assert_eq!(status["shards"], json!({ "finished": [1, 2, 3, 4] }));
    assert_eq!([&status["done"], &status["standing"]["llr"]], [&whole["games"], &whole["sprt"]["llr"]]);
    site.run("cluster run run 3").saying("the test is over");
    assert!(!site.path("run/shards/3").exists());
    for _ in 0..2 {
        assert_eq!(verdict(&site.json("cluster merge run")), verdict(&whole));
    }
    assert_holds(&site.read("test.html"), "H0 accepted");
}

#[test]
fn no_pair_counts_before_a_longer_one_that_began_earlier() {
    let site = site();
    let capped = format!("{} --games 21", TEST.replace("0,80", "0,1"));
    site.run(&format!("cluster plan run --shards 2 -- {capped}"));
    fs::create_dir_all(site.path("run/shards/leases")).unwrap();
    site.write("run/shards/leases/3", "shard 2/2\n");

    let shard = start_shard(&site, 1);
    wait_until(|| site.json("cluster status run")["progress"][0]["done"] == 19);
    assert_holds(&site.run("cluster status run").stdout, "6 games are done");
    assert_eq!(site.fails("cluster merge run --json", "undecided after 6 games").json()["games"], 6);

    let_leases_run_out(&site);
    finish(shard);
    assert_eq!(verdict(&site.json("cluster merge run")), verdict(&site.json(&capped)));
}

#[test]
fn a_test_goes_on_from_the_games_of_one_machine() {
    let site = site();
    let whole = site.json(TEST);
    let games = whole["games"].as_u64().unwrap();
    site.run(&format!("{TEST} --out begun"));
    let journal = site.read_bytes("begun/match.journal");
    site.write("begun/match.journal", &journal[..journal.len() / 2]);

    site.refuses(&format!("cluster plan run --shards 2 -- {TEST} --seed 5 --out begun"), "other settings");
    site.run(&format!("cluster plan run --shards 2 -- {TEST} --out begun")).saying("Resuming after");
    site.run("cluster run run 2");
    assert!(site.json("cluster status run")["progress"][1]["done"].as_u64().unwrap() < games * 3 / 4);
    assert_eq!(verdict(&site.json("cluster merge run")), verdict(&whole));
}

#[test]
fn shards_that_are_killed_in_turn_tune_as_one_machine_does() {
    let site = with_engine();
    site.run(&format!("cluster plan run --shards 3 -- {TUNING} --out merged --html pages/course.html"));
    kill_at(start_shard(&site, 2), "pair 3:");
    site.fails("cluster merge run", "of 24 games are missing");
    kill_at(start_shard(&site, 2), "pair 6:");
    let_leases_run_out(&site);
    finish(start_shard(&site, 1));

    let whole = site.json(TUNING);
    assert_ne!(whole["parameters"][0]["value"], 20);
    assert_eq!([site.json("cluster merge run"), site.json("tune --out merged")], [whole.clone(), whole]);
    assert_holds(&site.read("pages/course.html"), "strength, by games played");
}

#[test]
fn shards_that_tune_at_once_play_each_pair_once() {
    let site = with_engine();
    site.run(&format!("cluster plan run --shards 2 -- {TUNING}"));
    [1, 2].map(|shard| start_shard(&site, shard)).into_iter().for_each(finish);
    let (status, merged) = (site.json("cluster status run"), site.json("cluster merge run"));
    assert_eq!(
        [0, 1].map(|shard| status["progress"][shard]["done"].as_u64().unwrap()).iter().sum::<u64>(),
        24
    );
    assert_eq!(status["standing"]["values"]["strength"], merged["parameters"][0]["course"][12][1]);
}

#[test]
fn an_engine_that_has_changed_since_the_earlier_games_is_named_when_planning() {
    let site = with_engine().with("notes", "old");
    let engine = "--engine ./engine option.folder=notes --nodes 50 --size 7 --games 2 --tolerance 60s";
    for (name, rest) in [("match", "--engine random --sprt"), ("tune", "--param strength=20,10,100")] {
        let command = format!("{name} {engine} {rest} --out {name}");
        site.run(&command);
        site.write("notes", name);
        site.run(&format!("cluster plan {name}-run --shards 2 -- {command}")).saying("notes has changed");
    }
}

#[cfg(unix)]
#[test]
fn forfeits_alone_end_a_tuning_run_with_no_values() {
    let site = site();
    site.write("openings.txt", "0,0\n");
    site.write(
        "engine.sh",
        "while read -r line; do case $line in
            START*|RESTART*) echo OK ;; ABOUT*) echo 'name=\"Lost\"' ;; DONE*) echo 99,99 ;; END*) exit ;;
        esac; done",
    );
    let tuning = "tune --engine '/bin/sh engine.sh' --param a=5,1,9 --openings openings.txt";
    site.run(&format!("cluster plan run --shards 2 -- {tuning}"));
    site.run("cluster run run 1");
    site.refuses("cluster merge run", "all 20 games were forfeited");
}
