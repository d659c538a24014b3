//! The bot that most people write first, as a Gomocup engine for freestyle. docs/levels.md rates it among the levels.
//!
//! It searches nothing. Each window of five cells that holds one colour alone adds to the score of its empty points.
//!
//! ```sh
//! cargo build --release --example window_bot
//! fivefold match --engine target/release/examples/window_bot --engine pbrain-fivefold option.strength=30
//! ```

use std::error::Error;
use std::io;

use fivefold::game::{Colour, Content, Position, Rule};
use fivefold::grid::{Point, Size};

/// Freestyle treats the colours alike, so it need not know which it has.
const OWN: Colour = Colour::Black;
/// A window is worth this many times more for each stone in it.
const GROWTH: u32 = 12;

fn main() -> Result<(), Box<dyn Error>> {
    let mut board = Position::new(Size::default(), Rule::Freestyle);
    for line in io::stdin().lines() {
        let line = line?;
        match line.trim().split([' ', ',']).collect::<Vec<_>>()[..] {
            ["START", side] => {
                board = Position::new(side.parse()?, Rule::Freestyle);
                println!("OK");
            }
            ["RESTART"] => {
                board = Position::new(board.size(), Rule::Freestyle);
                println!("OK");
            }
            ["ABOUT"] => println!("name=\"windows\""),
            ["BOARD"] => board = Position::new(board.size(), Rule::Freestyle),
            ["TURN", x, y] => {
                board.place(Point::new(x.parse()?, y.parse()?), !OWN)?;
                answer(&mut board)?;
            }
            ["BEGIN" | "DONE"] => answer(&mut board)?,
            ["INFO", ..] => {}
            ["END"] => break,
            [x, y, owner] => {
                board.place(Point::new(x.parse()?, y.parse()?), if owner == "1" { OWN } else { !OWN })?
            }
            _ => println!("UNKNOWN {line}"),
        }
    }
    Ok(())
}

fn answer(board: &mut Position) -> Result<(), Box<dyn Error>> {
    let best = best_move(board, OWN).ok_or("the board is full")?;
    board.place(best, OWN)?;
    println!("{},{}", best.x, best.y);
    Ok(())
}

/// The point with the highest score for `side`, unless the board is full.
pub fn best_move(board: &Position, side: Colour) -> Option<Point> {
    board.empty_points().max_by_key(|&point| score(board, point, side))
}

/// The worth of all the windows through `point`.
fn score(board: &Position, point: Point, side: Colour) -> u32 {
    let window = |(dx, dy): (i32, i32), start: i32| {
        let cell = |step| board.size().point(i32::from(point.x) + step * dx, i32::from(point.y) + step * dy);
        let cells: Vec<Point> = (start..start + 5).map(cell).collect::<Option<_>>()?;
        let count =
            |colour| cells.iter().filter(|&&cell| board.content(cell) == Content::Stone(colour)).count();
        match (count(side) as u32, count(!side) as u32) {
            // Its own stones count double, so that it wins before it blocks.
            (own, 0) => Some(2 * GROWTH.pow(own)),
            (0, theirs) => Some(GROWTH.pow(theirs)),
            _ => None,
        }
    };
    let lines = [(1, 0), (0, 1), (1, 1), (1, -1)];
    lines.into_iter().flat_map(|line| (-4..=0).filter_map(move |start| window(line, start))).sum()
}
