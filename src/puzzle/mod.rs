//! Classic board puzzles: the shortest route through a maze, and the knight's tour. Both move a [`Piece`].

mod maze;
mod piece;
mod route;
mod tour;

pub use maze::{Maze, MazeError};
pub use piece::{Piece, Square};
pub use route::shortest_route;
pub use tour::knights_tour;
