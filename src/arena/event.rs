//! What a match tells its caller as it goes.

use std::fmt;
use std::path::PathBuf;

use super::PlayedGame;

/// Something that has happened in [`Match::play`](super::Match::play).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A game has ended, and has been counted and saved.
    Game(&'a PlayedGame),
    /// There is something to tell the user.
    Notice(Notice),
}

/// A remark for the user, which `Display` puts in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// The folder already holds this many games.
    Resumed(u64),
    /// Some games in a folder that is being merged were counted from another.
    AlreadyCounted {
        /// The folder.
        folder: PathBuf,
        /// How many games.
        games: u64,
    },
    /// An engine printed an error or a warning. Each text is given once.
    Complaint {
        /// The engine's name.
        engine: String,
        /// What it printed.
        text: String,
    },
    /// Part of the journal in this folder is lost, and its games count as not played.
    DamagedJournal(PathBuf),
    /// An engine is not what it was when a folder's games were played.
    ChangedEngine {
        /// The folder.
        folder: PathBuf,
        /// The engine's name.
        engine: String,
        /// The program, script or other file that differs.
        file: String,
    },
    /// The list of openings runs out after this many games.
    OpeningsRepeat(u64),
    /// The engine of this name has a node or depth limit, but its games may depend on those before them.
    MayNeedRestart(String),
}

impl Notice {
    /// Does it cast doubt on the result?
    pub fn is_warning(&self) -> bool {
        !matches!(self, Self::Resumed(_) | Self::AlreadyCounted { .. } | Self::MayNeedRestart(_))
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Resumed(games) => write!(f, "Resuming after {games} games"),
            Self::AlreadyCounted { folder, games } => {
                write!(f, "{games} of the games in {} were already counted", folder.display())
            }
            Self::Complaint { engine, text } => write!(f, "{engine} says \"{text}\""),
            Self::DamagedJournal(folder) => write!(
                f,
                "part of the journal in {} is damaged, and its games count as not played",
                folder.display()
            ),
            Self::ChangedEngine { folder, engine, file } => write!(
                f,
                "the games in {} were played by another build of {engine}: {file} has changed",
                folder.display()
            ),
            Self::OpeningsRepeat(games) => write!(
                f,
                "the openings repeat after {games} games: engines that then repeat their moves make the result look \
                 surer than it is"
            ),
            Self::MayNeedRestart(engine) => write!(
                f,
                "{engine} may remember one game in the next: for games that are the same at any concurrency and after \
                 a resume, add --restart"
            ),
        }
    }
}
