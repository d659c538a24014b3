//! Which engines meet in each game, and from which opening. All of it follows from the settings and the game's number.
//!
//! A *pairing* is two engines that meet. A *pair* is their two games from one opening, one with each colour. A *round*
//! is a pair for every pairing, all from the same opening. If `games` is odd, the last round has single games.
//!
//! When a match is extended, its games keep their numbers, and the further games are numbered after them.

use std::ops::Range;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::{MatchSettings, PlayedGame};

/// A game that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScheduledGame {
    /// From 1.
    pub number: u64,
    /// Its place among the games of its pairing. This and the next three count from 0.
    pub index: u64,
    pub round: u64,
    pub pair: u64,
    pub pairing: usize,
    /// The first has Black, or starts under an opening rule.
    pub engines: [usize; 2],
    pub seed: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    engines: usize,
    pairings: Vec<[usize; 2]>,
    games_each: u64,
    seed: u64,
    blocks: Vec<Block>,
}

/// Games with consecutive numbers: the same stretch of each of some pairings, which take turns.
#[derive(Clone, Debug)]
struct Block {
    first_number: u64,
    pairings: Vec<[usize; 2]>,
    indices: Range<u64>,
    /// The games in a pairing's turn: a pair, or one game.
    turn: u64,
}

impl Block {
    fn numbers(&self) -> Range<u64> {
        let games = (self.indices.end - self.indices.start) * self.pairings.len() as u64;
        self.first_number..self.first_number + games
    }

    fn game(&self, number: u64) -> ([usize; 2], u64) {
        let (offset, pairings) = (number - self.first_number, self.pairings.len() as u64);
        let turns = offset / self.turn;
        let index = self.indices.start + turns / pairings * self.turn + offset % self.turn;
        (self.pairings[(turns % pairings) as usize], index)
    }

    fn number(&self, pairing: [usize; 2], index: u64) -> Option<u64> {
        let place = self.pairings.iter().position(|&own| own == pairing && self.indices.contains(&index))?;
        let offset = index - self.indices.start;
        let turns = offset / self.turn * self.pairings.len() as u64 + place as u64;
        Some(self.first_number + turns * self.turn + offset % self.turn)
    }
}

pub fn pairings_of(settings: &MatchSettings) -> Vec<[usize; 2]> {
    let engines = settings.engines.len();
    let firsts = if settings.gauntlet { 0..1 } else { 0..engines };
    firsts.flat_map(|first| (first + 1..engines).map(move |second| [first, second])).collect()
}

impl Schedule {
    pub fn new(settings: &MatchSettings) -> Self {
        let mut schedule = Self::default();
        schedule.extend(settings);
        schedule
    }

    /// Goes on under settings that [continue](super::extension) the match. New pairings first catch up with the others.
    pub fn extend(&mut self, settings: &MatchSettings) {
        let (pairings, done) = (pairings_of(settings), self.games_each.min(settings.games));
        if done < self.games_each {
            self.blocks.clear();
            self.add(&self.pairings.clone(), 0..done);
        }
        let added: Vec<_> =
            pairings.iter().copied().filter(|pairing| !self.pairings.contains(pairing)).collect();
        self.add(&added, 0..done);
        self.add(&pairings, done..settings.games);
        (self.engines, self.pairings) = (settings.engines.len(), pairings);
        (self.games_each, self.seed) = (settings.games, settings.seed);
    }

    /// Whole pairs, with a single game before and after them if the stretch begins or ends inside one.
    fn add(&mut self, pairings: &[[usize; 2]], Range { start, end }: Range<u64>) {
        let pairs_start = start.next_multiple_of(2).min(end);
        let pairs_end = (end / 2 * 2).max(pairs_start);
        for (indices, turn) in [(start..pairs_start, 1), (pairs_start..pairs_end, 2), (pairs_end..end, 1)] {
            let block = Block { first_number: self.games() + 1, pairings: pairings.to_vec(), indices, turn };
            if !block.numbers().is_empty() {
                self.blocks.push(block);
            }
        }
    }

    pub fn engines(&self) -> usize {
        self.engines
    }

    pub fn pairings(&self) -> &[[usize; 2]] {
        &self.pairings
    }

