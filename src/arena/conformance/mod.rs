//! Tries an engine as Piskvork and Gomocup's judge would use it.
//!
//! ```no_run
//! use fivefold::arena::EngineConfig;
//! use fivefold::arena::conformance::Trial;
//! use fivefold::stop::Stop;
//!
//! for verdict in Trial::new(EngineConfig::new(["./pbrain-mine"])).run(&Stop::new()) {
//!     let verdict = verdict?;
//!     println!("{}: {}", verdict.name, verdict.fault.as_deref().unwrap_or("passed"));
//! }
//! # Ok::<(), fivefold::arena::MatchError>(())
//! ```

mod checks;
mod manager;
mod positions;

use std::time::Duration;

use super::launch::Launch;
use super::log::ProtocolLog;
use super::played_game::Failure;
use super::{EngineConfig, MatchError, MatchSettings, RunOptions};
use crate::game::Rule;
use crate::grid::Size;
use crate::stop::Stop;
use checks::{CHECKS, Check};
use manager::Manager;

/// An engine, and the game for which it is tried.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// Only its command, its folder and its options are used.
    pub engine: EngineConfig,
    /// The rule, at first freestyle.
    pub rule: Rule,
    /// The board, at first 15x15. It must be at least [`LEAST_SIDE`](Self::LEAST_SIDE) each way.
    pub size: Size,
    /// The bytes that the engine may use, at first Gomocup's 350 MiB.
    pub memory: u64,
    /// How late an answer may be, at first 1 s.
    pub tolerance: Duration,
    /// How long the engine may take to start, at first 10 s.
    pub startup: Duration,
}

/// The result of one check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// One word, or several with hyphens.
    pub name: &'static str,
    /// What the engine should do.
    pub demand: &'static str,
    /// An engine that fails such a check loses games, or cannot play. Without the others it only lacks a feature.
    pub is_required: bool,
    /// What it did instead, if it failed.
    pub fault: Option<String>,
    /// The lines that were sent (`<-`), received (`->`) and written to stderr (`!>`), with their times.
    pub dialogue: String,
}

impl Trial {
    /// The checks' positions need this much room.
    pub const LEAST_SIDE: u8 = 9;

    /// A trial under Gomocup's limits.
    pub fn new(engine: EngineConfig) -> Self {
        let MatchSettings { rule, size, tolerance, startup, .. } = MatchSettings::new([]);
        Self { engine, rule, size, memory: 350 << 20, tolerance, startup }
    }

    /// Makes each check as it is asked for, with a new process. If the engine cannot start, the first is the last.
    ///
    /// # Panics
    ///
    /// If the board is too small.
    pub fn run(&self, stop: &Stop) -> impl Iterator<Item = Result<Verdict, MatchError>> {
        assert!(self.size.width().min(self.size.height()) >= Self::LEAST_SIDE, "the board is too small");
        CHECKS.iter().enumerate().scan(true, |can_go_on, (index, check)| {
            let verdict = can_go_on.then(|| self.make(check, stop))?;
            *can_go_on = verdict.as_ref().is_ok_and(|verdict| index > 0 || verdict.fault.is_none());
            Some(verdict)
        })
    }

    fn make(&self, check: &Check, stop: &Stop) -> Result<Verdict, MatchError> {
        self.engine.check(1)?;
        let memory = check.measures_memory.then_some(self.memory);
        let settings = MatchSettings::new([EngineConfig { memory, ..self.engine.clone() }]);
        let (options, log) =
            (RunOptions { stop: stop.clone(), ..RunOptions::default() }, ProtocolLog::new(1));
        let launch = Launch::new(&settings, &options, 0, log.writer(0, ""));
        let (result, dialogue) = match Manager::spawn(self, &launch) {
            Ok(mut manager) => ((check.make)(&mut manager), log.take().unwrap_or_default()),
            Err(failure) => (Err(failure), String::new()),
        };
        let fault = match result {
            Ok(()) => None,
            Err(Failure::Forfeit(_, detail)) => Some(detail),
            Err(Failure::Abandoned) => return Err(MatchError::Stopped),
            Err(Failure::Fatal(error)) => return Err(error),
        };
        Ok(Verdict {
            name: check.name,
            demand: check.demand,
            is_required: check.is_required,
            fault,
            dialogue,
        })
    }
}
