//! The games to learn from, with some held out to show how well the learning carries over.

use std::path::PathBuf;

use ahash::AHashSet;
use thiserror::Error;

use super::game::{JOURNAL_KIND, SelfPlayGame};
use super::journals::games_in;
use crate::store::{Journal, JournalError};

/// One game in this many is held out whole, since positions of one game are too alike to test each other.
const HOLD_OUT_EVERY: u64 = 32;

pub struct Dataset {
    pub(super) training: Vec<SelfPlayGame>,
    pub(super) held_out: Vec<SelfPlayGame>,
    /// The journals in which damaged records were passed over.
    pub damaged: Vec<PathBuf>,
}

#[derive(Debug, Error)]
pub enum DatasetError {
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error("{0} games are too few to train on and to hold some out: play at least {HOLD_OUT_EVERY}")]
    TooFew(usize),
}

impl Dataset {
    /// Reads self-play journals. Neither their order nor a repeated game makes any difference.
    pub fn read(paths: &[PathBuf]) -> Result<Self, DatasetError> {
        let (mut games, mut damaged, mut seen) = (Vec::new(), Vec::new(), AHashSet::new());
        for path in paths {
            let contents = Journal::read(path, JOURNAL_KIND)?;
            let (decoded, is_damaged) = games_in(&contents);
            if is_damaged {
                damaged.push(path.clone());
            }
            let run = crc32fast::hash(contents.settings.as_bytes());
            // Two releases play different games under the same settings.
            let named =
                decoded.into_iter().map(|game| ((game.number, run, crc32fast::hash(&game.encode())), game));
            games.extend(named.filter(|(name, _)| seen.insert(*name)));
        }
        games.sort_by_key(|&(name, _)| name);
        let count = games.len();
        let is_held_out = |game: &SelfPlayGame| game.number % HOLD_OUT_EVERY == HOLD_OUT_EVERY - 1;
        let (held_out, training): (Vec<SelfPlayGame>, Vec<SelfPlayGame>) =
            games.into_iter().map(|(_, game)| game).partition(is_held_out);
        if held_out.is_empty() || training.is_empty() {
            return Err(DatasetError::TooFew(count));
        }
        Ok(Self { training, held_out, damaged })
    }

    pub fn training_games(&self) -> usize {
        self.training.len()
    }
}
