//! `fivefold queens count --estimate`.

use std::io;

use serde_json::json;

use crate::cli::output::print;
use crate::queens::internal::{Estimate, Job, Resources, estimate};
use crate::store::Shard;

const UNITS_OF_TIME: [(&str, f64); 4] =
    [("years", 365.25 * 86_400.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];

pub fn run(job: Job, resources: Resources, shard: Shard, json: bool) -> io::Result<()> {
    let estimate = estimate(job, resources);
    let Estimate { core_seconds, solutions, units, threads, sampled_units, sampled_size } = estimate;
    let seconds = estimate.seconds(shard);
    if json {
        return print(json!({
            "n": job.size.get(), "units": units, "sampled_n": sampled_size.get(), "sampled_units": sampled_units,
            "estimated_solutions": solutions, "core_seconds": core_seconds,
            "shard": shard.to_string(), "threads": threads, "seconds": seconds,
        }));
    }
    let basis = if sampled_size == job.size {
        format!("{sampled_units} sampled")
    } else {
        format!("each too long to sample, so this is extrapolated from N={sampled_size}")
    };
    let part = if shard == Shard::WHOLE { String::new() } else { format!(" for shard {shard}") };
    print(format_args!("{job}: {units} units, {basis}"))?;
    print(format_args!("about {solutions:.1e} solutions"))?;
    print(format_args!("about {} of one core in all", rough_time(core_seconds)))?;
    print(format_args!("about {}{part} with --threads {threads}", rough_time(seconds)))
}

fn rough_time(seconds: f64) -> String {
    let unit = UNITS_OF_TIME.into_iter().find(|&(_, length)| seconds >= 2.0 * length);
    let (name, length) = unit.unwrap_or(("seconds", 1.0));
    format!("{:.1} {name}", seconds / length)
}
