//! Game records: the files that hold them, lists of openings, and pictures.
//!
//! Readers tell a format by its content, never by its name, and misread nothing silently: what cannot be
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
mod file;
mod format;
mod moves;
mod node;
#[doc(hidden)]
pub mod openings;
#[doc(hidden)]
pub mod picture;
mod plain;
mod problem;
mod psq;
mod renlib;
mod sgf;
#[doc(hidden)]
pub mod text;
mod tree;
mod walk;

pub use file::{Game, GameFile};
pub use format::{Format, FormatError, Loss, Written};
pub use node::{Notes, Property};
pub use problem::{Problem, ReadError};
pub use tree::Record;
