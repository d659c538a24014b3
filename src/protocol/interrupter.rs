//! Stops a search on a thread that reads no input meanwhile.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::stop::Stop;

/// Does for a [`Conversation`](super::Conversation) what a `stop` line cannot, as no line arrives during a search.
///
/// It may be used from another thread, from the callback that takes the engine's lines, or from the clock, which a
/// search with a limit on time reads every few hundred nodes.
#[derive(Clone, Debug, Default)]
pub struct Interrupter(Arc<Mutex<Stop>>);

impl Interrupter {
    /// A handle to give to [`interrupted_by`](super::Conversation::interrupted_by).
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the search that is under way answer now. Later ones are not affected.
    pub fn interrupt(&self) {
        self.current().request();
    }

    /// The flag for a search that starts now.
    pub(super) fn begin(&self) -> Stop {
        let stop = Stop::new();
        *self.current() = stop.clone();
        stop
    }

    fn current(&self) -> MutexGuard<'_, Stop> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
