//! Fivefold plays and analyses gomoku and renju, runs engine matches, and counts N-queens solutions.
//!
//! | To | Use |
//! |---|---|
//! | Set up a position, and judge it by the rules | [`grid`], [`game`] |
//! | Find the best moves | [`engine`] |
//! | Follow a tournament's opening rule, and let the engine choose | [`game::opening`], [`preparation`] |
//! | Read, fill and grow an opening book, or make balanced openings | [`book`], [`preparation`] |
//! | Keep games, analysis and comments by position | [`study`] |
//! | Be an engine for a GUI, a match runner or a web page | [`protocol`] |
//! | Prove a forced win, or check a proof | [`prover`], [`solver`], [`proof`] |
//! | Read and write game files | [`record`] |
//! | Find the mistakes in a game | [`review`] |
//! | Run a match between engines, and weigh its result | [`arena`] |
//! | Count, find and list N-queens solutions | [`queens`] |
//!
//! # Playing a game
//!
//! The engine takes both sides here, and the game is then written as SGF.
//!
//! ```
//! use fivefold::engine::{Engine, Limits};
//! use fivefold::game::{Position, Rule};
//! use fivefold::grid::Size;
//! use fivefold::record::{Format, Record};
//!
//! let size = Size::square(9)?;
//! let (mut position, mut record) = (Position::new(size, Rule::Freestyle), Record::new(size));
//! let mut engine = Engine::new();
//! while position.outcome().is_none() {
//!     let report = engine.search(&position, &Limits::nodes(1000)).expect("the board is not full");
//!     position.play(report.best())?;
//!     record.push(report.best())?;
//! }
//! record.result = position.outcome();
//! assert!(Format::Sgf.write(&record).text.contains("SZ[9]"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Judging a renju move
//!
//! ```
//! use fivefold::game::{Foul, Position, Rule};
//! use fivefold::grid::Size;
//!
//! let size = Size::square(15)?;
//! let position = Position::from_moves(size, Rule::Renju, &size.parse_points("g8a1i8a3h7a5h9a7")?)?;
//! assert_eq!(position.foul(size.parse_point("h8")?), Some(Foul::DoubleThree));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Counting queens
//!
//! ```
//! assert_eq!(fivefold::queens::count(12)?, 14_200);
//! # Ok::<(), fivefold::queens::SizeError>(())
//! ```
//!
//! Modules that this documentation does not list serve the binaries and benchmarks, and are no part of the API.

// A module imports only from the modules above it. Hidden modules are read with their private items, so may link to them.

// What knows nothing of gomoku.

mod quoting;

pub mod stop;

mod stopwatch;

pub mod grid;

#[doc(hidden)]
pub mod store;

pub mod queens;

#[doc(hidden)]
pub mod puzzle;

// The plain rules, and what is written down about games.

pub mod game;

pub mod record;

pub mod proof;

// Searching.

#[doc(hidden)]
#[allow(rustdoc::private_intra_doc_links)]
pub mod threats;

pub mod prover;

#[doc(hidden)]
pub mod eval;

#[doc(hidden)]
#[allow(rustdoc::private_intra_doc_links)]
pub mod search;

pub mod book;

#[cfg(feature = "study")]
pub mod study;

pub mod engine;

// What uses the engine.

pub mod solver;

pub mod preparation;

pub mod review;

#[doc(hidden)]
pub mod play;

pub mod protocol;

// It starts processes, which WebAssembly cannot.
#[cfg(any(unix, windows))]
pub mod arena;

#[doc(hidden)]
pub mod train;

// The programs.

#[doc(hidden)]
#[cfg(any(unix, windows))]
pub mod source;

#[doc(hidden)]
#[cfg(feature = "cli")]
pub mod report;

#[doc(hidden)]
#[cfg(feature = "cli")]
pub mod cluster;

#[doc(hidden)]
#[cfg(feature = "cli")]
pub mod cli;
