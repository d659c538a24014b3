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
mod trial;

use super::launch::Launch;
use super::log::ProtocolLog;
use super::played_game::Failure;
use super::{EngineConfig, MatchError, MatchSettings, RunOptions};
use crate::stop::Stop;
use checks::{CHECKS, Check};
use manager::Manager;
pub use trial::Trial;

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
        let Check { name, demand, is_required, .. } = *check;
        Ok(Verdict { name, demand, is_required, fault, dialogue })
    }
}
