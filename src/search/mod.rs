//! A principal variation search (PVS) with heavy pruning, guided by the policy of an NNUE.
//!
//! | Idea | Module |
//! |---|---|
//! | Lazy SMP, with ABDADA to spread the threads | [`threads`], [`abdada`] |
//! | Iterative deepening, aspiration windows, MultiPV | [`iteration`], [`root_moves`] |
//! | One node: TT cutoff, static eval, IIR, singular extension, the move loop | [`node`] |
//! | One move: null-window search and re-searches | [`pvs`] |
//! | Reverse futility pruning (RFP), razoring, late move pruning (LMP) | [`pruning`] |
//! | Late move reductions (LMR) | [`reductions`] |
//! | Quiescence search, which here is a VCF search | [`quiescence`] |
//! | Move ordering, and move history | [`move_picker`], [`history`] |
//! | Correction history; improving | [`correction`], [`eval_stack`] |
//! | What both histories are keyed by, made of, and kept in | [`context`], [`terms`], [`experience`] |
//! | Margins scaled by the eval's uncertainty | [`risk`] |
//! | Transposition table (TT), eval cache | [`tt`], [`eval_cache`] |
//! | Calls to the prover during analysis | [`proving`] |
//!
//! Pruning never invents a win, because no move is skipped until some move is known not to lose.

mod abdada;
#[cfg(test)]
mod analysis_tests;
mod context;
mod correction;
mod depth;
mod eval_cache;
mod eval_stack;
mod experience;
mod history;
mod iteration;
mod limits;
mod memory;
mod move_picker;
mod node;
mod parameters;
mod proving;
mod pruning;
mod pv;
mod pvs;
mod quiescence;
mod reductions;
mod report;
mod risk;
mod root_moves;
mod terms;
#[cfg(test)]
mod tests;
mod threads;
mod time_management;
mod tt;
mod tunable;
mod worker;

pub use limits::{Clock, Limits, Mode};
pub use memory::threads_that_fit;
pub use report::{Line, Progress, Report};
pub use threads::{Job, search};
pub use time_management::Budget;
pub use tt::TranspositionTable;
pub use tunable::Knob;
