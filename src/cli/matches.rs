//! `fivefold match`.

mod engines;
mod json;
mod ledger;
mod page;
mod setup;
mod shards;
mod table;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use indicatif::ProgressBar;

use super::interrupt::on_interrupt;
use super::output;
use crate::arena::{Cause, Ending, Game, Runner, Saved, Settings, introduce};
use crate::store::Shard;
use ledger::Ledger;
use setup::Setup;
pub use shards::split;

const HELP: &str = "\
Keys that may follow an engine's command:
  name=TEXT  dir=FOLDER  protocol=gomocup|uci  option.KEY=VALUE
  tc=  nodes=  depth=  memory=  threads=   (these override the options of the same names)

Examples:
  fivefold match --engine ./pbrain-a --engine ./pbrain-b
  fivefold match --engine pbrain-fivefold --engine random --games 10
  fivefold match --engine ./new --engine ./old --nodes 20000 --sprt 0,10 --concurrency 4
  fivefold match --engine ./a tc=0/1 --engine \"python3 'my bot.py'\" name=Bot --tc 60+0.5 --rule renju
  fivefold match --engine ./a --engine ./b --engine ./c --shard 1/2 --out part1
  fivefold match --merge part1 part2 --html results.html";

/// Play engines against each other
///
/// Each opening is played with both colours. The result is a table with Elo, its 95% interval, and any forfeits.
#[derive(Debug, clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    #[command(flatten)]
    setup: Box<Setup>,
    #[command(flatten, next_help_heading = "Running")]
    running: Running,
    /// Keep the games and settings in this folder. The same command resumes from it
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    out: Option<PathBuf>,
    /// Play nothing, but add up these folders of one match
    #[arg(long, value_name = "DIR", num_args = 1.., help_heading = "Results")]
    #[arg(conflicts_with_all = ["engine", "Limits", "Rules", "Plan", "BoardOptions", "Running"])]
    merge: Vec<PathBuf>,
    /// Write a page with the table and every game
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    html: Option<PathBuf>,
    /// Print a line of JSON for each game, and one for the result
    #[arg(long, help_heading = "Results")]
    json: bool,
}

/// What may differ between the runs of one match.
#[derive(Debug, clap::Args)]
struct Running {
    /// How many games to play at once [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    /// Play only share I of K
    #[arg(long, value_name = "I/K", conflicts_with = "sprt")]
    shard: Option<Shard>,
    /// Keep each game's protocol log in the folder
    #[arg(long, requires = "out")]
    log: bool,
    /// How long after an engine's death the signal that caused it may still reach the runner.
    #[arg(skip)]
    signal_delay: Duration,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if let Some(folder) = args.html.as_ref().and_then(|page| page.parent()) {
        let will_exist =
            folder.as_os_str().is_empty() || args.out.as_ref().is_some_and(|out| out.starts_with(folder));
        ensure!(will_exist || folder.is_dir(), "there is no folder {} for the page", folder.display());
    }
    if args.merge.is_empty() { play(&args, args.setup.settings()?) } else { merge(&args) }
}

fn play(args: &Args, settings: Settings) -> anyhow::Result<()> {
    static STOP: AtomicBool = AtomicBool::new(false);
    let stop = &STOP;
    on_interrupt(|| STOP.store(true, Ordering::Relaxed))?;
    let engines = introduce(&settings, stop, output::warn)?;
    ensure!(!stop.load(Ordering::Relaxed), "interrupted before the first game");
    let mut ledger = Ledger::open(settings, engines, args.out.as_deref(), args.html.is_some())?;
    let finished = if ledger.is_decided() { Ok(true) } else { play_missing_games(&mut ledger, args, stop) };
    // The games so far are worth showing, whatever stopped the rest.
    let reported = report(&mut ledger, args);
    match (finished?, &args.out) {
        (true, _) => reported,
        (false, Some(_)) => reported.and(Err(anyhow!("interrupted: the same command resumes"))),
        (false, None) => reported.and(Err(anyhow!("interrupted: only a match with --out can resume"))),
    }
}

