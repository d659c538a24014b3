//! `fivefold queens count --estimate`.

use std::io;

use cpu_time::ThreadTime;
use serde_json::json;

use crate::cli::output::{print, unit_of_time};
use crate::queens::internal::{Approximation, Estimate, Job, Resources, estimate};
use crate::store::Shard;

pub fn run(job: Job, resources: Resources, shard: Shard, json: bool) -> io::Result<()> {
    let estimate = estimate(job, resources, &|| ThreadTime::now().as_duration());
    let Estimate { core_seconds, solutions, units, threads, sampled_units, sampled_size } = estimate;
    let seconds = estimate.seconds(shard);
    if json {
        return print(json!({
            "n": job.size.get(), "units": units, "sampled_n": sampled_size.get(), "sampled_units": sampled_units,
            "estimated_solutions": solutions.value, "estimated_solutions_interval": solutions.range(),
            "core_seconds": core_seconds.value, "core_seconds_interval": core_seconds.range(),
            "shard": shard.to_string(), "threads": threads,
            "seconds": seconds.value, "seconds_interval": seconds.range(),
        }));
    }
    let basis = if sampled_size == job.size {
        format!("{sampled_units} sampled")
    } else {
        format!("each too long to sample, so this is extrapolated from N={sampled_size}")
    };
    let part = if shard == Shard::WHOLE { String::new() } else { format!(" for shard {shard}") };
    print(format_args!("{job}: {units} units, {basis}"))?;
    print(format_args!("about {:.1e} solutions", solutions.value))?;
    print(format_args!("about {} of one core in all", with_range(core_seconds)))?;
    print(format_args!("about {}{part} with --threads {threads}, on idle cores", with_range(seconds)))
}

fn with_range(seconds: Approximation) -> String {
    let (name, length) = unit_of_time(seconds.value);
    let [low, high] = seconds.range().map(|seconds| seconds / length);
    format!("{:.1} {name} ({low:.1} to {high:.1})", seconds.value / length)
}
