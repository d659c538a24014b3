//! The running totals of a match. They take a byte for each game, and do not depend on the order in which games end.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Cause, Ending, Estimate, Fixture, Game, Pairs, Schedule, stats};
use crate::game::Colour;

/// One engine's results, against one opponent or against all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Losses by a renju foul.
    pub fouls: u64,
    pub forfeits: BTreeMap<Cause, u64>,
    moves: u64,
    thinking: Duration,
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, from 0 to 1.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }

    pub fn time_per_move(&self) -> Option<Duration> {
        (self.moves > 0).then(|| self.thinking.div_f64(self.moves as f64))
    }

    fn add(&mut self, game: &Game, engine: usize) {
        match (game.winner.map(|winner| winner == engine), game.ending) {
            (Some(true), _) => self.wins += 1,
            (None, _) => self.draws += 1,
            (Some(false), ending) => {
                self.losses += 1;
                self.fouls += u64::from(ending == Ending::Foul);
                if let Ending::Forfeit(cause) = ending {
                    *self.forfeits.entry(cause).or_default() += 1;
                }
            }
        }
        let own = game.times().enumerate().filter(|&(ply, _)| game.engines()[Colour::after(ply)] == engine);
        for time in own.filter_map(|(_, time)| time) {
            self.moves += 1;
            self.thinking += time;
        }
    }
}

/// The games between two engines, as the first sees them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pairing {
    pub engines: [usize; 2],
    pub tally: Tally,
    pub pairs: Pairs,
}

#[derive(Clone, Debug)]
pub struct Standings {
    schedule: Schedule,
    tallies: Vec<Tally>,
    pairings: Vec<Pairing>,
    /// Indexed by a game's number.
    counted: Vec<bool>,
    /// The first engine's half-points in each pair that waits for its other game.
    open_pairs: BTreeMap<u64, usize>,
}

impl Standings {
    pub fn new(schedule: Schedule) -> Self {
        let pairings = schedule.pairings().iter().map(|&engines| Pairing { engines, ..Pairing::default() });
        Self {
            tallies: vec![Tally::default(); schedule.engines()],
            pairings: pairings.collect(),
            counted: Vec::new(),
            open_pairs: BTreeMap::new(),
            schedule,
        }
    }

    /// Counts a game, unless it has been counted or is not in the schedule. Returns whether it did.
    pub fn add(&mut self, game: &Game) -> bool {
        let Some(fixture) = self.schedule.fixture_of(game).filter(|_| !self.has(game.number)) else {
            return false;
        };
        self.counted.resize(self.counted.len().max(game.number as usize + 1), false);
        self.counted[game.number as usize] = true;
        for engine in fixture.engines {
            self.tallies[engine].add(game, engine);
        }
        let Pairing { engines: [first, _], tally, pairs } = &mut self.pairings[fixture.pairing];
        tally.add(game, *first);
        let half_points = game.winner.map_or(1, |winner| if winner == *first { 2 } else { 0 });
        match self.open_pairs.remove(&fixture.pair) {
            Some(earlier) => pairs.0[earlier + half_points] += 1,
            None => _ = self.open_pairs.insert(fixture.pair, half_points),
        }
        true
    }

    /// The games that have not been counted, in order.
    pub fn missing(&self) -> impl Iterator<Item = Fixture> {
        self.schedule.fixtures().filter(|fixture| !self.has(fixture.number))
    }

    fn has(&self, number: u64) -> bool {
        self.counted.get(number as usize) == Some(&true)
    }

    pub fn games(&self) -> u64 {
        self.pairings.iter().map(|pairing| pairing.tally.games()).sum()
    }

    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// Each engine's results against all its opponents.
    pub fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    pub fn pairings(&self) -> &[Pairing] {
        &self.pairings
    }

    /// With two engines, each one's strength against the other. With more, their ratings.
    /// An engine has none until it has finished a pair.
    pub fn estimates(&self) -> Vec<Option<Estimate>> {
        if let [only] = self.pairings.as_slice() {
            return vec![only.pairs.estimate(), only.pairs.reversed().estimate()];
        }
        let results = self.pairings.iter().map(|pairing| (pairing.engines, pairing.pairs));
        let has_pair =
            |engine| results.clone().any(|(engines, pairs)| engines.contains(&engine) && pairs.count() > 0);
        let ratings = stats::ratings(self.tallies.len(), results.clone());
        ratings.into_iter().enumerate().map(|(engine, rating)| has_pair(engine).then_some(rating)).collect()
    }
}
