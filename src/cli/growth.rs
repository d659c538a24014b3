//! What `book grow` and `study grow` share.

use anyhow::{Result, ensure};

use super::interrupt::stop_on_interrupt;
use super::options::{ThreadOptions, WeightsOptions};
use super::output::progress_bar;
use crate::preparation::{BookGrowth, GrowthProgress};
use crate::stop::Stop;

#[derive(Debug, clap::Args)]
pub struct GrowthOptions {
    /// The nodes to search in each position
    #[arg(long, value_name = "N", default_value_t = BookGrowth::DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1000..))]
    pub nodes: u64,
    /// How many of each position's best moves get a score
    #[arg(long, value_name = "K", default_value_t = BookGrowth::DEFAULT_LINES as u8, value_parser = clap::value_parser!(u8).range(1..))]
    pub lines: u8,
    #[command(flatten)]
    pub weights: WeightsOptions,
    #[command(flatten)]
    threads: ThreadOptions,
}

impl GrowthOptions {
    /// Runs `grow` on the threads, with a bar for its progress, until Ctrl-C. Both return the number of searches.
    pub fn run(
        &self,
        grow: impl FnOnce(&Stop, &(dyn Fn(GrowthProgress) + Sync)) -> Result<usize> + Send,
    ) -> Result<usize> {
        let (pool, stop, bar) = (self.threads.pool()?, stop_on_interrupt()?, progress_bar(0, "positions"));
        let searches = pool.install(|| {
            grow(&stop, &|progress| {
                bar.set_length(progress.planned as u64);
                bar.set_position(progress.searched as u64);
            })
        })?;
        bar.finish_and_clear();
        ensure!(!stop.is_requested(), "stopped with {searches} new searches saved: the same command resumes");
        Ok(searches)
    }
}
