//! Time as the searches see it, so that a caller can supply the clock.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

/// Measures the time since it was started, by the system's clock or by the caller's.
///
/// ```
/// use std::sync::Arc;
/// use std::sync::atomic::{AtomicU64, Ordering};
/// use std::time::Duration;
///
/// use fivefold::engine::Stopwatch;
///
/// let milliseconds = Arc::new(AtomicU64::new(500));
/// let clock = Arc::clone(&milliseconds);
/// let stopwatch = Stopwatch::with_clock(move || Duration::from_millis(clock.load(Ordering::Relaxed)));
/// milliseconds.store(620, Ordering::Relaxed);
/// assert_eq!(stopwatch.elapsed(), Duration::from_millis(120));
/// ```
#[derive(Clone)]
pub struct Stopwatch {
    clock: Arc<dyn Fn() -> Duration + Send + Sync + RefUnwindSafe>,
    start: Duration,
}

impl Stopwatch {
    /// Starts now, on the system's clock. On `wasm32-unknown-unknown`, that is the host's `performance.now()`.
    pub fn start() -> Self {
        Instant::now().into()
    }

    /// Starts now, on a `clock` that gives the time since any fixed moment.
    pub fn with_clock(clock: impl Fn() -> Duration + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self { start: clock(), clock: Arc::new(clock) }
    }

    /// Another stopwatch on the same clock, which starts now.
    #[must_use]
    pub fn restarted(&self) -> Self {
        Self { clock: Arc::clone(&self.clock), start: (self.clock)() }
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        (self.clock)().saturating_sub(self.start)
    }

    /// The one that was started later.
    pub(crate) fn later(self, other: Self) -> Self {
        if other.elapsed() < self.elapsed() { other } else { self }
    }
}

impl From<Instant> for Stopwatch {
    /// A stopwatch that has been running since `start`.
    fn from(start: Instant) -> Self {
        Self { clock: Arc::new(move || start.elapsed()), start: Duration::ZERO }
    }
}

impl fmt::Debug for Stopwatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stopwatch").field("start", &self.start).finish_non_exhaustive()
    }
}
