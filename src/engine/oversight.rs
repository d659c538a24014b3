//! How a weak level overlooks threats: it fails to notice one of their stones.
//!
//! The eye rests on the last move, so the farther a stone is from that, the likelier it is to be missed. The rest of
//! the board is seen rightly, and the move that follows makes sense there.

use rand::Rng;

use super::WORDS;
use crate::game::{ByColour, Colour, Position};
use crate::grid::Bitboard;
use crate::threats::{Board, Threat};

/// The position without the stones that are overlooked. Nobody overlooks a four.
pub(super) fn as_noticed(position: &Position, attention: f64, random: &mut impl Rng) -> Position {
    let mut noticed = position.clone();
    let Some(last) = position.stones().last() else { return noticed };
    let board = Board::new(position);
    if Colour::ALL.into_iter().any(|colour| !board.cells(colour, Threat::Five).is_empty()) {
        return noticed;
    }
    let mut threats = winning_cells(&board);
    for stone in position.stones() {
        let chance_to_notice = attention.powi(stone.point.distance(last.point).into());
        if threats[stone.colour].is_empty() || random.random_bool(chance_to_notice) {
            continue;
        }
        let mut without = noticed.clone();
        without.remove(stone.point);
        without.set_turn(position.turn());
        let left = winning_cells(&Board::new(&without));
        // The stone must be part of a threat, and must not be what blocks another.
        let adds_threat = Colour::ALL.into_iter().any(|colour| !(left[colour] - threats[colour]).is_empty());
        if left != threats && !adds_threat {
            (noticed, threats) = (without, left);
        }
    }
    noticed
}

/// Where each side would make a five, an open four or a fork.
fn winning_cells(board: &Board<WORDS>) -> ByColour<Bitboard<WORDS>> {
    let threats = [Threat::Five, Threat::WinningFour, Threat::FourThree, Threat::DoubleThree];
    ByColour::from_fn(|colour| threats.into_iter().flat_map(|threat| board.cells(colour, threat)).collect())
}
