//! What can go wrong with a study.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use thiserror::Error;

use super::pages::FORMAT;
use super::tables::VERSION;

/// Why a study cannot be used. The caller knows the file's name, and adds it.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum StudyError {
    /// The system could not read or write the file.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is something else.
    #[error("it is not a Fivefold study, so it is left alone")]
    Foreign,
    /// The file is not as it was written.
    #[error("the study is damaged, so it is left alone")]
    Damaged,
    /// A later Fivefold wrote the file.
    #[error("the study has version {0}, and this Fivefold reads version {VERSION}")]
    Version(u32),
    /// The file is in another version of the format of redb, the library that stores it.
    #[error("the study is in version {0} of redb's file format, and this Fivefold reads version {FORMAT}")]
    RedbFormat(u8),
    /// Only one program may write to a study at a time.
    #[error("another program has the study open for writing")]
    InUse,
    /// The study was opened for reading.
    #[error("the study is open for reading only")]
    ReadOnly,
    /// The position has dead points.
    #[error("a study holds no positions with dead points")]
    Walls,
    /// A file to import makes no sense, for this reason.
    #[error("{0}")]
    Unreadable(String),
    /// What was asked for does not fit the format, for this reason.
    #[error("{0}")]
    Unfit(String),
}

impl StudyError {
    pub(super) fn unreadable(reason: impl Display) -> Self {
        Self::Unreadable(reason.to_string())
    }
}

impl From<redb::Error> for StudyError {
    fn from(error: redb::Error) -> Self {
        use redb::Error;
        match error {
            Error::DatabaseAlreadyOpen | Error::LockProtocolMismatch => Self::InUse,
            Error::Corrupted(_) | Error::TableDoesNotExist(_) => Self::Damaged,
            Error::Io(error) if matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::InvalidData) => {
                Self::Damaged
            }
            Error::Io(error) => Self::Io(error),
            Error::TableTypeMismatch(_) => Self::Foreign,
            other => Self::Io(io::Error::other(other.to_string())),
        }
    }
}

impl From<redb::BackendError> for StudyError {
    fn from(error: redb::BackendError) -> Self {
        redb::StorageError::from(error).into()
    }
}

macro_rules! from_redb {
    ($($kind:ident),*) => {$(
        impl From<redb::$kind> for StudyError {
            fn from(error: redb::$kind) -> Self {
                redb::Error::from(error).into()
            }
        }
    )*};
}

from_redb!(CommitError, CursorError, DatabaseError, StorageError, TableError, TransactionError);
