//! The progress of a count or an audit: a bar on a terminal, and a line now and then in a log.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::cli::options::parse_time;
use crate::cli::output::{note, progress_bar};
use crate::report::figures::{rough_rate, rough_time};

/// The wait for the next line is as long as the run so far, within these limits.
const SHORTEST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct MeterOptions {
    /// Print a line of progress this often [default: unless stderr is a terminal, after 5s, slowing to every 10m]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    progress: Option<Duration>,
}

/// Says when the next line of progress is due.
pub struct Ticker {
    options: MeterOptions,
    started: Instant,
    /// When the last line was printed, since the start.
    printed: Duration,
}

pub struct Meter {
    bar: ProgressBar,
    ticker: Ticker,
    unit: &'static str,
    total: u64,
    resumed: u64,
}

impl Ticker {
    pub fn is_due(&mut self) -> bool {
        let wait = self.options.progress.unwrap_or(self.printed.clamp(SHORTEST_WAIT, LONGEST_WAIT));
        let elapsed = self.started.elapsed();
        let is_due = elapsed - self.printed >= wait;
        if is_due {
            self.printed = elapsed;
        }
        is_due
    }
}

impl MeterOptions {
    pub fn ticker(self) -> Ticker {
        Ticker { options: self, started: Instant::now(), printed: Duration::ZERO }
    }

    /// Says what a journal already holds, and starts to measure the rest.
    pub fn start(self, unit: &'static str, total: u64, resumed: u64) -> Meter {
        if resumed > 0 {
            note(format_args!("resuming: {resumed} of {total} {unit} are done"));
        }
        let bar =
            if self.progress.is_some() { ProgressBar::hidden() } else { progress_bar(total - resumed, unit) };
        Meter { bar, ticker: self.ticker(), unit, total, resumed }
    }
}

impl Meter {
    /// Counts one more step as done.
    pub fn step(&mut self) {
        self.bar.inc(1);
        if self.bar.is_hidden() && self.ticker.is_due() {
            let (Self { unit, total, .. }, elapsed) = (&*self, self.ticker.printed);
            let (done, rate) =
                (self.resumed + self.bar.position(), self.bar.position() as f64 / elapsed.as_secs_f64());
            note(format_args!(
                "{done} of {total} {unit} ({:.1}%), {}, {} left",
                100.0 * done as f64 / *total as f64,
                rough_rate(rate, unit),
                rough_time((total - done) as f64 / rate)
            ));
        }
    }

    /// Prints a line without tearing the bar.
    pub fn note(&self, line: &str) {
        self.bar.suspend(|| note(line));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
