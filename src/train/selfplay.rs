//! Plays node-limited games. A game depends only on the settings and its number, so it is the same on any
//! machine, in any shard and after any interruption.

use std::path::Path;
use std::sync::{Arc, Mutex};

use ahash::AHashSet;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::game::{JOURNAL_KIND, SelfPlayGame};
use super::revisions::Revisions;
use super::wander::wander;
use crate::engine::{Engine, Limits, Stop};
use crate::eval::Weights;
use crate::game::{Outcome, Position, Rule};
use crate::grid::{Point, Size};
use crate::preparation::balanced_opening_by;
use crate::store::{Journal, JournalError, Shard};

/// A game this long is called a draw. It would cost as much as many decisive games, and teach less.
const LONGEST_GAME: usize = 140;
/// A game ends once the side to move sees a win this near, as the board's verdicts need no evaluation.
const OBVIOUS_WIN_PLIES: usize = 5;

pub struct SelfPlaySettings {
    pub rule: Rule,
    pub size: Size,
    pub nodes: u64,
    /// The most moves that are drawn from the policy to lengthen an opening.
    pub wander: u8,
    pub seed: u64,
    pub weights: Arc<Weights>,
}

/// A journal of games that is being filled.
pub struct Run {
    settings: SelfPlaySettings,
    journal: Journal,
    played: AHashSet<u64>,
    revisions: Revisions,
}

impl Run {
    /// Creates the journal, or resumes it if it has the same settings.
    pub fn open(path: &Path, settings: SelfPlaySettings) -> Result<Self, JournalError> {
        let SelfPlaySettings { rule, size, nodes, wander, seed, weights } = &settings;
        let wander = if *wander == 0 { String::new() } else { format!(", wander {wander}") };
        let text = format!(
            "rule {rule}, size {size}, nodes {nodes}{wander}, seed {seed}, weights {:08x}",
            weights.fingerprint()
        );
        let (journal, contents) = Journal::open(path, JOURNAL_KIND, &text)?;
        let played = contents
            .records
            .iter()
            .filter_map(|record| SelfPlayGame::decode(record))
            .map(|game| game.number)
            .collect();
        Ok(Self { settings, journal, played, revisions: Revisions::of(&contents) })
    }

    /// Did the embedded weights of another release play any of the saved games?
    pub fn has_other_weights(&self) -> bool {
        self.revisions.has_other_than(self.settings.weights.revision())
    }

    /// How many of the shard's games, among the first `games`, the journal holds.
    pub fn played(&self, games: u64, shard: Shard) -> u64 {
        self.played.iter().filter(|&&number| number < games && shard.contains(number)).count() as u64
    }

    /// Plays the missing games on the current rayon pool, until all are saved or `stop` is requested.
    pub fn play(
        &mut self,
        games: u64,
        shard: Shard,
        stop: &Stop,
        on_game: impl Fn() + Sync,
    ) -> Result<(), JournalError> {
        let Self { settings, journal, played, revisions } = self;
        let saved = Mutex::new((&mut *journal, Vec::new(), revisions));
        let missing = (0..games).filter(|&number| shard.contains(number) && !played.contains(&number));
        let result = missing.take_while(|_| !stop.is_requested()).par_bridge().try_for_each(|number| {
            let record = play_game(settings, number).encode();
            let (journal, numbers, revisions) = &mut *saved.lock().expect("no thread panics while saving");
            revisions.add(settings.weights.revision(), journal)?;
            journal.append(&record)?;
            numbers.push(number);
            on_game();
            Ok(())
        });
        played.extend(saved.into_inner().expect("no thread panics while saving").1);
        result.and(journal.sync())
    }
}

pub(super) fn play_game(settings: &SelfPlaySettings, number: u64) -> SelfPlayGame {
    let &SelfPlaySettings { rule, size, nodes, seed, .. } = settings;
    let mut engine = Engine::new();
    engine.set_weights(Arc::clone(&settings.weights));
    // The seed is scrambled first, so that runs with neighbouring seeds share no games.
    let opening_seed = SplitMix64::seed_from_u64(seed).next_u64().wrapping_add(number);
    let opening =
        lengthen(balanced_opening_by(&mut engine, size, rule, opening_seed, nodes), settings, opening_seed);
    let mut position = Position::from_moves(size, rule, &opening).expect("an opening is legal");
    let mut moves = Vec::new();
    let outcome = loop {
        let us = position.turn();
        let is_blocking = position.empty_points().any(|point| position.would_win(point, !us));
        // A block teaches nothing, so it gets no more search than it takes to find it.
        // The node limit stays, since it also keeps the table small.
        let limits = Limits { depth: is_blocking.then_some(1), ..Limits::nodes(nodes) };
        let Some(report) =
            engine.search(&position, &limits).filter(|_| position.stones().len() < LONGEST_GAME)
        else {
            break Outcome::Draw;
        };
        let score = report.score();
        moves.push((report.best(), score.points() as i16));
        if score.plies_to_end().is_some_and(|plies| plies <= OBVIOUS_WIN_PLIES) {
            break Outcome::Win(if score.is_win() { us } else { !us });
        }
        position.place(report.best(), us).expect("the search plays on empty points");
    };
    SelfPlayGame { number, rule, size, outcome, opening, moves }
}

fn lengthen(mut opening: Vec<Point>, settings: &SelfPlaySettings, seed: u64) -> Vec<Point> {
    let position = Position::from_moves(settings.size, settings.rule, &opening).expect("an opening is legal");
    opening.extend(wander(
        &position,
        &settings.weights,
        settings.wander,
        &mut SplitMix64::seed_from_u64(!seed),
    ));
    opening.truncate(LONGEST_GAME);
    opening
}
