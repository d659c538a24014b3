//! The projected cost of a count or an audit.

use serde_json::{Value, json};

use crate::queens::internal::{Approximation, Audit, Cost, Estimate, Job};
use crate::report::Report;
use crate::report::figures::unit_of_time;
use crate::store::Shard;

pub fn estimate(job: Job, estimate: Estimate, shard: Shard) -> Report {
    let Estimate { cost, solutions, sampled_size } = estimate;
    let Cost { items: units, sampled_items: sampled_units, .. } = cost;
    let json = json!({
        "n": job.size.get(), "units": units, "sampled_n": sampled_size.get(), "sampled_units": sampled_units,
        "estimated_solutions": solutions.value, "estimated_solutions_interval": solutions.range(),
        "shard": shard.to_string(),
    });
    let basis = if sampled_size == job.size {
        format!("{sampled_units} sampled")
    } else {
        format!("extrapolated from N={sampled_size} (--within 25 samples this board, but takes minutes)")
    };
    let heading = format!("{job}: {units} units, {basis}\nabout {:.1e} solutions", solutions.value);
    with_cost(&heading, json, cost, shard)
}

pub fn audit_estimate(audit: &Audit, cost: Cost) -> Report {
    let (n, units, Cost { items: pieces, sampled_items: sampled, .. }) =
        (audit.size(), audit.unit_count(), cost);
    let json = json!({ "n": n.get(), "units": units, "pieces": pieces, "sampled_pieces": sampled });
    let heading = format!("N={n}: {units} to audit, in {pieces} pieces, {sampled} sampled");
    with_cost(&heading, json, cost, Shard::WHOLE)
}

fn with_cost(heading: &str, mut json: Value, cost: Cost, shard: Shard) -> Report {
    let (Cost { core_seconds, threads, .. }, seconds) = (cost, cost.seconds(shard.count()));
    json["threads"] = threads.into();
    for (name, seconds) in [("core_seconds", core_seconds), ("seconds", seconds)] {
        json[name] = seconds.value.into();
        json[format!("{name}_interval")] = seconds.range().into();
    }
    let part = if shard == Shard::WHOLE { String::new() } else { format!(" for shard {shard}") };
    let lines = [
        heading,
        &format!("about {} of one core in all", time_with_range(core_seconds)),
        &format!("about {}{part} with --threads {threads}, on idle cores", time_with_range(seconds)),
    ];
    Report::new(lines.join("\n"), json)
}

pub fn time_with_range(seconds: Approximation) -> String {
    let (name, length) = unit_of_time(seconds.value);
    let [low, high] = seconds.range().map(|seconds| seconds / length);
    format!("{:.1} {name} ({low:.1} to {high:.1})", seconds.value / length)
}
