//! Proves wins that need quiet moves, up to that of the empty board.
//!
//! The engine chooses the attacker's moves, and every legal defence is answered. Most replies need no search: the
//! strategy that beats a pass, or one that has beaten another reply, is replayed against them. Scores only order the
//! work, so a win is certain, and the lack of one says nothing.
//!
//! ```
//! use fivefold::game::{Position, Rule};
//! use fivefold::grid::Size;
//! use fivefold::prover::Answer;
//! use fivefold::solver::{Options, solve};
//! use fivefold::stop::Stop;
//!
//! let size = Size::square(15)?;
//! let position = Position::from_moves(size, Rule::Freestyle, &size.parse_points("h8e5i7d7")?)?;
//! let solution = solve(&position, &Options::default(), &Stop::new(), |_| {})?;
//! let Answer::Win(proof) = solution.answer else { panic!("Black wins") };
//! assert!(proof.verify().is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// From the root of the search to its leaves.
mod tree;

mod advice;
mod leaves;
mod node;
mod replay;
mod threats;

// What the threads share.
mod journal;
mod progress;
mod run;
mod strategies;

mod method;

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use thiserror::Error;

#[doc(hidden)]
pub use journal::is_shard_done;
#[doc(hidden)]
pub use method::{Method, MethodError};
pub use progress::Progress;

use self::run::Run;
use crate::game::{Colour, Position};
use crate::grid::{Bitboard, Point};
use crate::prover::{Answer, Limits};
use crate::search::threads_that_fit;
use crate::stop::Stop;
pub use crate::store::{JournalError, Shard};

/// The search recurses through `rayon` once for each move of a line.
const STACK_BYTES: usize = 16 << 20;

/// What to prove, and with what means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The side whose win is to be proved. By default it is the side to move.
    pub winner: Option<Colour>,
    /// They hold for all threads together. By default only memory is limited, to 2 GiB.
    pub limits: Limits,
    /// With one, which is the default, the search runs on the calling thread, and is repeatable unless it is timed.
    pub threads: usize,
    /// A file that keeps what has been proved. A later search of the same position resumes from it.
    pub journal: Option<PathBuf>,
    /// Further journals of the same position to start from, such as those of its shards. They are only read.
    pub merged: Vec<PathBuf>,
    /// The share of the defender's second moves to beat.
    pub shard: Shard,
}

impl Default for Options {
    fn default() -> Self {
        let limits = Limits { memory: 2 << 30, ..Limits::default() };
        Self { winner: None, limits, threads: 1, journal: None, merged: Vec::new(), shard: Shard::WHOLE }
    }
}

/// What [`solve`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// It is [`Answer::NoWin`] only if the game is over.
    pub answer: Answer,
    /// How far the search came.
    pub progress: Progress,
    /// Was a journal damaged? What that lost was searched again.
    pub met_damage: bool,
}

/// Why a search could not start or go on.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum SolveError {
    /// A journal cannot be read or written, or is of another position.
    #[error(transparent)]
    Journal(#[from] JournalError),
    /// The system gives no more threads.
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// Searches for a win by any moves. It tells its `progress` many times a second, from any of its threads.
pub fn solve(
    position: &Position,
    options: &Options,
    stop: &Stop,
    progress: impl Fn(&Progress) + Sync,
) -> Result<Solution, SolveError> {
    if position.outcome().is_some() {
        return Ok(Solution { answer: Answer::NoWin, progress: Progress::default(), met_damage: false });
    }
    let search = || {
        if Bitboard::<4>::fits(position.size()) {
            Run::<4>::new(position, options, stop, &progress).solve()
        } else {
            Run::<8>::new(position, options, stop, &progress).solve()
        }
    };
    if options.threads <= 1 {
        return Ok(search()?);
    }
    let threads = threads_that_fit(options.threads, 2 * STACK_BYTES);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?;
    Ok(pool.install(search)?)
}

/// A line of play from the position to be solved, with `None` for a pass.
type Line = [Option<Point>];

/// A panic in any thread ends the search, so no other needs what it left behind.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread has panicked")
}
