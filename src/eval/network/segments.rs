//! The network's second input: each [promising](super::promising) segment, by its stones and by what crosses it.

use std::sync::LazyLock;

use bytemuck::Zeroable;

use super::promising::{Geometry, promising};
use super::window::pair;
use crate::game::Colour;
use crate::grid::{Bitboard, Direction};
use crate::threats::{Board, Pattern, Patterns, Span};

pub const SEGMENT_POINTS: usize = 5;
pub const CROSSINGS: usize = Crossing::Foul as usize + 1;
/// A point is known by the owner's pattern along the segment, the owner's crossing and the opponent's.
pub const POINT_KINDS: usize = Pattern::ALL.len() * CROSSINGS * CROSSINGS;
/// The states of the two points on one side of the middle, and of the point beyond: empty, the owner's or blocked.
const HALVES: usize = 2 * 2 * 3;
/// The ways for the owner's stones to lie in and next to a segment. Mirror images are the same.
pub const LAYOUTS: usize = 2 * HALVES * (HALVES + 1) / 2;
/// A layout reaches this far from the middle.
const LAYOUT_REACH: i32 = 3;
const LAYOUT_SLOTS: usize = 1 << (2 * (2 * LAYOUT_REACH + 1));

static TABLES: LazyLock<Box<Tables>> = LazyLock::new(Tables::new);

/// What the network is told of a promising segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    /// Below [`LAYOUTS`].
    pub layout: usize,
    pub points: [SegmentPoint; SEGMENT_POINTS],
}

/// What both sides would make at one of a segment's points. A stone has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SegmentPoint {
    /// The owner's pattern along the segment, times [`CROSSINGS`], plus the owner's crossing.
    pub sight: usize,
    /// The opponent's crossing.
    pub opposing: usize,
}

impl Segment {
    /// Its places in [`SegmentRows`](super::SegmentRows).
    pub fn rows(&self) -> [u16; SEGMENT_POINTS + 1] {
        let [a, b, c, d, e] = self.points.map(|point| point.sight * CROSSINGS + point.opposing);
        [a, b, c, d, e, POINT_KINDS + self.layout].map(|row| row as u16)
    }
}

/// Finds the promising segments of the positions on one board.
pub struct SegmentFinder<const WORDS: usize> {
    geometry: Geometry<WORDS>,
    tables: &'static Tables,
}

impl<const WORDS: usize> SegmentFinder<WORDS> {
    pub fn new(board: &Board<WORDS>) -> Self {
        Self { geometry: Geometry::of(board), tables: &TABLES }
    }

    /// Gives `take` each promising segment of `owner`.
    #[inline(always)]
    pub fn for_each(&self, board: &Board<WORDS>, owner: Colour, mut take: impl FnMut(Segment)) {
        let [across, down, falling, rising] = promising(&self.geometry, board, owner);
        // Written out, so that each loop has constants for its direction.
        self.for_each_at(board, owner, across, Direction::Across, &mut take);
        self.for_each_at(board, owner, down, Direction::Down, &mut take);
        self.for_each_at(board, owner, falling, Direction::Falling, &mut take);
        self.for_each_at(board, owner, rising, Direction::Rising, &mut take);
    }

    #[inline(always)]
    fn for_each_at(
        &self,
        board: &Board<WORDS>,
        owner: Colour,
        middles: Bitboard<WORDS>,
        direction: Direction,
        take: &mut impl FnMut(Segment),
    ) {
        let Tables { layouts, sights, crossings } = self.tables;
        for middle in middles.scattered_cells() {
            let slots = board.lines().span(Bitboard::<WORDS>::point(middle), direction).within(LAYOUT_REACH);
            let mut points = [SegmentPoint::default(); SEGMENT_POINTS];
            for (point, shape) in points.iter_mut().zip(board.shapes_around(middle, direction)) {
                point.sight = sights[shape.patterns(owner).index()][direction as usize].into();
                point.opposing = crossings[shape.patterns(!owner).index()][direction as usize] as usize;
            }
            take(Segment { layout: layouts[owner as usize][slots as usize].into(), points });
        }
    }
}

