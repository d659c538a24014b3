//! `fivefold match`.

pub mod engines;
pub mod setup;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressBar;

use super::claims::{Claims, Force, Kind, Output};
use super::interrupt::stop_on_interrupt;
use super::output;
use super::results::show;
use super::sharding::ClusterArgs;
use crate::arena::joined::Joined;
use crate::arena::{
    Ending, Event, FOLDER_ENTRIES, Match, MatchError, MatchSettings, Notice, PlayedGame, RunOptions, Shard,
};
use crate::cluster::{Allocation, ClusterError, Dealer, Folder, SplitMatch, SplitTest, Splittable};
use crate::report::matches::{game_json, game_line, live_score, notice_line, report};
use crate::store::is_same_file;
use setup::{Comparison, Setup};

/// Slurm ends a task by signalling its processes one after another, so an engine may die before the runner hears of it.
pub const SIGNAL_DELAY: Duration = Duration::from_secs(1);

const HELP: &str = "\
Keys that may follow an engine's command:
  name=TEXT  dir=FOLDER  protocol=gomocup|uci  opening=random  option.KEY=VALUE
  tc=  nodes=  depth=  memory=  threads=   (these override the options of the same names)

Examples:
  fivefold match --engine ./pbrain-a --engine ./pbrain-b
  fivefold match --engine pbrain-fivefold --engine random --games 10
  fivefold match --engine ./new --engine ./old --nodes 20000 --sprt 0,10 --concurrency 4
  fivefold match --engine ./a tc=0/1 --engine \"python3 'my bot.py'\" name=Bot --tc 60+0.5 --rule renju
  fivefold match --engine ./a --engine ./b --engine ./c --shard 1/2 --out part1
  fivefold match --out part1
  fivefold match --merge part1 part2 --html results.html";

/// Play engines against each other
///
/// Each opening is played with both colours. The result is a table with Elo, its 95% interval, and any forfeits.
#[derive(Debug, clap::Args)]
#[command(after_help = HELP)]
// A folder that resumes by itself has all its settings, so each group of them needs engines beside it.
#[command(mut_group("BoardOptions", |group| group.requires("engine")))]
#[command(mut_arg("engine", |engine| engine.required_unless_present("merge")))]
pub struct Args {
    #[command(flatten)]
    setup: Box<Setup>,
    #[command(flatten, next_help_heading = "Schedule")]
    comparison: Comparison,
    #[command(flatten, next_help_heading = "Running")]
    running: Running,
    /// Keep the games and settings in this folder. The same command, or this option alone, resumes from it. More --games, a further --engine or a new --sprt extends it
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    out: Option<PathBuf>,
    /// Play nothing, but add up these folders of one match
    #[arg(long, value_name = "DIR", num_args = 1.., help_heading = "Results")]
    #[arg(conflicts_with_all = ["engine", "EngineLimits", "Rules", "AdjudicationOptions", "Plan", "Comparison", "BoardOptions", "Running"])]
    merge: Vec<PathBuf>,
    /// Write a page with the table and every game
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    html: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Results")]
    force: Force,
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
    /// Play on although an engine seems to refuse the rule, a limit or an option
    #[arg(long)]
    allow_refusals: bool,
}

impl Args {
    fn settings(&self) -> Result<MatchSettings> {
        let settings = self.setup.settings(&self.comparison, None)?;
        settings.check()?;
        Ok(settings)
    }

    fn run_options(&self) -> RunOptions {
        let Running { concurrency, shard, log, allow_refusals } = self.running;
        RunOptions {
            folder: self.out.clone(),
            concurrency: concurrency.map_or(1, usize::from),
            shard: shard.unwrap_or_default(),
            log,
            keep_games: self.html.is_some(),
            allow_refusals,
            ..RunOptions::default()
        }
    }

    fn as_split(&self) -> Result<SplitMatch> {
        Ok(SplitMatch { settings: self.settings()?, options: self.run_options() })
    }

    /// Claims every file of the command, and returns the page's.
    fn claim(&self, mut claims: Claims, settings: Option<&MatchSettings>) -> Result<Option<Output>> {
        claims.read(self.setup.openings_file())?;
        claims
            .read(settings.iter().flat_map(|settings| &settings.engines).flat_map(|engine| engine.files()))?;
        // A merge may add to one of its own parts.
        let is_out = |part: &PathBuf| self.out.as_ref().is_some_and(|out| is_same_file(part, out));
        for part in self.merge.iter().filter(|part| !is_out(part)) {
            claims.read(FOLDER_ENTRIES.map(|entry| part.join(entry)))?;
        }
        if let Some(out) = &self.out {
            claims.keep_folder(out, &FOLDER_ENTRIES)?;
        }
        claims.with(self.force).replace_if_given(self.html.as_deref(), Kind::Page)
    }
}

impl ClusterArgs for Args {
    fn work(&self) -> Result<Box<dyn Splittable>> {
        ensure!(self.merge.is_empty(), "--merge plays nothing, so it cannot be split");
        ensure!(self.running.shard.is_none(), "leave out --shard: each shard is given its own");
        let whole = self.as_split()?;
        Ok(match whole.settings.sprt {
            Some(sprt) => Box::new(SplitTest { whole, sprt }),
            None => Box::new(whole),
        })
    }

    fn claim_for_merge(&self, mut claims: Claims) -> Result<Option<Output>> {
        self.html.as_deref().and_then(Path::parent).inspect(|folder| claims.will_make(folder));
        self.claim(claims, Some(&self.settings()?))
    }

