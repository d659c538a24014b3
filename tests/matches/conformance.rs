//! `fivefold conform`.

use serde_json::Value;

use crate::common::{Folder, assert_holds};
use crate::support::{in_enough_time, with_engines};

/// With these options, only a hang makes an engine late.
const PATIENT: &str = "--tolerance 60s --startup 60s";

fn conform_folder() -> Folder {
    with_engines(Folder::for_subcommand("conform"))
}

/// The names of the checks that failed, among the required or the optional ones.
fn failed(result: &Value, is_required: bool) -> Vec<&str> {
    let checks = result["checks"].as_array().unwrap().iter();
    let failed = checks.filter(|check| check["required"] == is_required && check["passed"] == false);
    failed.map(|check| check["name"].as_str().unwrap()).collect()
}

#[test]
fn our_own_engine_passes_every_check() {
    let result =
        conform_folder().json(&format!("pbrain-fivefold option.max_node=2000 --rule renju {PATIENT}"));
    assert_eq!([failed(&result, true), failed(&result, false)], [[""; 0]; 2], "{result}");
    assert_eq!(result["checks"].as_array().unwrap().len(), 24);
}

#[test]
fn each_fault_fails_its_own_check() {
    let mut faults = vec![("", None), ("banner", Some("quiet")), ("foul --rule renju", Some("board"))];
    faults.extend(cfg!(target_os = "linux").then_some(("greedy", Some("memory"))));
    for (fault, check) in faults {
        let (fault, options) = fault.split_once(' ').unwrap_or((fault, ""));
        let line = format!("'faulty_engine {fault}' {options} --memory 32MiB {PATIENT} --json");
        let result = conform_folder().attempt(&line).with_status(1).json();
        // It plays the first empty point, whatever the threats.
        let mut found = failed(&result, true);
        assert_eq!(found.extract_if(.., |name| ["block", "win"].contains(name)).count(), 2);
        assert_eq!((found, failed(&result, false)), (Vec::from_iter(check), vec![]), "{fault}");
    }
}

#[test]
fn a_command_that_is_ignored_fails_its_check() {
    for (fault, check) in [("no-about", "about"), ("no-end", "end")] {
        let result =
            conform_folder().attempt(&format!("'faulty_engine {fault}' --startup 60s --json")).json();
        assert!(failed(&result, true).contains(&check), "{result}");
    }
}

#[test]
fn an_engine_that_cannot_start_gets_one_check_with_its_dialogue() {
    let attempt = |seconds| {
        conform_folder()
            .fails(&format!("'faulty_engine refuse' --startup {seconds}s"), "fails required checks: start")
    };
    let run = in_enough_time(attempt, |run| run.stdout.contains("-> ERROR unsupported size"));
    assert_holds(&run.stdout, "<- START 15");
    assert!(!run.stdout.contains("BEGIN"));
}
