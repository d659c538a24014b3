//! `fivefold play`.

mod command;
mod console;
mod game;
mod session;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use anyhow::Result;

use super::options::{self, ThreadOptions};
use super::position::PositionArgs;
use crate::engine::{Engine, Strength};
use crate::game::{ByColour, Colour};
use console::Console;
use game::Game;
use session::{Session, Settings};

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
    side: Side,
    /// The engine's time for a move, like 500ms or 2s
    #[arg(long, value_name = "T", default_value = "1s", value_parser = options::parse_time)]
    time: Duration,
    /// The engine's level, from 1 for beginners to 10
    #[arg(long, value_name = "LEVEL", default_value_t = Strength::FULL)]
    strength: Strength,
    /// Seeds the mistakes of a level below 10 [default: new for each run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Side {
    /// You move first
    Black,
    /// The engine moves first
    White,
    /// Two people play
    Both,
    /// The engine plays itself
    None,
}

pub fn run(args: Args) -> Result<()> {
    let record = args.position.record()?;
    let (moves, turn) = (args.position.move_count(&record)?, args.position.position_in(&record)?.turn());
    let is_person = ByColour::from_fn(|colour| match args.side {
        Side::Black => colour == Colour::Black,
        Side::White => colour == Colour::White,
        Side::Both => true,
        Side::None => false,
    });
    let mut game = Game::new(record, moves, is_person);
    game.give_turn(turn);
    let mut engine = Engine::new();
    engine.set_threads(args.threads.count());
    engine.set_seed(args.seed.unwrap_or_else(|| RandomState::new().hash_one(())));
    let settings = Settings { reading: args.position.reading, time: args.time, strength: args.strength };
    Session::new(game, engine, settings, Console::open()?).run()
}
