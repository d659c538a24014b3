//! `fivefold conform`.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::interrupt::stop_on_interrupt;
use super::matches::engines::{self, EngineLimits, parse_memory};
use super::options::{BoardOptions, parse_time};
use super::output;
use super::table::{Align, columns};
use crate::arena::conformance::{Trial, Verdict};
use crate::arena::{MatchError, Protocol};

/// Of a longer dialogue, the text shows the start and the end.
const DIALOGUE_LINES: [usize; 2] = [10, 14];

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
    let verdicts = match verdicts {
        Err(MatchError::Stopped) => bail!("interrupted"),
        verdicts => verdicts?,
    };
    let failed: Vec<_> = verdicts
        .iter()
        .filter(|verdict| verdict.is_required && verdict.fault.is_some())
        .map(|verdict| verdict.name)
        .collect();
    output::print(if args.json {
        as_json(&verdicts, failed.is_empty()).to_string()
    } else {
        text(&verdicts)
    })?;
    ensure!(failed.is_empty(), "the engine fails required checks: {}", failed.join(", "));
    Ok(())
}

fn text(verdicts: &[Verdict]) -> String {
    let faults = verdicts.iter().filter_map(|verdict| {
        Some(format!("{}: {}\n{}", verdict.name, verdict.fault.as_ref()?, abridged(&verdict.dialogue)))
    });
    let tables = [("Required", true, "FAILED"), ("Optional", false, "lacking")].into_iter().filter_map(
        |(heading, is_required, failed)| {
            let row = |verdict: &Verdict| {
                ["", verdict.name, if verdict.fault.is_some() { failed } else { "ok" }, verdict.demand]
            };
            let rows: Vec<_> =
                verdicts.iter().filter(|verdict| verdict.is_required == is_required).map(row).collect();
            (!rows.is_empty()).then(|| format!("{heading}\n{}", columns(&rows, &[Align::Left])))
        },
    );
    faults.chain(tables).collect::<Vec<_>>().join("\n\n")
}

/// An engine's lines must not act on the terminal.
fn abridged(dialogue: &str) -> String {
    let mut lines: Vec<String> = dialogue.lines().map(|line| line.replace(char::is_control, " ")).collect();
    let [first, last] = DIALOGUE_LINES;
    if lines.len() > first + last + 1 {
        let left_out = first..lines.len() - last;
        lines.splice(left_out.clone(), [format!("          ({} more lines)", left_out.len())]);
    }
    lines.join("\n")
}

fn as_json(verdicts: &[Verdict], has_passed: bool) -> Value {
    let check = |verdict: &Verdict| {
        json!({
            "name": verdict.name,
            "demand": verdict.demand,
            "required": verdict.is_required,
            "passed": verdict.fault.is_none(),
            "fault": verdict.fault,
            "dialogue": verdict.dialogue,
        })
    };
    json!({ "passed": has_passed, "checks": verdicts.iter().map(check).collect::<Value>() })
}
