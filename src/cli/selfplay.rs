//! `fivefold selfplay`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;

use super::claims::{Claims, Output};
use super::interrupt::stop_on_interrupt;
use super::options::{BoardOptions, ThreadOptions, WeightsOptions};
use super::output::{progress_bar, warn};
use super::results::show;
use super::sharding::ClusterArgs;
use crate::cluster::{Allocation, SplitSelfPlay, Splittable};
use crate::eval::WeightsError;
use crate::report::Report;
use crate::store::Shard;
use crate::train::selfplay::{Run, SelfPlaySettings};

/// Play games against itself, as data for `train`
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold selfplay games.journal --games 10000
  fivefold selfplay renju-2.journal --rule renju --games 10000 --shard 2/8

The same command resumes an interrupted run, and a larger --games extends a finished one.")]
pub struct Args {
    /// The journal that keeps the games
    journal: PathBuf,
    /// How many games there are, in all shards together
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u64,
    /// The nodes to search for each move
    #[arg(long, value_name = "N", default_value_t = 5000)]
    nodes: u64,
    /// Lengthen each opening by up to N moves, drawn from the policy
    #[arg(long, value_name = "N", default_value_t = 0)]
    wander: u8,
    /// Also play a few moves from positions inside the searches, which are those that the network must judge
    #[arg(long)]
    detours: bool,
    /// Chooses the openings
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Play only share I of K
    #[arg(long, value_name = "I/K", default_value_t)]
    shard: Shard,
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    weights: WeightsOptions,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn claim_files(&self, claims: &mut Claims) -> Result<()> {
        claims.read(self.weights.file())?;
        claims.keep(&self.journal)
    }

    fn settings(&self) -> Result<SelfPlaySettings, WeightsError> {
        let Self { board, nodes, wander, detours, seed, .. } = *self;
        Ok(SelfPlaySettings {
            rule: board.rule(),
            size: board.size(),
            nodes,
            wander,
            detours,
            seed,
            weights: self.weights.load()?,
        })
    }
}

impl ClusterArgs for Args {
    fn work(&self) -> Result<Box<dyn Splittable>> {
        ensure!(self.shard == Shard::WHOLE, "leave out --shard: each shard is given its own");
        ensure!(self.games > 0, "--games is 0, so there is nothing to split");
        let (journal, args) = (self.journal.clone(), self.clone());
        Ok(Box::new(SplitSelfPlay { journal, games: self.games, load_settings: move || args.settings() }))
    }

    fn claim_for_merge(&self, mut claims: Claims) -> Result<Option<Output>> {
        claims.will_make(self.journal.parent().unwrap_or(Path::new(".")));
        self.claim_files(&mut claims).map(|()| None)
    }

    fn run_shard(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        run(Self { journal: part, shard, threads: self.threads.or(allocation.cores), ..*self })
    }

    fn wants_json(&self) -> bool {
        self.json
    }
}

pub fn run(args: Args) -> Result<()> {
    let Args { journal, games, shard, .. } = &args;
    args.claim_files(&mut Claims::default())?;
    let mut run = Run::open(journal, args.settings()?)?;
    let (wanted, before) = (shard.items(*games).count() as u64, run.played(*games, *shard));
    if run.has_other_weights() {
        warn(format_args!(
            "{} holds games that other embedded weights played; new games use those of this release",
            journal.display()
        ));
    }
    let stop = stop_on_interrupt()?;

    let bar = progress_bar(wanted - before, "games");
    args.threads.pool()?.install(|| run.play(*games, *shard, &stop, || bar.inc(1)))?;
    bar.finish_and_clear();
    let played = run.played(*games, *shard);
    ensure!(played == wanted, "stopped with {played} of {wanted} games saved: the same command resumes");
    let text = format!("{} holds {played} games, {} of them new", journal.display(), played - before);
    show(&Report::new(text, json!({ "games": played, "new_games": played - before })), args.json, None)
}
