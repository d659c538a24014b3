//! The cells whose patterns a recent move has improved for the side that made it.

use std::sync::LazyLock;

use crate::grid::Bitboard;
use crate::threats::{Board, Combo, Pattern, Step, Threat};

/// The best of a combo's four patterns.
pub fn strongest(combo: Combo) -> Pattern {
    static STRONGEST: LazyLock<Vec<Pattern>> =
        LazyLock::new(|| Combo::all().map(|[.., best]| best).collect());
    STRONGEST[combo.index()]
}

/// The points for a four that the last move has made, or has given a second line to build on.
pub fn improved_fours<const WORDS: usize>(board: &Board<WORDS>) -> Bitboard<WORDS> {
    changed(board, 1, |before, after| match after.threat() {
        Threat::Four => before.threat() < Threat::Four,
        threat => threat > Threat::Four,
    })
}

/// The points for a three or better that the last move has changed.
pub fn improved_threes<const WORDS: usize>(board: &Board<WORDS>) -> Bitboard<WORDS> {
    changed(board, 1, |_, after| strongest(after) >= Pattern::Three)
}

/// The cells that the side to move changed with its previous move. Before it has moved, all are as good.
pub fn follow_ups<const WORDS: usize>(board: &Board<WORDS>) -> Bitboard<WORDS> {
    if board.ply() < 2 { board.empty_cells() } else { changed(board, 2, |_, _| true) }
}

/// The cells that the move `plies` ago changed in a `wanted` way, going by its side's combos before and after.
fn changed<const WORDS: usize>(
    board: &Board<WORDS>,
    plies: usize,
    wanted: impl Fn(Combo, Combo) -> bool,
) -> Bitboard<WORDS> {
    let Step { mover, changes, .. } = board.step(board.ply() - plies);
    let combos =
        changes.iter().map(|change| (change.cell, change.before.combo(mover), change.after.combo(mover)));
    combos
        .filter(|&(_, before, after)| before != after && wanted(before, after))
        .map(|(cell, ..)| cell)
        .collect()
}
