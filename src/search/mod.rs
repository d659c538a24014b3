//! A narrow principal variation search.
//!
//! Read it from the top down: [`threads`] starts the workers, [`iteration`] deepens, [`node`] searches one
//! position and [`scouting`] one move, and [`quiescence`] looks for a win by fours at the horizon. Analysis also asks the
//! prover, in [`proving`].
//!
//! Pruning may make an estimate wrong, but it never invents a win: no move is skipped until one is known not to lose.

#[cfg(test)]
mod analysis_tests;
mod claims;
mod clock;
mod correction;
mod depth;
mod estimates;
mod history;
mod iteration;
mod limits;
mod memory;
mod node;
mod ordering;
mod parameters;
mod proving;
mod pruning;
mod quiescence;
mod reductions;
mod report;
mod risk;
mod root_moves;
mod scouting;
mod table;
#[cfg(test)]
mod tests;
mod threads;
mod trail;
mod tunable;
mod variation;
mod worker;

pub use clock::Budget;
pub use limits::{Clock, Limits};
pub use memory::threads_that_fit;
pub use report::{Line, Progress, Report};
pub use table::Table;
pub use threads::{Job, search};
pub use tunable::Knob;
