//! The N-queens problem: placing N queens on an NxN board so that none attacks another.
//!
//! ```
//! use fivefold::queens;
//!
//! assert_eq!(queens::count(8)?, 92);
//! assert_eq!(queens::count_unique(8)?, 12);
//! assert_eq!(queens::solutions(8)?.next().unwrap().columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
//! assert_eq!(queens::find(1000)?.unwrap().columns().len(), 1000);
//! assert_eq!(queens::find(3)?, None);
//! # Ok::<(), queens::SizeError>(())
//! ```

mod attacks;
#[doc(hidden)]
mod audit;
mod count;
#[doc(hidden)]
mod counter;
#[doc(hidden)]
mod estimate;
mod find;
#[doc(hidden)]
pub mod internal;
#[doc(hidden)]
mod join;
#[doc(hidden)]
mod ledger;
mod list;
#[doc(hidden)]
mod merge;
mod picture;
mod placed;
mod placement;
#[doc(hidden)]
mod plausibility;
mod probes;
#[doc(hidden)]
mod sample;
#[doc(hidden)]
mod search;
mod self_check;
mod size;
mod symmetric;
#[doc(hidden)]
mod timing;

pub use count::{Count, CountError, Progress};
pub use find::find;
pub use list::{Solutions, solutions};
pub use placed::{GaveUp, Placed, PlacedError};
pub use placement::Placement;
pub use size::SizeError;

use counter::{Counter, Job, Method, Resources};
use size::Size;

/// Counts the solutions on a board of side `n`, from 1 to 32.
///
/// It uses every thread of the current [`rayon`] pool, and at most 2 GiB of memory. [`Count`] adds progress,
/// stopping and resuming.
pub fn count(n: u32) -> Result<u128, SizeError> {
    Ok(Counter::new(Job { size: Size::new(n)?, method: Method::Join }, Resources::default()).total())
}

/// Counts the solutions like [`count`], taking those that are rotations or reflections of each other as one.
pub fn count_unique(n: u32) -> Result<u128, SizeError> {
    Ok(symmetric::unique_from_total(Size::new(n)?, count(n)?))
}
