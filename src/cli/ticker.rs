//! A line of progress now and then, for work whose threads may all report it.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::output::note;
use crate::report::figures::rough_time;

const USUAL_WAITS: RangeInclusive<Duration> = Duration::from_secs(2)..=Duration::from_secs(30);

pub struct Ticker {
    waits: RangeInclusive<Duration>,
    started: Instant,
    /// When the last line was due, since the start.
    last: Mutex<Duration>,
}

impl Ticker {
    pub fn start() -> Self {
        Self::with_waits(USUAL_WAITS)
    }

    /// The wait for the next line is as long as the run so far, within these limits.
    pub fn with_waits(waits: RangeInclusive<Duration>) -> Self {
        Self { waits, started: Instant::now(), last: Mutex::default() }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Is it time for a line? If so, the next wait begins.
    pub fn is_due(&self) -> bool {
        let Ok(mut last) = self.last.try_lock() else { return false };
        let now = self.elapsed();
        let is_due = now - *last >= (*last).clamp(*self.waits.start(), *self.waits.end());
        if is_due {
            *last = now;
        }
        is_due
    }

    /// Prints the time and the `news`, if a line is due.
    pub fn tell<T: Display>(&self, news: impl FnOnce() -> T) {
        if self.is_due() {
            note(format_args!("{}: {}", rough_time(self.elapsed().as_secs_f64()), news()));
        }
    }
}
