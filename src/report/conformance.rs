//! The verdicts of a conformance trial.

use serde_json::{Value, json};

use super::Report;
use super::table::{Align, columns};
use crate::arena::conformance::Verdict;
use crate::record::text::one_line;

/// Of a longer dialogue, the text shows the start and the end.
const DIALOGUE_LINES: [usize; 2] = [10, 14];

pub fn report(verdicts: &[Verdict]) -> Report {
    let failed = verdicts.iter().filter(|verdict| verdict.is_required && verdict.fault.is_some());
    let names: Vec<_> = failed.map(|verdict| verdict.name).collect();
    let failure =
        (!names.is_empty()).then(|| format!("the engine fails required checks: {}", names.join(", ")));
    Report { failure, ..Report::new(text(verdicts), as_json(verdicts, names.is_empty())) }
}

fn text(verdicts: &[Verdict]) -> String {
    let faults = verdicts.iter().filter_map(|verdict| {
        Some(format!("{}: {}\n{}", verdict.name, verdict.fault.as_ref()?, abridged(&verdict.dialogue)))
    });
    let tables = [("Required", true, "FAILED"), ("Optional", false, "lacking")].into_iter().filter_map(
        |(heading, is_required, failed)| {
            let row = |verdict: &Verdict| {
                ["", verdict.name, if verdict.fault.is_some() { failed } else { "ok" }, verdict.demand]
            };
            let rows: Vec<_> =
                verdicts.iter().filter(|verdict| verdict.is_required == is_required).map(row).collect();
            (!rows.is_empty()).then(|| format!("{heading}\n{}", columns(&rows, &[Align::Left])))
        },
    );
    faults.chain(tables).collect::<Vec<_>>().join("\n\n")
}

/// An engine's lines must not act on the terminal.
fn abridged(dialogue: &str) -> String {
    let mut lines: Vec<String> = dialogue.lines().map(one_line).collect();
    let [first, last] = DIALOGUE_LINES;
    if lines.len() > first + last + 1 {
        let left_out = first..lines.len() - last;
        lines.splice(left_out.clone(), [format!("          ({} more lines)", left_out.len())]);
    }
    lines.join("\n")
}

fn as_json(verdicts: &[Verdict], has_passed: bool) -> Value {
    let check = |verdict: &Verdict| {
        json!({
            "name": verdict.name,
            "demand": verdict.demand,
            "required": verdict.is_required,
            "passed": verdict.fault.is_none(),
            "fault": verdict.fault,
            "dialogue": verdict.dialogue,
        })
    };
    json!({ "passed": has_passed, "checks": verdicts.iter().map(check).collect::<Value>() })
}
