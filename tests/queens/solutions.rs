//! Finding, listing and drawing solutions.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use fivefold::queens::{self, Placement};

use crate::{Folder, PROGRAM, PUBLISHED};

fn is_solution(columns: &[u32], n: u32) -> bool {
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
    let folder = Folder::new();
    for (n, (all, unique)) in (1..=10).zip(PUBLISHED) {
        let listed: Vec<_> = queens::solutions(n).unwrap().collect();
        assert!(listed.iter().all(|placement| is_solution(placement.columns(), n)));
        assert!(listed.is_sorted_by(|a, b| a < b));
        assert_eq!(listed.len() as u128, all);
        let canonical: Vec<_> =
            listed.iter().filter(|p| p.is_canonical()).map(Placement::to_string).collect();
        assert_eq!(canonical.len() as u128, unique);
        assert!(folder.output(&format!("list {n} --unique")).0.lines().eq(canonical));
    }
}

#[test]
fn listing_is_lazy_and_ends_quietly_with_its_pipe() {
    assert_eq!(Folder::new().output("list 24 --limit 3").0.lines().count(), 3);
    let mut command = Command::new(PROGRAM);
    let mut child =
        command.args(["queens", "list", "20"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, queens::solutions(20).unwrap().next().unwrap().to_string());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn two_and_three_have_none() {
    let folder = Folder::new();
    assert_eq!(folder.output("find 3").0, "there is none: N=3 has no solution\n");
    assert_eq!(folder.output("list 2"), (String::new(), "there is none: N=2 has no solution\n".to_owned()));
    assert!(folder.json("find 2")["columns"].is_null());
}

#[test]
fn boards_are_drawn() {
    let folder = Folder::new();
    assert_eq!(folder.output("find 4 --board").0, "1 3 0 2\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n\n");
    assert_eq!(folder.json("list 4 --limit 1 --svg 4.svg")["columns"], serde_json::json!([1, 3, 0, 2]));
    assert!(
        fs::read_to_string(folder.path("4.svg")).unwrap().contains(r##"<use href="#queen" x="3" y="1"/>"##)
    );
    folder.output("list 8 --unique --svg 8.svg");
    assert_eq!(fs::read_to_string(folder.path("8.svg")).unwrap().matches("<use ").count(), 12 * 8);
    folder.refuses("list 12 --svg 12.svg", "--limit");
    folder.refuses("find 1000000 --board", "too large to draw");
}
