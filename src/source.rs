//! Whatever holds games: a game file, a proof, a match's folder, or a self-play journal.

use std::path::{Path, PathBuf};

use thiserror::Error;

use crate::arena::{FOLDER_ENTRIES, Match, MatchError, Notice, RunOptions};
use crate::grid::Size;
use crate::proof::Proof;
use crate::record::{Encoding, Game, GameFile, ReadError, Record, text};
use crate::store::{Journal, JournalError};
use crate::train::{SelfPlayGame, journals};

/// An open source of games.
pub enum GameSource {
    /// A game file, or the game that a proof unfolds to.
    File(GameFile),
    /// A match, with its games.
    Match(Box<Match>),
    /// The games of a self-play journal.
    SelfPlay(Vec<SelfPlayGame>),
}

/// Why a source cannot be opened. The errors of a match and of a journal name their file, and the others do not.
#[derive(Debug, Error)]
pub enum SourceError {
    #[error(transparent)]
    File(#[from] ReadError),
    #[error("{0}")]
    Proof(String),
    #[error("this is not the folder of a match: to read the game files in it, name them")]
    OtherFolder,
    #[error(transparent)]
    Match(#[from] MatchError),
    #[error(transparent)]
    Journal(#[from] JournalError),
}

impl GameSource {
    /// Tells what `path` is by its content. With no `encoding`, that of a game file is detected.
    ///
    /// It also returns whether damage to a journal has cost any games. A proof is verified first, and tells `progress`
    /// the share that is done.
    pub fn open(
        path: &Path,
        encoding: Option<Encoding>,
        progress: impl Fn(f64) + Sync,
    ) -> Result<(Self, bool), SourceError> {
        if is_match_folder(path) {
            let (options, mut is_damaged) = (RunOptions { keep_games: true, ..RunOptions::default() }, false);
            let notify = |notice: Notice| is_damaged |= matches!(notice, Notice::DamagedJournal(_));
            Ok((Self::Match(Box::new(Match::merge(&[path], options, notify)?)), is_damaged))
        } else if path.is_dir() {
            Err(SourceError::OtherFolder)
        } else if Journal::is_journal(path) {
            let (games, is_damaged) = journals::read_games(path)?;
            Ok((Self::SelfPlay(games), is_damaged))
        } else {
            Ok((Self::from_bytes(text::read_file(path)?, path, encoding, progress)?, false))
        }
    }

    /// The content of a game file or a proof. See [`GameFile::decode`].
    pub fn from_bytes(
        bytes: Vec<u8>,
        name: &Path,
        encoding: Option<Encoding>,
        progress: impl Fn(f64) + Sync,
    ) -> Result<Self, SourceError> {
        Ok(Self::File(match Proof::as_game_file(&bytes, progress) {
            Some(proof) => proof.map_err(|error| SourceError::Proof(error.to_string()))?,
            None => GameFile::decode(bytes, name, encoding)?,
        }))
    }

    /// The file, unless the games were played here.
    pub fn file(&self) -> Option<&GameFile> {
        if let Self::File(file) = self { Some(file) } else { None }
    }

    /// The games, made one at a time. `size` serves for those that state none.
    pub fn games(&self, size: Size) -> Box<dyn Iterator<Item = Result<Game, ReadError>> + '_> {
        let whole = |record: Record| Ok(Game { record, warnings: Vec::new() });
        match self {
            Self::File(file) => Box::new(file.games(size)),
            Self::Match(contest) => Box::new(contest.games().map(|game| contest.record(game)).map(whole)),
            Self::SelfPlay(games) => Box::new(games.iter().map(SelfPlayGame::record).map(whole)),
        }
    }
}

/// Is `path` a folder that a match keeps its games in?
pub fn is_match_folder(path: &Path) -> bool {
    path.join(FOLDER_ENTRIES[0]).exists()
}

/// What is read of `path`. Other files may lie beside those of a match.
pub fn files_of(path: &Path) -> Vec<PathBuf> {
    if is_match_folder(path) {
        FOLDER_ENTRIES.map(|entry| path.join(entry)).into()
    } else {
        vec![path.to_owned()]
    }
}
