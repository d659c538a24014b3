//! What the commands and benchmarks need. It is no part of the API.

pub use super::audit::{Audit, CONFIDENCE, Choice, Event, Numbering, Recounts, WrongUnit};
pub use super::counter::{Counter, Job, Method, Resources};
pub use super::estimate::{Estimate, estimate};
pub use super::join::{Kernel, Matcher};
pub use super::ledger::{Entry, Ledger, LedgerError, Saved, Writer};
pub use super::merge::Merged;
pub use super::picture::{diagram, svg};
pub use super::plausibility::{Implausible, check_total};
pub use super::sample::Approximation;
pub use super::search::Search;
pub use super::size::Size;
pub use super::symmetric::unique_from_total;
pub use super::timing::{Cost, Sampling};
