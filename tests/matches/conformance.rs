//! `fivefold conform`.

use serde_json::Value;

use crate::common::{Folder, assert_holds};
use crate::support::with_engines;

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
    // A busy machine must not fail the test, and the nodes keep it short.
    let result = conform_folder().json("pbrain-fivefold option.max_node=2000 --rule renju --tolerance 30s");
    assert_eq!([failed(&result, true), failed(&result, false)], [[""; 0]; 2], "{result}");
    assert_eq!(result["checks"].as_array().unwrap().len(), 24);
}

#[test]
fn each_fault_fails_its_own_check() {
    let folder = &conform_folder();
    let mut faults =
        vec![("", None), ("no-about", Some("about")), ("banner", Some("quiet")), ("no-end", Some("end"))];
    faults.extend(cfg!(target_os = "linux").then_some(("greedy", Some("memory"))));
    std::thread::scope(|scope| {
        for (fault, check) in faults {
            scope.spawn(move || {
                let line = format!("'faulty_engine {fault}' --memory 32MiB --json");
                let result = folder.attempt(&line).with_status(1).json();
                // It plays the first empty point, whatever the threats.
                let (mut found, mut expected) = (failed(&result, true), Vec::from_iter(check));
                expected.extend(["block", "win"]);
                found.sort_unstable();
                expected.sort_unstable();
                assert_eq!(found, expected, "{fault}");
            });
        }
    });
}

#[test]
fn an_engine_that_cannot_start_gets_one_check_with_its_dialogue() {
    let run = conform_folder().fails("'faulty_engine refuse' --startup 2s", "fails required checks: start");
    for part in ["<- START 15", "-> ERROR unsupported size"] {
        assert_holds(&run.stdout, part);
    }
    assert!(!run.stdout.contains("BEGIN"));
}

#[test]
fn a_foul_fails_only_the_check_that_invites_it() {
    let result = conform_folder().attempt("'faulty_engine foul' --rule renju --json").json();
    assert_holds(&result.to_string(), "forbidden to Black");
    assert!(
        failed(&result, true).contains(&"board") && !failed(&result, false).contains(&"crlf"),
        "{result}"
    );
}
