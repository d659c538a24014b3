//! `fivefold cluster status`.

use anyhow::Result;
use serde_json::{Value, json};

use super::split::SplitCommand;
use crate::cli::output::{print, rough_rate, rough_time, warn};
use crate::cli::table::{Align, columns};
use crate::cluster::{ClusterError, Folder, Pace, Paces, Progress, Queue, ShardProgress, ranges};

pub fn run(split: &SplitCommand, json: bool) -> Result<()> {
    let (folder, plan, unit) = (&split.folder, split.folder.plan(), split.work.unit());
    let queue = ask_if_possible(folder);
    let progress = split.progress()?;
    let (states, report) = (progress.by_state(&queue), progress.result(folder));
    let merge = queue.merge.as_deref().unwrap_or(if report.is_some() { "finished" } else { "unfinished" });
    let paces = Paces::measure(folder, &progress);

    if json {
        return Ok(print(json!({
            "command": plan.command, "unit": unit, "done": progress.done, "total": progress.total,
            "shards": states, "merge": merge, "jobs": queue.jobs, "result": report.map(|report| report.json),
            "rate": paces.whole.map(|pace| pace.units_per_second),
            "seconds_left": paces.whole.map(|pace| pace.seconds_left),
            "progress": progress.shards.iter().zip(&paces.shards).map(shard_json).collect::<Value>(),
        }))?);
    }
    print(plan.command_line())?;
    let pace = paces.whole.filter(|_| !progress.unfinished.is_empty());
    let pace = pace.map(|pace| format!(": {}", pace_cells(pace, unit).join(", ")));
    print(format_args!(
        "{} of {} {unit} are done{}",
        progress.done,
        progress.total,
        pace.unwrap_or_default()
    ))?;
    let rows = rows_of_begun_shards(&progress, &paces, unit);
    if !rows.is_empty() {
        print(columns(&rows, &[Align::Left, Align::Right]))?;
    }
    print("shards:")?;
    let rows: Vec<_> = states.iter().map(|(state, shards)| [format!("  {state}"), ranges(shards)]).collect();
    print(columns(&rows, &[Align::Left]))?;
    print(format_args!("merge: {merge}"))?;
    if !queue.jobs.is_empty() {
        print(format_args!("jobs: {}", queue.jobs.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")))?;
    }
    Ok(report.map_or(Ok(()), |report| print(format_args!("\n{}", report.text)))?)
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

/// For the steps that submit nothing, and so must also work where Slurm is not.
pub fn ask_if_possible(folder: &Folder) -> Queue {
    match folder.plan().slurm.as_ref().map(|_| Queue::ask(folder)) {
        Some(Ok(queue)) => queue,
        None | Some(Err(ClusterError::NoSlurm(_))) => Queue::default(),
        Some(Err(error)) => {
            warn(format_args!("shards that are queued or running count as unfinished, since {error}"));
            Queue::default()
        }
    }
}
