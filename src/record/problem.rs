//! What can be wrong with a file, and where.

use std::{fmt, io};

use thiserror::Error;

use crate::quoting::excerpt;

pub(super) const MAX_FILE_BYTES: u64 = 1 << 30;
pub(super) const GAME_IS_KEPT: &str = "the game is kept up to there";
pub(super) const VARIATION_IS_KEPT: &str = "the variation is kept up to there";

/// Where in a file something stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(super) enum Place {
    #[strum(to_string = "line {0}")]
    Line(usize),
    #[strum(to_string = "byte {0}")]
    Byte(usize),
}

/// A fault at some place in a file. It displays as `line 3: ...`.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{place}: {message}{}", recovery.map(|recovery| format!("; {recovery}")).unwrap_or_default())]
pub struct Problem {
    place: Place,
    message: String,
    /// What the reader did about content that it could not read.
    recovery: Option<&'static str>,
    is_about_encoding: bool,
}

impl Problem {
    /// Might another [`Encoding`](super::Encoding) mend it?
    pub fn is_about_encoding(&self) -> bool {
        self.is_about_encoding
    }

    pub(super) fn new(place: Place, message: impl fmt::Display) -> Self {
        Self { place, message: message.to_string(), recovery: None, is_about_encoding: false }
    }

    pub(super) fn about_encoding(self) -> Self {
        Self { is_about_encoding: true, ..self }
    }

    pub(super) fn with_recovery(self, recovery: &'static str) -> Self {
        Self { recovery: Some(recovery), ..self }
    }

    /// For content that could not be read, the bare fault.
    pub(super) fn as_error(&self) -> Option<Self> {
        self.recovery.map(|_| Self { recovery: None, ..self.clone() })
    }

    /// The end of the file came inside a game.
    pub(super) fn cut_short(place: Place) -> Self {
        Self::new(place, "the file is cut short").with_recovery(GAME_IS_KEPT)
    }

    /// `text` stands between games, or after the last.
    pub(super) fn outside_games(line: usize, text: &str) -> Self {
        Self::on_line(line, format_args!("'{}' stands outside any game", excerpt(text)))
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
    /// The file is gzipped, and cannot be unpacked.
    #[error("the gzip data is damaged: {0}")]
    Gzip(io::Error),
    /// The content makes no sense at some place.
    #[error(transparent)]
    Invalid(#[from] Problem),
}
