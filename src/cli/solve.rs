//! `fivefold solve`.

mod account;
mod split;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::claims::{Claims, Force, Kind, Output};
use super::interrupt::stop_on_interrupt;
use super::options::{ThreadOptions, parse_bytes, parse_time};
use super::output;
use super::position::PositionArgs;
use super::results::show;
use super::ticker::Ticker;
use crate::game::{Colour, Position};
use crate::prover::{Answer, Limits};
use crate::record::picture::state;
use crate::report::Report;
use crate::solver::{Method, Options};
use crate::store::Shard;
pub use account::{describe, draw_main_line};

/// Prove a win
///
/// The answer is win, with the main line; no-win, once vcf or vct is exhausted; or unknown, if a limit or Ctrl-C
/// ends the search first.
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold solve h8h9i8a1i9a15
  fivefold solve game.psq --move 30 --method vcf
  fivefold solve --rule renju --black \"h8 j8 i7\" --white \"h9 a1 a15\" --time 5m --proof win.proof
  fivefold solve h8i9i7 --method full --winner black
  fivefold solve --method full --journal empty.journal --proof empty.proof")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// vcf for continuous fours, vct for continuous threats, or full for any moves
    #[arg(long, default_value_t)]
    method: Method,
    /// The side whose win is to be proved. Only full can take the side that is not to move [default: the side to move]
    #[arg(long, value_name = "SIDE")]
    winner: Option<Colour>,
    /// When to give up, like 500ms, 2s or 1h [default: 1m, but none with --nodes or for full]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Give up after this many positions, which on one thread is repeatable
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// The most memory for the search, like 64MiB [default: 512MiB, and 2GiB for full]
    #[arg(long, value_name = "BYTES", value_parser = parse_bytes)]
    memory: Option<u64>,
    /// After a win, write the whole proof, for `fivefold verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// For full: keep what has been proved here. The same command resumes from it
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// For full: beat only share I of K of the defences, and keep the wins in --journal
    #[arg(long, value_name = "I/K", requires = "journal")]
    shard: Option<Shard>,
    /// For full: start from these journals too, such as those of the shards
    #[arg(long, value_name = "JOURNAL", num_args = 1..)]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    threads: ThreadOptions,
    /// Print the result as a line of JSON
    #[arg(long)]
    json: bool,
}

const DEFAULT_TIME: Duration = Duration::from_secs(60);

pub fn run(args: Args) -> Result<()> {
    show(&args.solve()?, args.json, None)
}

impl Args {
    fn solve(&self) -> Result<Report> {
        let (position, options) = self.problem()?;
        let proof_file = self.claim(Claims::default())?;
        let (stop, ticker) = (stop_on_interrupt()?, Ticker::start());
        let tell = |progress: &_| ticker.tell(|| account::standing(progress, position.size()));
        let solution = self.method.solve(&position, &options, &stop, tell)?;
        let elapsed = ticker.elapsed();
        if solution.met_damage {
            output::warn("a journal has torn or damaged records, so what they held was not used");
        }
        // A failure to save does not keep the result from being shown.
        let saved = proof_file.map_or(Ok(()), |file| save(&solution.answer, &file));
        let attacker = self.winner.unwrap_or(position.turn());
        let report = account::report(&position, attacker, self.method, &solution, elapsed)?;
        Ok(Report { failure: saved.err().map(|error| format!("{error:#}")), ..report })
    }

    fn problem(&self) -> Result<(Position, Options)> {
        let (position, is_full) = (self.position.position()?, self.method == Method::Full);
        ensure!(position.outcome().is_none(), "the game is over. {}", state(&position));
        ensure!(
            is_full || self.winner.is_none_or(|winner| winner == position.turn()),
            "{} is to move, so a win for {} needs --method full",
            position.turn(),
            !position.turn()
        );
        ensure!(is_full || self.journal.is_none() && self.merge.is_empty(), "journals need --method full");
        let usual = if is_full { Options::default().limits } else { Limits::default() };
        let limits = Limits {
            time: self.time.or((self.nodes.is_none() && !is_full).then_some(DEFAULT_TIME)),
            nodes: self.nodes,
            memory: self.memory.map_or(usual.memory, |bytes| usize::try_from(bytes).unwrap_or(usize::MAX)),
            stopwatch: None,
        };
        let options = Options {
            winner: self.winner,
            limits,
            threads: self.threads.count(),
            journal: self.journal.clone(),
            merged: self.merge.clone(),
            shard: self.shard.unwrap_or_default(),
        };
        Ok((position, options))
    }

    /// Returns the proof's file.
    fn claim(&self, claims: Claims) -> Result<Option<Output>> {
        let mut claims = claims.with(self.force);
        claims.read(self.position.file())?;
        claims.read(&self.merge)?;
        self.journal.iter().try_for_each(|path| claims.keep(path))?;
        claims.replace_if_given(self.proof.as_deref(), Kind::Proof)
    }
}

fn save(answer: &Answer, file: &Output) -> Result<()> {
    let Answer::Win(proof) = answer else {
        output::note(format_args!("there is no proof, so {} was not written", file.path().display()));
        return Ok(());
    };
    file.write(proof.to_string())
}
