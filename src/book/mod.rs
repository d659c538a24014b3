//! Openings.

mod balance;

pub use balance::balanced_opening;
