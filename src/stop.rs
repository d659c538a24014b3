//! The one way to end long work early: a search, a proof, a match or a count.
//!
//! ```
//! use std::thread;
//!
//! use fivefold::engine::{Engine, Limits};
//! use fivefold::game::{Position, Rule};
//! use fivefold::grid::Size;
//! use fivefold::stop::Stop;
//!
//! let size = Size::square(15)?;
//! let position = Position::from_moves(size, Rule::Renju, &size.parse_points("h8i9")?)?;
//! let stop = Stop::new();
//! let report = thread::scope(|scope| {
//!     scope.spawn(|| stop.request());
//!     Engine::new().search_with(&position, &Limits::default(), &stop, |_| {})
//! });
//! assert!(report.is_some(), "a stopped search still answers");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Ends work from another thread, or from its own callback. Clones share one flag, which stays set.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A flag that is not set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the work to end as soon as it can.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Has a stop been asked for?
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Asks for a stop when the guard is dropped, so that other threads end even if this one fails or panics.
    #[must_use]
    pub(crate) fn on_drop(&self) -> StopOnDrop<'_> {
        StopOnDrop(self)
    }
}

pub(crate) struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.request();
    }
}
