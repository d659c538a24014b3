//! The commands. Only this module touches the process's own streams and exit status.

// `.clippy.toml` lists the ways to write a file without claiming it.
#![deny(clippy::disallowed_methods)]

mod analyse;
mod bench;
mod book;
mod claims;
mod cluster;
mod collection;
mod completions;
mod conform;
mod convert;
mod game_filter;
mod help;
mod input;
mod interrupt;
mod matches;
mod opening;
mod openings;
mod options;
mod output;
mod play;
mod position;
mod queens;
mod rate;
mod results;
mod review;
mod route;
mod selfplay;
mod serve;
mod sharding;
mod show;
mod solve;
mod study;
#[cfg(test)]
mod tests;
mod ticker;
mod tour;
mod train;
mod tune;
mod verify;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::{panic, thread};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::report::{figures, table};

/// The main thread may have only 1 MiB on Windows, which the longest lines of a search or proof could fill.
const STACK_BYTES: usize = 8 << 20;

/// A gomoku and renju engine, match runner and N-queens counter.
///
/// With no command, it is the engine itself, and speaks Gomocup, Yixin or UCI on standard input and output.
#[derive(Debug, Parser)]
#[command(name = "fivefold", bin_name = "fivefold", version)]
#[command(after_help = "Examples:
  fivefold play
  fivefold analyse h8i9j7 --time 5s
  fivefold match --engine pbrain-fivefold --engine random --games 10
  fivefold queens count 16

Each command's --help has more.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    Queens(queens::Args),
    Match(matches::Args),
    Rate(rate::Args),
    Tune(tune::Args),
    Conform(conform::Args),
    Show(show::Args),
    Convert(convert::Args),
    Review(review::Args),
    Play(play::Args),
    Tour(tour::Args),
    Route(route::Args),
    Solve(solve::Args),
    Verify(verify::Args),
    Book(book::Args),
    Study(study::Args),
    Openings(openings::Args),
    Analyse(analyse::Args),
    Bench(bench::Args),
    Selfplay(selfplay::Args),
    Train(train::Args),
    Completions(completions::Args),
    Cluster(cluster::Args),
}

/// Runs `fivefold`.
pub fn main() -> ExitCode {
    match thread::Builder::new().name("command".into()).stack_size(STACK_BYTES).spawn(run_command) {
        Ok(command) => command.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
        Err(_) => run_command(),
    }
}

fn run_command() -> ExitCode {
    // Windows's shells leave wildcards to the program.
    let matches = help::grouped(Arguments::command()).get_matches_from(wild::args_os());
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    exit_status(match arguments.command {
        None => serve::run(),
        Some(Command::Queens(args)) => queens::run(args),
        Some(Command::Match(args)) => matches::run(args),
        Some(Command::Rate(args)) => rate::run(args),
        Some(Command::Tune(args)) => tune::run(args),
        Some(Command::Conform(args)) => conform::run(args),
        Some(Command::Show(args)) => show::run(args),
        Some(Command::Convert(args)) => convert::run(args),
        Some(Command::Review(args)) => review::run(args),
        Some(Command::Play(args)) => play::run(args),
        Some(Command::Tour(args)) => tour::run(args),
        Some(Command::Route(args)) => route::run(args),
        Some(Command::Solve(args)) => solve::run(args),
        Some(Command::Verify(args)) => verify::run(args),
        Some(Command::Book(args)) => book::run(args),
        Some(Command::Study(args)) => study::run(args),
        Some(Command::Openings(args)) => openings::run(args),
        Some(Command::Analyse(args)) => analyse::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Selfplay(args)) => selfplay::run(args),
        Some(Command::Train(args)) => train::run(args),
        Some(Command::Completions(args)) => completions::run(&args, Arguments::command()),
        Some(Command::Cluster(args)) => cluster::run(args),
    })
}

/// Runs `pbrain-fivefold`. It ignores its arguments, since some GUIs pass flags meant for other engines.
pub fn engine_main() -> ExitCode {
    exit_status(serve::run())
}

fn exit_status(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            // If stderr is closed too, the status is all that can be reported.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
