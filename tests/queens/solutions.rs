//! Finding, listing and drawing solutions.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use fivefold::queens::{self, Placement};

use crate::common::Finished;
use crate::{PUBLISHED, folder};

pub fn is_solution(columns: &[u32], n: u32) -> bool {
    let all_differ = |line: fn(i64, i64) -> i64| {
        (0..).zip(columns).map(|(row, &column)| line(row, column.into())).collect::<HashSet<_>>().len()
            == n as usize
    };
    columns.len() == n as usize
        && columns.iter().all(|&column| column < n)
        && all_differ(|_, column| column)
        && all_differ(|row, column| column + row)
        && all_differ(|row, column| column - row)
}

#[test]
fn a_solution_is_found_for_every_size_but_two_and_three() {
    for n in (1..400).chain(100_000..100_006) {
        let found = queens::find(n).unwrap();
        assert_eq!(
            found.map(|found| is_solution(found.columns(), n)),
            (n != 2 && n != 3).then_some(true),
            "{n}"
        );
    }
}

#[test]
fn every_solution_is_listed_once_and_in_order() {
    let folder = folder();
    for (n, (all, unique)) in (1..=10).zip(PUBLISHED) {
        let listed: Vec<_> = queens::solutions(n).unwrap().collect();
        assert!(listed.iter().all(|placement| is_solution(placement.columns(), n)));
        assert!(listed.is_sorted_by(|a, b| a < b));
        assert_eq!(listed.len() as u128, all);
        let canonical: Vec<_> =
            listed.iter().filter(|p| p.is_canonical()).map(Placement::to_string).collect();
        assert_eq!(canonical.len() as u128, unique);
        assert!(folder.run(&format!("list {n} --unique")).stdout.lines().eq(canonical));
    }
}

#[test]
fn listing_is_lazy_and_ends_quietly_with_its_pipe() {
    assert_eq!(folder().run("list 24 --limit 3").stdout.lines().count(), 3);
    let folder = folder();
    let mut child = folder.command("list 20").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, queens::solutions(20).unwrap().next().unwrap().to_string());
    assert_eq!(Finished::from(child.wait_with_output().unwrap()).with_status(0).stderr, "");
}

#[test]
fn two_and_three_have_none() {
    let folder = folder();
    assert_eq!(folder.run("find 3").stdout, "there is none: N=3 has no solution\n");
    assert_eq!(folder.run("list 2").saying("there is none: N=2 has no solution\n").stdout, "");
    assert!(folder.json("find 2")["columns"].is_null());
}

#[test]
fn boards_are_drawn() {
    let folder = folder();
    assert_eq!(folder.run("find 4 --board").stdout, "1 3 0 2\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n\n");
    assert_eq!(folder.json("list 4 --limit 1 --svg 4.svg")["columns"], serde_json::json!([1, 3, 0, 2]));
    assert!(folder.read("4.svg").contains(r##"<use href="#queen" x="3" y="1"/>"##));
    folder.run("list 8 --unique --svg 8.svg");
    assert_eq!(folder.read("8.svg").matches("<use ").count(), 12 * 8);
    folder.refuses("list 12 --svg 12.svg", "--limit");
    folder.refuses("find 1000000 --board", "too large to draw");
}
