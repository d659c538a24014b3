//! `fivefold play`.

mod arguments;
mod command;
mod console;
mod session;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::claims::Force;
use super::options::{self, ThreadOptions};
use super::position::PositionArgs;
use crate::book::Book;
use crate::engine::{Engine, Strength};
use crate::game::opening::{Opening, OpeningRule};
use crate::play::{GameFiles, HumanGame, HumanSides};
use console::Console;
use session::{PlayOptions, Session};

/// Play at the terminal: against the engine, against a friend, or watching the engine
///
/// Type moves like h8, and `help` for the other commands. A game can start from any position.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold play
  fivefold play --side white --rule renju --strength 3
  fivefold play --opening-rule soosyrv
  fivefold play game.sgf --move 20 --side both")]
#[command(mut_arg("force", |force| force.help("Let `save` replace a file without asking, unless it was loaded")))]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Open by a tournament rule: pro, long-pro, swap, swap2, rif, yamaguchi, soosyrv or taraguchi
    ///
    /// It sets the default of --rule, to standard or renju.
    #[arg(long, value_name = "R", conflicts_with_all = ["game", "moves"])]
    opening_rule: Option<OpeningRule>,
    /// Which side people play. Under an opening rule, Black starts, and a swap may change the colours
    #[arg(
        long,
        visible_alias = "colour",
        alias = "color",
        value_enum,
        ignore_case = true,
        default_value = "black"
    )]
    side: HumanSides,
    /// The engine's time for a move, like 500ms or 2s
    #[arg(long, value_name = "T", default_value = "1s", value_parser = options::parse_time)]
    time: Duration,
    /// The engine's level, from 1 for a child to 10 for full strength
    #[arg(long, value_name = "LEVEL", default_value_t = Strength::FULL)]
    strength: Strength,
    /// The opening book, or a proof, which only level 10 plays from [default: the embedded one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Search for every move
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
    /// Seeds the choice of book moves, and the mistakes of a level below 10 [default: new for each run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadOptions,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args) -> Result<()> {
    let game = args.opening_rule.map_or_else(|| resume(&args), |rule| open_by(rule, &args))?;
    let mut files = GameFiles::default();
    files.start_game(args.position.file(), args.position.only_game());
    let mut engine = Engine::new();
    engine.set_book(match &args.book {
        Some(path) => Some(Arc::new(Book::load(path)?)),
        None => (!args.no_book).then(Book::embedded),
    });
    engine.set_threads(args.threads.count());
    engine.set_seed(args.seed.unwrap_or_else(|| RandomState::new().hash_one(())));
    let Args { time, strength, .. } = args;
    let options = PlayOptions { reading: args.position.reading, time, strength, force: args.force.force };
    Session::new(game, files, engine, options, Console::open()?).run()
}

fn resume(args: &Args) -> Result<HumanGame> {
    let record = args.position.record()?;
    let (moves, turn) = (args.position.move_count(&record)?, args.position.position_in(&record)?.turn());
    let mut game = HumanGame::resume(record, moves, args.side);
    game.set_turn(turn);
    Ok(game)
}

fn open_by(rule: OpeningRule, args: &Args) -> Result<HumanGame> {
    let words =
        args.position.words().context("--opening-rule starts a new game, so it takes no file or set-up")?;
    let board = args.position.reading.board;
    let opening = Opening::new(rule, board.size(), board.rule.unwrap_or(rule.usual_rule()))?;
    Ok(HumanGame::open(opening, &words, args.side)?)
}
