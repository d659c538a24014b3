//! The progress of a count or an audit: a bar on a terminal, and a line now and then in a log.

use std::ops::RangeInclusive;
use std::time::Duration;

use indicatif::ProgressBar;

use crate::cli::options::parse_time;
use crate::cli::output::{note, progress_bar};
use crate::cli::ticker::Ticker;
use crate::report::figures::{rough_rate, rough_time};

const WAITS: RangeInclusive<Duration> = Duration::from_secs(5)..=Duration::from_secs(600);

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct MeterOptions {
    /// Print a line of progress this often [default: unless stderr is a terminal, after 5s, slowing to every 10m]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    progress: Option<Duration>,
}

pub struct Meter {
    bar: ProgressBar,
    ticker: Ticker,
    unit: &'static str,
    total: u64,
    resumed: u64,
}

impl MeterOptions {
    pub fn ticker(self) -> Ticker {
        Ticker::with_waits(self.progress.map_or(WAITS, |wait| wait..=wait))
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
            let (Self { unit, total, .. }, elapsed) = (&*self, self.ticker.elapsed());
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
