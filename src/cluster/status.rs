//! The report of how far a split command has come.

use serde_json::{Value, json};

use super::{ClusterError, Pace, Paces, Progress, Queue, ShardProgress, SplitWork, ranges};
use crate::report::Report;
use crate::report::figures::{rough_rate, rough_time};
use crate::report::table::{Align, columns};

pub fn status(split: &SplitWork, queue: &Queue) -> Result<Report, ClusterError> {
    let (folder, plan, unit) = (&split.folder, split.folder.plan(), split.work.unit());
    let progress = split.progress()?;
    let (states, result) = (progress.by_state(queue), progress.result(folder));
    let merge = queue.merge.as_deref().unwrap_or(if result.is_some() { "finished" } else { "unfinished" });
    let (paces, Progress { done, total, standing, .. }) = (Paces::measure(folder, &progress), &progress);

    let pace = paces.whole.filter(|_| !progress.unfinished.is_empty());
    let pace = pace.map_or(String::new(), |pace| format!(": {}", pace_cells(pace, unit).join(", ")));
    let by_state: Vec<_> =
        states.iter().map(|(state, shards)| [format!("  {state}"), ranges(shards)]).collect();
    let jobs: Vec<_> = queue.jobs.iter().map(u64::to_string).collect();
    let mut lines = vec![
        plan.command_line(),
        format!("{} {unit} are done{pace}", so_many_of(*done, *total)),
        standing
            .as_ref()
            .filter(|_| result.is_none())
            .map_or(String::new(), |standing| standing.text.clone()),
        columns(&rows_of_begun_shards(&progress, &paces, unit), &[Align::Left, Align::Right]),
        format!("shards:\n{}", columns(&by_state, &[Align::Left])),
        format!("merge: {merge}"),
    ];
    lines.retain(|line| !line.is_empty());
    lines.extend((!jobs.is_empty()).then(|| format!("jobs: {}", jobs.join(" "))));
    lines.extend(result.as_ref().map(|result| format!("\n{}", result.text)));
    let json = json!({
        "command": plan.command, "unit": unit, "done": done, "total": total,
        "shards": states, "merge": merge, "jobs": queue.jobs, "result": result.map(|result| result.json),
        "rate": paces.whole.map(|pace| pace.units_per_second),
        "seconds_left": paces.whole.and_then(|pace| pace.seconds_left),
        "standing": standing.as_ref().map(|standing| &standing.json),
        "progress": progress.shards.iter().zip(&paces.shards).map(shard_json).collect::<Value>(),
    });
    Ok(Report::new(lines.join("\n"), json))
}

fn shard_json((shard, pace): (&ShardProgress, &Option<Pace>)) -> Value {
    json!({
        "shard": shard.shard.index(), "done": shard.done, "total": shard.total,
        "rate": pace.map(|pace| pace.units_per_second), "seconds_left": pace.and_then(|pace| pace.seconds_left),
    })
}

/// The list of states says all that there is to say of the others.
fn rows_of_begun_shards(progress: &Progress, paces: &Paces, unit: &str) -> Vec<Vec<String>> {
    let shards = progress.shards.iter().zip(&paces.shards);
    let is_unfinished =
        |shard: &ShardProgress| progress.unfinished.binary_search(&shard.shard.index()).is_ok();
    let begun = shards.filter(|(shard, _)| shard.part.is_some() && is_unfinished(shard));
    let row = |(ShardProgress { shard, done, total, .. }, pace): (&ShardProgress, &Option<Pace>)| {
        let share = total.map(|total| format!("{:.1}%", 100.0 * *done as f64 / total as f64));
        let cells = [format!("  shard {}", shard.index()), so_many_of(*done, *total)];
        cells.into_iter().chain(share).chain(pace.iter().flat_map(|&pace| pace_cells(pace, unit))).collect()
    };
    begun.map(row).collect()
}

fn so_many_of(done: u64, total: Option<u64>) -> String {
    total.map_or(done.to_string(), |total| format!("{done} of {total}"))
}

fn pace_cells(pace: Pace, unit: &str) -> Vec<String> {
    let left = pace.seconds_left.map(|seconds| format!("{} left", rough_time(seconds)));
    [rough_rate(pace.units_per_second, unit)].into_iter().chain(left).collect()
}
