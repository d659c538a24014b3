//! `fivefold solve`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::claims::{Claims, Force, Kind, Output};
use super::interrupt::stop_on_interrupt;
use super::options::{parse_bytes, parse_time};
use super::output;
use super::position::PositionArgs;
use crate::game::Position;
use crate::proof::Proof;
use crate::prover::{Answer, Limits, Method, Solution, solve_with};
use crate::record::Record;
use crate::record::picture::{Figure, state};

/// Prove a win for the side to move
///
/// The answer is win, with the main line; no-win, once the method is exhausted; or unknown, if a limit or Ctrl-C
/// ends the search first.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold solve h8h9i8a1i9a15
  fivefold solve game.psq --move 30 --method vcf
  fivefold solve --rule renju --black \"h8 j8 i7\" --white \"h9 a1 a15\" --time 5m --proof win.proof")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// vcf for continuous fours, or vct for continuous threats
    #[arg(long, default_value_t)]
    method: Method,
    /// When to give up, like 500ms, 2s or 1h [default: 1m, unless --nodes is given]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Give up after this many positions, which is repeatable
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// The most memory for the search, like 64MiB [default: 512MiB]
    #[arg(long, value_name = "BYTES", value_parser = parse_bytes)]
    memory: Option<u64>,
    /// After a win, write the whole proof, for `fivefold verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// The most threads to use. The search needs only one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the result as a line of JSON
    #[arg(long)]
    json: bool,
}

const DEFAULT_TIME: Duration = Duration::from_secs(60);

pub fn run(args: Args) -> Result<()> {
    let position = args.position.position()?;
    ensure!(position.outcome().is_none(), "the game is over. {}", state(&position));
    let mut claims = Claims::default().with(args.force);
    claims.read(args.position.file())?;
    let proof_file = claims.replace_if_given(args.proof.as_deref(), Kind::Proof)?;
    let stop = stop_on_interrupt()?;

    let started = Instant::now();
    let solution = solve_with(&position, args.method, &args.limits(), &stop);
    let elapsed = started.elapsed();

    // Both saving and printing are tried before either error is returned, so one failure does not lose the result.
    let saved = proof_file.map_or(Ok(()), |file| save(&solution.answer, &file));
    let printed = output::print(if args.json {
        serde_json::to_string(&Summary::new(&position, args.method, &solution, elapsed))?
    } else {
        let account = describe(&position, args.method, &solution.answer)?;
        format!("{account}\n{} nodes in {:.2} s", solution.nodes, elapsed.as_secs_f64())
    });
    saved?;
    Ok(printed?)
}

impl Args {
    fn limits(&self) -> Limits {
        let time = self.time.or(self.nodes.is_none().then_some(DEFAULT_TIME));
        let memory = self.memory.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        Limits {
            time,
            nodes: self.nodes,
            memory: memory.unwrap_or(Limits::default().memory),
            stopwatch: None,
        }
    }
}

fn save(answer: &Answer, file: &Output) -> Result<()> {
    let Answer::Win(proof) = answer else {
        output::note(format_args!("there is no proof, so {} was not written", file.path().display()));
        return Ok(());
    };
    file.write(proof.to_string())
}

pub fn describe(position: &Position, method: Method, answer: &Answer) -> Result<String> {
    let (side, means) = (position.turn(), if method == Method::Vcf { "fours" } else { "threats" });
    Ok(match answer {
        Answer::Win(proof) => format!("win: {side} wins by continuous {means}\n{}", draw_main_line(proof)?),
        Answer::NoWin => format!("no-win: {side} has no win by continuous {means}"),
        Answer::Unknown(shortage) => format!("unknown: {shortage}"),
    })
}

/// The main line, as numbered stones and as names.
pub fn draw_main_line(proof: &Proof) -> Result<String> {
    let (line, mut record) = (proof.main_line(), Record::from_setup(proof.position()));
    record.add_line(0, &line)?;
    let board = Figure::new(&record, line.len(), &record.final_position()).text(output::text_style());
    Ok(format!("{board}\nMain line: {}", record.size().names(&line).join(" ")))
}

#[derive(Serialize)]
struct Summary {
    result: &'static str,
    attacker: &'static str,
    method: String,
    line: Vec<String>,
    /// The size of the proof.
    steps: Option<usize>,
    /// Why the result is unknown.
    reason: Option<String>,
    nodes: u64,
    seconds: f64,
}

impl Summary {
    fn new(position: &Position, method: Method, solution: &Solution, elapsed: Duration) -> Self {
        let (proof, shortage) = match &solution.answer {
            Answer::Win(proof) => (Some(proof), None),
            Answer::NoWin => (None, None),
            Answer::Unknown(shortage) => (None, Some(shortage)),
        };
        Self {
            result: solution.answer.name(),
            attacker: position.turn().name(),
            method: method.to_string(),
            line: position.size().names(&proof.map(Proof::main_line).unwrap_or_default()),
            steps: proof.map(Proof::step_count),
            reason: shortage.map(ToString::to_string),
            nodes: solution.nodes,
            seconds: elapsed.as_secs_f64(),
        }
    }
}
