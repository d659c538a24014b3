//! A run of self-play, which saves each game to a journal as it ends.

use std::path::Path;
use std::sync::{Arc, Mutex};

use ahash::AHashSet;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::game::{JOURNAL_KIND, SelfPlayGame};
use super::player::play_game;
use super::revisions::Revisions;
use crate::engine::Stop;
use crate::eval::Weights;
use crate::game::Rule;
use crate::grid::Size;
use crate::store::{Journal, JournalError, Shard};

pub struct SelfPlaySettings {
    pub rule: Rule,
    pub size: Size,
    pub nodes: u64,
    /// The most moves that are drawn from the policy to lengthen an opening.
    pub wander: u8,
    /// Also play a few moves from positions inside the searches.
    pub detours: bool,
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
        let SelfPlaySettings { rule, size, nodes, wander, detours, seed, weights } = &settings;
        let wander = if *wander == 0 { String::new() } else { format!(", wander {wander}") };
        let detours = if *detours { ", detours" } else { "" };
        let text = format!(
            "rule {rule}, size {size}, nodes {nodes}{wander}{detours}, seed {seed}, weights {:08x}",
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
