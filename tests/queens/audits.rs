//! Checking a count: its exported units, the checks of a merge, and audits.

use fivefold::queens::internal::{Counter, Job, Kernel, Ledger, Method, Resources, Saved, Size};
use fivefold::store::{Journal, Shard};
use serde_json::json;

use crate::common::{Folder, assert_holds};
use crate::{folder, published};

/// Writes `N.journal` truly, and `wrong.journal` with `excess` added to one unit.
fn with_wrong_unit(n: u32, wrong: u64, excess: u128) -> Folder {
    let folder = folder();
    folder.run(&format!("count {n} --journal {n}.journal"));
    let counter =
        Counter::new(Job { size: Size::new(n).unwrap(), method: Method::Join }, Resources::default());
    let mut ledger = Ledger::open(&folder.path("wrong.journal"), &counter, Shard::WHOLE).unwrap().0;
    for (unit, line) in (0..).zip(folder.json_lines(&format!("units {n}.journal"))) {
        let subtotal: u128 = line["subtotal"].as_str().unwrap().parse().unwrap();
        ledger.add(unit, subtotal + if unit == wrong { excess } else { 0 }).unwrap();
    }
    folder
}

#[test]
fn units_are_exported_with_their_definitions() {
    let folder = folder();
    folder.run("count 8 --kernel portable --journal 8.journal");
    let csv = folder.run("units 8.journal").stdout;
    assert!(
        csv.starts_with("n,unit,subtotal,kind,left,right,top_columns,weight,marked_weight,version,kernel\n")
    );
    assert_holds(&csv, &format!("\n8,20,4,even,8,13,0 4 6 7,4,4,{},portable\n", env!("CARGO_PKG_VERSION")));

    folder.run("count 9 --method search --journal 9.journal");
    let units = folder.json_lines("units 9.journal");
    let listed = folder.json_lines("list 9");
    for unit in &units {
        let on_edge =
            |edge: usize| (unit["edge_rows"][edge].as_u64().unwrap() as usize, &unit["edge_columns"][edge]);
        let has_edges = |line: &&serde_json::Value| {
            (0..4).map(on_edge).all(|(row, column)| line["columns"][row] == *column)
        };
        let subtotal = listed.iter().filter(has_edges).count() as u64 * unit["weight"].as_u64().unwrap();
        assert_eq!(unit["subtotal"], subtotal.to_string());
    }
    assert!(units.len() > 50);
}

#[test]
fn each_unit_names_the_run_that_counted_it() {
    let folder =
        folder().with_fixture("queens/10-join-v1.journal").with_fixture("queens/10-join-signed.journal");
    let merged = folder.run("merge 10-join-v1.journal 10-join-signed.journal");
    let merged = merged.saying("were counted by a version that the journal does not record");
    assert_eq!(merged.saying("by version 0.1.0 with kernel portable").stdout, "724 solutions\n");

    let old = folder.read_bytes("10-join-v1.journal");
    folder.write("cut.journal", &old[..old.len() - 3]);
    folder.run("count 10 --shard 1/2 --journal cut.journal");
    let units = folder.json_lines("units cut.journal");
    let kernels: Vec<_> = units.iter().filter_map(|unit| unit["kernel"].as_str()).collect();
    assert_eq!(kernels, [Kernel::default().name()]);

    let finished = folder.read_bytes("cut.journal");
    folder.run("count 10 --shard 1/2 --journal cut.journal");
    assert_eq!(folder.read_bytes("cut.journal"), finished);
}

#[test]
fn a_signature_that_is_not_plain_words_is_left_out() {
    let folder = folder();
    let (mut journal, _) =
        Journal::open(&folder.path("j"), "queens", "n=8 method=join split=1 shard=1/1").unwrap();
    journal.sign("version==1+1 kernel=a,b").unwrap();
    journal.append(&[0; 24]).unwrap();
    assert!(folder.run("units j").stdout.ends_with(",2,2,,\n"));
}

#[test]
fn a_merge_refuses_a_total_that_cannot_be() {
    with_wrong_unit(12, 40, 4)
        .refuses("merge wrong.journal", "14204, which does not divide into whole symmetry classes");
    let folder = with_wrong_unit(12, 40, 1600);
    folder.refuses("merge wrong.journal", "15800, but random probes of the board give 1.4");
    folder.run("merge 12.journal").saying("the symmetry classes are whole");
}

#[test]
fn an_incomplete_merge_gives_its_partial_sum_as_json() {
    let folder = folder();
    let sum = folder.json("count 12 --shard 2/3 --journal 2.journal")["solutions"].clone();
    let done = Saved::read(&folder.path("2.journal")).unwrap().unit_count();
    let partial = folder.fails("merge 2.journal --json", "run shards 1/3, 3/3").json();
    let units = partial["units"].as_u64().unwrap();
    let missing = ["1/3", "3/3"];
    assert_eq!(
        partial,
        json!({ "n": 12, "partial_sum": sum, "units": units, "missing_units": units - done, "missing_shards": missing })
    );
}

#[test]
fn every_unit_of_a_small_board_passes_an_audit() {
    let folder = folder();
    for n in 1..=15 {
        folder.run(&format!("count {n} --journal {n}.journal"));
        let audit = folder.json(&format!("audit {n}.journal --sample all"));
        assert_eq!(
            audit["audited"],
            Saved::read(&folder.path(&format!("{n}.journal"))).unwrap().unit_count()
        );
        assert_eq!((&audit["wrong"], &audit["share_ruled_out"]), (&json!([]), &json!(0.0)), "N={n}");
        assert_eq!(folder.json(&format!("merge {n}.journal"))["solutions"], published(n).to_string());
    }
}

