//! A count that reports its progress, can be stopped, and can resume from a journal.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Mutex;

use thiserror::Error;

use super::counter::{Counter, Job, Method, Resources};
use super::ledger::{Ledger, Saved};
use super::self_check::self_check;
use super::size::{Size, SizeError};
use crate::stop::Stop;
use crate::store::Shard;

/// A count of all solutions, for boards that take long enough to want progress and a way out.
///
/// The work is cut into units. This count is stopped after a hundred of them, and then resumed.
///
/// ```
/// use fivefold::queens::{Count, CountError};
/// use fivefold::stop::Stop;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("14.journal");
/// let count = Count::new(14)?.journal(path);
/// let stop = Stop::new();
/// let stopped = count.run(&stop, |progress| {
///     println!("{} of {} units", progress.done, progress.units);
///     if progress.done == 100 {
///         stop.request();
///     }
/// });
/// assert!(matches!(stopped, Err(CountError::Stopped)));
///
/// let solutions = count.run(&Stop::new(), |progress| assert!(progress.done >= 100))?;
/// assert_eq!(solutions, 365_596);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Count {
    job: Job,
    resources: Resources,
    shard: Shard,
    journal: Option<PathBuf>,
}

/// How far a [`Count`] has come. Units are taken in a scattered order, so their share is a fair guide to the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The units in all.
    pub units: u64,
    /// The units that are finished, in this run or before it.
    pub done: u64,
    /// The units that the journal already held.
    pub resumed: u64,
    /// Did the journal have torn or damaged records? Their units are counted again.
    pub found_damage: bool,
}

/// Why a [`Count`] has no total. Whatever reached its journal is kept.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum CountError {
    /// A stop was requested before the last unit began.
    #[error("the count was stopped")]
    Stopped,
    /// The journal cannot be opened, or belongs to another count.
    #[error(transparent)]
    Open(Box<dyn Error + Send + Sync>),
    /// The journal cannot be written to.
    #[error(transparent)]
    Save(Box<dyn Error + Send + Sync>),
    /// Before the count began, this machine got a small unit wrong.
    #[error(transparent)]
    SelfCheck(Box<dyn Error + Send + Sync>),
}

impl Count {
    /// A count for a board of side `n`, from 1 to 32.
    pub fn new(n: u32) -> Result<Self, SizeError> {
        let job = Job { size: Size::new(n)?, method: Method::Join };
        Ok(Self::of_shard(job, Resources::default(), Shard::WHOLE))
    }

    #[doc(hidden)]
    pub fn of_shard(job: Job, resources: Resources, shard: Shard) -> Self {
        Self { job, resources, shard, journal: None }
    }

    /// Sets the most memory to use, which is 2 GiB by default. Less than 16 MiB counts as 16 MiB.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { resources: Resources { memory: bytes, ..self.resources }, ..self }
    }

    /// Saves each finished unit in this file, and skips those that it already holds.
    ///
    /// It is the file of `fivefold queens count --journal`.
    #[must_use]
    pub fn journal(self, path: impl Into<PathBuf>) -> Self {
        Self { journal: Some(path.into()), ..self }
    }

    /// Counts on every thread of the current [`rayon`] pool, after checking a few small units by a second algorithm.
    ///
    /// `report` is called once before any work, and then after each unit. After a `stop`, each thread finishes the
    /// unit that it has begun, which takes milliseconds at N=20 and seconds at N=26.
    pub fn run(&self, stop: &Stop, mut report: impl FnMut(Progress) + Send) -> Result<u128, CountError> {
        let counter = Counter::new(self.job, self.resources);
        let opened = self.journal.as_deref().map(|path| Ledger::open(path, &counter, self.shard));
        let (mut ledger, saved) = opened.transpose().map_err(|error| CountError::Open(error.into()))?.unzip();
        let saved = saved.as_ref();
        let (all, units) = counter.units(self.shard);
        let missing = all.filter(|&unit| !saved.is_some_and(|saved| saved.contains(unit)));

        let (resumed, found_damage) = saved.map_or((0, false), |saved| (saved.unit_count(), saved.damaged));
        let mut progress = Progress { units, done: resumed, resumed, found_damage };
        report(progress);
        if resumed < units {
            self_check(self.job, self.resources).map_err(|error| CountError::SelfCheck(error.into()))?;
        }
        let finish = Mutex::new(|unit, subtotal| {
            ledger.as_mut().map_or(Ok(()), |ledger| ledger.add(unit, subtotal))?;
            progress.done += 1;
            report(progress);
            Ok(())
        });
        let sum = counter.run(missing.take_while(|_| !stop.is_requested()), |unit, subtotal| {
            finish.lock().expect("`report` has not panicked")(unit, subtotal)
        });

        let closed = ledger.map_or(Ok(()), Ledger::close);
        let sum = sum.and_then(|sum| closed.map(|()| sum)).map_err(|error| CountError::Save(error.into()))?;
        if progress.done < units {
            return Err(CountError::Stopped);
        }
        Ok(sum + saved.map_or(0, Saved::sum))
    }
}
