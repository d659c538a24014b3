//! Studies: one file of positions, joined across move orders and mirror images.
//!
//! A position has a [`Note`], with its result, labels and comment, and the games that reached it. Points are turned on
//! their way in and out, so callers see only their own orientation. It needs the `study` feature.
//!
//! ```
//! use fivefold::game::{Position, Rule};
//! use fivefold::grid::Size;
//! use fivefold::record::Record;
//! use fivefold::study::Study;
//!
//! # let folder = tempfile::tempdir()?;
//! let (study, size) = (Study::open(&folder.path().join("my.study"))?, Size::square(15)?);
//! let mut game = Record::from_moves(size, &size.parse_points("h8h9i9")?)?;
//! game.push(size.parse_point("g7")?)?.comment = "Too passive.".into();
//! let mut edit = study.edit()?;
//! edit.add_record(&game)?;
//! edit.commit()?;
//!
//! let mirrored = Position::from_moves(size, Rule::Freestyle, &size.parse_points("h8h9g9")?)?;
//! let known = &study.moves(&mirrored)?[0];
//! assert_eq!((size.name(known.point), known.results.games), ("i7".into(), 1));
//! assert_eq!(known.note.comment, "Too passive.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod appraisal;
mod archive;
mod books;
mod edit;
mod error;
mod export;
mod file;
mod following;
mod games;
mod import;
mod moves;
mod note;
mod overview;
mod pages;
mod pruning;
mod results;
mod storage;
mod stored;
mod tables;
mod trees;
pub(crate) mod view;
mod yixin;

pub use appraisal::{Appraisal, Bound};
pub use edit::{Changes, Edit};
pub use error::StudyError;
pub use export::{Exported, Selection, StudyFormat};
pub use file::{Section, Study};
pub use games::GameSummary;
#[cfg(feature = "cli")]
pub(crate) use games::name_matcher;
pub use import::Source;
pub use moves::KnownMove;
pub use note::{Note, Tag, Value};
pub use overview::Overview;
pub use results::Results;
