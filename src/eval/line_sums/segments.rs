//! The segments that weights of version 3 read.
//!
//! A segment is five points in line that one side could fill. It is promising if three of them are that side's stones,
//! or points where it makes a three or a four on a crossing line.

use crate::eval::window::pair;
use crate::game::Colour;
use crate::grid::{Bitboard, Cell, Direction};
use crate::threats::{Board, Pattern, Span};

const CHANNELS: usize = 32;
const CROSSINGS: usize = 8;
/// A point is known by the owner's pattern along the segment, the owner's crossing and the opponent's.
const POINT_KINDS: usize = Pattern::ALL.len() * CROSSINGS * CROSSINGS;
/// The states of the two points on one side of the middle, and of the point beyond: empty, the owner's or blocked.
const HALVES: usize = 2 * 2 * 3;
/// A row for each kind of point, and then for each layout of the owner's stones.
pub const SEGMENT_ROWS: usize = POINT_KINDS + HALVES * (HALVES + 1);

/// For the side to move and then its opponent: half of the channels summed over the promising segments, and the peaks of the rest.
pub fn pooled<const WORDS: usize>(weights: &[i16], board: &Board<WORDS>) -> Vec<i16> {
    let pool = |(rows, owner): (&[[i16; CHANNELS]], Colour)| {
        let mut pooled = [0_i16; CHANNELS];
        for (middle, direction) in promising(board, owner) {
            let points =
                points::<WORDS>(middle, direction).map(|cell| point_kind(board, cell, direction, owner));
            let layout = rows[POINT_KINDS + layout(span(board, middle, direction), owner)];
            for (channel, pool) in pooled.iter_mut().enumerate() {
                let sum =
                    points.iter().fold(layout[channel], |sum, &kind| sum.wrapping_add(rows[kind][channel]));
                *pool =
                    if channel < CHANNELS / 2 { pool.saturating_add(sum.max(0) / 4) } else { sum.max(*pool) };
            }
        }
        pooled
    };
    weights.as_chunks().0.chunks(SEGMENT_ROWS).zip([board.turn(), !board.turn()]).flat_map(pool).collect()
}

/// The middle and the direction of each.
fn promising<const WORDS: usize>(board: &Board<WORDS>, owner: Colour) -> Vec<(Cell, Direction)> {
    let (mut open, mut forcing) = (Vec::new(), [Bitboard::<WORDS>::EMPTY; 4]);
    for direction in Direction::ALL {
        for middle in board.empty_cells() | board.stones(owner) {
            let span = span(board, middle, direction);
            if (-2..=2).all(|offset| span.is_empty(offset) || span.holds(offset, owner)) {
                open.push((middle, direction));
                if (-2..=2).filter(|&offset| span.holds(offset, owner)).count() >= 2 {
                    forcing[direction as usize] |= points::<WORDS>(middle, direction).into_iter().collect();
                }
            }
        }
    }
    let gained = [0, 1, 2, 3]
        .map(|line| (1..4).fold(board.stones(owner), |cells, turns| cells | forcing[(line + turns) % 4]));
    open.retain(|&(middle, direction)| {
        points::<WORDS>(middle, direction)
            .into_iter()
            .filter(|&cell| gained[direction as usize].contains(cell))
            .count()
            >= 3
    });
    open
}

fn span<const WORDS: usize>(board: &Board<WORDS>, cell: Cell, direction: Direction) -> Span {
    board.lines().span(Bitboard::<WORDS>::point(cell), direction)
}

fn points<const WORDS: usize>(middle: Cell, direction: Direction) -> [Cell; 5] {
    [-2, -1, 0, 1, 2].map(|distance| Bitboard::<WORDS>::step(middle, direction, distance))
}

fn point_kind<const WORDS: usize>(
    board: &Board<WORDS>,
    cell: Cell,
    direction: Direction,
    owner: Colour,
) -> usize {
    let [own, opposing] = [owner, !owner].map(|colour| board.shape(cell).patterns(colour).all());
    let line = direction as usize;
    let crossing = |patterns: [Pattern; 4]| match patterns[(line + 1) % 4]
        .max(patterns[(line + 2) % 4])
        .max(patterns[(line + 3) % 4])
    {
        Pattern::Dead | Pattern::One | Pattern::OpenOne => 0,
        Pattern::Two => 1,
        Pattern::OpenTwo | Pattern::WideTwo | Pattern::WidestTwo => 2,
        Pattern::Three => 3,
        Pattern::OpenThree | Pattern::WideThree => 4,
        Pattern::Four => 5,
        Pattern::OpenFour | Pattern::Five => 6,
        Pattern::Foul => 7,
    };
    (own[line] as usize * CROSSINGS + crossing(own)) * CROSSINGS + crossing(opposing)
}

fn layout(span: Span, owner: Colour) -> usize {
    let is_own = |offset| u16::from(span.holds(offset, owner));
    let half = |way: i32| {
        let beyond = if span.is_empty(3 * way) { 0 } else { 2 - is_own(3 * way) };
        is_own(way) + 2 * is_own(2 * way) + 4 * beyond
    };
    usize::from(2 * pair(half(-1), half(1)) + is_own(0))
}
