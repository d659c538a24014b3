//! Checking a count's subtotals by a second algorithm, which shares no code with the join.
//!
//! [`unit`](mod@unit) says what a unit is, and [`recount`] counts one, in pieces, by [`listing`] its
//! halves and counting their [`pairs`]. An [`Audit`] chooses the units, runs
//! their pieces, and compares.
//!
//! An audit's journal has the settings `n=26 split=1 pieces=169`, and records like those of a count, in which
//! the number is `unit * pieces + piece`. It depends on no sample, so one journal can serve several audits of a board.

mod listing;
mod pairs;
mod recount;
mod unit;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::counter::Method;
use super::ledger::{LedgerError, SPLIT, decode_record, encode_record, find};
use super::merge::Merged;
use super::size::Size;
use super::timing::{Cost, Sampling, Timer};
use crate::store::{Journal, JournalContents, JournalError, JournalFault, Shard};
use recount::piece_count;
pub use unit::Numbering;

const KIND: &str = "queens-audit";
/// The chance with which a sample would have found the wrong units that it is said to rule out.
pub const CONFIDENCE: f64 = 0.95;

/// Which units to recount.
#[derive(Clone, Debug)]
pub enum Choice {
    /// Up to this many, each as likely as any other. A larger sample with the same seed includes a smaller one.
    Sample {
        units: usize,
        seed: u64,
    },
    Named(Vec<u64>),
}

/// Some units, and what a count's journals claim for them.
#[derive(Debug)]
pub struct Audit {
    size: Size,
    /// Each unit and its subtotal, in order.
    claims: Vec<(u64, u128)>,
    /// How many units the journals hold, if the claims are a random sample of them.
    population: Option<u64>,
}

/// The pieces that have been recounted, by their numbers.
#[derive(Debug, Default)]
pub struct Recounts(BTreeMap<u64, u128>);

/// A unit whose subtotal is not what backtracking finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrongUnit {
    pub unit: u64,
    pub claimed: u128,
    pub recounted: u128,
}

/// What an audit tells of its work.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// It comes first. Of this many pieces, so many were in the journal.
    Started {
        pieces: u64,
        resumed: u64,
    },
    FinishedPiece,
    Found(WrongUnit),
}

