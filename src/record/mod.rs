//! Game records: the files that hold them, lists of openings, and pictures.
//!
//! Readers tell a format by its content, and misread nothing silently: what cannot be
//! read becomes a [`Problem`] that says where, and the game is kept up to there. Writers say what they drop.
//!
//! ```
//! use fivefold::grid::Size;
//! use fivefold::record::{Format, GameFile};
//!
//! let file = GameFile::from_bytes(b"(;GM[4]SZ[15];B[hh];W[ig])".to_vec())?;
//! for game in file.games(Size::default()) {
//!     assert_eq!(Format::Moves.write(&game?.record).text, "h8i9\n");
//! }
//! # Ok::<(), fivefold::record::ReadError>(())
//! ```

mod builder;
mod comment;
#[cfg(feature = "study")]
mod copies;
mod encoding;
mod file;
mod formats;
mod growth;
mod json;
mod live;
mod node;
mod opening;
pub mod openings;
#[doc(hidden)]
pub mod picture;
mod problem;
mod search_note;
mod spreadsheet;
#[doc(hidden)]
pub mod text;
mod tree;
mod walk;

pub use builder::Game;
pub(crate) use comment::MergedComment;
pub use encoding::{Encoding, EncodingError};
pub use file::GameFile;
#[doc(hidden)]
pub use formats::moves::is_link_or_numbered;
pub use formats::moves::{MoveListError, parse_game, parse_moves};
#[cfg(any(unix, windows))]
pub(crate) use formats::pgn::write_result as result_as_pgn;
pub use formats::renlib::{Library, LibrarySizeError};
pub use formats::writing::{Format, FormatError, Loss, Written};
pub(crate) use growth::Tip;
pub use live::{LiveGame, PlayError};
pub use node::{Notes, Property};
pub use problem::{Problem, ReadError};
pub use search_note::{ReportedScore, SearchNote, SearchNoteError};
pub use spreadsheet::PositionTable;
pub use tree::Record;
pub use walk::{Node, Visit};
