//! Shards that are run with no Slurm give what one machine does.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use assert_cmd::assert::OutputAssertExt;
use fivefold::store::Journal;
use serde_json::json;

use super::common::assert_holds;
use super::{run_unfinished, site};

#[test]
fn a_count_has_no_total_until_every_shard_is_whole() {
    let site = site();
    site.run("cluster plan n --shards 4 -- fivefold queens count 12 --unique");
    site.run("cluster run n 2");
    assert_eq!(site.fails("cluster merge n", "unfinished: 1,3-4.").stdout, "");
    let partial = site.fails("cluster merge n --json", "unfinished: 1,3-4.").json();
    assert_eq!(partial["partial_sum"], site.json("queens count 12 --shard 2/4")["solutions"]);
    run_unfinished(&site, "n");

    let whole = fs::read(site.path("n/shards/3.journal")).unwrap();
    for length in [whole.len() - 5, 10, 0] {
        fs::write(site.path("n/shards/3.journal"), &whole[..length]).unwrap();
        let status = site.json("cluster status n");
        assert_eq!(status["shards"], json!({ "finished": [1, 2, 4], "unfinished": [3] }));
        run_unfinished(&site, "n");
    }
    let result = "14200 solutions\n1787 up to symmetry\n";
    assert_eq!(site.run("cluster merge n").stdout, result);
    assert_eq!(site.read("n/result.txt"), result);
    assert!(
        site.run("cluster status n").stdout.ends_with(&format!("finished  1-4\nmerge: finished\n\n{result}"))
    );
    assert_eq!(site.json("cluster merge n"), site.json("queens count 12 --unique"));
}

