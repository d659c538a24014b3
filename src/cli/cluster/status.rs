//! `fivefold cluster status`.

use anyhow::Result;
use serde_json::json;

use super::split::SplitCommand;
use crate::cli::output::{print, warn};
use crate::cli::table::{Align, columns};
use crate::cluster::{ClusterError, Folder, Queue, ranges};

pub fn run(split: &SplitCommand, json: bool) -> Result<()> {
    let (folder, plan, unit) = (&split.folder, split.folder.plan(), split.work.unit());
    let queue = ask_if_possible(folder);
    let progress = split.progress()?;
    let (states, report) = (progress.by_state(&queue), progress.result(folder));
    let merge = queue.merge.as_deref().unwrap_or(if report.is_some() { "finished" } else { "unfinished" });

    if json {
        return Ok(print(json!({
            "command": plan.command, "unit": unit, "done": progress.done, "total": progress.total,
            "shards": states, "merge": merge, "jobs": queue.jobs, "result": report.map(|report| report.json),
        }))?);
    }
    print(plan.command_line())?;
    print(format_args!("{} of {} {unit} are done\nshards:", progress.done, progress.total))?;
    let rows: Vec<_> = states.iter().map(|(state, shards)| [format!("  {state}"), ranges(shards)]).collect();
    print(columns(&rows, &[Align::Left]))?;
    print(format_args!("merge: {merge}"))?;
    if !queue.jobs.is_empty() {
        print(format_args!("jobs: {}", queue.jobs.iter().map(u64::to_string).collect::<Vec<_>>().join(" ")))?;
    }
    Ok(report.map_or(Ok(()), |report| print(format_args!("\n{}", report.text)))?)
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
