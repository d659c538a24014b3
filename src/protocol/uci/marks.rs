//! `marks`: what a board shows beside its stones.

use super::position::GameState;
use crate::grid::Point;

/// Each keyword is left out if it has no points.
pub fn marks(game: &GameState) -> String {
    let position = &game.position;
    let list = |keyword: &str, points: Vec<Point>| {
        let names = position.size().names(&points).join(" ");
        if points.is_empty() { names } else { format!(" {keyword} {names}") }
    };
    let marks = match (game.foul, position.winning_row()) {
        (Some((point, _)), _) => list("foul", vec![point]),
        (None, Some((_, row))) => list("row", row),
        (None, None) => list("forbidden", position.forbidden_points().collect()),
    };
    format!("marks{marks}")
}
