//! Counts that are cut short, damaged, shared out and added up.

use std::fs;
use std::process::Stdio;

use fivefold::queens::internal::{Counter, Job, Ledger, Method, Resources, Size};
use fivefold::store::{Journal, Shard};

use crate::common::{Folder, fixture, wait_until};
use crate::{folder, published, solutions};

fn records(folder: &Folder, name: &str) -> Vec<Vec<u8>> {
    let mut records = Journal::read(&folder.path(name), "queens").unwrap().records;
    records.sort();
    records
}

fn edit(folder: &Folder, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = folder.read_bytes(name);
    change(&mut bytes);
    folder.write(name, bytes);
}

fn with_three_shards() -> Folder {
    let folder = folder();
    for index in 1..=3 {
        folder.run(&format!("count 12 --shard {index}/3 --journal {index}.journal"));
    }
    folder
}

fn open_ledger(folder: &Folder, name: &str) -> Ledger {
    let job = Job { size: Size::new(12).unwrap(), method: Method::Join };
    Ledger::open(&folder.path(name), &Counter::new(job, Resources::default()), Shard::WHOLE).unwrap().0
}

#[test]
fn overlapping_shards_add_up_once() {
    let folder = with_three_shards();
    folder.run("count 12 --shard 1/2 --journal half.journal");
    let merged = folder.json("merge 3.journal 1.journal half.journal 2.journal 1.journal --unique");
    assert_eq!(merged, folder.json("count 12 --unique"));
}

#[cfg(windows)]
#[test]
fn wildcards_work_where_no_shell_expands_them() {
    assert_eq!(solutions(&with_three_shards(), "merge *.journal"), published(12));
}

#[test]
fn a_merge_names_the_shards_that_are_missing_or_unfinished() {
    let folder = with_three_shards();
    folder.refuses("merge 1.journal 2.journal", "run shard 3/3\n");
    const RECORD_BYTES: usize = 35;
    edit(&folder, "1.journal", |bytes| bytes.truncate(bytes.len() - RECORD_BYTES));
    folder.refuses("merge 1.journal 2.journal", "run shards 1/3, 3/3\n");
}

#[test]
fn damage_is_refused_until_just_its_units_are_counted_again() {
    let folder = with_three_shards();
    let before = records(&folder, "2.journal");
    edit(&folder, "2.journal", |bytes| {
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        bytes.truncate(bytes.len() - 3);
    });
    folder.refuses("merge 1.journal 2.journal 3.journal", "2.journal is damaged: run shard 2/3 again");
    let resumed = folder.run("count 12 --shard 2/3 --journal 2.journal");
    resumed.saying(&format!("{} of {} units are done", before.len() - 2, before.len()));
    assert_eq!(records(&folder, "2.journal"), before);
    assert_eq!(solutions(&folder, "merge 1.journal 2.journal 3.journal"), published(12));
}

#[test]
fn two_answers_for_one_unit_are_refused() {
    let folder = with_three_shards();
    open_ledger(&folder, "wrong.journal").add(4, 123_456).unwrap();
    folder.refuses("merge 1.journal 2.journal 3.journal wrong.journal", "unit 4 has two different answers");
    open_ledger(&folder, "wrong.journal").add(4, 654_321).unwrap();
    folder.refuses("count 12 --journal wrong.journal", "unit 4 has two different answers");
}

#[test]
fn a_unit_that_does_not_exist_is_refused() {
    let folder = folder();
    open_ledger(&folder, "odd.journal").add(1 << 40, 8).unwrap();
    folder.refuses("merge odd.journal", "odd.journal");
    folder.refuses("count 12 --journal odd.journal", "odd.journal");
}

#[test]
fn another_jobs_journal_is_refused_untouched() {
    let folder = with_three_shards();
    let before = folder.read_bytes("1.journal");
    for job in ["11 --shard 1/3", "12 --shard 1/3 --method search", "12 --shard 2/3", "12 --shard 1/4", "12"]
    {
        folder.refuses(
            &format!("count {job} --journal 1.journal"),
            "1.journal: this journal is for another job",
        );
    }
    assert_eq!(folder.read_bytes("1.journal"), before);
    folder.run("count 12 --shard 3/3 --method search --journal search.journal");
    folder.refuses("merge 1.journal 2.journal search.journal", "search.journal counts N=12 by search");
    Journal::open(&folder.path("later.journal"), "queens", "n=12 method=join split=2 shard=1/1").unwrap();
    folder.refuses("merge later.journal", "later.journal: this journal's units are unknown");
}

#[test]
fn a_second_writer_is_refused() {
    let folder = folder();
    let _first = open_ledger(&folder, "busy.journal");
    folder.refuses("count 12 --journal busy.journal", "another process is writing");
}

#[test]
fn a_killed_count_resumes() {
    let folder = folder();
    let words = "count 17 --threads 1 --journal 17.journal";
    let mut child = folder.command(words).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| fs::metadata(folder.path("17.journal")).is_ok_and(|file| file.len() >= 5000));
    child.kill().unwrap();
    child.wait().unwrap();
    folder.run(words).saying("resuming");
    assert_eq!(solutions(&folder, "merge 17.journal"), published(17));
}

#[cfg(unix)]
#[test]
fn a_count_that_ran_out_of_disk_resumes() {
    let folder = folder();
    let limited = r#"trap '' XFSZ; ulimit -f 4; exec "$0" queens count 14 --journal 14.journal"#;
    let mut shell = folder.program("sh");
    shell.args(["-c", limited, crate::common::FIVEFOLD]);
    assert_eq!(crate::common::Finished::of(shell).with_status(1).saying("14.journal").stdout, "");
    assert!(!records(&folder, "14.journal").is_empty());
    assert_eq!(solutions(&folder, "count 14 --journal 14.journal"), published(14));
}

/// Each fixture is shard 1/2 as the first release wrote it. If a unit changes, so must the version of the split.
#[test]
fn journals_of_the_first_release_still_add_up() {
    for (n, method) in [(10, "join"), (11, "join"), (9, "search")] {
        let folder = folder();
        fs::copy(fixture(&format!("queens/{n}-{method}-v1.journal")), folder.path("old.journal")).unwrap();
        for index in 1..=2 {
            folder.run(&format!("count {n} --method {method} --shard {index}/2 --journal {index}.journal"));
        }
        assert_eq!(records(&folder, "old.journal"), records(&folder, "1.journal"));
        assert_eq!(solutions(&folder, "merge old.journal 2.journal"), published(n));
    }
}
