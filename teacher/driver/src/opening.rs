//! How the teacher's games start, and where they are broken off.

use fivefold::game::Rule;
use fivefold::grid::Cell;
use rand::Rng;

use crate::job::Random;
use crate::tactics::{Kind, classify};
use crate::variant::{Bits, Variant};

/// This many openings are tried for one that a search of so many nodes scores within the margin.
const BALANCE_TRIES: u32 = 12;
const BALANCE_NODES: u64 = 40;
const BALANCE_MARGIN: i32 = 280;

pub fn random_variant(side: usize, random: &mut Random) -> Variant {
    // Running totals, in percent. Renju is not played on the large board.
    let shares = if side == 15 { [40, 70, 88, 98] } else { [90, 90, 95, 99] };
    let draw = random.random_range(0..100);
    let rules = [Rule::Freestyle, Rule::Renju, Rule::Standard, Rule::Caro, Rule::CaroOverline];
    Variant { rule: rules[shares.partition_point(|&share| share <= draw)], side }
}

/// An open position. Most are roughly even by a very short search.
///
/// The library's balanced openings are far slower to find, and are never lopsided or scattered.
pub fn random_opening(variant: Variant, random: &mut Random) -> Vec<Cell> {
    let middle = variant.side as i32 / 2;
    let tries = if random.random_bool(0.1) { 0 } else { BALANCE_TRIES };
    // A quarter grow from the centre, most are clusters anywhere, and the rest are scattered.
    let style = random.random_range(0..100);
    for attempt in 0.. {
        let mut anywhere = || random.random_range(1..variant.side as i32 - 1);
        let (x, y) = if style < 25 { (middle, middle) } else { (anywhere(), anywhere()) };
        let (stones, spread) = match style {
            ..25 => (random.random_range(1..=6), random.random_range(2..=3)),
            25..88 => (random.random_range(2..=7), random.random_range(2..=4)),
            _ => (random.random_range(3..=14), random.random_range(4..=9)),
        };
        let mut moves = Vec::new();
        while moves.len() < stones {
            let reach = if style < 25 { spread.min(moves.len() as i32) } else { spread };
            let [dx, dy] = [0; 2].map(|_| random.random_range(-reach..=reach));
            let cell = variant.size().point(x + dx, y + dy).map(Bits::cell);
            moves.extend(cell.filter(|cell| !moves.contains(cell)));
        }
        if open_prefix(variant, &[], &moves).len() == stones
            && variant.with_board(&moves, |board| matches!(classify(board), Kind::Open(_)))
            && (attempt >= tries
                || variant.alpha_beta(&moves, BALANCE_NODES).score().points().abs() < BALANCE_MARGIN)
        {
            return moves;
        }
    }
    unreachable!()
}

/// As much of `line` as is legal and leaves the game without a plain result.
pub fn open_prefix<'a>(variant: Variant, moves: &[Cell], line: &'a [Cell]) -> &'a [Cell] {
    variant.with_board(moves, |board| {
        let plays = |&&cell: &&Cell| {
            board.empty_cells().contains(cell) && !board.is_forbidden(cell, board.turn()) && {
                board.play(cell);
                board.verdict().is_none()
            }
        };
        &line[..line.iter().take_while(plays).count()]
    })
}

/// Whether to keep an opening that the teacher gives this `value`.
pub fn is_even_enough(value: f32, random: &mut Random) -> bool {
    random.random::<f32>() < 0.08 + (-(value / 0.45).powi(2)).exp()
}

/// Is a game with this many stones left unfinished? Long ones would otherwise supply most positions.
pub fn is_cut_short(stones: usize, draw: f32, random: &mut Random) -> bool {
    stones > 55 && random.random_bool(if draw > 0.85 { 0.08 } else { 0.03 })
}

/// A game this long is a draw.
pub fn longest_game(side: usize) -> usize {
    side * side * 5 / 8
}
