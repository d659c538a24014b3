//! Adding up journals. There is a total only if every unit has exactly one answer.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::counter::{Counter, Job, Resources};
use super::ledger::{Entry, LedgerError, Saved, agreed, find};
use crate::store::Shard;

/// An error names this many shards, and then says how many more there are.
const MOST_SHARDS_NAMED: usize = 100;

/// All that some journals of one job hold.
#[derive(Debug)]
pub struct Merged {
    pub job: Job,
    /// How many units the job has.
    pub units: u64,
    /// Each unit that any journal has, once and in order.
    pub entries: Vec<Entry>,
    /// The largest number of shards that a journal's run had.
    shard_count: u32,
}

impl Merged {
    /// Reads one journal or more. They may overlap, and may come from runs with different numbers of shards.
    pub fn read(paths: &[PathBuf]) -> Result<Self, LedgerError> {
        let journals = paths.iter().map(|path| Saved::read(path)).collect::<Result<Vec<_>, _>>()?;
        let first = journals.first().ok_or(LedgerError::Empty)?;
        let units = Counter::new(first.job, Resources::default()).unit_count();
        journals.iter().try_for_each(|saved| check(saved, first, units))?;
        let shard_count = journals.iter().map(|saved| saved.shard.count()).max().unwrap_or(1);
        Ok(Self { job: first.job, units, entries: agreed_entries(&journals)?, shard_count })
    }

    /// The sum of the units that are finished.
    pub fn sum(&self) -> u128 {
        self.entries.iter().map(|entry| entry.subtotal).sum()
    }

    pub fn missing_units(&self) -> u64 {
        self.units - self.entries.len() as u64
    }

    pub fn unfinished_shards(&self) -> impl Iterator<Item = Shard> {
        let shards = (1..=self.shard_count).take(self.units as usize);
        let shards = shards.filter_map(|index| Shard::new(index, self.shard_count).ok());
        shards.filter(|shard| shard.items(self.units).any(|unit| find(&self.entries, unit).is_none()))
    }

    /// The number of solutions, if no unit is missing.
    pub fn total(&self) -> Result<u128, LedgerError> {
        match self.missing_units() {
            0 => Ok(self.sum()),
            missing => {
                let shards = name_shards(self.unfinished_shards());
                Err(LedgerError::Incomplete { missing, units: self.units, shards })
            }
        }
    }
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

fn agreed_entries(journals: &[Saved]) -> Result<Vec<Entry>, LedgerError> {
    agreed(journals.iter().flat_map(|saved| saved.entries.iter().cloned()).collect()).map_err(
        |(unit, answers)| {
            let sources = answers.map(|answer| {
                let has_answer =
                    |saved: &&Saved| find(&saved.entries, unit).is_some_and(|entry| entry.subtotal == answer);
                journals.iter().find(has_answer).expect("every answer comes from a journal")
            });
            let shards = name_shards(BTreeSet::from(sources.map(|saved| saved.shard)).into_iter());
            LedgerError::Conflict { unit, paths: sources.map(|saved| saved.path.clone()), shards }
        },
    )
}

fn name_shards(mut shards: impl Iterator<Item = Shard>) -> String {
    let names: Vec<_> = shards.by_ref().take(MOST_SHARDS_NAMED).map(|shard| shard.to_string()).collect();
    match (names.len(), shards.count()) {
        (1, _) => format!("shard {}", names[0]),
        (_, 0) => format!("shards {}", names.join(", ")),
        (_, more) => format!("shards {} and {more} more", names.join(", ")),
    }
}
