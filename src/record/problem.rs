//! What can be wrong with a file, and where.

use std::{fmt, io};

use thiserror::Error;

use super::text::MAX_FILE_BYTES;

/// Where in a file something stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Line(usize),
    Byte(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Byte(byte) => write!(f, "byte {byte}"),
        }
    }
}

/// A fault at some place in a file. It displays as `line 3: ...`.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{place}: {message}")]
pub struct Problem {
    place: Place,
    message: String,
}

impl Problem {
    pub(super) fn new(place: Place, message: impl fmt::Display) -> Self {
        Self { place, message: message.to_string() }
    }

    pub(super) fn on_line(line: usize, message: impl fmt::Display) -> Self {
        Self::new(Place::Line(line), message)
    }
}

/// Why a file, or one game in it, cannot be read. The caller knows the file's name, and adds it.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not read the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is over the limit of 1 GiB.
    #[error("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The file holds nothing.
    #[error("the file is empty")]
    Empty,
    /// The content makes no sense at some place.
    #[error(transparent)]
    Invalid(#[from] Problem),
}
