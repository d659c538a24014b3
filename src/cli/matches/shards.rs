//! A match under `fivefold cluster`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::{Args, json, open, page, play, table, tell};
use crate::arena::{Match, MatchError, MatchSettings, RunOptions, Shard, shards};
use crate::cli::claims::{Claims, Output};
use crate::cli::cluster::work::{Splittable, is_unstarted, make_folder_for};
use crate::cluster::{Allocation, PartProgress, Report};

/// Where the games are merged, if the command has no `--out`.
const MERGED_FOLDER: &str = "match";
/// Slurm ends a task by signalling its processes one after another, so an engine may die before the runner hears of it.
const SIGNAL_DELAY: Duration = Duration::from_secs(1);

struct SplitMatch {
    args: Args,
    settings: MatchSettings,
}

pub fn split(args: Args) -> Result<Box<dyn Splittable>> {
    ensure!(args.merge.is_empty(), "--merge plays nothing, so it cannot be split");
    ensure!(args.running.shard.is_none(), "leave out --shard: each shard is given its own");
    let settings = args.settings()?;
    ensure!(
        settings.sprt.is_none(),
        "--sprt decides game by game, so it cannot be split: give --games instead"
    );
    Ok(Box::new(SplitMatch { args, settings }))
}

impl SplitMatch {
    /// How many of the shard's games a folder holds, or `None` if it has no journal yet.
    fn saved_games(&self, shard: Shard, folder: &Path) -> Result<Option<u64>> {
        match shards::saved_games(&self.settings, shard, folder) {
            Err(MatchError::Journal(error)) if is_unstarted(&error) => Ok(None),
            games => Ok(Some(games?)),
        }
    }

    /// The merge makes the page's folder.
    fn claim_files(&self, mut claims: Claims) -> Result<Option<Output>> {
        if let Some(folder) = self.args.html.as_deref().and_then(Path::parent) {
            claims.will_make(folder);
        }
        self.args.claim(claims, Some(&self.settings))
    }
}

impl Splittable for SplitMatch {
    fn unit(&self) -> &'static str {
        "games"
    }

    fn size(&self, shard: Shard) -> u64 {
        shards::scheduled_games(&self.settings, shard)
    }

    fn extension(&self) -> &'static str {
        ""
    }

    fn input_checksum(&self) -> Result<u32> {
        Ok(shards::openings_checksum(&self.settings))
    }

    fn claim(&self, claims: Claims) -> Result<()> {
        self.claim_files(claims).map(drop)
    }

    fn check(&self) -> Result<()> {
        self.args.out.as_deref().map(|out| self.saved_games(Shard::WHOLE, out)).transpose()?;
        open(self.settings.clone(), RunOptions { folder: None, ..self.args.run_options() })?;
        Ok(())
    }

    fn progress(&self, shard: Shard, part: &Path) -> Result<Option<PartProgress>> {
        Ok(self.saved_games(shard, part)?.map(|units| PartProgress { units, needs_repair: false }))
    }

    fn run(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        let Self { args, settings } = *self;
        // The engines of a game take turns, so it needs the cores of the hungrier one.
        let threads = settings.engines.iter().filter_map(|engine| engine.threads).max().unwrap_or(1);
        let concurrency = args.running.concurrency.or(allocation.cores.map(|cores| (cores / threads).max(1)));
        let options = RunOptions {
            folder: Some(part),
            concurrency: concurrency.map_or(1, usize::from),
            shard,
            keep_games: false,
            signal_delay: SIGNAL_DELAY,
            ..args.run_options()
        };
        play(settings, options, None, args.json)
    }

    fn merge(&self, parts: &[PathBuf], folder: &Path) -> Result<Report> {
        let page = self.claim_files(Claims::default())?;
        let out = self.args.out.clone().unwrap_or_else(|| folder.join(MERGED_FOLDER));
        let contest = Match::merge(parts, RunOptions { folder: Some(out), ..self.args.run_options() }, tell)?;
        if let Some(page) = page {
            make_folder_for(page.path())?;
            page.write(page::html(&contest))?;
        }
        Ok(Report { text: table::text(&contest), json: json::result(&contest) })
    }

    fn wants_json(&self) -> bool {
        self.args.json
    }
}
