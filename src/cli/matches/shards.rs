//! A match under `fivefold cluster`.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use ahash::AHashSet;
use anyhow::{Result, ensure};

use super::{Args, Running, gather, json, page, play, table};
use crate::arena::{ArenaError, Saved, Schedule, Settings, introduce};
use crate::cli::cluster::work::{Held, Work, is_unstarted, make_folder_for};
use crate::cli::output;
use crate::cluster::{Allocation, Report};
use crate::store::Shard;

/// Where the games are merged, if the command has no `--out`.
const MERGED_FOLDER: &str = "match";
/// Slurm ends a task by signalling its processes one after another, so an engine may die before the runner hears of it.
const SIGNAL_DELAY: Duration = Duration::from_secs(1);

struct SplitMatch {
    args: Args,
    settings: Settings,
}

pub fn split(args: Args) -> Result<Box<dyn Work>> {
    ensure!(args.merge.is_empty(), "--merge plays nothing, so it cannot be split");
    ensure!(args.running.shard.is_none(), "leave out --shard: each shard is given its own");
    let settings = args.setup.settings()?;
    ensure!(
        settings.sprt.is_none(),
        "--sprt decides game by game, so it cannot be split: give --games instead"
    );
    Ok(Box::new(SplitMatch { args, settings }))
}

impl SplitMatch {
    /// What a folder holds of this match, or `None` if it has no journal yet.
    fn read(&self, folder: &Path) -> Result<Option<Saved>> {
        let saved = match Saved::read(folder) {
            Err(ArenaError::Journal(error)) if is_unstarted(&error) => return Ok(None),
            saved => saved?,
        };
        saved.expect(&self.settings, folder)?;
        Ok(Some(saved))
    }
}

impl Work for SplitMatch {
    fn unit(&self) -> &'static str {
        "games"
    }

    /// Shards are dealt pairs. Each has a first game, and all but those of an odd last round have a second.
    fn size(&self, shard: Shard) -> u64 {
        let (games, pairings) = (self.settings.games, Schedule::new(&self.settings).pairings().len() as u64);
        [games.div_ceil(2), games / 2]
            .map(|rounds| shard.items(rounds * pairings).count() as u64)
            .iter()
            .sum()
    }

    fn extension(&self) -> &'static str {
        ""
    }

    fn inputs(&self) -> Result<u32> {
        Ok(crc32fast::hash(&serde_json::to_vec(&self.settings.openings)?))
    }

    fn check(&self) -> Result<()> {
        self.args.out.as_deref().map(|out| self.read(out)).transpose()?;
        introduce(&self.settings, &AtomicBool::new(false), output::warn)?;
        Ok(())
    }

    fn held(&self, shard: Shard, part: &Path) -> Result<Option<Held>> {
        let schedule = Schedule::new(&self.settings);
        Ok(self.read(part)?.map(|saved| {
            let fixtures = saved.games.iter().filter_map(|game| schedule.fixture_of(game));
            let numbers: AHashSet<_> = fixtures
                .filter(|fixture| shard.contains(fixture.pair))
                .map(|fixture| fixture.number)
                .collect();
            Held { units: numbers.len() as u64, needs_repair: false }
        }))
    }

    fn run(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        let Self { args, settings } = *self;
        // The engines of a game take turns, so it needs the cores of the hungrier one.
        let threads = settings.engines.iter().filter_map(|engine| engine.threads).max().unwrap_or(1);
        let concurrency = args.running.concurrency.or(allocation.cores.map(|cores| (cores / threads).max(1)));
        let running = Running { concurrency, shard: Some(shard), signal_delay: SIGNAL_DELAY, ..args.running };
        play(&Args { running, out: Some(part), html: None, ..args }, settings)
    }

    fn merge(&self, parts: &[PathBuf], folder: &Path) -> Result<Report> {
        let out = self.args.out.clone().unwrap_or_else(|| folder.join(MERGED_FOLDER));
        let mut ledger = gather(parts, Some(&out), self.args.html.is_some())?;
        ledger.sync()?;
        if let Some(path) = &self.args.html {
            make_folder_for(path)?;
            page::write(&ledger, path)?;
        }
        Ok(Report { text: table::text(&ledger), json: json::result(&ledger) })
    }

    fn wants_json(&self) -> bool {
        self.args.json
    }
}
