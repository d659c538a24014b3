//! `fivefold cluster`.

mod command;
mod submit;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::claims::Claims;
use super::output::{note, print, warn};
use super::results::show;
use crate::cluster::{Allocation, Queue, make_folder_for, status};
use command::{PlanArgs, open};

/// Split a queens count or audit, a match, tuning, self-play or a proof over a Slurm cluster, or under GNU parallel
///
/// The command after -- is the one that you would run on one machine. Its shards, logs and result go in a folder that
/// every node can reach.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold cluster submit n24 --shards 64 --sbatch '-c 16 -t 1:00:00' -- queens count 24 --unique
  fivefold cluster status n24
  fivefold cluster submit n24     # only the shards that are neither finished nor queued

Without Slurm:
  fivefold cluster plan n20 --shards 8 -- queens count 20
  fivefold cluster unfinished n20 | parallel fivefold cluster run n20 {} --cores 1
  fivefold cluster merge n20")]
pub struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(Debug, clap::Subcommand)]
enum Step {
    /// Submit the unfinished shards to Slurm as a job array, with a merge job after it
    #[command(after_help = "Examples:
  fivefold cluster submit n24 --shards 64 --sbatch '-c 16 -t 1:00:00' -- queens count 24
  fivefold cluster submit ab --shards 20 --at-once 5 -- match --engine ./a --engine ./b --games 4000
  fivefold cluster submit patch --shards 20 -- match --engine ./new --engine ./old --sprt 0,5
  fivefold cluster submit spsa --shards 20 -- tune --engine ./new --param margin=60,0,200 --games 100000
  fivefold cluster submit play --shards 100 -- selfplay games.journal --games 1000000
  fivefold cluster submit n24                                 # again, with the same options
  fivefold cluster submit n24 --sbatch '-c 16 -t 4:00:00'     # again, with these instead")]
    Submit {
        #[command(flatten)]
        args: submit::Args,
        /// Print the shards and job numbers as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a shell script that does what `submit` would do now
    #[command(after_help = "Example:
  fivefold cluster script n24 --shards 64 --sbatch '-c 16' -- queens count 24 > submit.sh")]
    Script(submit::Args),
    /// Show each shard's state and progress, the rate, the time left and the result
    #[command(after_help = "Example:
  fivefold cluster status n24")]
    Status(ShowArgs),
    /// Check a command and make its folder, but run nothing
    #[command(after_help = "Example:
  fivefold cluster plan n20 --shards 8 -- queens count 20")]
    Plan(PlanArgs),
    /// Print the number of each unfinished shard
    #[command(after_help = "Example:
  fivefold cluster unfinished n20 | parallel fivefold cluster run n20 {} --cores 1")]
    Unfinished {
        /// The folder of the shards
        dir: PathBuf,
    },
    /// Run or resume one shard here
    #[command(after_help = "Example:
  fivefold cluster run n20 3 --cores 4")]
    Run {
        /// The folder of the shards
        dir: PathBuf,
        /// The shard's number, from 1
        #[arg(value_name = "I")]
        index: u32,
        /// Cores to use, unless the command has --threads or --concurrency for that [default: those that Slurm gave]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
        cores: Option<u16>,
    },
    /// Put the shards together, or say which are unfinished
    #[command(after_help = "Example:
  fivefold cluster merge n20")]
    Merge(ShowArgs),
}

#[derive(Debug, clap::Args)]
struct ShowArgs {
    /// The folder of the shards
    dir: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    match args.step {
        Step::Submit { args, json } => submit::submit(args, json),
        Step::Script(args) => submit::script(args),
        Step::Status(ShowArgs { dir, json }) => {
            let (split, _) = open(&dir)?;
            show(&status(&split, &Queue::ask_if_possible(&split.folder, note))?, json, None)
        }
        Step::Plan(planning) => {
            note(format_args!("planned `{}`", planning.open()?.folder.plan().command_line()));
            Ok(())
        }
        Step::Unfinished { dir } => Ok(open(&dir)?.0.progress()?.unfinished.iter().try_for_each(print)?),
        Step::Run { dir, index, cores } => run_shard(&dir, index, cores),
        Step::Merge(ShowArgs { dir, json }) => merge(&dir, json),
    }
}

fn run_shard(dir: &Path, index: u32, cores: Option<u16>) -> Result<()> {
    let (split, args) = open(dir)?;
    let (shard, part) = split.begin(index)?;
    let given = Allocation::read(|name| env::var(name).ok());
    let cores = cores.or(given.cores);
    note(format_args!("shard {shard}{}", cores.map_or(String::new(), |cores| format!(", cores: {cores}"))));
    args.run_shard(shard, part, Allocation { cores, ..given })?;
    // A shard with no fixed share ends only when the whole run is over.
    if split.work.size(shard).is_none() {
        let queue = Queue::ask_if_possible(&split.folder, note);
        queue.cancel_pending_shards(|remark| note(remark)).unwrap_or_else(warn);
    }
    Ok(())
}

fn merge(dir: &Path, json: bool) -> Result<()> {
    let (split, args) = open(dir)?;
    let (json, page) = (json || args.wants_json(), args.claim_for_merge(Claims::default())?);
    let report = split.merge(json, &note)?;
    page.iter().try_for_each(|page| make_folder_for(page.path()))?;
    show(&report, json, page.as_ref())
}
