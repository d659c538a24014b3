//! A rule and a size of board. A job keeps its game as a list of moves, and borrows a board or an engine for it.

use std::cell::RefCell;

use fivefold::engine::{Engine, Limits, Report};
use fivefold::game::{Position, Rule};
use fivefold::grid::{Bitboard, Cell, Point, Size};

/// Wide enough for any board.
const WORDS: usize = 8;
pub type Bits = Bitboard<WORDS>;
pub type Board = fivefold::threats::Board<WORDS>;

thread_local! {
    static BOARDS: RefCell<Vec<(Variant, Box<Board>)>> = const { RefCell::new(Vec::new()) };
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new());
}

#[derive(Clone, Copy, PartialEq)]
pub struct Variant {
    pub rule: Rule,
    pub side: usize,
}

impl Variant {
    pub fn size(self) -> Size {
        Size::square(self.side).expect("the pool has checked the side")
    }

    pub fn area(self) -> usize {
        self.side * self.side
    }

    /// The cell's place among the board's points, row by row.
    pub fn index(self, cell: Cell) -> usize {
        let point = Bits::point(cell);
        usize::from(point.y) * self.side + usize::from(point.x)
    }

    pub fn position(self, moves: &[Cell]) -> Position {
        Position::from_moves(self.size(), self.rule, &points(moves)).expect("the moves are on empty points")
    }

    /// Lends the board after `moves`. One board for each thread stays in the cache, which repays playing moves again.
    pub fn with_board<T>(self, moves: &[Cell], work: impl FnOnce(&mut Board) -> T) -> T {
        BOARDS.with_borrow_mut(|boards| {
            let index = boards.iter().position(|(other, _)| *other == self).unwrap_or_else(|| {
                boards.push((self, Box::new(Board::new(&self.position(&[])))));
                boards.len() - 1
            });
            let board = &mut *boards[index].1;
            let is_same =
                |&(ply, &cell): &(usize, &Cell)| ply < board.ply() && board.step(ply).cell == Some(cell);
            let common = moves.iter().enumerate().take_while(is_same).count();
            (common..board.ply()).for_each(|_| board.undo());
            moves[common..].iter().for_each(|&cell| board.play(cell));
            work(board)
        })
    }

    /// The engine's own search, without its bonus for threats.
    pub fn alpha_beta(self, moves: &[Cell], nodes: u64) -> Report {
        let (position, limits) = (self.position(moves), Limits::nodes(nodes));
        ENGINE.with_borrow_mut(|engine| engine.label(&position, &limits)).expect("the board is not full")
    }
}

pub fn cells(points: &[Point]) -> Vec<Cell> {
    points.iter().copied().map(Bits::cell).collect()
}

pub fn points(cells: &[Cell]) -> Vec<Point> {
    cells.iter().copied().map(Bits::point).collect()
}
