//! Opening preparation by search: growing a [book](crate::book) or a study, making balanced openings for matches, and
//! choosing under an [opening rule](crate::game::opening).
//!
//! All but the last use every thread of the current [`rayon`] pool. A book and openings are the same on any number.

mod allowance;
mod appraisal;
mod balance;
mod choices;
mod growth;
mod levelling;
mod openings;
mod rounds;
#[cfg(feature = "study")]
mod study_growth;

pub(crate) use balance::{balanced_opening, balanced_opening_by};
pub use choices::decide;
pub use growth::BookGrowth;
pub(crate) use levelling::Leveller;
pub use levelling::even_moves;
pub use openings::BalancedOpenings;
pub use rounds::GrowthProgress;
#[cfg(feature = "study")]
pub use study_growth::StudyGrowth;
