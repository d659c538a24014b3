//! `fivefold conform`.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;

use super::interrupt::stop_on_interrupt;
use super::matches::engines::{self, EngineLimits, parse_memory};
use super::options::{BoardOptions, parse_time};
use super::results::show;
use crate::arena::conformance::{Trial, Verdict};
use crate::arena::{MatchError, Protocol};
use crate::report::conformance::report;

/// Try an engine against the Gomocup protocol
///
/// Each check starts the engine anew, and uses it as Piskvork or Gomocup's judge would. The exit status is 1 if a required
/// check fails.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold conform ./pbrain-mine
  fivefold conform \"python3 'my bot.py'\" dir=bots --rule renju --memory 70MiB")]
pub struct Args {
    /// The engine's command line, and then any dir=FOLDER or option.KEY=VALUE
    #[arg(value_name = "CMD", required = true)]
    engine: Vec<String>,
    #[command(flatten)]
    board: BoardOptions,
    /// The memory that the engine may use [default: 350MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// How late a move may be [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    tolerance: Option<Duration>,
    /// How long the engine may take to start [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    startup: Option<Duration>,
    /// Print the result as JSON, with every dialogue in full
    #[arg(long)]
    json: bool,
}

impl Args {
    fn trial(&self) -> Result<Trial> {
        let plain = Trial::new(engines::config(&self.engine, &EngineLimits::default(), Protocol::Gomocup)?);
        let size = self.board.size();
        ensure!(
            plain.engine.protocol == Protocol::Gomocup,
            "only a program that speaks Gomocup can be tried"
        );
        ensure!(
            size.width().min(size.height()) >= Trial::LEAST_SIDE,
            "--size: the checks need a side of at least {}",
            Trial::LEAST_SIDE
        );
        Ok(Trial {
            rule: self.board.rule(),
            size,
            memory: self.memory.or(plain.engine.memory).unwrap_or(plain.memory),
            tolerance: self.tolerance.unwrap_or(plain.tolerance),
            startup: self.startup.unwrap_or(plain.startup),
            ..plain
        })
    }
}

pub fn run(args: Args) -> Result<()> {
    let (trial, stop, spinner) = (args.trial()?, stop_on_interrupt()?, ProgressBar::new_spinner());
    let verdicts: Result<Vec<Verdict>, _> = trial
        .run(&stop)
        .inspect(|verdict| spinner.set_message(verdict.as_ref().map_or("", |verdict| verdict.name)))
        .collect();
    spinner.finish_and_clear();
    match verdicts {
        Err(MatchError::Stopped) => bail!("interrupted"),
        verdicts => show(&report(&verdicts?), args.json, None),
    }
}
