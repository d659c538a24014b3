//! Which engines meet in each game, and from which opening. All of it follows from the settings and the game's number.
//!
//! A *pairing* is two engines that meet. A *pair* is their two games from one opening, one with each colour. A *round*
//! is a pair for every pairing, all from the same opening. If `games` is odd, the last round has single games.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::{MatchSettings, PlayedGame};

/// A game that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScheduledGame {
    /// From 1.
    pub number: u64,
    /// From 0, as are the next two.
    pub round: u64,
    pub pair: u64,
    pub pairing: usize,
    /// The first has Black, or opens in swap2.
    pub engines: [usize; 2],
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    engines: usize,
    pairings: Vec<[usize; 2]>,
    games_each: u64,
    seed: u64,
}

impl Schedule {
    pub fn new(settings: &MatchSettings) -> Self {
        Self::of(settings.engines.len(), settings.gauntlet, settings.games, settings.seed)
    }

    fn of(engines: usize, gauntlet: bool, games_each: u64, seed: u64) -> Self {
        let firsts = if gauntlet { 0..1 } else { 0..engines };
        let pairings =
            firsts.flat_map(|first| (first + 1..engines).map(move |second| [first, second])).collect();
        Self { engines, pairings, games_each, seed }
    }

    pub fn engines(&self) -> usize {
        self.engines
    }

    pub fn pairings(&self) -> &[[usize; 2]] {
        &self.pairings
    }

    pub fn games(&self) -> u64 {
        self.games_each.saturating_mul(self.pairings.len() as u64)
    }

    pub fn iter(&self) -> impl Iterator<Item = ScheduledGame> {
        (1..).map_while(|number| self.game(number))
    }

    /// The scheduled game with this game's number, if it is between the same engines.
    pub fn find(&self, game: &PlayedGame) -> Option<ScheduledGame> {
        let colourings = [[game.black, game.white], [game.white, game.black]];
        self.game(game.number).filter(|scheduled| colourings.contains(&scheduled.engines))
    }

    fn game(&self, number: u64) -> Option<ScheduledGame> {
        let index = number.checked_sub(1).filter(|&index| index < self.games())?;
        let pairings = self.pairings.len() as u64;
        let whole_pairs = (self.games_each / 2).saturating_mul(pairings);
        let (pair, is_return) =
            if index / 2 < whole_pairs { (index / 2, index % 2 == 1) } else { (index - whole_pairs, false) };
        let pairing = (pair % pairings) as usize;
        let [first, second] = self.pairings[pairing];
        let engines = if is_return { [second, first] } else { [first, second] };
        Some(ScheduledGame {
            number,
            round: pair / pairings,
            pair,
            pairing,
            engines,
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

    /// The games that plain loops give.
    fn naive(engines: usize, gauntlet: bool, games: u64) -> Vec<(u64, [usize; 2])> {
        let mut scheduled = Vec::new();
        for round in 0..games.div_ceil(2) {
            for first in 0..if gauntlet { 1 } else { engines } {
                for second in first + 1..engines {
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
        for (engines, games) in (2..6).flat_map(|engines| (1..8).map(move |games| (engines, games))) {
            for gauntlet in [false, true] {
                let schedule = Schedule::of(engines, gauntlet, games, 0);
                let scheduled: Vec<_> = schedule.iter().map(|game| (game.round, game.engines)).collect();
                assert_eq!(scheduled, naive(engines, gauntlet, games));
            }
        }
    }

    #[test]
    fn neighbouring_seeds_share_nothing() {
        let seeds = |seed| Schedule::of(2, false, 100, seed).iter().map(|game| game.seed).collect::<Vec<_>>();
        let (first, second) = (seeds(1), seeds(2));
        assert!(first.iter().all(|seed| !second.contains(seed)));
    }
}
