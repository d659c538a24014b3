//! How a cell's features are numbered, and which cells are important enough to be nodes.

use std::sync::LazyLock;

use crate::eval::role::{Role, THREAT_BUCKETS, threat_bucket};
use crate::eval::window::{SIDES, WINDOWS, points_of};
use crate::game::{ByColour, Colour};
use crate::grid::{Bitboard, CellMap, Point};
use crate::threats::{Board, Combo, Pattern};

pub const MOST_NODES: usize = 48;
/// The number of roles times that of threat buckets.
pub const SITUATIONS: usize = Role::COUNT * THREAT_BUCKETS;

/// The combos of a side without fouls, and then those of renju's Black.
pub const COMBO_ROWS: usize = 2 * Combo::COUNT;
/// The distances to the board's edge that are told apart, along each axis.
const BORDER_DISTANCES: usize = 8;
pub const BORDER_ROWS: usize = BORDER_DISTANCES * BORDER_DISTANCES;

/// The embedding has the mover's combos, the opponent's combos, the distances to the border, and the windows.
pub const FIRST_BORDER_ROW: usize = 2 * COMBO_ROWS;
pub const FIRST_WINDOW_ROW: usize = FIRST_BORDER_ROW + BORDER_ROWS;
pub const EMBEDDING_ROWS: usize = FIRST_WINDOW_ROW + WINDOWS;

/// What each combo adds to its cell's importance. A combo with none is also left out of the accumulator.
pub static IMPORTANCE: LazyLock<[u8; Combo::INDEX_LIMIT]> = LazyLock::new(|| {
    let mut importance = [0; Combo::INDEX_LIMIT];
    for (importance, patterns) in importance.iter_mut().zip(Combo::all()) {
        // Squared, so that one side's crossing lines count for more than a line of each side.
        *importance = (patterns.map(promise).iter().sum::<u32>().pow(2) / 4).min(u8::MAX.into()) as u8;
    }
    importance
});

fn promise(pattern: Pattern) -> u32 {
    match pattern {
        Pattern::Dead | Pattern::One | Pattern::OpenOne => 0,
        Pattern::Two => 2,
        Pattern::OpenTwo => 6,
        Pattern::WideTwo => 7,
        Pattern::WidestTwo => 8,
        Pattern::Three => 12,
        Pattern::OpenThree => 18,
        Pattern::WideThree | Pattern::Foul => 20,
        Pattern::Four => 26,
        Pattern::OpenFour | Pattern::Five => 60,
    }
}

/// The mover's role and the threats on the board, which together choose a set of biases.
#[inline(always)]
pub fn situation<const WORDS: usize>(board: &Board<WORDS>) -> usize {
    Role::of(board.rule(), board.turn()) as usize * THREAT_BUCKETS + threat_bucket(board)
}

/// What each situation is made of, so that a trainer can share weights between similar ones.
pub fn situation_traits() -> Vec<[u8; 2]> {
    (0..SITUATIONS)
        .map(|situation| [situation / THREAT_BUCKETS, situation % THREAT_BUCKETS].map(|part| part as u8))
        .collect()
}

/// The numbering that stays the same throughout a game.
pub struct Numbering {
    /// Where each side's combos start among the [`COMBO_ROWS`].
    pub first_combo_rows: ByColour<usize>,
    pub border_rows: CellMap<u8>,
}

impl Numbering {
    pub fn new<const WORDS: usize>(board: &Board<WORDS>) -> Self {
        let cells = board.empty_cells() | board.stones(Colour::Black) | board.stones(Colour::White);
        let points = || cells.into_iter().map(Bitboard::<WORDS>::point);
        let ranges = [|point: Point| point.x, |point: Point| point.y]
            .map(|axis| (points().map(axis).min().unwrap_or(0), points().map(axis).max().unwrap_or(0)));
        let mut border_rows = CellMap::filled(0);
        for (cell, point) in cells.into_iter().zip(points()) {
            let [a, b] = [(point.x, ranges[0]), (point.y, ranges[1])]
                .map(|(at, (first, last))| (at - first).min(last - at).min(BORDER_DISTANCES as u8 - 1));
            border_rows[cell] = a.max(b) * BORDER_DISTANCES as u8 + a.min(b);
        }
        let first_combo_rows =
            ByColour::from_fn(|colour| Combo::COUNT * usize::from(board.rule().has_fouls(colour)));
        Self { first_combo_rows, border_rows }
    }
}

/// What the embedding's rows are made of, so that a trainer can share weights between similar ones: each combo's four
/// patterns, and each window's two sides, nearest point first.
pub fn embedding_traits() -> (Vec<[u8; 4]>, Vec<[[u8; 4]; 2]>) {
    let combos = Combo::all().map(|patterns| patterns.map(|pattern| pattern as u8));
    let windows = (0..SIDES).flat_map(|a| (0..=a).map(move |b| [a, b]));
    (
        combos.collect(),
        windows.map(|sides| sides.map(|side| points_of(side).map(|sight| sight as u8))).collect(),
    )
}
