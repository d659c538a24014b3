//! `fivefold tune`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::claims::{Claims, Force, Kind, Output};
use super::interrupt::stop_on_interrupt;
use super::matches::setup::{Comparison, Setup};
use super::matches::{SIGNAL_DELAY, explain, explain_shard, interrupted, tell};
use super::output;
use super::results::show;
use super::sharding::ClusterArgs;
use crate::arena::joined::Joined;
use crate::arena::tuning::{JOURNAL_FILE, Parameter, Tuning, TuningSettings};
use crate::arena::{Ending, Event, MatchError, PlayedGame, RunOptions, Shard};
use crate::cluster::{Allocation, ClusterError, Dealer, Folder, SplitTuning, Splittable};
use crate::report::tuning::{FINE_STAGES, assignments, report, warning};

const DEFAULT_GAMES: u64 = 2000;

/// Tune an engine's numeric options by self-play
///
/// It runs SPSA: in each pair of games the two sides have slightly different values, and the values then move towards the
/// winner's. The engine is given as for `match`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold tune --engine ./pbrain-mine --param margin=60,0,200 --param share=0.5,0,1 --tc 0/0.05
  fivefold tune --engine ./mine protocol=uci --param Margin=60,0,200,15 --nodes 10000 --games 20000 --concurrency 8 --out run
  fivefold tune --out run --html run.html")]
#[command(mut_group("BoardOptions", |group| group.requires("engine")))]
#[command(mut_arg("games", |games| games.help(format!("How many games to play [default: {DEFAULT_GAMES}]"))))]
#[command(mut_arg("engine", |engine| engine.requires("parameters").help("The engine's command line, and then any keys, as for match")))]
pub struct Args {
    /// An option to tune. Without a decimal point, it takes only whole numbers. It may be repeated [default STEP: a tenth of the range]
    #[arg(long = "param", value_name = "NAME=START,MIN,MAX[,STEP]", requires = "engine")]
    parameters: Vec<Parameter>,
    /// The share of its step by which a game moves a value at the end of the run [default: 20 / games, at most 0.1]
    #[arg(long, value_name = "SHARE", requires = "engine")]
    rate: Option<f64>,
    #[command(flatten)]
    setup: Box<Setup>,
    /// How many games to play at once [default: 1]
    #[arg(long, value_name = "N", help_heading = "Running")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    /// Play on although the engine seems to refuse the rule, a limit or an option
    #[arg(long, help_heading = "Running")]
    allow_refusals: bool,
    /// Keep the results in this folder. The same command, or this option alone, resumes from it
    #[arg(long, value_name = "DIR", help_heading = "Results")]
    out: Option<PathBuf>,
    /// Write a page with a plot of each value's course
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    html: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Results")]
    force: Force,
    /// Print the result as JSON
    #[arg(long, help_heading = "Results")]
    json: bool,
}

impl Args {
    fn settings(&self) -> Result<TuningSettings> {
        if let Some(folder) = self.out.as_ref().filter(|_| !self.setup.has_engines()) {
            return Ok(Tuning::saved_settings(folder)?);
        }
        let games = self.setup.settings(&Comparison::default(), Some(DEFAULT_GAMES))?;
        let plain = TuningSettings::new(games, self.parameters.clone());
        Ok(TuningSettings { rate: self.rate.unwrap_or(plain.rate), ..plain })
    }

    fn run_options(&self) -> RunOptions {
        RunOptions {
            folder: self.out.clone(),
            concurrency: self.concurrency.map_or(1, usize::from),
            allow_refusals: self.allow_refusals,
            ..RunOptions::default()
        }
    }

    fn as_split(&self) -> Result<SplitTuning> {
        ensure!(self.setup.has_engines(), "give the whole command: --out alone cannot be split");
        Ok(SplitTuning { settings: self.settings()?, options: self.run_options() })
    }

    /// Claims every file of the command, and returns the page's.
    fn claim(&self, mut claims: Claims, settings: &TuningSettings) -> Result<Option<Output>> {
        claims.read(self.setup.openings_file())?;
        claims.read(settings.games.engines.iter().flat_map(|engine| engine.files()))?;
        if let Some(out) = &self.out {
            claims.keep_folder(out, &[JOURNAL_FILE])?;
        }
        claims.with(self.force).replace_if_given(self.html.as_deref(), Kind::Page)
    }
}

