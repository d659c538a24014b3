//! The projected cost of a count.

use serde_json::json;

use crate::queens::internal::{Approximation, Estimate, Job};
use crate::report::Report;
use crate::report::figures::unit_of_time;
use crate::store::Shard;

pub fn estimate(job: Job, estimate: Estimate, shard: Shard) -> Report {
    let Estimate { core_seconds, solutions, units, threads, sampled_units, sampled_size } = estimate;
    let seconds = estimate.seconds(shard);
    let json = json!({
        "n": job.size.get(), "units": units, "sampled_n": sampled_size.get(), "sampled_units": sampled_units,
        "estimated_solutions": solutions.value, "estimated_solutions_interval": solutions.range(),
        "core_seconds": core_seconds.value, "core_seconds_interval": core_seconds.range(),
        "shard": shard.to_string(), "threads": threads,
        "seconds": seconds.value, "seconds_interval": seconds.range(),
    });
    let basis = if sampled_size == job.size {
        format!("{sampled_units} sampled")
    } else {
        format!("each too long to sample, so this is extrapolated from N={sampled_size}")
    };
    let part = if shard == Shard::WHOLE { String::new() } else { format!(" for shard {shard}") };
    let lines = [
        format!("{job}: {units} units, {basis}"),
        format!("about {:.1e} solutions", solutions.value),
        format!("about {} of one core in all", with_range(core_seconds)),
        format!("about {}{part} with --threads {threads}, on idle cores", with_range(seconds)),
    ];
    Report::new(lines.join("\n"), json)
}

fn with_range(seconds: Approximation) -> String {
    let (name, length) = unit_of_time(seconds.value);
    let [low, high] = seconds.range().map(|seconds| seconds / length);
    format!("{:.1} {name} ({low:.1} to {high:.1})", seconds.value / length)
}
