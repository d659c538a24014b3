//! `fivefold play`.

mod command;
mod console;
mod files;
mod session;
mod sides;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::options::{self, ThreadOptions};
use super::output;
use super::position::PositionArgs;
use crate::book::Book;
use crate::engine::{Engine, Strength};
use crate::record::{LiveGame, Record};
use console::Console;
use files::Files;
use session::{PlayOptions, Session};
use sides::HumanSides;

/// Play at the terminal: against the engine, against a friend, or watching the engine
///
/// Type moves like h8, and `help` for the other commands. A game can start from any position.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  fivefold play
  fivefold play --side white --rule renju --strength 3
  fivefold play game.sgf --move 20 --side both")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Which side people play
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
    /// The engine's level, from 1 for beginners to 10
    #[arg(long, value_name = "LEVEL", default_value_t = Strength::FULL)]
    strength: Strength,
    /// The opening book, which only level 10 plays from [default: the embedded one]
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
}

pub fn run(args: Args) -> Result<()> {
    let record = args.position.record()?;
    let (moves, turn) = (args.position.move_count(&record)?, args.position.position_in(&record)?.turn());
    let mut game = take_up(record, moves, args.side);
    game.set_turn(turn);
    let mut files = Files::default();
    files.start_game(args.position.file(), args.position.only_game());
    let mut engine = Engine::new();
    engine.set_book(match &args.book {
        Some(path) => Some(Arc::new(Book::load(path)?)),
        None => (!args.no_book).then(Book::embedded),
    });
    engine.set_threads(args.threads.count());
    engine.set_seed(args.seed.unwrap_or_else(|| RandomState::new().hash_one(())));
    let Args { side: humans, time, strength, .. } = args;
    let options = PlayOptions { reading: args.position.reading, humans, time, strength };
    Session::new(game, files, engine, options, Console::open()?).run()
}

fn take_up(mut record: Record, moves: usize, humans: HumanSides) -> LiveGame {
    if record.has_variations() {
        output::warn("only the main line is loaded, so a game saved under another name has no variations");
    }
    humans.name_players(&mut record);
    LiveGame::resume(&record, moves)
}