    fn run_shard(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        let whole = self.as_split()?;
        let options = RunOptions {
            folder: Some(part.clone()),
            concurrency: self.running.concurrency.unwrap_or(allocation.concurrency(&whole.settings)).into(),
            keep_games: false,
            signal_delay: SIGNAL_DELAY,
            ..self.run_options()
        };
        match whole.settings.sprt {
            Some(sprt) => {
                let options = RunOptions { stop: stop_on_interrupt()?, ..options };
                play_test_shard(&SplitTest { whole, sprt }, shard, &part, options).map_err(explain_shard)
            }
            None => play(whole.settings, RunOptions { shard, ..options }, None, self.json),
        }
    }

    fn wants_json(&self) -> bool {
        self.json
    }
}

pub fn run(args: Args) -> Result<()> {
    if !args.merge.is_empty() {
        return merge(&args);
    }
    let (settings, options) = match &args.out {
        Some(folder) if !args.setup.has_engines() => {
            let (settings, shard) = Match::latest_run(folder)?;
            (settings, RunOptions { shard: args.running.shard.unwrap_or(shard), ..args.run_options() })
        }
        _ => (args.settings()?, args.run_options()),
    };
    let page = args.claim(Claims::default(), Some(&settings))?;
    play(settings, options, page.as_ref(), args.json)
}

fn play(settings: MatchSettings, options: RunOptions, page: Option<&Output>, as_json: bool) -> Result<()> {
    let (stop, can_resume) = (stop_on_interrupt()?, options.folder.is_some());
    let mut contest =
        Match::open(settings, RunOptions { stop: stop.clone(), ..options }, tell).map_err(explain)?;
    let bar = match contest.settings().sprt {
        Some(_) => ProgressBar::new_spinner(),
        None => output::progress_bar(contest.games_left(), "games"),
    };
    bar.tick();
    let mut printed = Ok(());
    let played = contest.play(|contest, event| match event {
        Event::Notice(notice) => bar.suspend(|| tell(notice)),
        Event::Game(game) => {
            printed = announce(game, contest, &bar, as_json).inspect_err(|_| stop.request());
        }
    });
    bar.finish_and_clear();
    // The games so far are worth showing, whatever stopped the rest.
    let has_nothing_to_show = contest.standings().games() == 0 && !matches!(played, Err(MatchError::Stopped));
    let reported = if played.is_err() && has_nothing_to_show {
        Ok(())
    } else {
        show(&report(&contest, page.is_some()), as_json, page)
    };
    match played {
        Ok(()) => reported.and(printed),
        Err(MatchError::Stopped) => reported.and(printed).and(Err(interrupted(can_resume))),
        Err(error) => Err(explain(error)),
    }
}

fn play_test_shard(
    split: &SplitTest,
    shard: Shard,
    part: &Path,
    options: RunOptions,
) -> Result<(), ClusterError> {
    let (folder, stop) = (Folder::of_part(part)?, options.stop.clone());
    let mut test = split.join(&folder)?;
    if !test.is_over() {
        let mut contest = Match::open(split.shard_settings(), options, tell)?;
        test = Dealer::new(test, &folder, shard, stop)?.play(|pairs| {
            contest.play_dealt(pairs.flatten(), |contest, event| log(contest.names(), event))
        })?;
    }
    output::note(format_args!(
        "the test is over after {} games, at LLR {:.2}",
        test.counted_games(),
        test.llr()
    ));
    Ok(())
}

/// It gives no score, since that of one shard's games would mislead.
fn log(names: &[String], event: Event) {
    match event {
        Event::Notice(notice) => tell(notice),
        Event::Game(game) => output::note(game_line(game, names)),
    }
}

pub fn explain_shard(error: ClusterError) -> anyhow::Error {
    match error {
        ClusterError::Match(MatchError::Stopped) => interrupted(true),
        ClusterError::Match(error) => explain(error),
        error => error.into(),
    }
}

pub fn interrupted(can_resume: bool) -> anyhow::Error {
    anyhow!(
        "interrupted: {}",
        if can_resume { "the same command resumes" } else { "only a run with --out can resume" }
    )
}

/// Adds the option that gets past an error, if there is one.
pub fn explain(error: MatchError) -> anyhow::Error {
    match error {
        MatchError::Stopped => anyhow!("interrupted before the first game"),
        MatchError::RefusedSetting { .. } => anyhow!("{error}. To play all the same, add --allow-refusals"),
        error => error.into(),
    }
}

pub fn tell(notice: Notice) {
    output::note(notice_line(&notice));
}

/// On a terminal the score is redrawn in place, and only forfeits get a line. Elsewhere every game gets one.
fn announce(game: &PlayedGame, contest: &Match, bar: &ProgressBar, as_json: bool) -> Result<()> {
    let (line, score) = (game_line(game, contest.names()), live_score(game, contest));
    if bar.is_hidden() {
        output::note(format_args!("{line} | {score}"));
    } else if let Ending::Forfeit(_) = game.ending {
        bar.suspend(|| output::note(line));
    }
    bar.set_message(score);
    bar.inc(1);
    if as_json {
        bar.suspend(|| output::print(game_json(game, contest)))?;
    }
    Ok(())
}

fn merge(args: &Args) -> Result<()> {
    let page = args.claim(Claims::default(), None)?;
    let contest = Match::merge(&args.merge, args.run_options(), tell)?;
    let (mut report, standings) = (report(&contest, page.is_some()), contest.standings());
    if let (missing @ 1.., Some(first)) = (contest.games_left(), standings.missing_games().next()) {
        report.failure = Some(format!(
            "{missing} of the {} games are missing, from game {first}: a shard is unfinished or was left out",
            standings.scheduled_games(),
        ));
    }
    show(&report, args.json, page.as_ref())
}
