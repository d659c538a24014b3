//! The contexts of a position, under which the search records what it learns.
//!
//! A stone seldom matters far from where it stands, so the same local fight recurs all over the tree, and the network
//! misjudges it in the same way each time. A context is a hash of one such part of the position, and of the side to move.

use crate::eval::{FAVOURITES, Prediction};
use crate::grid::{Bitboard, Cell, Direction};
use crate::threats::Board;

/// How far along its lines a cell's surroundings reach.
const RADIUS: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context(u32);

#[derive(Clone, Copy)]
pub struct Contexts {
    /// The side to move alone.
    pub turn: Context,
    /// The cells of the last move and of the one before it, and then each with the stones around it.
    pub recent_cells: [Context; 2],
    pub recent_surroundings: [Context; 2],
    /// The moves that the policy likes best, each with the patterns on its cell. The eval rests on whether they work.
    pub favourites: [Context; FAVOURITES],
    /// The first of them, with the stones around it.
    pub best_surroundings: Context,
}

impl Contexts {
    #[inline(always)]
    pub fn new<const WORDS: usize>(board: &Board<WORDS>, prediction: &Prediction) -> Self {
        let turn = Context(board.turn() as u32 + 1);
        // Only near the root is there no last move, and any cell will do for that.
        let [last, earlier] = board.recent_moves().map(Option::unwrap_or_default);
        let favourites = prediction.favourites();
        let at = |kind: usize, cell: Cell| turn.with((kind * Cell::COUNT + cell.index()) as u64);
        let around = |kind, cell| at(kind, cell).with(surroundings(board, cell));
        Self {
            turn: turn.with(u64::MAX),
            recent_cells: [at(0, last), at(1, earlier)],
            recent_surroundings: [around(0, last), around(1, earlier)],
            favourites: favourites.map(|cell| at(2, cell).with(board.shape(cell).all_patterns().into())),
            best_surroundings: around(3, favourites[0]),
        }
    }
}

impl Context {
    /// A narrower context, which also depends on `detail`.
    #[inline(always)]
    pub fn with(self, detail: u64) -> Self {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        Self(((detail ^ u64::from(self.0) << u32::BITS).wrapping_mul(GOLDEN_RATIO) >> u32::BITS) as u32)
    }

    /// One of `count` slots. A collision only adds noise to what is learned.
    #[inline(always)]
    pub fn slot(self, count: usize) -> usize {
        ((u64::from(self.0) * count as u64) >> u32::BITS) as usize
    }
}

#[inline(always)]
fn surroundings<const WORDS: usize>(board: &Board<WORDS>, cell: Cell) -> u64 {
    let line = |direction| board.lines().span(Bitboard::<WORDS>::point(cell), direction).within(RADIUS);
    Direction::ALL.into_iter().fold(0, |lines, direction| lines << u16::BITS | line(direction))
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::eval::{Evaluator, Weights};
    use crate::game::{Position, Rule};
    use crate::grid::Size;

    /// A fight in the middle, and then the same with a pair of stones far away, and another fight.
    pub const FIGHT: &str = "h8i9i7g9";
    pub const SAME_FIGHT: &str = "a1o15h8i9i7g9";
    pub const OTHER_FIGHT: &str = "e5d4f5f6";

    pub fn set_up(moves: &str) -> (Board<4>, Contexts) {
        let points = Size::default().parse_points(moves).unwrap();
        let board = Board::new(&Position::from_moves(Size::default(), Rule::Freestyle, &points).unwrap());
        let contexts = Contexts::new(&board, &Evaluator::new(&Weights::embedded(), &board).predict(&board));
        (board, contexts)
    }

    #[test]
    fn surroundings_see_near_stones_and_not_distant_ones() {
        let around_last = |moves| set_up(moves).1.recent_surroundings[0];
        assert_eq!(around_last(FIGHT), around_last(SAME_FIGHT));
        assert_ne!(around_last(FIGHT), around_last("g12o15h8i9i7g9"));
    }

    #[test]
    fn the_two_sides_share_no_context() {
        let [black, white] = [FIGHT, "a1i9h8g9i7"].map(|moves| set_up(moves).1);
        assert_ne!(black.turn, white.turn);
        assert!(black.favourites.iter().all(|context| !white.favourites.contains(context)));
    }
}
