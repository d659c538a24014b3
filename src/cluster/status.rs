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
    let (paces, Progress { done, total, .. }) = (Paces::measure(folder, &progress), &progress);

    let pace = paces.whole.filter(|_| !progress.unfinished.is_empty());
    let pace = pace.map_or(String::new(), |pace| format!(": {}", pace_cells(pace, unit).join(", ")));
    let by_state: Vec<_> =
        states.iter().map(|(state, shards)| [format!("  {state}"), ranges(shards)]).collect();
    let jobs: Vec<_> = queue.jobs.iter().map(u64::to_string).collect();
    let mut lines = vec![
        plan.command_line(),
        format!("{done} of {total} {unit} are done{pace}"),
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
        "seconds_left": paces.whole.map(|pace| pace.seconds_left),
        "progress": progress.shards.iter().zip(&paces.shards).map(shard_json).collect::<Value>(),
    });
    Ok(Report::new(lines.join("\n"), json))
}

fn shard_json((shard, pace): (&ShardProgress, &Option<Pace>)) -> Value {
    json!({
        "shard": shard.shard.index(), "done": shard.done, "total": shard.total,
        "rate": pace.map(|pace| pace.units_per_second), "seconds_left": pace.map(|pace| pace.seconds_left),
    })
}

/// The list of states says all that there is to say of the others.
fn rows_of_begun_shards(progress: &Progress, paces: &Paces, unit: &str) -> Vec<Vec<String>> {
    let shards = progress.shards.iter().zip(&paces.shards);
    let begun = shards.filter(|(shard, _)| shard.part.is_some() && shard.done < shard.total);
    let row = |(ShardProgress { shard, done, total, .. }, pace): (&ShardProgress, &Option<Pace>)| {
        let share = format!("{:.1}%", 100.0 * *done as f64 / *total as f64);
        let cells = [format!("  shard {}", shard.index()), format!("{done} of {total}"), share];
        cells.into_iter().chain(pace.iter().flat_map(|&pace| pace_cells(pace, unit))).collect()
    };
    begun.map(row).collect()
}

fn pace_cells(pace: Pace, unit: &str) -> [String; 2] {
    [rough_rate(pace.units_per_second, unit), format!("{} left", rough_time(pace.seconds_left))]
}
