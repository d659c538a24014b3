//! Opening preparation by search: growing a [book](crate::book), making balanced openings for matches, and choosing
//! under an [opening rule](crate::game::opening).
//!
//! The first two use every thread of the current [`rayon`] pool, and give the same result on any number of them.

mod allowance;
mod appraisal;
mod balance;
mod choices;
mod growth;
mod levelling;
mod openings;

pub(crate) use balance::{balanced_opening, balanced_opening_by};
pub use choices::decide;
pub use growth::{BookGrowth, GrowthProgress};
pub(crate) use levelling::Leveller;
pub use levelling::even_moves;
pub use openings::BalancedOpenings;
