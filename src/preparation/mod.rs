//! Opening preparation by search: growing a [book](crate::book) or a study, making balanced openings for matches, and
//! choosing under an [opening rule](crate::game::opening).
//!
//! All but the last use every thread of the current [`rayon`] pool. A book and openings are the same on any number.

mod allowance;
mod balance;
mod candidates;
mod choices;
mod growth;
mod lead;
mod levelling;
mod openings;
mod ranking;

#[cfg(any(unix, windows))]
pub(crate) use balance::balanced_opening;
pub(crate) use balance::varied_opening;
pub use choices::decide;
pub use growth::{BookGrowth, GrowthProgress};
#[cfg(feature = "study")]
pub use growth::{Repertoire, StudyGrowth};
pub(crate) use levelling::Leveller;
pub use levelling::even_moves;
pub use openings::BalancedOpenings;
pub use ranking::{OpeningChoice, opening_choices};
