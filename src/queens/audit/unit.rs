//! The join's units as `docs/queens-units.md` defines them, written apart from the join.

use crate::queens::attacks::members;
use crate::queens::size::Size;

/// Some of a quarter's rows or columns. Bit 0 is the line nearest to the centre.
type Set = u32;

/// What a unit has on the middle lines of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Even,
    Cross,
    Centre,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Even => "even",
            Self::Cross => "cross",
            Self::Centre => "centre",
        }
    }
}

/// The units of one board, in order.
#[derive(Debug)]
pub struct Numbering {
    size: u32,
    /// The sets of each size, lowest rank first.
    ranked: Vec<Vec<Set>>,
    /// For each kind and left set, its first unit and that unit's number.
    firsts: Vec<(u64, Unit)>,
}

impl Numbering {
    pub fn new(size: Size) -> Self {
        let (size, side) = (size.get(), size.get() / 2);
        let mut ranked = vec![Vec::new(); side as usize + 1];
        (0..1_u32 << side).for_each(|set| ranked[set.count_ones() as usize].push(set));
        ranked.iter_mut().for_each(|sets| sets.sort_by_key(|&set| rank(side, set)));
        let kinds: &[Kind] = if size % 2 == 0 { &[Kind::Even] } else { &[Kind::Cross, Kind::Centre] };
        let (mut firsts, mut number) = (Vec::new(), 0);
        for (&kind, left) in kinds.iter().flat_map(|kind| (0..1_u32 << side).map(move |left| (kind, left))) {
            let rights = &ranked[(side - left.count_ones()) as usize];
            firsts.push((number, Unit { size, kind, left, right: rights[0] }));
            number += rights.partition_point(|&right| Unit { size, kind, left, right }.exists()) as u64;
        }
        Self { size, ranked, firsts }
    }

    /// The unit with this number, which the board must have.
    pub fn unit(&self, number: u64) -> Unit {
        let (first, unit) = self.firsts[self.firsts.partition_point(|&(first, _)| first <= number) - 1];
        let rights = &self.ranked[(self.size / 2 - unit.left.count_ones()) as usize];
        Unit { right: rights[(number - first) as usize], ..unit }
    }
}

/// Which solutions a unit counts, and with what weights.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub size: u32,
    pub kind: Kind,
    pub left: Set,
    pub right: Set,
}

/// The top half of a board includes its middle row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Top,
    Bottom,
}

/// What a half's queens mean for the weight of a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Excluded,
    Plain,
    Marked,
}

impl Unit {
    fn exists(self) -> bool {
        let (side, left, right) = (self.size / 2, self.left, self.right);
        let other = complement(side, left);
        match self.kind {
            Kind::Cross => rank(side, right) <= rank(side, left),
            _ => {
                (left.count_ones(), left) <= (other.count_ones(), other)
                    && split(side, right) <= split(side, left)
            }
        }
    }

    /// The columns of the top half's queens, from 0 at the left.
    pub fn top_columns(self) -> impl Iterator<Item = u32> {
        members(self.columns(Half::Top))
    }

    /// The weight of a solution: first the usual one, and then the one if both of its halves are marked.
    pub fn weights(self) -> [u8; 2] {
        match (self.kind, self.left.count_ones() < 2, self.arms_tie()) {
            _ if self.size == 1 => [1, 1],
            (Kind::Cross, ..) if self.left == self.right => [4, 2],
            (Kind::Cross, ..) => [8, 4],
            (_, true, true) => [2, 2],
            (_, true, false) => [4, 4],
            (_, false, true) => [4, 2],
            (_, false, false) => [8, 0],
        }
    }

    fn arms_tie(self) -> bool {
        split(self.size / 2, self.left) == split(self.size / 2, self.right)
    }

    /// The columns of a half's queens, as bits from the left edge.
    pub fn columns(self, half: Half) -> u32 {
        let (side, all) = (self.size / 2, u32::MAX >> (u32::BITS - self.size));
        let left: u32 = members(self.left).map(|line| 1 << (side - 1 - line)).sum();
        let named = left | self.right << (self.size - side);
        let top = match self.kind {
            Kind::Even => named,
            Kind::Centre => named | 1 << side,
            Kind::Cross => all ^ named,
        };
        if half == Half::Top { top } else { all ^ top }
    }

