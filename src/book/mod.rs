//! Openings.

mod balance;

pub use balance::{balanced_opening, balanced_opening_by};
