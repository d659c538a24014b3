//! Matches between engine programs, and their statistics.
//!
//! [`MatchSettings`] say which games are to be played, and by which [`EngineConfig`]s. A [`Match`] plays them, keeps them
//! in a folder if it is given one, and counts each once in its [`Standings`]. Since every game has a number that follows
//! from the settings, resuming, extending and merging are only a matter of which numbers are left.
//!
//! ```
//! use fivefold::arena::{EngineConfig, Event, Match, MatchSettings, RunOptions};
//! use fivefold::grid::Size;
//!
//! // `EngineConfig::new(["./pbrain-mine"])` would enter a program.
//! let mut settings = MatchSettings::new([EngineConfig::random(), EngineConfig::random()]);
//! settings.size = Size::square(7)?;
//! settings.games = 4;
//!
//! let mut contest = Match::open(settings, RunOptions::default(), |notice| eprintln!("{notice}"))?;
//! contest.play(|_, event| {
//!     if let Event::Game(game) = event {
//!         println!("game {}: {}", game.number, game.reason);
//!     }
//! })?;
//! assert_eq!(contest.standings().games(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What an engine does in a game decides at most that game, and whatever goes wrong in the runner decides none. An engine
//! that cannot start, or that refuses a setting, ends the match with a [`MatchError`].
//!
//! [`Pentanomial`] and [`Sprt`] also serve for games that were played elsewhere, and a [`RatingPool`] rates any games.
//! [`tuning`] finds good values for an engine's options, and [`conformance`] tries it against the protocol.

mod adjudication;
mod clock;
mod commentary;
mod complaints;
mod config;
pub mod conformance;
mod error;
mod event;
mod extension;
mod folder;
mod identity;
#[doc(hidden)]
pub mod joined;
mod launch;
mod lines;
mod log;
mod matches;
mod openings;
mod played_game;
mod player;
mod process;
mod program;
mod rating;
mod referee;
mod run_options;
mod runner;
mod schedule;
mod settings;
#[doc(hidden)]
pub mod shards;
mod slot;
mod standings;
mod stats;
mod stored;
pub mod tuning;

pub use adjudication::{Adjudication, ScoreRule};
pub use clock::{TimeControl, TimeControlError};
pub use config::{EngineConfig, Protocol};
pub use error::{MatchError, SettingsError};
pub use event::{Event, Notice};
#[doc(hidden)]
pub use folder::FOLDER_ENTRIES;
pub use matches::Match;
pub use openings::Openings;
pub use played_game::{Ending, ForfeitCause, PlayedGame};
pub use rating::{Rating, RatingList, RatingPool, Unrated};
pub use run_options::RunOptions;
pub use settings::MatchSettings;
pub use standings::{Pairing, Standings, Tally};
pub use stats::{EloEstimate, EloScale, Hypothesis, Pentanomial, Sprt, SprtError, SprtStatus};

pub use crate::store::{Shard, ShardError};
