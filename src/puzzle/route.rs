//! The shortest route, by breadth-first search.

use std::collections::VecDeque;
use std::iter;
use std::num::NonZeroU32;

use super::{Maze, Piece, Square};

/// The squares of a shortest route, from the start to the goal, or `None` if there is no way through.
pub fn shortest_route(maze: &Maze, piece: Piece) -> Option<Vec<Square>> {
    let field = &maze.field;
    // Each square reached holds the index of the square before it, plus one.
    let mut came_from: Vec<Option<NonZeroU32>> = vec![None; field.is_open.len()];
    let mut frontier = VecDeque::from([maze.start]);
    while came_from[field.index(maze.goal)].is_none() {
        let from = frontier.pop_front()?;
        for to in piece.moves(field, from).filter(|&to| to != maze.start) {
            came_from[field.index(to)].get_or_insert_with(|| {
                frontier.push_back(to);
                NonZeroU32::MIN.saturating_add(field.index(from) as u32)
            });
        }
    }
    let before = |&square: &Square| Some(field.square(came_from[field.index(square)]?.get() as usize - 1));
    let mut route: Vec<Square> = iter::successors(Some(maze.goal), before).collect();
    route.reverse();
    Some(route)
}
