//! A line of progress now and then, for work whose threads all report it.

use std::fmt::Display;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::output::note;
use crate::report::figures::rough_time;

/// The wait for the next line is as long as the run so far, within these limits.
const SHORTEST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub struct Ticker {
    started: Instant,
    /// When the last line was printed, since the start.
    printed: Mutex<Duration>,
}

impl Ticker {
    pub fn start() -> Self {
        Self { started: Instant::now(), printed: Mutex::default() }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Prints the time and the `news`, if a line is due.
    pub fn tell<T: Display>(&self, news: impl FnOnce() -> T) {
        let (Ok(mut printed), now) = (self.printed.try_lock(), self.elapsed()) else { return };
        if now >= *printed + (*printed).clamp(SHORTEST_WAIT, LONGEST_WAIT) {
            *printed = now;
            note(format_args!("{}: {}", rough_time(now.as_secs_f64()), news()));
        }
    }
}
