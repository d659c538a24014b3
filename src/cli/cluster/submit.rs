//! `fivefold cluster submit` and `fivefold cluster script`.

use std::env;

use anyhow::{Context, Result};
use serde_json::json;

use super::command::PlanArgs;
use crate::cli::output::{note, print};
use crate::cluster::{Queue, SbatchOptions, SlurmRequest, SplitWork, Submission, ranges};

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
    if let Some(submission) = prepare(&mut split, args.slurm, &queue)? {
        shards.clone_from(&submission.shards);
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
    let queue = Queue::ask_if_possible(&split.folder, note);
    let prepared = prepare(&mut split, args.slurm, &queue)?;
    Ok(prepared.map_or(Ok(()), |submission| print(submission.script()))?)
}

fn prepare(split: &mut SplitWork, options: SlurmOptions, queue: &Queue) -> Result<Option<Submission>> {
    let request = options.over(split.folder.plan().slurm.clone().unwrap_or_default());
    request.check(|name| env::var(name).ok())?;
    split.folder.prepare_for_slurm(request)?;
    let program = env::current_exe().context("cannot find this program's own file")?;
    Ok(Submission::needed(split, &program, queue, note)?)
}
