//! `fivefold tune`.

use std::path::PathBuf;

use anyhow::Result;

use super::claims::{Claims, Force, Kind};
use super::interrupt::stop_on_interrupt;
use super::matches::setup::{Comparison, Setup};
use super::matches::{explain, interrupted, tell};
use super::output;
use super::results::show;
use crate::arena::tuning::{JOURNAL_FILE, Parameter, Tuning, TuningSettings};
use crate::arena::{Ending, Event, MatchError, RunOptions};
use crate::report::tuning::{FINE_STAGES, assignments, report};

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
    /// How many games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Running")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    concurrency: u16,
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
}

pub fn run(args: Args) -> Result<()> {
    let (settings, mut claims) = (args.settings()?, Claims::default().with(args.force));
    claims.read(args.setup.openings_file())?;
    claims.read(settings.games.engines.iter().flat_map(|engine| engine.files()))?;
    if let Some(out) = &args.out {
        claims.keep_folder(out, &[JOURNAL_FILE])?;
    }
    let page_file = claims.replace_if_given(args.html.as_deref(), Kind::Page)?;
    let options = RunOptions {
        folder: args.out.clone(),
        concurrency: args.concurrency.into(),
        allow_refusals: args.allow_refusals,
        stop: stop_on_interrupt()?,
        ..RunOptions::default()
    };
    let mut tuning = Tuning::open(settings, options, tell).map_err(explain)?;
    let played = play(&mut tuning).map_err(|error| match error {
        MatchError::Stopped => interrupted(args.out.is_some()),
        error => explain(error),
    });
    if tuning.has_only_forfeits() {
        return played;
    }
    if tuning.identical_pairs() == tuning.pairs() {
        output::warn(
            "both games of every pair had the same moves, so the engine may be ignoring these options",
        );
    }
    show(&report(&tuning), args.json, page_file.as_ref()).and(played)
}

/// On a terminal the values are redrawn in place. Elsewhere they get a line now and then.
fn play(tuning: &mut Tuning) -> Result<(), MatchError> {
    let (pairs, mut shown) = (tuning.settings().pairs(), tuning.pairs());
    let bar = output::progress_bar(2 * (pairs - shown), "games");
    let played = tuning.play(|tuning, event| match event {
        Event::Notice(notice) => bar.suspend(|| tell(notice)),
        Event::Game(game) => {
            if let Ending::Forfeit(_) = game.ending {
                bar.suspend(|| {
                    output::warn(format_args!("game {} was forfeited ({})", game.number, game.reason))
                });
            }
            let values = assignments(tuning, "");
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
