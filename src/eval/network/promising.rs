//! Finds the segments in which a side may soon make five.
//!
//! A segment is five points in line, and is known by its middle and its direction. It is open to a side if it holds
//! no wall and none of the opponent's stones. A side gains a point without losing its turn if a stone there makes a
//! three or a four on a crossing line. So an open segment is promising if at least three of its points are that
//! side's stones or such forcing points. Combinations are made of these. A position has a few dozen.

use std::ops::BitAnd;

use multiversion::multiversion;

use crate::game::Colour;
use crate::grid::{Bitboard, Direction};
use crate::threats::Board;

/// For each direction, the middles of some segments.
type Middles<const WORDS: usize> = [Bitboard<WORDS>; 4];

/// What stays the same throughout a game.
pub struct Geometry<const WORDS: usize> {
    /// Each direction's [`step_bits`](Bitboard::step_bits). As data, they let one vector serve all four directions.
    steps: [u64; 4],
    without_walls: Middles<WORDS>,
}

impl<const WORDS: usize> Geometry<WORDS> {
    pub fn of(board: &Board<WORDS>) -> Self {
        let points = board.empty_cells() | board.stones(Colour::Black) | board.stones(Colour::White);
        let steps = Direction::ALL.map(Bitboard::<WORDS>::step_bits);
        let without_walls =
            steps.map(|step| others_in_segment(points, step).into_iter().fold(points, BitAnd::bitand));
        Self { steps, without_walls }
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub fn promising<const WORDS: usize>(
    Geometry { steps, without_walls }: &Geometry<WORDS>,
    board: &Board<WORDS>,
    owner: Colour,
) -> Middles<WORDS> {
    let (own, opposing) = (board.stones(owner), board.stones(!owner));
    let (mut middles, mut forcing) = (*without_walls, [Bitboard::EMPTY; 4]);
    for line in 0..4 {
        middles[line] = middles[line] - holding::<1, _>(opposing, steps[line]);
        forcing[line] = holding::<1, _>(middles[line] & holding::<2, _>(own, steps[line]), steps[line]);
    }
    let [a, b, c, d] = forcing;
    let gained = [own | b | c | d, own | a | c | d, own | a | b | d, own | a | b | c];
    for line in 0..4 {
        middles[line] &= holding::<3, _>(gained[line], steps[line]);
    }
    middles
}

/// The middles of the segments that hold at least `COUNT` of `cells`. Some of them lie partly off the board.
#[inline(always)]
fn holding<const COUNT: usize, const WORDS: usize>(cells: Bitboard<WORDS>, step: u64) -> Bitboard<WORDS> {
    let (mut one, mut two, mut three) = (cells, Bitboard::EMPTY, Bitboard::EMPTY);
    for next in others_in_segment(cells, step) {
        (one, two, three) = (one | next, two | one & next, three | two & next);
    }
    [one, two, three][COUNT - 1]
}

/// `cells`, moved from each of a segment's other points to its middle.
#[inline(always)]
fn others_in_segment<const WORDS: usize>(cells: Bitboard<WORDS>, step: u64) -> [Bitboard<WORDS>; 4] {
    let ([a, b], [c, d]) = (cells.shifted_both_ways(step), cells.shifted_both_ways(2 * step));
    [a, b, c, d]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Content, Position};
    use crate::grid::Point;
    use crate::threats::tests::random_positions;

    fn points_around(position: &Position, middle: Point, direction: Direction) -> Vec<Point> {
        let ((dx, dy), x, y) = (direction.delta(), i32::from(middle.x), i32::from(middle.y));
        (-2..=2).filter_map(|distance| position.size().point(x + dx * distance, y + dy * distance)).collect()
    }

    fn is_promising(position: &Position, owner: Colour, middle: Point, direction: Direction) -> bool {
        let is_own = |point: Point| position.content(point) == Content::Stone(owner);
        let has = |middle, direction, count, counts: &dyn Fn(Point) -> bool| {
            let points = points_around(position, middle, direction);
            points.iter().filter(|&&point| is_own(point) || position.content(point) == Content::Empty).count()
                == 5
                && points.into_iter().filter(|&point| counts(point)).count() >= count
        };
        let is_forcing = |point| {
            Direction::ALL.into_iter().filter(|&other| other != direction).any(|other| {
                points_around(position, point, other).into_iter().any(|middle| has(middle, other, 2, &is_own))
            })
        };
        has(middle, direction, 3, &|point| is_own(point) || is_forcing(point))
    }

    fn finds_what_a_scan_does<const WORDS: usize>(longest_side: usize) {
        let mut count = 0;
        for position in random_positions(12, 4, longest_side) {
            let board = Board::<WORDS>::new(&position);
            for owner in Colour::ALL {
                let middles = promising(&Geometry::of(&board), &board, owner);
                for (middles, direction) in middles.into_iter().zip(Direction::ALL) {
                    let scanned = position.size().points();
                    let scanned = scanned.filter(|&middle| is_promising(&position, owner, middle, direction));
                    assert_eq!(middles, scanned.map(Bitboard::<WORDS>::cell).collect(), "{position}");
                    count += middles.len();
                }
            }
        }
        assert!(count > 100, "{count} segments are too few to test anything");
    }

    #[test]
    fn both_widths_find_what_a_scan_does() {
        finds_what_a_scan_does::<4>(15);
        finds_what_a_scan_does::<8>(22);
    }
}
