//! One tuning run that several shards play.
//!
//! Values are never stored. Every shard works them out from the same results in the same order, so they all agree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::journal::{self, PairResult, ResultFollower, changed_engine};
use super::spsa::Spsa;
use super::{MOST_FORFEITED_PAIRS, Tuning, TuningSettings};
use crate::arena::extension::difference;
use crate::arena::folder::other_settings;
use crate::arena::joined::Joined;
use crate::arena::{MatchError, Notice, RunOptions};

/// The results of all the folders, and the values that follow from them.
pub struct JoinedTuning {
    settings: TuningSettings,
    folders: Vec<(PathBuf, ResultFollower)>,
    counted: Vec<PairResult>,
    /// After the pairs that count.
    values: Vec<f64>,
    /// The pairs that have ended and do not count yet.
    waiting: BTreeMap<u64, PairResult>,
}

impl JoinedTuning {
    /// Of a pair that is in several folders, the first result counts.
    pub fn read(settings: &TuningSettings, folders: &[PathBuf]) -> Result<Self, MatchError> {
        let mut this = Self {
            settings: settings.clone(),
            folders: folders.iter().map(|folder| (folder.clone(), ResultFollower::new(folder))).collect(),
            counted: Vec::new(),
            values: settings.starting_values(),
            waiting: BTreeMap::new(),
        };
        this.catch_up().map(|()| this)
    }

    /// The pairs that do not count yet move them too, so that a shard that is killed holds up no other.
    pub fn latest_values(&self) -> Vec<f64> {
        let mut values = self.values.clone();
        for result in self.waiting.values() {
            Spsa(&self.settings).learn(&mut values, result.pair, result.lead());
        }
        values
    }

    /// The run as far as its pairs count. They are copied into the folder of the `options`, and no engine is started.
    pub fn merge(self, options: RunOptions, mut notify: impl FnMut(Notice)) -> Result<Tuning, MatchError> {
        let engine = self.folders.iter().find_map(|(_, follower)| follower.engine.clone());
        let engine = engine.ok_or(MatchError::NothingToMerge)?;
        for (folder, follower) in &self.folders {
            changed_engine(folder, follower.engine.as_ref(), &engine, &self.settings)
                .into_iter()
                .for_each(&mut notify);
        }
        let mut tuning = Tuning::resume(self.settings, options, vec![engine; 2], &mut notify)?;
        let held: BTreeSet<u64> = tuning.results.iter().map(|result| result.pair).collect();
        for result in self.counted.into_iter().filter(|result| !held.contains(&result.pair)) {
            tuning.add(result)?;
        }
        tuning.sync().and(tuning.check_forfeits()).map(|()| tuning)
    }
}

impl Joined for JoinedTuning {
    /// The pair, and the values that its sides lie around.
    type Task = (u64, Vec<f64>);

    fn catch_up(&mut self) -> Result<(), MatchError> {
        let uncounted = self.counted.len() as u64..self.settings.pairs();
        for (_, folder) in &mut self.folders {
            for result in folder.new_results()?.into_iter().filter(|result| uncounted.contains(&result.pair))
            {
                self.waiting.entry(result.pair).or_insert(result);
            }
        }
        while !self.is_over()
            && let Some(result) = self.waiting.remove(&(self.counted.len() as u64))
        {
            Spsa(&self.settings).learn(&mut self.values, result.pair, result.lead());
            self.counted.push(result);
        }
        Ok(())
    }

    fn scheduled_games(&self) -> u64 {
        2 * self.settings.pairs()
    }

    fn counted_games(&self) -> u64 {
        2 * self.counted.len() as u64
    }

    fn has_ended(&self, pair: u64) -> bool {
        pair < self.counted.len() as u64 || self.waiting.contains_key(&pair)
    }

    fn is_over(&self) -> bool {
        let pairs = self.counted.len() as u64;
        let gives_up = pairs == MOST_FORFEITED_PAIRS && self.counted.iter().all(|pair| pair.forfeits == 2);
        gives_up || pairs == self.settings.pairs()
    }

    fn task(&self, pair: u64) -> Self::Task {
        (pair, self.latest_values())
    }
}

/// How many games a folder holds. It fails if the folder has other settings.
pub fn saved_games(settings: &TuningSettings, folder: &Path) -> Result<u64, MatchError> {
    match difference(&journal::read_settings(folder)?, settings) {
        Some(difference) => Err(other_settings(folder, difference)),
        None => Ok(2 * ResultFollower::new(folder).new_results()?.len() as u64),
    }
}
