//! The replies that stop a known win by fours.
//!
//! One more stone of the defender's can spoil the win in just four ways:
//!
//! 1. It takes a point that the win uses: a four, or the five that a four threatens.
//! 2. It makes a four, at once or with the blocks that are to come.
//! 3. In renju, it changes whether one of those points is forbidden.
//! 4. In caro, it stands at the end of a five.
//!
//! The points that might do so form the win's *zone*. Each is then tried, and the rest of the board need not be.

use super::fours::{Fours, after};
use crate::game::Colour;
use crate::grid::{Bitboard, Cell};
use crate::threats::{Board, Threat};

impl Fours {
    /// The legal moves among `cells` after which this win fails. The defender is to move, and faces no four.
    pub fn defences<const WORDS: usize>(
        &self,
        board: &mut Board<WORDS>,
        cells: Bitboard<WORDS>,
    ) -> Bitboard<WORDS> {
        board.pass();
        let zone = self.zone(board);
        board.undo();
        let replies = board.legal(zone & cells).into_iter();
        replies.filter(|&reply| !after(board, reply, |board| self.wins_on(board))).collect()
    }

    /// The attacker is to move.
    fn zone<const WORDS: usize>(&self, board: &mut Board<WORDS>) -> Bitboard<WORDS> {
        let (attacker, defender) = (board.turn(), !board.turn());
        // A foul is no move for Black, but it is a four all the same if the stone is there first.
        let mut zone = board.fours(defender) | board.cells(defender, Threat::Foul);
        zone |= Bitboard::single(self.attack) | foul_changers(board, self.attack, attacker, defender);
        board.play(self.attack);
        for five in board.cells(attacker, Threat::Five) {
            zone.insert(five);
            if board.is_forbidden(five, defender) {
                zone |= foul_changers(board, five, defender, defender);
            }
            if board.rule().is_caro() {
                zone |= lines_through(board, five);
            }
        }
        for (block, next) in &self.blocks {
            zone |= after(board, *block, |board| next.zone(board));
        }
        board.undo();
        zone
    }
}

/// The cells on which a stone of `stone` would change whether `cell` is forbidden to `mover`.
///
/// Threes can be false for reasons that chain across the board, so every cell is tried.
fn foul_changers<const WORDS: usize>(
    board: &mut Board<WORDS>,
    cell: Cell,
    mover: Colour,
    stone: Colour,
) -> Bitboard<WORDS> {
    if !board.shape(cell).combo(mover).is_suspect() {
        return Bitboard::EMPTY;
    }
    let was_forbidden = board.is_forbidden(cell, mover);
    let others = board.empty_cells() - Bitboard::single(cell);
    let changes = |&other: &Cell| {
        // Fouls are judged from the lines alone, so the patterns need not follow.
        board.lines.toggle(Bitboard::<WORDS>::point(other), stone);
        let is_forbidden = board.is_forbidden(cell, mover);
        board.lines.toggle(Bitboard::<WORDS>::point(other), stone);
        is_forbidden != was_forbidden
    };
    others.into_iter().filter(changes).collect()
}

/// The empty cells that could touch an end of a five through `cell`.
fn lines_through<const WORDS: usize>(board: &Board<WORDS>, cell: Cell) -> Bitboard<WORDS> {
    const FARTHEST_END: i32 = 5;
    let mut cells = Bitboard::EMPTY;
    for direction in crate::grid::Direction::ALL {
        let span = board.lines().span(Bitboard::<WORDS>::point(cell), direction);
        let offsets = (-FARTHEST_END..=FARTHEST_END).filter(|&offset| span.is_empty(offset));
        cells |= offsets.map(|offset| Bitboard::<WORDS>::step(cell, direction, offset)).collect();
    }
    cells
}