impl Audit {
    pub fn new(merged: &Merged, choice: &Choice) -> Result<Self, LedgerError> {
        if merged.job.method != Method::Join {
            return Err(LedgerError::NotJoined(merged.job));
        }
        let entries = &merged.entries;
        let (chosen, population) = match choice {
            &Choice::Sample { units, seed } => (sample(entries, units, seed), Some(entries.len() as u64)),
            Choice::Named(units) => {
                let named =
                    units.iter().map(|&unit| find(entries, unit).ok_or(LedgerError::NoSuchUnit(unit)));
                (named.collect::<Result<_, _>>()?, None)
            }
        };
        let mut claims: Vec<_> = chosen.into_iter().map(|entry| (entry.unit, entry.subtotal)).collect();
        claims.sort_unstable();
        claims.dedup();
        if claims.is_empty() {
            Err(LedgerError::Empty)
        } else {
            Ok(Self { size: merged.job.size, claims, population })
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn unit_count(&self) -> u64 {
        self.claims.len() as u64
    }

    /// A checksum of the units and their claimed subtotals.
    pub fn checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        self.claims.iter().for_each(|&(unit, subtotal)| checksum.update(&encode_record(unit, subtotal)));
        checksum.finalize()
    }

    /// The numbers of the pieces that fall to `shard`.
    pub fn pieces(&self, shard: Shard) -> impl Iterator<Item = u64> + Send {
        shard.items(self.piece_count()).map(|index| self.piece(index))
    }

    fn piece_count(&self) -> u64 {
        self.unit_count() * piece_count(self.size.get())
    }

    /// The number of the piece that has this place in the audit.
    fn piece(&self, index: u64) -> u64 {
        let each = piece_count(self.size.get());
        self.claims[(index / each) as usize].0 * each + index % each
    }

    /// What all pieces would take on the threads of the current [`rayon`] pool.
    pub fn estimate(&self, sampling: Sampling) -> Cost {
        let numbering = Numbering::new(self.size);
        let recount = |index, _: &mut Timer| _ = black_box(self.recount(&numbering, self.piece(index)));
        sampling.cost(self.piece_count(), rayon::current_num_threads(), || recount)
    }

    fn recount(&self, numbering: &Numbering, piece: u64) -> u128 {
        let each = piece_count(self.size.get());
        numbering.unit(piece / each).recount_piece(piece % each)
    }

    /// Recounts the pieces of `shard` on every thread of the current [`rayon`] pool, but for those that the journal has.
    pub fn run(
        &self,
        shard: Shard,
        path: Option<&Path>,
        mut report: impl FnMut(Event) + Send,
    ) -> Result<Recounts, LedgerError> {
        let (mut journal, mut recounts) = (None, Recounts::default());
        if let Some(path) = path {
            let (opened, contents) = Journal::open(path, KIND, &self.settings())?;
            (journal, recounts) = (Some(opened), Recounts::decode(path, &contents)?);
        }
        let (done, missing): (Vec<_>, Vec<_>) = self.pieces(shard).partition(|&piece| recounts.has(piece));
        report(Event::Started { pieces: (done.len() + missing.len()) as u64, resumed: done.len() as u64 });

        let (numbering, each) = (Numbering::new(self.size), piece_count(self.size.get()));
        let finish = Mutex::new(|piece: u64, count: u128| {
            journal.as_mut().map_or(Ok(()), |journal| journal.append(&encode_record(piece, count)))?;
            recounts.0.insert(piece, count);
            report(Event::FinishedPiece);
            let claim = self.claims[self.claims.partition_point(|&(unit, _)| unit < piece / each)];
            self.compare(claim, &recounts).into_iter().for_each(|wrong| report(Event::Found(wrong)));
            Ok::<_, JournalError>(())
        });
        missing.into_iter().par_bridge().try_for_each(|piece| {
            let count = self.recount(&numbering, piece);
            finish.lock().expect("`report` has not panicked")(piece, count)
        })?;
        journal.as_mut().map_or(Ok(()), Journal::sync)?;
        Ok(recounts)
    }

    /// What an audit's journal holds, even while it is being written.
    pub fn read(&self, path: &Path) -> Result<Recounts, LedgerError> {
        let (contents, wanted) = (Journal::read(path, KIND)?, self.settings());
        if contents.settings != wanted {
            let fault = JournalFault::OtherSettings { found: contents.settings, wanted };
            return Err(JournalError { path: path.to_owned(), fault }.into());
        }
        Recounts::decode(path, &contents)
    }

    /// The wrong units among those whose pieces are all recounted.
    pub fn wrong_units(&self, recounts: &Recounts) -> Vec<WrongUnit> {
        self.claims.iter().filter_map(|&claim| self.compare(claim, recounts)).collect()
    }

    /// For a random sample: how many units the journals hold, and the fewest wrong ones that it would have found one
    /// of, with the [`CONFIDENCE`].
    pub fn rules_out(&self) -> Option<(u64, u64)> {
        self.population.map(|population| (population, fewest_detected(self.unit_count(), population)))
    }

    fn compare(&self, (unit, claimed): (u64, u128), recounts: &Recounts) -> Option<WrongUnit> {
        let each = piece_count(self.size.get());
        let recounted = recounts.sum(unit * each..(unit + 1) * each)?;
        (recounted != claimed).then_some(WrongUnit { unit, claimed, recounted })
    }

    fn settings(&self) -> String {
        format!("n={} split={SPLIT} pieces={}", self.size, piece_count(self.size.get()))
    }
}

impl Recounts {
    pub fn has(&self, piece: u64) -> bool {
        self.0.contains_key(&piece)
    }

    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The sum of these pieces, if all are here.
    fn sum(&self, pieces: Range<u64>) -> Option<u128> {
        pieces.rev().map(|piece| self.0.get(&piece)).sum()
    }

    fn decode(path: &Path, contents: &JournalContents) -> Result<Self, LedgerError> {
        let records: Option<_> = contents.records.iter().map(|record| decode_record(record)).collect();
        records.map(Self).ok_or_else(|| LedgerError::UnknownUnits(path.to_owned()))
    }
}

/// The start of a shuffle.
fn sample<T>(items: &[T], len: usize, seed: u64) -> Vec<&T> {
    let (mut random, mut items) = (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::from_iter(items));
    for index in 0..len.min(items.len()) {
        let other = random.random_range(index as u64..items.len() as u64);
        items.swap(index, other as usize);
    }
    items.truncate(len);
    items
}

/// Each further wrong unit must also lie outside the sample, if the sample is to miss them all.
fn fewest_detected(sampled: u64, population: u64) -> u64 {
    let (mut wrong, mut chance_to_miss) = (0, 1.0);
    while chance_to_miss > 1.0 - CONFIDENCE {
        chance_to_miss *= (population - sampled - wrong) as f64 / (population - wrong) as f64;
        wrong += 1;
    }
    wrong
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_of_300_rules_out_one_unit_in_a_hundred() {
        assert_eq!(fewest_detected(300, 1_000_000), 9935);
        assert_eq!(
            [(10, 10), (9, 10), (1, 10), (1, 1)].map(|(k, all)| fewest_detected(k, all)),
            [1, 2, 10, 1]
        );
    }

    #[test]
    fn a_sample_is_even_and_grows_by_adding_to_itself() {
        let items: Vec<usize> = (0..10).collect();
        let mut times_drawn = [0; 10];
        for seed in 0..2000 {
            let (small, large) = (sample(&items, 3, seed), sample(&items, 20, seed));
            assert!(large.len() == 10 && large.starts_with(&small));
            small.into_iter().for_each(|&item| times_drawn[item] += 1);
        }
        assert!(times_drawn.iter().all(|times| (520..680).contains(times)), "{times_drawn:?}");
    }
}
