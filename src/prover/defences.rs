//! Relevance zones: the replies that stop a known VCF.
//!
//! One more stone of the defender's can spoil the VCF in just four ways:
//!
//! 1. It takes a point that the VCF uses: a four, or the five that a four threatens.
//! 2. It makes a four, at once or together with the blocks that are to come.
//! 3. In renju, it changes whether one of those points is forbidden.
//! 4. In caro, it stands at the end of a five.
//!
//! The points that might do so form the *zone*. Only they need to be tried as defences.

use super::vcf_line::{VcfLine, after, legal_blocks};
use crate::game::Colour;
use crate::grid::{Bitboard, Cell, Direction};
use crate::threats::{Board, Threat};

impl VcfLine {
    /// The legal moves after which this win fails. The defender is to move, and faces no four.
    pub fn defences<const WORDS: usize>(&self, board: &mut Board<WORDS>) -> Bitboard<WORDS> {
        board.pass();
        let zone = self.zone(board);
        board.undo();
        let replies = board.legal(zone).into_iter();
        replies.filter(|&reply| !after(board, reply, |board| self.wins_on(board))).collect()
    }

    /// The attacker is to move, and this win holds.
    pub fn zone<const WORDS: usize>(&self, board: &mut Board<WORDS>) -> Bitboard<WORDS> {
        let (attacker, defender) = (board.turn(), !board.turn());
        // A point that the blocks make a foul may be legal now, and would then be a four.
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
        // A win that was found in another position may answer blocks that this one does not have.
        let blocks = legal_blocks(board).unwrap_or(Bitboard::EMPTY);
        for (block, next) in self.blocks.iter().filter(|(block, _)| blocks.contains(*block)) {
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
    for direction in Direction::ALL {
        let span = board.lines().span(Bitboard::<WORDS>::point(cell), direction);
        let offsets = (-FARTHEST_END..=FARTHEST_END).filter(|&offset| span.is_empty(offset));
        cells |= offsets.map(|offset| Bitboard::<WORDS>::step(cell, direction, offset)).collect();
    }
    cells
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::game::{Position, Rule};
    use crate::grid::Size;
    use crate::prover::Limits;
    use crate::prover::budget::Budget;
    use crate::prover::dfpn::Prover;

    /// A position without fours, in which Black has enough stones for many fouls.
    fn crowded(rule: Rule, random: &mut Xoshiro256PlusPlus) -> Position {
        let size = Size::square(11).unwrap();
        let mut position = Position::new(size, rule);
        for _ in 0..random.random_range(25..60) {
            let point = size.points().nth(random.random_range(0..size.area())).unwrap();
            let colour = if random.random_bool(0.6) { Colour::Black } else { Colour::White };
            if position.place(point, colour).is_ok()
                && position.empty_points().any(|point| position.would_win(point, colour))
            {
                position.undo();
            }
        }
        position.set_turn(Colour::ALL[random.random_range(0..2)]);
        position
    }

    #[test]
    fn no_defence_lies_outside_the_zone() {
        let (mut random, limits) = (Xoshiro256PlusPlus::seed_from_u64(1), Limits::default());
        for rule in Rule::ALL {
            let mut threats = 0;
            while threats < if rule == Rule::Renju { 2000 } else { 200 } {
                let position = crowded(rule, &mut random);
                let mut prover = Prover::<4>::new(&position, Budget::new(&limits, &|| false));
                prover.attacker = !position.turn();
                let Some(threat) = prover.threat().unwrap() else { continue };
                let board = &mut prover.board;
                let replies = board.legal(board.empty_cells()).into_iter();
                let stops =
                    replies.filter(|&reply| !after(board, reply, |board| threat.wins_on(board))).collect();
                assert_eq!(threat.defences(board), stops, "{rule}: {threat:?}\n{position}");
                threats += 1;
            }
        }
    }
}
