//! The running totals of a match. They keep only the games that were forfeited, and do not depend on the order in which games end.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::schedule::{Schedule, ScheduledGame};
use super::{EloEstimate, Ending, ForfeitCause, Pentanomial, PlayedGame, stats};
use crate::game::Colour;

/// One engine's results, against one opponent or against all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost, in any way.
    pub losses: u64,
    /// Losses by a renju foul.
    pub fouls: u64,
    /// Losses by forfeit.
    pub forfeits: BTreeMap<ForfeitCause, u64>,
    /// Moves that came after their time was up, but within the tolerance.
    pub late_moves: u64,
    /// Errors and warnings that the engine printed, repeats included.
    pub complaints: u64,
    moves: u64,
    thinking: Duration,
}

impl Tally {
    /// Wins, draws and losses.
    pub fn results(&self) -> [u64; 3] {
        [self.wins, self.draws, self.losses]
    }

    /// Games played.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, from 0 to 1.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }

    /// The mean thinking time, once the engine has moved.
    pub fn time_per_move(&self) -> Option<Duration> {
        (self.moves > 0).then(|| self.thinking.div_f64(self.moves as f64))
    }

    fn add(&mut self, game: &PlayedGame, engine: usize) {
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
        for (_, lapses) in game.lapses().filter(|&(owner, _)| owner == engine) {
            self.late_moves += lapses.late_moves;
            self.complaints += lapses.complaints;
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
#[non_exhaustive]
pub struct Pairing {
    /// Their indices in the settings.
    pub engines: [usize; 2],
    /// Every game.
    pub tally: Tally,
    /// The openings that have been played with both colours.
    pub pairs: Pentanomial,
    /// Those pairs in which neither engine forfeited.
    pub pairs_without_forfeits: Pentanomial,
}

impl Pairing {
    pub(super) fn add_pair(&mut self, games: [GameScore; 2]) {
        let half_points: usize = games.iter().map(|game| game.half_points).sum();
        self.pairs.0[half_points] += 1;
        self.pairs_without_forfeits.0[half_points] += u64::from(games.iter().all(|game| !game.is_forfeit));
    }
}

/// The results of a match so far.
///
/// ```
/// # use fivefold::arena::{EngineConfig, Match, MatchSettings, Openings, RunOptions};
/// # let mut settings = MatchSettings::new(vec![EngineConfig::random(); 3]);
/// # (settings.games, settings.openings) = (2, Openings::Rule("swap2".parse().unwrap()));
/// # let mut contest = Match::open(settings, RunOptions::default(), |_| {})?;
/// contest.play(|_, _| {})?;
/// let standings = contest.standings();
/// for ((name, tally), estimate) in contest.names().iter().zip(standings.tallies()).zip(standings.estimates()) {
///     println!("{name}: +{} ={} -{}, {:+.0} Elo", tally.wins, tally.draws, tally.losses, estimate.unwrap().elo);
/// }
/// assert_eq!(standings.games(), standings.scheduled_games());
/// # Ok::<(), fivefold::arena::MatchError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Standings {
    schedule: Schedule,
    tallies: Vec<Tally>,
    pairings: Vec<Pairing>,
    /// Indexed by a game's number.
    counted: Vec<bool>,
    /// Each pair that waits for its other game.
    open_pairs: BTreeMap<u64, GameScore>,
    forfeited: BTreeMap<u64, PlayedGame>,
    adjudicated: BTreeMap<Ending, u64>,
    period: Option<[SystemTime; 2]>,
}

/// What a game adds to its pair.
#[derive(Clone, Copy, Debug)]
pub(super) struct GameScore {
    half_points: usize,
    is_forfeit: bool,
}

impl GameScore {
    pub fn of(game: &PlayedGame, engine: usize) -> Self {
        Self { half_points: game.half_points(engine), is_forfeit: matches!(game.ending, Ending::Forfeit(_)) }
    }
}

impl Standings {
    pub(super) fn new(schedule: Schedule) -> Self {
        let pairings = schedule.pairings().iter().map(|&engines| Pairing { engines, ..Pairing::default() });
        Self {
            tallies: vec![Tally::default(); schedule.engines()],
            pairings: pairings.collect(),
            counted: Vec::new(),
            open_pairs: BTreeMap::new(),
            forfeited: BTreeMap::new(),
            adjudicated: BTreeMap::new(),
            period: None,
            schedule,
        }
    }

    /// Counts a game, unless it has been counted or is not in the schedule. Returns whether it did.
    pub(super) fn add(&mut self, game: &PlayedGame) -> bool {
        let Some(scheduled) = self.schedule.find(game).filter(|_| !self.has(game.number)) else {
            return false;
        };
        self.counted.resize(self.counted.len().max(game.number as usize + 1), false);
        self.counted[game.number as usize] = true;
        for engine in scheduled.engines {
            self.tallies[engine].add(game, engine);
        }
        let pairing = &mut self.pairings[scheduled.pairing];
        let first = pairing.engines[0];
        pairing.tally.add(game, first);
        let score = GameScore::of(game, first);
        if score.is_forfeit {
            self.forfeited.insert(game.number, game.clone());
        }
        if game.ending.is_adjudicated() {
            *self.adjudicated.entry(game.ending).or_default() += 1;
        }
        if let Some(time) = game.ended.map(|seconds| UNIX_EPOCH + Duration::from_secs(seconds.into())) {
            let [first, last] = self.period.unwrap_or([time; 2]);
            self.period = Some([first.min(time), last.max(time)]);
        }
        match self.open_pairs.remove(&scheduled.pair) {
            Some(other) => pairing.add_pair([other, score]),
            None => _ = self.open_pairs.insert(scheduled.pair, score),
        }
        true
    }

    pub(super) fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    pub(super) fn missing(&self) -> impl Iterator<Item = ScheduledGame> {
        self.schedule.iter().filter(|scheduled| !self.has(scheduled.number))
    }

    fn has(&self, number: u64) -> bool {
        self.counted.get(number as usize) == Some(&true)
    }

    /// How many games have been played.
    pub fn games(&self) -> u64 {
        self.pairings.iter().map(|pairing| pairing.tally.games()).sum()
    }

    /// How many games the whole match has, if no test ends it sooner.
    pub fn scheduled_games(&self) -> u64 {
        self.schedule.games()
    }

    /// The numbers of the games that have not been played, in order.
    pub fn missing_games(&self) -> impl Iterator<Item = u64> {
        self.missing().map(|scheduled| scheduled.number)
    }

    /// The games that ended in a forfeit, in the order of their numbers.
    pub fn forfeited_games(&self) -> impl Iterator<Item = &PlayedGame> {
        self.forfeited.values()
    }

    /// How many games each kind of [adjudication](super::Adjudication) has ended.
    pub fn adjudicated_games(&self) -> &BTreeMap<Ending, u64> {
        &self.adjudicated
    }

    /// When the earliest and the latest game ended, where that is known.
    pub fn period(&self) -> Option<[SystemTime; 2]> {
        self.period
    }

    /// Each engine's results against all its opponents.
    pub fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    /// The results of each two engines that meet.
    pub fn pairings(&self) -> &[Pairing] {
        &self.pairings
    }

    /// The results of these two engines, whichever of them is first in the pairing.
    pub fn pairing(&self, one: usize, other: usize) -> Option<&Pairing> {
        self.pairings.iter().find(|pairing| [[one, other], [other, one]].contains(&pairing.engines))
    }

    /// With two engines, each one's strength against the other. With more, their ratings.
    /// An engine has none until it has finished a pair.
    pub fn estimates(&self) -> Vec<Option<EloEstimate>> {
        if let [only] = self.pairings.as_slice() {
            return vec![only.pairs.estimate(), only.pairs.reversed().estimate()];
        }
        let results: Vec<_> = self.pairings.iter().map(|pairing| (pairing.engines, pairing.pairs)).collect();
        stats::ratings(self.tallies.len(), &results)
    }
}
