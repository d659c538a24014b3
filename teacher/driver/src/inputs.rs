//! What the teacher sees of a position. `network.py` turns these bytes into planes.
//!
//! A trained teacher depends on every bit, including the order of the library's patterns and pressures.

use fivefold::game::{Colour, Rule};
use fivefold::grid::Point;
use fivefold::threats::{Pressure, Verdict};

use crate::tactics::win_by_fours;
use crate::variant::{Bits, Board};

/// A byte of both sides' patterns for each of four lines, the cell's flags, and the position's flags.
pub const CELL_BYTES: usize = 6;

/// Writes [`CELL_BYTES`] for each point, row by row. `moves` are those that the policy may choose.
pub fn encode(board: &mut Board, side: usize, moves: Bits, out: &mut [u8]) {
    let (us, pressure, mut their_fours) = (board.turn(), board.sensible_moves().0, Bits::EMPTY);
    let is_threatened = pressure != Pressure::None || {
        board.pass();
        let wins = matches!(board.verdict(), Some(Verdict::Win { .. }))
            || win_by_fours(board, &mut their_fours).is_some();
        board.undo();
        wins
    };
    let role = match board.rule() {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Renju => 2 + u8::from(us == Colour::White),
        Rule::Caro => 4,
        _ => 5,
    };
    let of_position = role | u8::from(is_threatened) << 3 | (pressure as u8) << 4;
    let (ours, theirs) = (board.stones(us), board.stones(!us));
    for (y, row) in out.chunks_exact_mut(side * CELL_BYTES).enumerate() {
        for (x, bytes) in row.chunks_exact_mut(CELL_BYTES).enumerate() {
            let cell = Bits::cell(Point::new(x as u8, y as u8));
            let [own, other] = [us, !us].map(|colour| board.shape(cell).patterns(colour).index());
            for (line, byte) in bytes[..4].iter_mut().enumerate() {
                *byte = ((own >> (4 * line) & 15) << 4 | other >> (4 * line) & 15) as u8;
            }
            let is_forbidden = board.is_forbidden(cell, Colour::Black);
            let flags = [
                moves.contains(cell),
                ours.contains(cell),
                theirs.contains(cell),
                is_forbidden,
                their_fours.contains(cell),
            ];
            bytes[4] = flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u8::from(flag));
            bytes[5] = of_position;
        }
    }
}