    /// A half's rows from the centre outwards, each with the columns that its queen may take.
    pub fn rows(self, half: Half) -> Vec<(u32, u32)> {
        let (side, columns, cut) = (self.size / 2, self.columns(half), self.size.div_ceil(2));
        let allowed = |row| match self.kind {
            Kind::Cross if row == side => columns & !(1 << side),
            Kind::Centre if row == side => 1 << side,
            _ => columns,
        };
        let rows: Vec<u32> =
            if half == Half::Top { (0..cut).rev().collect() } else { (cut..self.size).collect() };
        rows.into_iter().map(|row| (row, allowed(row))).collect()
    }

    /// The quarter that decides the standing of a half, whose first row has a queen in `first_column`.
    pub fn quarter(self, half: Half, first_column: u32) -> Quarter {
        let (side, has_middle_row) = (self.size / 2, half == Half::Top && self.kind != Kind::Even);
        let is_left = self.kind != Kind::Cross || first_column < side;
        let mut quarter = Quarter { unit: self, half, is_left, columns: 0 };
        let columns = self.columns(half) & !(u32::from(has_middle_row) << first_column);
        quarter.columns =
            members(columns).filter_map(|column| quarter.line(column)).map(|line| 1 << line).sum();
        quarter
    }
}

/// The squares of a half that are left or right of the middle.
#[derive(Clone, Copy, Debug)]
pub struct Quarter {
    unit: Unit,
    half: Half,
    is_left: bool,
    columns: Set,
}

impl Quarter {
    /// What a queen on this square of the half adds to the quarter's rows.
    pub fn row_of(self, row: u32, column: u32) -> Set {
        let line = outwards(self.unit.size, row, self.half == Half::Top);
        line.filter(|_| self.line(column).is_some()).map_or(0, |line| 1 << line)
    }

    /// The standing of the half, if the quarter has these rows. Only if they are its columns does it matter how it leans.
    pub fn standing(self, rows: Set, leans: bool) -> Standing {
        let (unit, side) = (self.unit, self.unit.size / 2);
        let is_upright =
            if rows == self.columns { leans } else { rank(side, rows) < rank(side, self.columns) };
        let (counts, is_marked) = match (unit.kind, self.half) {
            (Kind::Cross, Half::Bottom) => (true, true),
            (Kind::Cross, Half::Top) => {
                let is_small = rows.count_ones() < 2;
                (is_small || is_upright, is_small)
            }
            _ if unit.left.count_ones() < 2 => (true, false),
            _ => {
                let order = split(side, rows).cmp(&split(side, unit.left));
                (if unit.arms_tie() { order.is_le() } else { is_upright }, order.is_eq())
            }
        };
        match (counts, is_marked) {
            (false, _) => Standing::Excluded,
            (true, false) => Standing::Plain,
            (true, true) => Standing::Marked,
        }
    }

    /// Do the quarter's queens, among these squares of the half, come before their reflections?
    pub fn leans(self, squares: impl Iterator<Item = (u32, u32)>) -> bool {
        let in_quarter =
            |(row, column)| outwards(self.unit.size, row, self.half == Half::Top).zip(self.line(column));
        let mut queens: Vec<_> = squares.filter_map(in_quarter).collect();
        let mut reflected: Vec<_> = queens.iter().map(|&(row, column)| (column, row)).collect();
        queens.sort_unstable();
        reflected.sort_unstable();
        queens < reflected
    }

    /// The quarter's own number for a column of the board, if it has that column.
    fn line(self, column: u32) -> Option<u32> {
        outwards(self.unit.size, column, self.is_left)
    }
}

/// A row or column of the board as counted from the centre, if it lies before the middle, or else after it.
fn outwards(size: u32, line: u32, before_middle: bool) -> Option<u32> {
    if before_middle { (size / 2).checked_sub(line + 1) } else { line.checked_sub(size.div_ceil(2)) }
}

fn complement(side: u32, set: Set) -> Set {
    (1 << side) - 1 - set
}

fn split(side: u32, set: Set) -> u32 {
    set.min(complement(side, set))
}

fn rank(side: u32, set: Set) -> (u32, Set) {
    (split(side, set), set)
}
