//! Fills a study from files and records.

use std::path::Path;

use super::{Edit, Note, Study, StudyError, storage, trees, yixin};
use crate::book::Book;
use crate::record::{Encoding, Record, text};
use crate::store::first_bytes;

/// What a file to import holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// Games or a library, or nothing that is known. [`record`](crate::record) reads those.
    Records,
    /// A database of Yixin or Rapfi.
    Database,
    /// An opening book.
    Book,
    /// Another study.
    Study,
}

impl Source {
    /// Goes by the file's start. Yixin's own databases have no signature, so for them the name must end in `.db`.
    pub fn of(path: &Path) -> Self {
        let is_named = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("db"));
        match Self::of_start(&first_bytes(path, yixin::HEAD_BYTES)) {
            Self::Records if is_named => Self::Database,
            source => source,
        }
    }

    /// What a file holds that starts with these bytes.
    pub fn of_start(head: &[u8]) -> Self {
        if head.starts_with(storage::MAGIC) {
            Self::Study
        } else if head.starts_with(&Book::MAGIC) {
            Self::Book
        } else if yixin::starts(head) {
            Self::Database
        } else {
            Self::Records
        }
    }
}

impl Edit {
    /// Adds a record's variations, comments and labels. If it is a game, and not a library, its main line is counted.
    ///
    /// A library has variations, and neither players nor a result. A proof is not counted either.
    pub fn add_record(&mut self, record: &Record) -> Result<(), StudyError> {
        let is_game = !trees::is_library(record);
        if is_game && !record.final_position().stones().is_empty() {
            self.add_game(record)?;
        }
        // A game's index knows its main line, so that needs notes only on the way to something else.
        let mut last_ply = None;
        record.walk(|step| {
            let has_news = !step.is_main_line || trees::read_note(&step, is_game) != Note::default();
            last_ply = last_ply.max((has_news || !is_game).then_some(step.ply));
            true
        });
        let mut outcome = Ok(());
        record.walk(|step| {
            let goes_on = outcome.is_ok() && Some(step.ply) <= last_ply;
            if goes_on {
                outcome = self.merge(&step.position_after(), trees::read_note(&step, is_game));
            }
            goes_on
        });
        outcome
    }

    /// Adds all of another study.
    pub fn add_study(&mut self, other: &Study) -> Result<(), StudyError> {
        other.for_each_game(|record| self.add_game(&record))?;
        other.for_each_note(|position, note| self.merge(&position, note))
    }

    /// Adds a file that is not [`Source::Records`], and returns its warnings. `encoding` serves for a database's text.
    pub fn add_file(&mut self, path: &Path, encoding: Option<Encoding>) -> Result<Vec<String>, StudyError> {
        let read = || text::read_file(path).map_err(StudyError::unreadable);
        match Source::of(path) {
            Source::Database => {
                return yixin::read(read()?, encoding, |position, note| self.merge(position, note));
            }
            Source::Book => self.add_book(&Book::decode(&read()?).map_err(StudyError::unreadable)?)?,
            Source::Study => self.add_study(&Study::open_checked(path).map_err(StudyError::unreadable)?)?,
            Source::Records => return Err(StudyError::unreadable("it is no database, book or study")),
        }
        Ok(Vec::new())
    }
}
