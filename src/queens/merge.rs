//! Adding up journals. There is a total only if every unit has exactly one answer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::counter::{Counter, Job, Resources};
use super::ledger::{LedgerError, Saved};
use crate::store::Shard;

/// An error names this many shards, and then says how many more there are.
const MOST_SHARDS_NAMED: usize = 100;

/// The job that the journals at `first` and `others` count, and its number of solutions.
///
/// They may overlap, and may come from runs with different numbers of shards.
pub fn merge(first: &Path, others: &[PathBuf]) -> Result<(Job, u128), LedgerError> {
    let paths = [first].into_iter().chain(others.iter().map(PathBuf::as_path));
    let journals = paths.map(Saved::read).collect::<Result<Vec<_>, _>>()?;
    let job = journals[0].job;
    let units = Counter::new(job, Resources::default()).unit_count();
    for saved in &journals {
        check(saved, &journals[0], units)?;
    }
    let subtotals = agreed_subtotals(&journals)?;
    if subtotals.len() as u64 != units {
        let shard_count = journals.iter().map(|saved| saved.shard.count()).max().unwrap_or(1);
        let shards = name_shards(unfinished_shards(&subtotals, units, shard_count));
        return Err(LedgerError::Incomplete { missing: units - subtotals.len() as u64, units, shards });
    }
    Ok((job, subtotals.iter().map(|&(_, subtotal)| subtotal).sum()))
}

fn check(saved: &Saved, first: &Saved, units: u64) -> Result<(), LedgerError> {
    let path = saved.path.clone();
    if saved.job != first.job {
        Err(LedgerError::DifferentJobs { paths: [first.path.clone(), path], jobs: [first.job, saved.job] })
    } else if saved.damaged {
        Err(LedgerError::Damaged { path, shard: saved.shard })
    } else {
        saved.check_units(units)
    }
}

/// Each unit that any journal has, once and in order.
fn agreed_subtotals(journals: &[Saved]) -> Result<Vec<(u64, u128)>, LedgerError> {
    let mut subtotals: Vec<_> = journals.iter().flat_map(|saved| saved.subtotals.iter().copied()).collect();
    subtotals.sort_unstable();
    subtotals.dedup();
    let Some(&answers) = subtotals.array_windows::<2>().find(|[a, b]| a.0 == b.0) else {
        return Ok(subtotals);
    };
    let sources = answers.map(|answer| {
        let has_answer = |saved: &&Saved| saved.subtotals.binary_search(&answer).is_ok();
        journals.iter().find(has_answer).expect("every answer comes from a journal")
    });
    let shards = name_shards(BTreeSet::from(sources.map(|saved| saved.shard)).into_iter());
    Err(LedgerError::Conflict { unit: answers[0].0, paths: sources.map(|saved| saved.path.clone()), shards })
}

fn unfinished_shards(subtotals: &[(u64, u128)], units: u64, count: u32) -> impl Iterator<Item = Shard> {
    let is_missing = move |unit| subtotals.binary_search_by_key(&unit, |&(unit, _)| unit).is_err();
    let shards = (1..=count).take(units as usize).filter_map(move |index| Shard::new(index, count).ok());
    shards.filter(move |shard| shard.items(units).any(is_missing))
}

fn name_shards(mut shards: impl Iterator<Item = Shard>) -> String {
    let names: Vec<_> = shards.by_ref().take(MOST_SHARDS_NAMED).map(|shard| shard.to_string()).collect();
    match (names.len(), shards.count()) {
        (1, _) => format!("shard {}", names[0]),
        (_, 0) => format!("shards {}", names.join(", ")),
        (_, more) => format!("shards {} and {more} more", names.join(", ")),
    }
}
