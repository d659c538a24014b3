//! Reads the command that is to be split, just as `fivefold` itself would.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Parser;

use crate::cli::claims::Claims;
use crate::cli::output::note;
use crate::cli::sharding::ClusterArgs;
use crate::cli::{matches, queens, selfplay, solve, tune};
use crate::cluster::{ClusterError, Folder, MOST_SHARDS, Plan, SplitWork};

#[derive(Parser)]
#[command(name = "fivefold")]
enum Command {
    Queens(queens::Args),
    Match(matches::Args),
    Tune(tune::Args),
    Selfplay(selfplay::Args),
    Solve(solve::Args),
}

#[derive(Debug, clap::Args)]
pub struct PlanArgs {
    /// The folder for the shards, logs and result. Every node must be able to reach it
    dir: PathBuf,
    /// How many shards to make
    #[arg(long, value_name = "K", requires = "command")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_SHARDS)))]
    shards: Option<u32>,
    /// `queens count`, `queens audit`, `match`, `tune`, `selfplay` or `solve`, with its options [default: the folder's command]
    #[arg(last = true, requires = "shards")]
    command: Vec<String>,
}

impl PlanArgs {
    /// Opens the folder, or makes it once its command has passed every check.
    pub fn open(mut self) -> Result<SplitWork> {
        let explain = |error| match error {
            ClusterError::Match(error) => matches::explain(error),
            error => error.into(),
        };
        let Some(shards) = self.shards else {
            let (split, _) = open(&self.dir)?;
            split.check_inputs()?;
            return split.work.check(&note).map(|()| split).map_err(explain);
        };
        if self.command.first().is_some_and(|word| Path::new(word).file_stem() == Some("fivefold".as_ref())) {
            self.command.remove(0);
        }
        let (args, mut claims) = (parse(&self.command)?, Claims::default());
        let work = args.work()?;
        claims.keep_folder(&self.dir, &Folder::ENTRIES)?;
        args.claim_for_merge(claims)?;
        let directory = env::current_dir().context("cannot find the current folder")?;
        let plan = Plan { command: self.command, directory, shards, inputs: 0, slurm: None };
        SplitWork::create(&self.dir, plan, work, &note).map_err(explain)
    }
}

/// This moves the process to the folder from which the command was planned.
pub fn open(path: &Path) -> Result<(SplitWork, Box<dyn ClusterArgs>)> {
    let folder = Folder::open(path)?;
    let Plan { command, directory, .. } = folder.plan();
    env::set_current_dir(directory)
        .with_context(|| format!("cannot enter {}, where the command was planned", directory.display()))?;
    let args = parse(command)?;
    Ok((SplitWork { work: args.work()?, folder }, args))
}

/// `words` follow `fivefold`. Wrong usage ends the process, as it does anywhere else on the command line.
fn parse(words: &[String]) -> Result<Box<dyn ClusterArgs>> {
    let words: Vec<_> = ["fivefold"].into_iter().chain(words.iter().map(String::as_str)).collect();
    if !matches!(words[1..], ["queens" | "match" | "tune" | "selfplay" | "solve", ..]) {
        bail!(
            "`{}` cannot be split: only `queens count`, `queens audit`, `match`, `tune`, `selfplay` and `solve` can",
            words.join(" ")
        );
    }
    match Command::parse_from(words) {
        Command::Queens(args) => queens::for_cluster(args),
        Command::Match(args) => Ok(Box::new(args)),
        Command::Tune(args) => Ok(Box::new(args)),
        Command::Selfplay(args) => Ok(Box::new(args)),
        Command::Solve(args) => Ok(Box::new(args)),
    }
}
