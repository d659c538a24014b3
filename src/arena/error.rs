//! What keeps a match from starting, or ends it early.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

use super::tuning::ParameterError;
use super::{EngineConfig, ForfeitCause, MatchSettings, SprtError};
use crate::game::opening::OpeningError;
use crate::store::JournalError;

/// What ends a match early. An engine's fault in a game is not among these: it only forfeits that game.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum MatchError {
    /// The settings describe no match.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The system cannot run an engine's program.
    #[error("cannot run {command}")]
    Launch {
        /// The engine's command line.
        command: String,
        /// The system's reason.
        source: io::Error,
    },
    /// An engine's program runs, but does not get ready for a game.
    #[error("{command} cannot start ({reason})")]
    CannotStart {
        /// The engine's command line.
        command: String,
        /// What it did instead.
        reason: String,
    },
    /// An engine objects to the rule, a limit or an option, so it would not play as it was asked to.
    #[error("{engine} refuses {setting}: \"{complaint}\"")]
    RefusedSetting {
        /// The engine's name, or its command line if it was given none.
        engine: String,
        /// The setting, as `KEY=VALUE`.
        setting: String,
        /// What the engine printed.
        complaint: String,
    },
    /// A stop was requested while games were left.
    #[error("the match was stopped")]
    Stopped,
    /// The system has no thread to spare.
    #[error("cannot start a thread")]
    Thread(#[source] io::Error),
    /// A file in the match's folder cannot be written.
    #[error("cannot write {}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The folder's journal is missing, in use, or not a match's.
    #[doc(hidden)]
    #[error(transparent)]
    Journal(#[from] JournalError),
    /// A folder's games cannot be counted with those that were asked for.
    #[error("{} holds a match with other settings ({difference})", path.display())]
    OtherSettings {
        /// The folder.
        path: PathBuf,
        /// The first setting that differs.
        difference: String,
    },
    /// A new match would replace this file, which is not its own.
    #[error("{} is in the way, and belongs to no journal: choose another folder", .0.display())]
    InTheWay(PathBuf),
    /// A journal is intact, but holds what this release does not know.
    #[error("{} cannot be read, and may need a newer Fivefold: {detail}", path.display())]
    Unreadable {
        /// The journal.
        path: PathBuf,
        /// What was not understood.
        detail: String,
    },
    /// The folders to be merged hold no game.
    #[error("no game has been played")]
    NothingToMerge,
    /// Every one of a tuning run's games, of which there are this many, ended in a forfeit.
    #[error("all {0} games were forfeited, so they say nothing about the values")]
    AllForfeited(u64),
}

impl MatchError {
    pub(super) fn cannot_start(config: &EngineConfig, cause: ForfeitCause, detail: &str) -> Self {
        Self::CannotStart { command: config.command_line(), reason: format!("{cause}: {detail}") }
    }
}

/// What is wrong with [`MatchSettings`]. Engines and openings are counted from 1.
#[derive(Clone, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum SettingsError {
    /// There are fewer than two engines.
    #[error("a match needs at least two engines")]
    TooFewEngines,
    /// The number of games is 0, or above [`MatchSettings::MAX_GAMES`].
    #[error("two engines can play from 1 to {most} games, not {0}", most = MatchSettings::MAX_GAMES)]
    Games(u64),
    /// The tolerance or the time to start is above [`MatchSettings::MAX_WAIT`].
    #[error("the longest wait for an engine is a day")]
    Wait,
    /// This engine has no program.
    #[error("engine {0} needs a command")]
    NoCommand(usize),
    /// This engine's name, or one of its options, is blank or holds a line break.
    #[error("engine {0} needs its name and each option on one line, and none of them blank")]
    NotOneLine(usize),
    /// The test's bounds or error rates are out of range.
    #[error(transparent)]
    Sprt(#[from] SprtError),
    /// There is a test, and this many engines.
    #[error("an SPRT compares two engines, not {0}")]
    SprtEngines(usize),
    /// The opening rule does not fit the board.
    #[error(transparent)]
    OpeningRule(#[from] OpeningError),
    /// A Gomocup engine is to play an opening rule that only UCI has words for.
    #[error("this opening rule needs protocol=uci, as Gomocup has words only for swap2 and soosyrv")]
    OpeningRuleOverGomocup,
    /// The list of openings is empty.
    #[error("the list of openings is empty")]
    NoOpenings,
    /// This opening breaks the rules, or leaves no game to play.
    #[error("opening {0} is illegal or already decided")]
    Opening(usize),
    /// A tuning run has several engines, the random mover, or a test.
    #[error("tuning needs one engine that has options, and no test")]
    TunedEngine,
    /// A tuning run has no parameter, or its rate is out of range.
    #[error("tuning needs a parameter, and a rate above 0 and at most 1")]
    Tuning,
    /// The parameter of this name cannot be tuned.
    #[error("{0}: {1}")]
    Parameter(String, ParameterError),
    /// Two parameters, or a parameter and an option, have this name.
    #[error("{0} is set twice")]
    SetTwice(String),
}
