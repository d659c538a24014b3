//! Matches between engine processes, and their statistics.
//!
//! [`Settings`] fix a [`Schedule`] of numbered games. A [`Runner`] plays any of them, in any order and on any machine, and
//! [`Standings`] count each once. A [`Folder`] keeps them, so resuming and merging are only a matter of which numbers are
//! left. Whatever an engine does decides at most its own game; whatever goes wrong in the runner decides none.

mod clock;
mod folder;
mod game;
mod openings;
mod player;
mod process;
mod referee;
mod roster;
mod runner;
mod schedule;
mod seat;
mod settings;
mod standings;
mod stats;

use std::io;
use std::path::PathBuf;

use thiserror::Error;

pub use clock::{TimeControl, TimeControlError};
pub use folder::{Folder, Saved};
pub use game::{Cause, Ending, Game};
pub use roster::{Identity, introduce};
pub use runner::Runner;
pub use schedule::{Fixture, Schedule};
pub use settings::{Entrant, Openings, Protocol, Settings, Stones};
pub use standings::{Pairing, Standings, Tally};
pub use stats::{Estimate, Hypothesis, Pairs, Sprt, SprtError};

use crate::store::JournalError;

/// What ends a match early. Nothing that an engine does is among these.
#[derive(Debug, Error)]
pub enum ArenaError {
    #[error("cannot run {command}")]
    Launch { command: String, source: io::Error },
    #[error("cannot start a thread")]
    Thread(#[source] io::Error),
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error("{} holds a match with other settings ({difference})", path.display())]
    OtherSettings { path: PathBuf, difference: String },
    #[error("{} is in the way, and belongs to no journal: choose another folder", .0.display())]
    InTheWay(PathBuf),
    #[error("{} cannot be read, and may need a newer Fivefold: {detail}", path.display())]
    Unreadable { path: PathBuf, detail: String },
    #[error("opening {number} cannot be played: {detail}")]
    Opening { number: u64, detail: String },
}
