//! The journal of a count: one record for each finished unit.
//!
//! The settings read `n=16 method=join split=1 shard=2/3`. A record is the unit's number as a `u64` and then its
//! subtotal as a `u128`, both little-endian.

use std::path::{Path, PathBuf};

use thiserror::Error;

use super::counter::{Counter, Job};
use crate::store::{Journal, JournalContents, JournalError, Shard};

const KIND: &str = "queens";
/// The version of the division into units. It must change if any unit's number or subtotal does.
const SPLIT: &str = "1";

/// Why journals give no count.
#[derive(Debug, Error)]
pub enum LedgerError {
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error("{}: this journal's units are unknown to this version of Fivefold", .0.display())]
    UnknownUnits(PathBuf),
    #[error("{} is damaged: run shard {shard} again with this journal, which redoes only what was lost", path.display())]
    Damaged { path: PathBuf, shard: Shard },
    #[error("{} counts {}, but {} counts {}", paths[0].display(), jobs[0], paths[1].display(), jobs[1])]
    DifferentJobs { paths: [PathBuf; 2], jobs: [Job; 2] },
    #[error("unit {unit} has two different answers, in {} and in {}: run {shards} again with a new journal", paths[0].display(), paths[1].display())]
    Conflict { unit: u64, paths: [PathBuf; 2], shards: String },
    #[error("{missing} of {units} units are missing: run {shards}")]
    Incomplete { missing: u64, units: u64, shards: String },
}

/// A journal that a count is writing to.
#[derive(Debug)]
pub struct Ledger(Journal);

/// What a journal holds.
#[derive(Clone, Debug)]
pub struct Saved {
    pub(super) path: PathBuf,
    pub(super) job: Job,
    pub(super) shard: Shard,
    /// Each finished unit once, in order, with its subtotal.
    pub(super) subtotals: Vec<(u64, u128)>,
    /// Was any record torn or damaged?
    pub damaged: bool,
}

impl Ledger {
    /// Creates the journal of a shard, or resumes it.
    pub fn open(path: &Path, counter: &Counter, shard: Shard) -> Result<(Self, Saved), LedgerError> {
        let job = counter.job();
        let settings = format!("n={} method={} split={SPLIT} shard={shard}", job.size, job.method);
        let (journal, contents) = Journal::open(path, KIND, &settings)?;
        let saved = Saved::decode(path, contents)?;
        saved.check_units(counter.unit_count())?;
        Ok((Self(journal), saved))
    }

    pub fn add(&mut self, unit: u64, subtotal: u128) -> Result<(), JournalError> {
        self.0.append(&[&unit.to_le_bytes()[..], &subtotal.to_le_bytes()].concat())
    }

    pub fn close(mut self) -> Result<(), JournalError> {
        self.0.sync()
    }
}

impl Saved {
    /// Reads a journal without changing it, even while its count is running.
    pub fn read(path: &Path) -> Result<Self, LedgerError> {
        Self::decode(path, Journal::read(path, KIND)?)
    }

    pub fn is_of(&self, job: Job, shard: Shard) -> bool {
        (self.job, self.shard) == (job, shard)
    }

    pub fn unit_count(&self) -> u64 {
        self.subtotals.len() as u64
    }

    pub fn contains(&self, unit: u64) -> bool {
        self.subtotals.binary_search_by_key(&unit, |&(unit, _)| unit).is_ok()
    }

    pub fn sum(&self) -> u128 {
        self.subtotals.iter().map(|&(_, subtotal)| subtotal).sum()
    }

    /// Refuses units that a job of `count` units does not have.
    pub(super) fn check_units(&self, count: u64) -> Result<(), LedgerError> {
        match self.subtotals.last() {
            Some(&(unit, _)) if unit >= count => Err(LedgerError::UnknownUnits(self.path.clone())),
            _ => Ok(()),
        }
    }

    fn decode(path: &Path, contents: JournalContents) -> Result<Self, LedgerError> {
        let unknown = || LedgerError::UnknownUnits(path.to_owned());
        let (job, shard) = decode_settings(&contents.settings).ok_or_else(unknown)?;
        let records = contents.records.into_iter().map(|record| decode_record(&record, shard));
        let mut subtotals = records.collect::<Option<Vec<_>>>().ok_or_else(unknown)?;
        subtotals.sort_unstable();
        subtotals.dedup();
        if let Some(&[(unit, _), _]) = subtotals.array_windows().find(|[a, b]| a.0 == b.0) {
            let paths = [path.to_owned(), path.to_owned()];
            return Err(LedgerError::Conflict { unit, paths, shards: format!("shard {shard}") });
        }
        Ok(Self { path: path.to_owned(), job, shard, subtotals, damaged: contents.damaged > 0 })
    }
}

fn decode_settings(settings: &str) -> Option<(Job, Shard)> {
    let mut words = settings.split(' ');
    let mut field = |name: &str| words.next()?.strip_prefix(name);
    let job = Job { size: field("n=")?.parse().ok()?, method: field("method=")?.parse().ok()? };
    field("split=").filter(|&split| split == SPLIT)?;
    Some((job, field("shard=")?.parse().ok()?))
}

fn decode_record(record: &[u8], shard: Shard) -> Option<(u64, u128)> {
    let (&unit, subtotal) = record.split_first_chunk()?;
    let (unit, subtotal) = (u64::from_le_bytes(unit), u128::from_le_bytes(subtotal.try_into().ok()?));
    // No unit comes near 2^96, and so no sum of records can overflow.
    (shard.contains(unit) && subtotal >> 96 == 0).then_some((unit, subtotal))
}
