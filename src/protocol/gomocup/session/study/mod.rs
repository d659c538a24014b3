//! Yixin-Board's database, which is a [`Study`].
//!
//! A fault in the file is told as a message, and the engine plays on without it.

mod files;
mod memory;
mod pruning;
mod queries;

use std::path::PathBuf;

use super::Session;
use crate::game::Position;
use crate::study::{Edit, Study, StudyError};

/// In the working folder, which is the GUI's own.
const DEFAULT_PATH: &str = "fivefold.study";

pub struct Database {
    path: PathBuf,
    is_on: bool,
    is_read_only: bool,
    /// It is opened when it is needed, and created when there is something to keep.
    study: Option<Study>,
    /// The client has been told, and is not told again on each move and keystroke.
    last_fault: Option<String>,
}

impl Default for Database {
    fn default() -> Self {
        Self { path: DEFAULT_PATH.into(), is_on: false, is_read_only: false, study: None, last_fault: None }
    }
}

impl Database {
    pub fn switch(&mut self, is_on: bool) {
        self.is_on = is_on;
        self.close();
    }

    pub fn set_read_only(&mut self, is_read_only: bool) {
        self.is_read_only = is_read_only;
        self.close();
    }

    fn close(&mut self) {
        (self.study, self.last_fault) = (None, None);
    }

    fn is_writable(&self) -> bool {
        self.is_on && !self.is_read_only
    }

    fn open(&mut self) -> Result<&Study, StudyError> {
        let open = if self.is_read_only { Study::open_checked } else { Study::open };
        let study = self.study.take().map_or_else(|| open(&self.path), Ok)?;
        Ok(self.study.insert(study))
    }
}

impl Session {
    /// `None` if the database is off, has no file yet, or fails.
    fn read_study<T>(&mut self, read: impl FnOnce(&Study) -> Result<T, StudyError>) -> Option<T> {
        let has_file = self.database.is_on && (self.database.study.is_some() || self.database.path.exists());
        has_file.then(|| self.with_study(read))?
    }

    /// Makes a change about `position`, unless the database is off or read-only.
    fn edit_study(&mut self, position: &Position, change: impl FnOnce(&mut Edit) -> Result<(), StudyError>) {
        if self.database.is_writable() {
            self.with_study(|study| {
                let mut edit = study.edit()?;
                edit.add_path(position)?;
                change(&mut edit)?;
                edit.commit()
            });
        }
    }

    fn with_study<T>(&mut self, work: impl FnOnce(&Study) -> Result<T, StudyError>) -> Option<T> {
        match self.database.open().and_then(work) {
            Ok(result) => return Some(result),
            Err(StudyError::Walls) => {}
            Err(error) => {
                // After a failed write, the file serves again only if it is opened anew.
                self.database.study = None;
                let fault = format!("{}: {error}", self.database.path.display());
                if self.database.last_fault.replace(fault.clone()).is_none_or(|last| last != fault) {
                    self.message(format_args!("warning: nothing is read or kept: {fault}"));
                }
            }
        }
        None
    }
}