impl ClusterArgs for Args {
    fn work(&self) -> Result<Box<dyn Splittable>> {
        Ok(Box::new(self.as_split()?))
    }

    fn claim_for_merge(&self, mut claims: Claims) -> Result<Option<Output>> {
        self.html.as_deref().and_then(Path::parent).inspect(|folder| claims.will_make(folder));
        self.claim(claims, &self.settings()?)
    }

    fn run_shard(self: Box<Self>, shard: Shard, part: PathBuf, allocation: Allocation) -> Result<()> {
        let split = self.as_split()?;
        let options = RunOptions {
            folder: Some(part.clone()),
            concurrency: self.concurrency.unwrap_or(allocation.concurrency(&split.settings.games)).into(),
            stop: stop_on_interrupt()?,
            signal_delay: SIGNAL_DELAY,
            ..self.run_options()
        };
        play_shard(&split, shard, &part, options).map_err(explain_shard)
    }

    fn wants_json(&self) -> bool {
        self.json
    }
}

fn play_shard(
    split: &SplitTuning,
    shard: Shard,
    part: &Path,
    options: RunOptions,
) -> Result<(), ClusterError> {
    let (folder, stop) = (Folder::of_part(part)?, options.stop.clone());
    let describe = |values: &[f64]| assignments(&split.settings.parameters, values, "");
    let mut run = split.join(&folder)?;
    if !run.is_over() {
        let mut tuning = Tuning::open(split.settings.clone(), options, tell)?;
        run = Dealer::new(run, &folder, shard, stop)?.play(|pairs| {
            let pairs = pairs.inspect(|(pair, values)| {
                output::note(format_args!("pair {}: {}", pair + 1, describe(values)))
            });
            tuning.play_dealt(pairs, |_, event| match event {
                Event::Notice(notice) => tell(notice),
                Event::Game(game) => forfeit(game).into_iter().for_each(output::warn),
            })
        })?;
    }
    output::note(format_args!("the run is over after {} games", run.counted_games()));
    Ok(())
}

fn forfeit(game: &PlayedGame) -> Option<String> {
    matches!(game.ending, Ending::Forfeit(_))
        .then(|| format!("game {} was forfeited ({})", game.number, game.reason))
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.settings()?;
    let page_file = args.claim(Claims::default(), &settings)?;
    let options = RunOptions { stop: stop_on_interrupt()?, ..args.run_options() };
    let mut tuning = Tuning::open(settings, options, tell).map_err(explain)?;
    let played = play(&mut tuning).map_err(|error| match error {
        MatchError::Stopped => interrupted(args.out.is_some()),
        error => explain(error),
    });
    if tuning.has_only_forfeits() {
        return played;
    }
    warning(&tuning).into_iter().for_each(output::warn);
    show(&report(&tuning), args.json, page_file.as_ref()).and(played)
}

/// On a terminal the values are redrawn in place. Elsewhere they get a line now and then.
fn play(tuning: &mut Tuning) -> Result<(), MatchError> {
    let (pairs, mut shown) = (tuning.settings().pairs(), tuning.pairs());
    let bar = output::progress_bar(2 * (pairs - shown), "games");
    let played = tuning.play(|tuning, event| match event {
        Event::Notice(notice) => bar.suspend(|| tell(notice)),
        Event::Game(game) => {
            forfeit(game).inspect(|warning| bar.suspend(|| output::warn(warning)));
            let values = assignments(&tuning.settings().parameters, tuning.values(), "");
            bar.set_message(values.clone());
            bar.inc(1);
            let is_due = tuning.pairs() >= shown + pairs.div_ceil(FINE_STAGES as u64);
            if bar.is_hidden() && is_due && !tuning.has_only_forfeits() {
                shown = tuning.pairs();
                output::note(format_args!("{} of {} games: {values}", 2 * shown, 2 * pairs));
            }
        }
    });
    bar.finish_and_clear();
    played
}
