//! The pairs of several folders, joined while other processes are still adding to them.
//!
//! Pairs are begun in the order of their numbers, but short games end first, and those are not typical. So a pair *counts*
//! only once every pair before it has ended, just as if one board had played them all.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::folder::GameFollower;
use super::standings::GameScore;
use super::{MatchError, Pairing, Sprt, SprtStatus};

/// A run whose pairs any shard may play. They are numbered from 0.
pub trait Joined: Send {
    /// What a shard needs to play a pair.
    type Task;

    /// Reads what the folders have gained.
    fn catch_up(&mut self) -> Result<(), MatchError>;

    fn scheduled_games(&self) -> u64;

    fn counted_games(&self) -> u64;

    fn has_ended(&self, pair: u64) -> bool;

    /// Is no more play needed? It then stays so.
    fn is_over(&self) -> bool;

    fn task(&self, pair: u64) -> Self::Task;
}

/// An SPRT. No pair counts after the one that decides it.
pub struct JoinedTest {
    sprt: Sprt,
    scheduled: u64,
    folders: Vec<GameFollower>,
    counted: u64,
    pairing: Pairing,
    status: SprtStatus,
    /// By number, the games that have ended and do not count yet.
    waiting: BTreeMap<u64, GameScore>,
}

impl JoinedTest {
    /// The test ends undecided after `most_games`. Of a game that is in several folders, the first result counts.
    pub fn read(sprt: Sprt, most_games: u64, folders: &[PathBuf]) -> Result<Self, MatchError> {
        let mut this = Self {
            sprt,
            scheduled: most_games,
            folders: folders.iter().map(|folder| GameFollower::new(folder)).collect(),
            counted: 0,
            pairing: Pairing::default(),
            status: SprtStatus::Undecided,
            waiting: BTreeMap::new(),
        };
        this.catch_up().map(|()| this)
    }

    pub fn llr(&self) -> f64 {
        self.sprt.llr(self.pairing.pairs)
    }

    fn missing_games(&self, pair: u64) -> impl Iterator<Item = u64> {
        let numbers = 2 * pair + 1..=self.scheduled.min(2 * pair + 2);
        numbers.filter(|number| *number > self.counted && !self.waiting.contains_key(number))
    }
}

impl Joined for JoinedTest {
    /// The numbers of the pair's games that no folder has.
    type Task = Vec<u64>;

    fn catch_up(&mut self) -> Result<(), MatchError> {
        for folder in &mut self.folders {
            for game in folder.new_games()?.filter(|game| game.number > self.counted) {
                self.waiting.entry(game.number).or_insert(GameScore::of(&game, 0));
            }
        }
        while !self.is_over() && self.has_ended(self.counted / 2) {
            // An odd cap leaves a single game at the end, which the test does not use.
            if let [Some(first), Some(second)] =
                [1, 2].map(|game| self.waiting.remove(&(self.counted + game)))
            {
                self.pairing.add_pair([first, second]);
                self.status = self.sprt.status(self.pairing.pairs, self.pairing.pairs_without_forfeits);
            }
            self.counted = self.scheduled.min(self.counted + 2);
        }
        Ok(())
    }

    fn scheduled_games(&self) -> u64 {
        self.scheduled
    }

    fn counted_games(&self) -> u64 {
        self.counted
    }

    fn has_ended(&self, pair: u64) -> bool {
        self.missing_games(pair).next().is_none()
    }

    fn is_over(&self) -> bool {
        self.status != SprtStatus::Undecided || self.counted == self.scheduled
    }

    fn task(&self, pair: u64) -> Vec<u64> {
        self.missing_games(pair).collect()
    }
}
