//! The options that project a count or an audit, instead of running it.

use cpu_time::ThreadTime;

use super::meter::MeterOptions;
use crate::cli::output::note;
use crate::queens::internal::Sampling;
use crate::report::queens::time_with_range;

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct EstimateOptions {
    /// Only time a sample, and project the whole run
    #[arg(long)]
    pub estimate: bool,
    /// With --estimate, sample this very board until the 95% range is within this much, such as 25%. It may take minutes
    #[arg(long, value_name = "PERCENT", requires = "estimate", value_parser = parse_share)]
    within: Option<f64>,
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    let percent = percent.filter(|percent| (1.0..=100.0).contains(percent));
    percent.map(|percent: f64| percent / 100.0).ok_or("write a percentage from 1 to 100")
}

impl EstimateOptions {
    /// Has `project` take its sample. One that is to be precise says now and then how far it has come.
    pub fn sample<T>(self, meter: MeterOptions, project: impl FnOnce(Sampling) -> T) -> T {
        let ticker = meter.ticker();
        let report = |seconds| {
            if self.within.is_some() && ticker.is_due() {
                note(format_args!("so far: about {} of one core", time_with_range(seconds)));
            }
        };
        project(Sampling { clock: &|| ThreadTime::now().as_duration(), within: self.within, report: &report })
    }
}
