//! What there is to learn from, with some of it held out to show how well the learning carries over.
//!
//! Labels stay in their files until they are needed. Self-play games are kept in memory, at four bytes a position.

use std::path::PathBuf;
use std::sync::Arc;

use ahash::AHashSet;
use thiserror::Error;

use super::game::{JOURNAL_KIND, SelfPlayGame};
use super::journals::games_in;
use super::labels::{BLOCK_ROWS, LabelFile, LabelsError, is_held_out};
use super::sample::{self, Sample};
use crate::store::{Journal, JournalError};

/// One game in this many is held out whole, since positions of one game are too alike to test each other.
const HOLD_OUT_EVERY: u64 = 32;

/// Games that become samples together.
pub(super) enum Part {
    Labels { file: Arc<LabelFile>, block: usize },
    SelfPlay(SelfPlayGame),
}

impl Part {
    /// Roughly how many samples it gives.
    pub fn size(&self) -> usize {
        match self {
            Self::Labels { .. } => BLOCK_ROWS,
            Self::SelfPlay(game) => game.searched_moves(),
        }
    }

    pub fn samples(&self, lambda: f32, seed: Option<u64>) -> Result<Vec<Sample>, LabelsError> {
        Ok(match self {
            Self::Labels { file, block } => sample::of_labels(&file.block(*block)?, seed),
            Self::SelfPlay(game) => sample::of_self_play(game, lambda, seed),
        })
    }
}

#[derive(Default)]
pub struct Dataset {
    pub(super) training: Vec<Part>,
    pub(super) held_out: Vec<Part>,
    /// The journals in which damaged records were passed over.
    pub damaged: Vec<PathBuf>,
}

#[derive(Debug, Error)]
pub enum DatasetError {
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    Labels(#[from] LabelsError),
    #[error("{0} games are too few to train on and to hold some out: play at least {HOLD_OUT_EVERY}")]
    TooFew(usize),
}

impl Dataset {
    /// Opens files of labels and reads self-play journals. Neither the journals' order nor a repeated game in them
    /// makes any difference.
    pub fn open(paths: &[PathBuf]) -> Result<Self, DatasetError> {
        let (mut dataset, mut games, mut seen) = (Self::default(), Vec::new(), AHashSet::new());
        for path in paths {
            if LabelFile::is_labels(path) {
                let file = Arc::new(LabelFile::open(path)?);
                for block in 0..file.block_count() {
                    dataset.add(Part::Labels { file: Arc::clone(&file), block }, is_held_out(block));
                }
                continue;
            }
            let contents = Journal::read(path, JOURNAL_KIND)?;
            let (decoded, is_damaged) = games_in(&contents);
            dataset.damaged.extend(is_damaged.then(|| path.clone()));
            let run = crc32fast::hash(contents.settings.as_bytes());
            // Two releases play different games under the same settings.
            let named =
                decoded.into_iter().map(|game| ((game.number, run, crc32fast::hash(&game.encode())), game));
            games.extend(named.filter(|(name, _)| seen.insert(*name)));
        }
        games.sort_by_key(|&(name, _)| name);
        let (has_labels, count) = (!dataset.training.is_empty(), games.len());
        for ((number, ..), game) in games {
            dataset.add(Part::SelfPlay(game), number % HOLD_OUT_EVERY == HOLD_OUT_EVERY - 1);
        }
        if !has_labels && (dataset.held_out.is_empty() || dataset.training.is_empty()) {
            return Err(DatasetError::TooFew(count));
        }
        Ok(dataset)
    }

    /// Roughly how many positions an epoch learns from.
    pub fn size(&self) -> usize {
        self.training.iter().map(Part::size).sum()
    }

    fn add(&mut self, part: Part, is_held_out: bool) {
        if is_held_out { &mut self.held_out } else { &mut self.training }.push(part);
    }
}
