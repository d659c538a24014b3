//! A folder together with the command that it is for.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::command;
use super::work::Work;
use crate::cluster::{Folder, MOST_SHARDS, Plan};
use crate::store::Shard;

#[derive(Debug, clap::Args)]
pub struct Planning {
    /// The folder for the shards, logs and result. Every node must be able to reach it
    dir: PathBuf,
    /// How many shards to make
    #[arg(long, value_name = "K", requires = "command")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_SHARDS)))]
    shards: Option<u32>,
    /// `queens count`, `match` or `selfplay`, with its options [default: the folder's command]
    #[arg(last = true, requires = "shards")]
    command: Vec<String>,
}

impl Planning {
    /// Opens the folder, or makes it once its command has passed every check.
    pub fn open(mut self) -> Result<Split> {
        let Some(shards) = self.shards else {
            let split = Split::open(&self.dir)?;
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
        work.check()?;
        let directory = env::current_dir().context("cannot find the current folder")?;
        let plan = Plan { command: self.command, directory, shards, inputs: work.inputs()?, slurm: None };
        let split = Split { folder: Folder::create(&self.dir, &plan)?, work };
        split.check_inputs()?;
        Ok(split)
    }
}

pub struct Split {
    pub folder: Folder,
    pub work: Box<dyn Work>,
}

/// What the shards' journals hold.
#[derive(Default)]
pub struct Progress {
    /// In the work's units, as is `total`.
    pub done: u64,
    pub total: u64,
    pub unfinished: Vec<u32>,
    /// Those of the shards that have started.
    pub parts: Vec<PathBuf>,
}

impl Split {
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
            self.work.inputs()? == self.folder.plan().inputs,
            "the openings or weights have changed since {} was planned: restore them, or choose another folder",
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
            let (part, size) = (self.part(shard), self.work.size(shard));
            let held = self.work.held(shard, &part)?;
            if held.as_ref().is_none_or(|held| held.units < size || held.needs_repair) {
                progress.unfinished.push(shard.index());
            }
            progress.total += size;
            if let Some(held) = held {
                progress.done += held.units;
                progress.parts.push(part);
            }
        }
        Ok(progress)
    }
}
