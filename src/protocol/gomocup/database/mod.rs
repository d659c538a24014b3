//! Yixin-Board's database, which is a [`Study`].
//!
//! A fault in the file is told as a message, and the engine plays on. Each edit that is not kept is told too.

mod files;
mod memory;
mod queries;

use std::fmt::Display;
use std::path::PathBuf;

use crate::game::Position;
use crate::protocol::output::Output;
use crate::study::{Edit, Study, StudyError};

/// In the working folder, which is the GUI's own.
const DEFAULT_PATH: &str = "fivefold.study";

pub struct Database {
    output: Output,
    path: PathBuf,
    is_on: bool,
    is_read_only: bool,
    /// A `.db` whose changes are yet to be merged into the study.
    source: Option<PathBuf>,
    /// It is opened when there is something to keep, and from then on keeps other writers out.
    writer: Option<Study>,
    /// Why the study could not be read. The client has been told, and is not told again on each move.
    last_fault: Option<String>,
}

impl Database {
    pub fn new(output: Output) -> Self {
        let (source, writer, last_fault) = (None, None, None);
        Self {
            output,
            path: DEFAULT_PATH.into(),
            is_on: false,
            is_read_only: false,
            source,
            writer,
            last_fault,
        }
    }

    pub fn switch(&mut self, is_on: bool) {
        self.is_on = is_on;
        self.close();
    }

    pub fn set_read_only(&mut self, is_read_only: bool) {
        self.is_read_only = is_read_only;
        self.close();
    }

    fn close(&mut self) {
        (self.writer, self.last_fault) = (None, None);
    }

    fn is_writable(&self) -> bool {
        self.is_on && !self.is_read_only
    }

    fn read<T>(&self, read: impl FnOnce(&Study) -> Result<T, StudyError>) -> Result<T, StudyError> {
        match &self.writer {
            Some(study) => read(study),
            None => read(&Study::open_for_reading(&self.path)?),
        }
    }

    fn write<T>(&mut self, write: impl FnOnce(&Study) -> Result<T, StudyError>) -> Result<T, StudyError> {
        if !self.is_writable() {
            return Err(StudyError::ReadOnly);
        }
        let study = self.writer.take().map_or_else(|| Study::open(&self.path), Ok)?;
        let outcome = write(&study);
        // After a failed write, the file serves again only if it is opened anew.
        self.writer = Some(study).filter(|_| !matches!(outcome, Err(StudyError::Io(_))));
        outcome
    }

    /// Makes a change about `position`, which can then be found from the empty board.
    fn edit(
        &mut self,
        position: &Position,
        change: impl FnOnce(&mut Edit) -> Result<(), StudyError>,
    ) -> Result<(), StudyError> {
        self.write(|study| {
            let mut edit = study.edit()?;
            edit.add_path(position)?;
            change(&mut edit)?;
            edit.commit().map(drop)
        })
    }

    /// `None` if the database is off, has no file yet, or fails.
    fn read_study<T>(&mut self, read: impl FnOnce(&Study) -> Result<T, StudyError>) -> Option<T> {
        if !self.is_on || !self.path.exists() {
            return None;
        }
        match self.read(read) {
            Ok(result) => return Some(result),
            Err(StudyError::Walls) => {}
            Err(error) => {
                let fault = format!("{}: {error}", self.path.display());
                if self.last_fault.replace(fault.clone()).is_none_or(|last| last != fault) {
                    self.warn(format_args!("nothing is read: {fault}"));
                }
            }
        }
        None
    }

    /// Tells the client if `what` was not kept.
    fn warn_unless_kept<T>(&self, what: &str, outcome: Result<T, StudyError>) -> Option<T> {
        let path = self.path.display();
        outcome.inspect_err(|error| self.warn(format_args!("{what} is not kept: {path}: {error}"))).ok()
    }

    fn warn(&self, text: impl Display) {
        self.output.message(format_args!("warning: {text}"));
    }

    fn tell(&self, text: &str) {
        self.output.message(format_args!("DATABASE {text}"));
    }
}