    pub fn games(&self) -> u64 {
        self.blocks.last().map_or(0, |block| block.numbers().end - 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = ScheduledGame> {
        (1..).map_while(|number| self.game(number))
    }

    /// The scheduled game with this game's number, if it is between the same engines.
    pub fn find(&self, game: &PlayedGame) -> Option<ScheduledGame> {
        let colourings = [[game.black, game.white], [game.white, game.black]];
        self.game(game.number).filter(|scheduled| colourings.contains(&scheduled.engines))
    }

    /// The number here of a game from a schedule with the same settings, which may have grown in other steps.
    pub fn number_of(&self, game: ScheduledGame) -> Option<u64> {
        self.blocks.iter().find_map(|block| block.number(self.pairings[game.pairing], game.index))
    }

    pub fn game(&self, number: u64) -> Option<ScheduledGame> {
        let block = self.blocks.iter().find(|block| block.numbers().contains(&number))?;
        let ([first, second], index) = block.game(number);
        let (round, pairing) = (index / 2, self.pairings.binary_search(&[first, second]).ok()?);
        Some(ScheduledGame {
            number,
            index,
            round,
            pair: round * self.pairings.len() as u64 + pairing as u64,
            pairing,
            engines: if index % 2 == 0 { [first, second] } else { [second, first] },
            seed: derive_seed(self.seed, number),
        })
    }
}

/// A seed for one game or round. Scrambling the match's seed first keeps neighbouring seeds from sharing games.
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    let scramble = |value| SplitMix64::seed_from_u64(value).next_u64();
    scramble(scramble(seed).wrapping_add(index))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::EngineConfig;

    fn settings(engines: usize, gauntlet: bool, games: u64) -> MatchSettings {
        MatchSettings { gauntlet, games, ..MatchSettings::new(vec![EngineConfig::random(); engines]) }
    }

    fn every_small_match() -> impl Iterator<Item = MatchSettings> {
        let shapes = (2..5).flat_map(|engines| (1..7).map(move |games| (engines, games)));
        shapes.flat_map(|(engines, games)| [false, true].map(|gauntlet| settings(engines, gauntlet, games)))
    }

    fn listed(schedule: &Schedule) -> Vec<(u64, [usize; 2])> {
        schedule.iter().map(|game| (game.round, game.engines)).collect()
    }

    /// The games that plain loops give.
    fn naive(&MatchSettings { ref engines, gauntlet, games, .. }: &MatchSettings) -> Vec<(u64, [usize; 2])> {
        let mut scheduled = Vec::new();
        for round in 0..games.div_ceil(2) {
            for first in 0..if gauntlet { 1 } else { engines.len() } {
                for second in first + 1..engines.len() {
                    scheduled.push((round, [first, second]));
                    if 2 * round + 1 < games {
                        scheduled.push((round, [second, first]));
                    }
                }
            }
        }
        scheduled
    }

    #[test]
    fn every_pairing_plays_every_opening_with_both_colours() {
        for settings in every_small_match() {
            assert_eq!(listed(&Schedule::new(&settings)), naive(&settings));
        }
    }

    #[test]
    fn an_extension_keeps_the_numbers_and_adds_just_what_is_missing() {
        for before in every_small_match() {
            let old = naive(&before);
            for after in
                every_small_match().filter(|after| old.iter().all(|game| naive(after).contains(game)))
            {
                let (mut schedule, fresh) = (Schedule::new(&before), Schedule::new(&after));
                schedule.extend(&after);
                assert!(listed(&schedule).starts_with(&old));
                assert_eq!(schedule.games(), fresh.games());
                let renumbered =
                    fresh.iter().map(|game| schedule.game(schedule.number_of(game).unwrap()).unwrap());
                assert_eq!(
                    renumbered.map(|game| (game.round, game.engines)).collect::<Vec<_>>(),
                    naive(&after)
                );
            }
        }
    }

    #[test]
    fn neighbouring_seeds_share_nothing() {
        let seeds = |seed| (0..100).map(|number| derive_seed(seed, number)).collect::<Vec<_>>();
        let (first, second) = (seeds(1), seeds(2));
        assert!(first.iter().all(|seed| !second.contains(seed)));
    }
}
