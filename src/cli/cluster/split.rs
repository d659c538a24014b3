//! A folder together with the command that it is for.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::command;
use super::work::Splittable;
use crate::cli::claims::Claims;
use crate::cluster::{Folder, MOST_SHARDS, Plan, Progress};
use crate::store::Shard;

#[derive(Debug, clap::Args)]
pub struct PlanArgs {
    /// The folder for the shards, logs and result. Every node must be able to reach it
    dir: PathBuf,
    /// How many shards to make
    #[arg(long, value_name = "K", requires = "command")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_SHARDS)))]
    shards: Option<u32>,
    /// `queens count`, `queens audit`, `match` or `selfplay`, with its options [default: the folder's command]
    #[arg(last = true, requires = "shards")]
    command: Vec<String>,
}

impl PlanArgs {
    /// Opens the folder, or makes it once its command has passed every check.
    pub fn open(mut self) -> Result<SplitCommand> {
        let Some(shards) = self.shards else {
            let split = SplitCommand::open(&self.dir)?;
            split.check_inputs()?;
            split.work.check()?;
            return Ok(split);
        };
        if self.command.first().is_some_and(|word| Path::new(word).file_stem() == Some("fivefold".as_ref())) {
            self.command.remove(0);
        }
        let work = command::parse(&self.command)?;
        ensure!(
            shards == 1 || work.size(Shard::new(shards, shards)?) > 0,
            "there are too few {} for {shards} shards: some would have none",
            work.unit()
        );
        let mut claims = Claims::default();
        claims.keep_folder(&self.dir, &Folder::ENTRIES)?;
        work.claim(claims)?;
        work.check()?;
        let directory = env::current_dir().context("cannot find the current folder")?;
        let plan =
            Plan { command: self.command, directory, shards, inputs: work.input_checksum()?, slurm: None };
        let split = SplitCommand { folder: Folder::create(&self.dir, &plan)?, work };
        split.check_inputs()?;
        Ok(split)
    }
}

pub struct SplitCommand {
    pub folder: Folder,
    pub work: Box<dyn Splittable>,
}

impl SplitCommand {
    /// This moves the process to the folder from which the command was planned.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Folder::open(path)?;
        let Plan { command, directory, .. } = folder.plan();
        env::set_current_dir(directory).with_context(|| {
            format!("cannot enter {}, where the command was planned", directory.display())
        })?;
        Ok(Self { work: command::parse(command)?, folder })
    }

    pub fn check_inputs(&self) -> Result<()> {
        ensure!(
            self.work.input_checksum()? == self.folder.plan().inputs,
            "the openings, weights or journals have changed since {} was planned: restore them, or choose another folder",
            self.folder.path().display()
        );
        Ok(())
    }

    pub fn part(&self, shard: Shard) -> PathBuf {
        self.folder.part(shard, self.work.extension())
    }

    pub fn progress(&self) -> Result<Progress> {
        let mut progress = Progress::default();
        for shard in self.folder.plan().all_shards() {
            let part = self.part(shard);
            let held = self.work.progress(shard, &part)?;
            progress.add(shard, self.work.size(shard), held.map(|held| (part, held)));
        }
        Ok(progress)
    }
}