#[test]
fn an_audit_names_the_unit_that_a_merge_lets_through() {
    let folder = with_wrong_unit(13, 300, 8);
    folder.run("merge wrong.journal");
    let subtotal = &folder.json_lines("units 13.journal")[300]["subtotal"];
    let claimed = (subtotal.as_str().unwrap().parse::<u64>().unwrap() + 8).to_string();
    let audit = folder.fails("audit wrong.journal --sample all --json", "unit 300 differs").json();
    assert_eq!(audit["wrong"], json!([{ "unit": 300, "subtotal": claimed, "recounted": subtotal }]));
    assert!(audit["share_ruled_out"].is_null());
    let named = folder.fails("audit wrong.journal --unit 7,300,7", "the audit failed");
    assert!(named.stdout.starts_with("unit 300 is wrong") && named.stdout.ends_with("2 audited, 1 wrong\n"));
    assert_eq!(folder.run("audit wrong.journal --unit 7").stdout, "N=13: 1 audited, 0 wrong\n");
}

#[test]
fn a_sample_says_what_it_rules_out_and_a_larger_one_resumes_it() {
    let folder = folder();
    folder.run("count 14 --journal 14.journal");
    let first = folder.run("audit 14.journal --sample 100 --seed 5 --journal audit");
    assert_holds(&first.stdout, "100 audited, 0 wrong\nwith 95% confidence, fewer than 2.");
    folder
        .run("audit 14.journal --sample 150 --seed 5 --journal audit")
        .saying("resuming: 100 of 150 pieces");
    let other = folder.run("audit 14.journal --sample 150 --seed 6 --journal audit");
    assert!(!other.stderr.contains("150 of 150"));
}

#[test]
fn a_large_unit_resumes_from_its_pieces() {
    let folder = folder();
    folder.run("count 22 --shard 3000/4000000 --journal 22.journal");
    assert_ne!(folder.json("units 22.journal")["subtotal"], "0");
    folder.run("audit 22.journal --sample 1 --journal audit");
    let saved = folder.read_bytes("audit");
    folder.write("audit", &saved[..saved.len() - 4 * 35 - 1]);
    let resumed = folder.run("audit 22.journal --sample 1 --journal audit --progress 0s --json");
    assert_eq!(
        resumed.saying("resuming: 6 of 11 pieces").saying("\n11 of 11 pieces (100.0%)").json()["wrong"],
        json!([])
    );
}

#[test]
fn an_estimate_of_an_audit_recounts_nothing_for_good() {
    let folder = with_wrong_unit(12, 40, 8);
    let estimate = folder.json("audit wrong.journal --sample 50 --estimate --journal audit");
    assert_eq!([&estimate["units"], &estimate["pieces"], &estimate["sampled_pieces"]], [50; 3]);
    assert!(estimate["core_seconds"].as_f64().unwrap() > 0.0 && estimate.get("wrong").is_none());
    assert!(!folder.path("audit").exists());
    assert_holds(&folder.run("audit wrong.journal --unit 40 --estimate").stdout, "of one core in all");
}

#[test]
fn light_units_of_large_boards_pass_an_audit() {
    let folder = folder();
    for (n, unit) in [(23, 3000), (24, 3000), (25, 1000)] {
        folder.run(&format!("count {n} --shard {unit}/4000000 --memory 16MiB --journal {n}.journal"));
        assert_ne!(folder.json(&format!("units {n}.journal"))["subtotal"], "0");
        assert_eq!(folder.json(&format!("audit {n}.journal --sample 1"))["wrong"], json!([]));
    }
}

#[test]
fn an_audit_refuses_what_it_cannot_check() {
    let folder = folder();
    folder.run("count 9 --shard 1/2 --journal 9.journal");
    folder.run("count 8 --journal 8.journal");
    folder.run("count 9 --method search --journal search.journal");
    folder.run("count 4 --shard 9/9 --journal empty.journal");
    folder.run("audit 8.journal --sample 1 --journal audit");
    for (words, message) in [
        ("9.journal --unit 1", "none of the journals has unit 1"),
        ("search.journal --sample 1", "only the units of the join"),
        ("empty.journal --sample 1", "no finished unit"),
        ("9.journal --sample 1 --journal 9.journal", "this command reads"),
        ("9.journal --sample 1 --journal 8.journal", "not a queens-audit journal"),
        ("9.journal --sample 1 --journal audit", "for another job"),
        ("audit --sample 1", "not a queens journal"),
    ] {
        folder.refuses(&format!("audit {words}"), message);
    }
    for words in ["", "--sample 0", "--sample most", "--sample 1 --unit 2"] {
        folder.refuses_usage(&format!("audit 9.journal {words}"), "--sample");
    }
}

#[test]
fn an_audits_journal_of_the_first_version_resumes() {
    let folder =
        folder().with_fixture("queens/10-join-v1.journal").with_fixture("queens/10-audit-v1.journal");
    folder
        .run("audit 10-join-v1.journal --sample all --journal 10-audit-v1.journal")
        .saying("resuming: 20 of");
}
