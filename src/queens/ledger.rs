//! The journal of a count: one record for each finished unit.
//!
//! The settings read `n=16 method=join split=1 shard=2/3`. A record is the unit's number as a `u64` and then its
//! subtotal as a `u128`, both little-endian. Each run signs its records, as in `version=0.1.0 kernel=avx2`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use thiserror::Error;

use super::counter::{Counter, Job};
use crate::store::{Journal, JournalContents, JournalError, Shard};

const KIND: &str = "queens";
/// The version of the division into units. It must change if any unit's number or subtotal does.
pub(super) const SPLIT: &str = "1";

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
    #[error("the journals count {0}, and only the units of the join can be audited")]
    NotJoined(Job),
    #[error("none of the journals has unit {0}")]
    NoSuchUnit(u64),
    #[error("the journals hold no finished unit")]
    Empty,
}

/// A journal that a count is writing to.
#[derive(Debug)]
pub struct Ledger {
    journal: Journal,
    /// It is written with the first record, so that a run with nothing to do leaves the file as it was.
    unwritten_signature: Option<String>,
}

/// The program that counted a unit.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Writer {
    pub version: String,
    /// `None` for the search, which has no kernels.
    pub kernel: Option<String>,
}

/// A finished unit.
#[derive(Clone, Debug)]
pub struct Entry {
    pub unit: u64,
    pub subtotal: u128,
    /// `None` if the run did not sign its records.
    pub writer: Option<Arc<Writer>>,
}

/// What a journal holds.
#[derive(Clone, Debug)]
pub struct Saved {
    pub(super) path: PathBuf,
    pub(super) job: Job,
    pub(super) shard: Shard,
    /// Each finished unit once, in order.
    pub(super) entries: Vec<Entry>,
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
        let kernel = counter.kernel().map(|kernel| format!(" kernel={}", kernel.name()));
        let signature = format!("version={}{}", env!("CARGO_PKG_VERSION"), kernel.unwrap_or_default());
        Ok((Self { journal, unwritten_signature: Some(signature) }, saved))
    }

    pub fn add(&mut self, unit: u64, subtotal: u128) -> Result<(), JournalError> {
        if let Some(signature) = &self.unwritten_signature {
            self.journal.sign(signature)?;
            self.unwritten_signature = None;
        }
        self.journal.append(&encode_record(unit, subtotal))
    }

    pub fn close(mut self) -> Result<(), JournalError> {
        self.journal.sync()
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
        self.entries.len() as u64
    }

    pub fn contains(&self, unit: u64) -> bool {
        find(&self.entries, unit).is_some()
    }

    pub fn sum(&self) -> u128 {
        self.entries.iter().map(|entry| entry.subtotal).sum()
    }

    /// Refuses units that a job of `count` units does not have.
    pub(super) fn check_units(&self, count: u64) -> Result<(), LedgerError> {
        match self.entries.last() {
            Some(last) if last.unit >= count => Err(LedgerError::UnknownUnits(self.path.clone())),
            _ => Ok(()),
        }
    }

    fn decode(path: &Path, contents: JournalContents) -> Result<Self, LedgerError> {
        let unknown = || LedgerError::UnknownUnits(path.to_owned());
        let (job, shard) = decode_settings(&contents.settings).ok_or_else(unknown)?;
        let (mut signatures, mut writer) = (contents.signatures.iter().peekable(), None);
        let entries = contents.records.into_iter().enumerate().map(|(index, record)| {
            while let Some((_, signature)) = signatures.next_if(|&&(first, _)| first <= index) {
                writer = decode_signature(signature).map(Arc::new);
            }
            let (unit, subtotal) = decode_record(&record).filter(|&(unit, _)| shard.contains(unit))?;
            Some(Entry { unit, subtotal, writer: writer.clone() })
        });
        let entries = agreed(entries.collect::<Option<_>>().ok_or_else(unknown)?).map_err(|(unit, _)| {
            let paths = [path.to_owned(), path.to_owned()];
            LedgerError::Conflict { unit, paths, shards: format!("shard {shard}") }
        })?;
        Ok(Self { path: path.to_owned(), job, shard, entries, damaged: contents.damaged > 0 })
    }
}

/// Each unit once and in order, or else a unit and its two different subtotals.
pub(super) fn agreed(mut entries: Vec<Entry>) -> Result<Vec<Entry>, (u64, [u128; 2])> {
    entries.sort_by_key(|entry| (entry.unit, entry.subtotal));
    entries.dedup_by_key(|entry| (entry.unit, entry.subtotal));
    match entries.array_windows().find(|[a, b]| a.unit == b.unit) {
        Some([a, b]) => Err((a.unit, [a.subtotal, b.subtotal])),
        None => Ok(entries),
    }
}

/// The entry of `unit`, among entries that are in order.
pub(super) fn find(entries: &[Entry], unit: u64) -> Option<&Entry> {
    entries.binary_search_by_key(&unit, |entry| entry.unit).ok().map(|index| &entries[index])
}

/// Only plain words are taken, since they go into terminals and spreadsheets.
fn decode_signature(signature: &str) -> Option<Writer> {
    let is_plain = |word: &&str| {
        word.starts_with(char::is_alphanumeric)
            && word.chars().all(|c| c.is_alphanumeric() || ".-+".contains(c))
    };
    let field = |name: &str| signature.split(' ').find_map(|word| word.strip_prefix(name)).filter(is_plain);
    Some(Writer { version: field("version=")?.to_owned(), kernel: field("kernel=").map(str::to_owned) })
}

fn decode_settings(settings: &str) -> Option<(Job, Shard)> {
    let mut words = settings.split(' ');
    let mut field = |name: &str| words.next()?.strip_prefix(name);
    let job = Job { size: field("n=")?.parse().ok()?, method: field("method=")?.parse().ok()? };
    field("split=").filter(|&split| split == SPLIT)?;
    Some((job, field("shard=")?.parse().ok()?))
}

pub(super) fn encode_record(number: u64, subtotal: u128) -> Vec<u8> {
    [&number.to_le_bytes()[..], &subtotal.to_le_bytes()].concat()
}

pub(super) fn decode_record(record: &[u8]) -> Option<(u64, u128)> {
    let (&unit, subtotal) = record.split_first_chunk()?;
    let (unit, subtotal) = (u64::from_le_bytes(unit), u128::from_le_bytes(subtotal.try_into().ok()?));
    // No unit comes near 2^96, and so no sum of records can overflow.
    (subtotal >> 96 == 0).then_some((unit, subtotal))
}