#[test]
fn the_status_gives_each_shards_progress_and_the_time_left() {
    const RECORD_BYTES: usize = 35;
    let site = site();
    site.run("cluster plan n --shards 2 -- queens count 12");
    assert!(site.json("cluster status n")["rate"].is_null());
    site.run("cluster run n 1");
    let size = site.json("cluster status n")["done"].as_u64().unwrap();

    // As if it had been killed after 100 seconds, with 50 units done.
    let whole = site.read_bytes("n/shards/1.journal");
    site.write("n/shards/1.journal", &whole[..whole.len() - (size as usize - 50) * RECORD_BYTES]);
    for (name, seconds) in [("n/shards/1.start", 1_000_000_000), ("n/shards/1.journal", 1_000_000_100)] {
        let file = File::options().write(true).open(site.path(name)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
    }
    let status = site.json("cluster status n");
    let (total, left) = (status["total"].as_f64().unwrap(), 2.0 * (size - 50) as f64);
    assert_eq!((&status["rate"], &status["seconds_left"]), (&json!(0.5), &json!(2.0 * (total - 50.0))));
    assert_eq!(
        status["progress"][0],
        json!({ "shard": 1, "done": 50, "total": size, "rate": 0.5, "seconds_left": left })
    );
    let text = site.run("cluster status n").stdout;
    assert_holds(&text, "units are done: 30.0 units a minute, ");
    assert_holds(&text, &format!("\n  shard 1  50 of {size}  "));

    site.run("cluster run n 1");
    assert_eq!(site.read("n/shards/1.start"), r#"{"done":50,"version":1}"#);
}

#[test]
fn an_audit_is_split_and_its_merge_fails_on_a_wrong_unit() {
    let site = site();
    site.run("queens count 12 --journal 12.journal");
    let audit = "queens audit 12.journal --sample 40 --seed 3";
    site.run(&format!("cluster plan a --shards 3 -- {audit}"));
    site.run("cluster run a 1");
    site.refuses("cluster merge a --json", "26 of 40 pieces are missing");
    run_unfinished(&site, "a");
    assert_eq!(site.json("cluster merge a"), site.json(audit));

    let (mut journal, _) =
        Journal::open(&site.path("bad"), "queens", "n=12 method=join split=1 shard=1/1").unwrap();
    journal.append(&[&7_u64.to_le_bytes()[..], &999_u128.to_le_bytes()].concat()).unwrap();
    site.run("cluster plan b --shards 1 -- queens audit bad --sample all");
    run_unfinished(&site, "b");
    assert_holds(&site.fails("cluster merge b", "the audit failed").stdout, "unit 7 is wrong");
    assert_holds(&site.read("b/result.txt"), "unit 7 is wrong");
    journal.append(&[0; 24]).unwrap();
    site.fails("cluster run b 1", "have changed");
}

#[test]
fn a_match_merges_to_the_games_of_one_machine() {
    let site = site();
    site.write("openings.txt", "0,0\n1,1\n2,0\n");
    let command =
        "match --engine random --engine random --engine random --games 5 --openings openings.txt --json";
    site.run(&format!("cluster plan m --shards 4 -- {command} --out merged --html pages/m.html"));
    site.run("cluster run m 1");
    assert!(site.fails("cluster merge m", "10 of 15 games are missing").stdout.contains("\"games\":5"));
    assert!(!site.path("m/result.txt").exists());
    run_unfinished(&site, "m");

    let (merged, whole) = (site.json("cluster merge m"), site.run(&format!("{command} --out whole")).json());
    assert_eq!(merged["pairings"], whole["pairings"]);
    for game in 1..=15 {
        let moves = |folder| site.json(&format!("show {folder}/games/{game:05}.sgf"))["moves"].clone();
        assert_eq!(moves("merged"), moves("whole"));
    }
    assert!(site.read("pages/m.html").contains("15 games"));
}

#[test]
fn self_play_merges_to_a_journal_that_trains_alike() {
    let site = site();
    let options = "--games 32 --nodes 64 --size 9 --weights untrained";
    site.run(&format!("cluster plan s --shards 3 -- selfplay data/merged {options}"));
    site.run("cluster run s 3");
    assert!(site.fails("cluster merge s", "22 of 32 games are missing").stdout.contains("holds 10 games"));
    run_unfinished(&site, "s");
    assert_eq!(site.json("cluster merge s"), json!({ "games": 32, "journal": "data/merged" }));

    site.run(&format!("selfplay whole {options}"));
    let [merged, whole] = ["data/merged", "whole"].map(|journal| {
        site.run(&format!("train {journal} --out {journal}.weights"));
        (
            site.path(journal).metadata().unwrap().len(),
            fs::read(site.path(&format!("{journal}.weights"))).unwrap(),
        )
    });
    assert!(merged == whole);
}

#[test]
fn a_change_of_embedded_weights_is_noticed_on_resuming_and_merging() {
    let site = site();
    site.run("cluster plan s --shards 2 -- selfplay merged --games 32 --nodes 64 --size 9");
    assert!(!site.run("cluster run s 1").stderr.contains("warning"));
    assert!(!site.run("cluster run s 1").stderr.contains("warning"));
    assert!(!site.fails("cluster merge s", "missing").stderr.contains("warning"));

    // Another release has begun the second shard.
    let settings = Journal::read(&site.path("s/shards/1.journal"), "selfplay").unwrap().settings;
    let (mut journal, _) = Journal::open(&site.path("s/shards/2.journal"), "selfplay", &settings).unwrap();
    journal.append(b"revision\x01\x02\x03\x04").unwrap();
    drop(journal);
    site.run("cluster run s 2").saying("other embedded weights");
    let merged = site.run("cluster merge s --json").saying("the embedded weights changed").json();
    assert_eq!(merged, json!({ "games": 32, "journal": "merged", "mixed_weights": true }));
    assert!(site.read("s/result.txt").contains("the embedded weights changed"));
    assert_eq!(site.run("train merged --out weights").stderr, "");
}

#[test]
fn relative_paths_start_where_the_command_was_planned() {
    let site = site();
    site.write("openings.txt", "0,0\n");
    site.run("cluster plan m --shards 1 -- match --engine random --engine random --openings openings.txt");
    for step in ["cluster run . 1", "cluster merge ."] {
        site.command(step).current_dir(site.path("m")).assert().success();
    }
    assert!(site.path("m/match/games/00002.sgf").exists());
}

/// The engine dies first, and only then passes the signal on, as can happen when Slurm cancels a task.
#[cfg(unix)]
#[test]
fn an_engine_that_is_cancelled_with_its_task_forfeits_nothing() {
    let site = site();
    site.write("openings.txt", "0,0\n");
    site.write(
        "engine.sh",
        "while read -r line; do case $line in
            START*) echo OK ;;
            ABOUT*) echo 'name=\"Doomed\"' ;;
            END*) exit ;;
            DONE*) exec >&- 2>&-; /bin/sleep 0.1; kill $PPID ;;
        esac; done",
    );
    let command =
        "match --engine '/bin/sh engine.sh' --engine random --openings openings.txt --tolerance 60s";
    site.run(&format!("cluster plan m --shards 1 -- {command}"));
    site.fails("cluster run m 1", "interrupted");
    assert_eq!(site.json("cluster status m")["done"], 0);
}

#[test]
fn the_shards_of_a_proof_merge_to_one_that_verifies() {
    let site = site();
    site.refuses("cluster plan p --shards 2 -- solve h8i9i7g7", "only `solve --method full`");
    site.run("cluster plan p --shards 2 -- solve h8i9i7g7 --method full --proof win.proof");
    site.run("cluster run p 2");
    site.fails("cluster merge p", "unfinished: 1.");
    run_unfinished(&site, "p");
    for _ in 0..2 {
        assert_eq!(site.json("cluster merge p")["result"], "win");
        assert_eq!(site.json("verify win.proof")["valid"], true);
    }
}
