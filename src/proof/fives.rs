//! Where a five can be made, and where it can be stopped.
//!
//! These are the only two facts about the game that the checker adds to the rules, and it needs them for speed.

use crate::game::{Colour, Content, Position};
use crate::grid::{Direction, Point};

/// Every point on which `colour` would win.
pub fn winning_points(position: &Position, colour: Colour) -> Vec<Point> {
    position.empty_points().filter(|&point| position.would_win(point, colour)).collect()
}

/// The points on which `colour` would win with a row through its `stone`, among others.
///
/// Such a point touches an end of one of the stone's rows. A stone gives its owner no other new way to win, and
/// gives the opponent none.
pub fn winning_points_by(position: &Position, stone: Point, colour: Colour) -> Vec<Point> {
    row_ends(position, stone, colour).filter(|&point| position.would_win(point, colour)).collect()
}

/// The points on which a stone might stop `colour` from winning on `five`: that point, and in caro the row's ends.
pub fn possible_blocks(position: &Position, five: Point, colour: Colour) -> Vec<Point> {
    let mut points = vec![five];
    if position.rule().is_caro() {
        points.extend(row_ends(position, five, colour));
    }
    points
}

/// In each of the eight directions from `centre`, the first point that holds no stone of `colour`.
fn row_ends(position: &Position, centre: Point, colour: Colour) -> impl Iterator<Item = Point> {
    let rays = Direction::ALL.into_iter().flat_map(|direction| [(direction, -1), (direction, 1)]);
    rays.filter_map(move |(direction, sign)| {
        (1..)
            .map_while(|distance| position.size().step(centre, direction, sign * distance))
            .find(|&point| position.content(point) != Content::Stone(colour))
    })
}