/// Returns whether nothing is left to play.
fn play_missing_games(ledger: &mut Ledger, args: &Args, stop: &AtomicBool) -> anyhow::Result<bool> {
    let (settings, names, before) = (ledger.settings.clone(), ledger.names.clone(), ledger.standings.clone());
    let shard = args.running.shard.unwrap_or_default();
    let missing = || before.missing().filter(|fixture| shard.contains(fixture.pair));
    let mut left = missing().count();
    let bar = match settings.sprt {
        Some(_) => ProgressBar::new_spinner(),
        None => output::progress_bar(left as u64, "games"),
    };
    bar.tick();
    let boards = usize::from(args.running.concurrency.unwrap_or(1)).min(left);
    let runner = Runner { settings: &settings, names: &names, boards, log: args.running.log, stop };
    let played = runner.run(missing(), |game, log| {
        if game.ending == Ending::Forfeit(Cause::Crash) {
            thread::sleep(args.running.signal_delay);
            if stop.load(Ordering::Relaxed) {
                return Ok(ControlFlow::Continue(()));
            }
        }
        ledger.add(&game, log.as_deref())?;
        left -= 1;
        announce(&game, ledger, &bar, args.json)?;
        anyhow::Ok(if ledger.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    bar.finish_and_clear();
    played.map(|()| left == 0 || ledger.is_decided())
}

/// On a terminal the score is redrawn in place, and only forfeits get a line. Elsewhere every game gets one.
fn announce(game: &Game, ledger: &Ledger, bar: &ProgressBar, as_json: bool) -> anyhow::Result<()> {
    let (line, score) = (table::game_line(game, &ledger.names), table::live_score(game, ledger));
    if bar.is_hidden() {
        output::note(format_args!("{line} | {score}"));
    } else if let Ending::Forfeit(_) = game.ending {
        bar.suspend(|| output::note(line));
    }
    bar.set_message(score);
    bar.inc(1);
    if as_json {
        bar.suspend(|| output::print(json::game(game, ledger)))?;
    }
    Ok(())
}

/// Adds up the folders of one match. There is at least one.
fn gather(folders: &[PathBuf], out: Option<&Path>, has_page: bool) -> anyhow::Result<Ledger> {
    let parts = folders.iter().map(|path| Saved::read(path)).collect::<Result<Vec<_>, _>>()?;
    let settings = parts[0].settings.clone();
    for (part, path) in parts.iter().zip(folders) {
        part.expect(&settings, path)?;
    }
    let engines = parts.iter().map(|part| part.engines.clone()).find(|engines| !engines.is_empty());
    let engines = engines.context("no game has been played")?;
    let mut ledger = Ledger::open(settings, engines, out, has_page)?;
    for (part, path) in parts.into_iter().zip(folders) {
        ledger.absorb(part, path)?;
    }
    Ok(ledger)
}

fn merge(args: &Args) -> anyhow::Result<()> {
    let mut ledger = gather(&args.merge, args.out.as_deref(), args.html.is_some())?;
    report(&mut ledger, args)?;
    let standings = &ledger.standings;
    match standings.missing().next() {
        Some(first) if !ledger.is_decided() => bail!(
            "{} of the {} games are missing, from game {}: a shard is unfinished or was left out",
            standings.schedule().games() - standings.games(),
            standings.schedule().games(),
            first.number
        ),
        _ => Ok(()),
    }
}

/// Each of its steps is taken even if another fails, so that a closed pipe cannot cost the page, nor a full disk the table.
fn report(ledger: &mut Ledger, args: &Args) -> anyhow::Result<()> {
    let synced = ledger.sync();
    let drawn = args.html.as_ref().map(|path| page::write(ledger, path)).transpose();
    let printed =
        output::print(if args.json { json::result(ledger).to_string() } else { table::text(ledger) });
    synced?;
    drawn?;
    Ok(printed?)
}