#[derive(Zeroable)]
struct Tables {
    /// For each owner, the layout of the slots around a middle.
    layouts: [[u8; LAYOUT_SLOTS]; 2],
    /// For one side's patterns at a point, and each direction.
    sights: [[u8; 4]; Patterns::INDEX_LIMIT],
    crossings: [[Crossing; 4]; Patterns::INDEX_LIMIT],
}

impl Tables {
    fn new() -> Box<Self> {
        let mut tables: Box<Self> = bytemuck::zeroed_box();
        for (layouts, owner) in tables.layouts.iter_mut().zip(Colour::ALL) {
            (0..).zip(layouts).for_each(|(slots, entry)| *entry = layout(slots, owner));
        }
        for patterns in Patterns::every() {
            let all = patterns.all();
            for (line, along) in all.into_iter().enumerate() {
                let [a, b, c] = [1, 2, 3].map(|turns| all[(line + turns) % 4]);
                let crossing = Crossing::of(a.max(b).max(c));
                tables.sights[patterns.index()][line] = along as u8 * CROSSINGS as u8 + crossing as u8;
                tables.crossings[patterns.index()][line] = crossing;
            }
        }
        tables
    }
}

fn layout(slots: u64, owner: Colour) -> u8 {
    let slot = |offset: i32| slots >> (2 * (LAYOUT_REACH + offset)) & 3;
    let is_own = |offset| u16::from(slot(offset) == Span::slot_of(owner));
    let half = |way: i32| {
        let beyond = if slot(3 * way) == 0 { 0 } else { 2 - is_own(3 * way) };
        is_own(way) + 2 * is_own(2 * way) + 4 * beyond
    };
    (2 * pair(half(-1), half(1)) + is_own(0)) as u8
}

/// The strongest pattern that a side would make at a point on the three crossing lines. Finer classes learn more slowly.
#[derive(Clone, Copy, Zeroable)]
#[repr(u8)]
enum Crossing {
    Idle = 0,
    Two,
    OpenTwo,
    Three,
    OpenThree,
    Four,
    Win,
    Foul,
}

impl Crossing {
    fn of(strongest: Pattern) -> Self {
        match strongest {
            Pattern::Dead | Pattern::One | Pattern::OpenOne => Self::Idle,
            Pattern::Two => Self::Two,
            Pattern::OpenTwo | Pattern::WideTwo | Pattern::WidestTwo => Self::OpenTwo,
            Pattern::Three => Self::Three,
            Pattern::OpenThree | Pattern::WideThree => Self::OpenThree,
            Pattern::Four => Self::Four,
            Pattern::OpenFour | Pattern::Five => Self::Win,
            Pattern::Foul => Self::Foul,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Position, Rule};
    use crate::grid::{Point, Size};

    #[test]
    fn a_point_is_known_by_what_both_sides_make_there() {
        // Black has a two in the top row, and one in the third column. White has one on the diagonal through their crossing.
        let moves = [(0, 0), (3, 1), (1, 0), (4, 2), (2, 2), (14, 14), (2, 3), (10, 14)];
        let moves = moves.map(|(x, y)| Point::new(x, y));
        let board = Board::<4>::new(&Position::from_moves(Size::default(), Rule::Freestyle, &moves).unwrap());
        let mut segments = Vec::new();
        SegmentFinder::new(&board).for_each(&board, Colour::Black, |segment| segments.push(segment));
        let (stone, three) = (SegmentPoint::default(), Crossing::Three as usize);
        let contested = SegmentPoint { sight: Pattern::Three as usize * CROSSINGS + three, opposing: three };
        assert_eq!(segments[0].points[..3], [stone, stone, contested]);
    }
}
