//! Opening preparation by search: growing a [book](crate::book), and making balanced openings for matches.
//!
//! Both use every thread of the current [`rayon`] pool, and give the same result on any number of them.

mod balance;
mod growth;
mod levelling;
mod openings;

pub(crate) use balance::{balanced_opening, balanced_opening_by};
pub use growth::{BookGrowth, GrowthProgress};
pub(crate) use levelling::Leveller;
pub use openings::BalancedOpenings;
