//! The results of counting queens.

mod estimate;
mod units;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use thiserror::Error;

use super::Report;
use crate::queens::internal::{
    Audit, CONFIDENCE, Implausible, LedgerError, Merged, Recounts, Size, Writer, WrongUnit, check_total,
};
pub use estimate::{audit_estimate, estimate, time_with_range};
pub use units::unit_lines;

/// Why journals give no total.
#[derive(Debug, Error)]
pub enum TotalError {
    #[error(transparent)]
    Ledger(#[from] LedgerError),
    #[error("a unit is wrong, and `queens audit` can find it")]
    Implausible(#[from] Implausible),
}

/// The count of a whole board. JSON has counts as strings, since they pass 2^53.
pub fn total(size: Size, solutions: u128, unique: Option<u128>) -> Report {
    let mut text = format!("{solutions} solution{}", if solutions == 1 { "" } else { "s" });
    let mut json = json!({ "n": size.get(), "solutions": solutions.to_string() });
    if let Some(unique) = unique {
        text += &format!("\n{unique} up to symmetry");
        json["unique"] = unique.to_string().into();
    }
    Report::new(text, json)
}

/// It has no key `solutions`, so that no script can take it for a total.
pub fn partial_sum(merged: &Merged) -> Value {
    let shards: Vec<_> = merged.unfinished_shards().map(|shard| shard.to_string()).collect();
    json!({
        "n": merged.job.size.get(), "partial_sum": merged.sum().to_string(),
        "units": merged.units, "missing_units": merged.missing_units(), "missing_shards": shards,
    })
}

/// The total, if every unit is there and it passes the checks. What wrote it and how it was checked go to `remark`.
pub fn checked_total(
    merged: &Merged,
    with_unique: bool,
    mut remark: impl FnMut(String),
) -> Result<Report, TotalError> {
    let (size, solutions) = (merged.job.size, merged.total()?);
    let mut writers = BTreeMap::<Option<&Writer>, u64>::new();
    merged.entries.iter().for_each(|entry| *writers.entry(entry.writer.as_deref()).or_default() += 1);
    for (writer, units) in writers {
        remark(format!("{units} of {} units were counted by {}", merged.units, describe(writer)));
    }
    let plausible = check_total(size, solutions)?;
    let [low, high] = plausible.estimate.range();
    remark(format!(
        "the symmetry classes are whole, and random probes give {low:.3e} to {high:.3e} solutions"
    ));
    Ok(total(size, solutions, with_unique.then_some(plausible.unique)))
}

fn describe(writer: Option<&Writer>) -> String {
    match writer {
        Some(Writer { version, kernel: Some(kernel) }) => format!("version {version} with kernel {kernel}"),
        Some(Writer { version, kernel: None }) => format!("version {version}"),
        None => "a version that the journal does not record".to_owned(),
    }
}

pub fn audit(audit: &Audit, recounts: &Recounts) -> Report {
    let (wrong, audited, size) = (audit.wrong_units(recounts), audit.unit_count(), audit.size());
    let describe = |WrongUnit { unit, claimed, recounted }: &WrongUnit| {
        let line =
            format!("unit {unit} is wrong: the journal has {claimed}, and backtracking finds {recounted}");
        (line, json!({ "unit": unit, "subtotal": claimed.to_string(), "recounted": recounted.to_string() }))
    };
    let (mut lines, objects): (Vec<String>, Vec<Value>) = wrong.iter().map(describe).unzip();
    lines.push(format!("N={size}: {audited} audited, {} wrong", wrong.len()));
    let bound = audit.rules_out().filter(|_| wrong.is_empty());
    let share = bound.map(|(held, fewest)| if held == audited { 0.0 } else { fewest as f64 / held as f64 });
    lines.extend(bound.zip(share).map(|((held, fewest), share)| {
        if held == audited {
            return "that is every unit of these journals".to_owned();
        }
        format!(
            "with {:.0}% confidence, fewer than {:.2}% of these journals' units are wrong ({fewest} of {held})",
            100.0 * CONFIDENCE,
            100.0 * share
        )
    }));
    let json = json!({
        "n": size.get(), "audited": audited, "wrong": objects, "share_ruled_out": share, "confidence": CONFIDENCE,
    });
    let advice = "the audit failed: count the wrong units' shards again, with new journals";
    Report { failure: (!wrong.is_empty()).then(|| advice.into()), ..Report::new(lines.join("\n"), json) }
}
