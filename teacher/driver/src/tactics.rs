//! What is settled without the network: plain results, forced blocks, and short wins by fours.
//!
//! The search for fours is not the prover's. Its finds, and its misses, are among the [inputs](crate::inputs) that a
//! teacher has learned from, so it must not change when the engine does.

use fivefold::grid::Cell;
use fivefold::threats::{Pressure, Threat, Verdict};

use crate::variant::{Bits, Board};

const MOST_FOURS_TRIED: i32 = 40;

#[derive(Clone, Copy)]
pub enum Kind {
    /// The result for the side to move, from -1 to 1.
    Over(f32),
    /// The side to move wins by fours, starting here.
    WonByFours(Cell),
    /// The only block of a five.
    Forced(Cell),
    /// The network must choose among these moves.
    Open(Bits),
}

pub fn classify(board: &mut Board) -> Kind {
    match board.verdict() {
        Some(Verdict::Win { .. }) => return Kind::Over(1.0),
        Some(Verdict::Loss { .. }) => return Kind::Over(-1.0),
        None => {}
    }
    let (pressure, moves) = board.sensible_moves();
    let moves = board.legal(moves);
    match (pressure, moves.first()) {
        (Pressure::None, None) => Kind::Over(0.0),
        (_, None) => Kind::Over(-1.0),
        (Pressure::Five, Some(block)) if !moves.has_several() => Kind::Forced(block),
        (Pressure::Five, _) => Kind::Open(moves),
        _ => win_by_fours(board, &mut { Bits::EMPTY }).map_or(Kind::Open(moves), Kind::WonByFours),
    }
}

/// The first four of a win for the side to move. Its fours are added to `line`.
pub fn win_by_fours(board: &mut Board, line: &mut Bits) -> Option<Cell> {
    try_fours(board, promising_fours(board), &mut { MOST_FOURS_TRIED }, line)
}

/// The fours that make another threat too. Where the block may be a foul, any four is promising.
fn promising_fours(board: &Board) -> Bits {
    let us = board.turn();
    let fouls = board.cells(!us, Threat::Foul) | board.cells(!us, Threat::DoubleThree);
    if board.rule().has_fouls(!us) && !fouls.is_empty() {
        board.fours(us)
    } else {
        board.cells(us, Threat::FourPlus) | board.cells(us, Threat::FourThree)
    }
}

/// The first of `fours` that wins. Each later four must build on the one before, or block a five.
fn try_fours(board: &mut Board, fours: Bits, budget: &mut i32, line: &mut Bits) -> Option<Cell> {
    let (us, before) = (board.turn(), board.fours(board.turn()));
    let four = fours.into_iter().find(|&four| {
        if *budget <= 0 || board.is_forbidden(four, us) {
            return false;
        }
        *budget -= 1;
        board.play(four);
        let wins = board.blocks().is_some_and(|blocks| {
            board.legal(blocks).into_iter().all(|block| {
                board.play(block);
                let wins = board
                    .verdict()
                    .map(|verdict| matches!(verdict, Verdict::Win { .. }))
                    .unwrap_or_else(|| {
                        let next = match board.blocks() {
                            Some(blocks) => blocks & board.fours(us),
                            None => {
                                (promising_fours(board) & board.neighbours(four)) | (board.fours(us) - before)
                            }
                        };
                        try_fours(board, next, budget, line).is_some()
                    });
                board.undo();
                wins
            })
        });
        board.undo();
        wins
    })?;
    line.insert(four);
    Some(four)
}
