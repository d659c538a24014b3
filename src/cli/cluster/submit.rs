//! `fivefold cluster submit` and `fivefold cluster script`.

use std::env;

use anyhow::{Context, Result};
use serde_json::json;

use super::split::{PlanArgs, SplitCommand};
use super::status::ask_if_possible;
use crate::cli::output::{note, print};
use crate::cluster::{Queue, SbatchOptions, SlurmRequest, Submission, ranges};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    planning: PlanArgs,
    #[command(flatten)]
    slurm: SlurmOptions,
}

#[derive(Debug, clap::Args)]
struct SlurmOptions {
    /// Options for sbatch, split as a shell would split them. It may be repeated [default: as last time]
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    sbatch: Vec<SbatchOptions>,
    /// More options for the merge job alone, which has one core unless these say otherwise [default: as last time]
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    merge_sbatch: Vec<SbatchOptions>,
    /// How many of the array's tasks may run at once; 0 is no limit [default: as last time]
    #[arg(long, value_name = "N")]
    at_once: Option<u32>,
}

impl SlurmOptions {
    fn over(self, last: SlurmRequest) -> SlurmRequest {
        let words = |given: Vec<SbatchOptions>, last| {
            if given.is_empty() { last } else { given.into_iter().flat_map(|options| options.0).collect() }
        };
        SlurmRequest {
            sbatch: words(self.sbatch, last.sbatch),
            merge_sbatch: words(self.merge_sbatch, last.merge_sbatch),
            at_once: self.at_once.or(last.at_once).filter(|&tasks| tasks > 0),
        }
    }
}

pub fn submit(args: Args, json: bool) -> Result<()> {
    let mut split = args.planning.open()?;
    let _lock = split.folder.lock()?;
    let queue = Queue::ask(&split.folder)?;
    let (mut shards, mut array, mut merge) = (Vec::new(), None, None);
    if let Some((submission, idle)) = prepare(&mut split, args.slurm, &queue)? {
        shards = idle;
        array = submission.submit_array(|remark| note(remark))?;
        let context = || match array {
            Some(job) => {
                format!("the shards are job {job}, but there is no merge job: submit again to add one")
            }
            None => "there is no merge job".into(),
        };
        merge = Some(submission.submit_merge(array, |remark| note(remark)).with_context(context)?);
    }
    if json {
        return Ok(print(json!({ "shards": shards, "array_job": array, "merge_job": merge }))?);
    }
    array.map_or(Ok(()), |job| print(format_args!("job {job}: shards {}", ranges(&shards))))?;
    Ok(merge.map_or(Ok(()), |job| print(format_args!("job {job}: the merge")))?)
}

pub fn script(args: Args) -> Result<()> {
    let mut split = args.planning.open()?;
    let _lock = split.folder.lock()?;
    let queue = ask_if_possible(&split.folder);
    let prepared = prepare(&mut split, args.slurm, &queue)?;
    Ok(prepared.map_or(Ok(()), |(submission, _)| print(submission.script()))?)
}

/// The jobs that are still needed, and the shards in their array.
///
/// `queue` is read before the journals, so a shard that ends in between is seen in one or the other.
fn prepare(
    split: &mut SplitCommand,
    options: SlurmOptions,
    queue: &Queue,
) -> Result<Option<(Submission, Vec<u32>)>> {
    let progress = split.progress()?;
    let ((queued, idle), is_merged) =
        (progress.queued_and_idle(queue), progress.result(&split.folder).is_some());
    if !queued.is_empty() {
        note(format_args!("Slurm already has shards {}", ranges(&queued)));
    }
    let folder = &mut split.folder;
    let request = options.over(folder.plan().slurm.clone().unwrap_or_default());
    request.check(|name| env::var(name).ok())?;
    folder.prepare_for_slurm(request)?;
    if idle.is_empty() && (is_merged || queue.merge.is_some()) {
        let reason = if is_merged { "the shards are finished and merged" } else { "the merge is queued" };
        note(format_args!("nothing to submit: {reason}"));
        return Ok(None);
    }
    let program = env::current_exe().context("cannot find this program's own file")?;
    Ok(Some((Submission::new(folder, &program, &idle, queue)?, idle)))
}
