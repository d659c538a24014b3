//! The Gomocup protocol, with the extensions that Yixin-Board uses.
//!
//! Managers take any unexpected line for a move, so whatever is not an answer begins with `MESSAGE`.

mod board;
mod clock;
mod command;
mod commentary;
#[cfg_attr(not(feature = "study"), path = "no_database.rs")]
mod database;
mod parser;
mod query;
mod session;

pub use session::Session;
