//! A bot that answers positions: it reads a game's moves from each line, and prints its reply.
//!
//! ```sh
//! echo "h8 i9 j7" | cargo run --release --example bot -- renju [BOOK [WEIGHTS]]
//! ```

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{env, io};

use fivefold::book::Book;
use fivefold::engine::{Choice, Engine, Limits, Weights};
use fivefold::game::{Outcome, Position, Rule};
use fivefold::grid::Size;

const TIME_PER_MOVE: Duration = Duration::from_millis(500);

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let rule = arguments.next().map_or(Ok(Rule::Freestyle), |name| name.parse())?;
    let mut engine = Engine::new();
    engine.set_book(Some(match arguments.next() {
        Some(path) => Arc::new(Book::load(Path::new(&path))?),
        None => Book::embedded(),
    }));
    if let Some(path) = arguments.next() {
        engine.set_weights(Arc::new(Weights::load(Path::new(&path))?));
    }
    for line in io::stdin().lines() {
        println!("{}", reply(&mut engine, rule, &line?).unwrap_or_else(|error| format!("error: {error}")));
    }
    Ok(())
}

fn reply(engine: &mut Engine, rule: Rule, moves: &str) -> Result<String, Box<dyn Error>> {
    let size = Size::default();
    let mut position = Position::new(size, rule);
    size.parse_points(moves)?.into_iter().try_for_each(|point| position.play(point))?;
    match position.outcome() {
        Some(Outcome::Win(winner)) => return Ok(format!("{winner} has won")),
        Some(Outcome::Draw) => return Ok("the game is drawn".to_owned()),
        None => {}
    }
    let choice = engine.choose(&position, &Limits::move_time(TIME_PER_MOVE)).ok_or("the board is full")?;
    let grounds = match &choice {
        Choice::Search(report) => format!("{} at depth {}", report.score(), report.depth),
        _ => "from the book".to_owned(),
    };
    Ok(format!("{} ({grounds})", size.name(choice.point())))
}
