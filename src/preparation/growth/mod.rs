//! Growing a book or a study by search.

mod book;
mod grower;
#[cfg(feature = "study")]
mod repertoire;
#[cfg(feature = "study")]
mod study;

pub use book::BookGrowth;
pub use grower::GrowthProgress;
#[cfg(feature = "study")]
pub use repertoire::Repertoire;
#[cfg(feature = "study")]
pub use study::StudyGrowth;
