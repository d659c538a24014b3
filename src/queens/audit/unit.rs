//! The join's units as `docs/queens-units.md` defines them, written apart from the join.

use std::cmp::Ordering;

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
    fn columns(self, half: Half) -> u32 {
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

    /// `queens` has the column of each of the half's [`rows`](Self::rows).
    #[inline]
    pub fn standing(self, half: Half, queens: &[u8]) -> Standing {
        let side = self.size / 2;
        let outer_rows = &queens[queens.len() - side as usize..];
        let (counts, is_marked) = match (self.kind, half) {
            (Kind::Cross, Half::Bottom) => (true, true),
            (Kind::Cross, Half::Top) => {
                let quarter = Quarter::new(self.size, outer_rows, u32::from(queens[0]) < side);
                let is_small = quarter.rows.count_ones() < 2;
                (is_small || quarter.is_upright(), is_small)
            }
            _ if self.left.count_ones() < 2 => (true, false),
            _ => {
                let quarter = Quarter::new(self.size, outer_rows, true);
                let order = split(side, quarter.rows).cmp(&split(side, self.left));
                (if self.arms_tie() { order.is_le() } else { quarter.is_upright() }, order.is_eq())
            }
        };
        match (counts, is_marked) {
            (false, _) => Standing::Excluded,
            (true, false) => Standing::Plain,
            (true, true) => Standing::Marked,
        }
    }
}

/// The queens of a half that are left or right of the middle.
struct Quarter<'a> {
    rows: Set,
    columns: Set,
    /// The board's column for each row of the half.
    queens: &'a [u8],
    /// The board's column that is this quarter's column 0.
    innermost: u32,
}

impl<'a> Quarter<'a> {
    #[inline]
    fn new(size: u32, queens: &'a [u8], is_left: bool) -> Self {
        let side = size / 2;
        let innermost = if is_left { side - 1 } else { size - side };
        let (mut rows, mut columns) = (0, 0);
        for (row, column) in queens.iter().map(|&column| u32::from(column)).enumerate() {
            let is_inside = Set::from(if is_left { column <= innermost } else { column >= innermost });
            rows |= is_inside << row;
            columns |= is_inside << column.abs_diff(innermost);
        }
        Self { rows, columns, queens, innermost }
    }

    fn is_upright(&self) -> bool {
        let side = self.queens.len() as u32;
        let leaning = || -> Ordering {
            let column_of = |row: u32| u32::from(self.queens[row as usize]).abs_diff(self.innermost);
            let mut reflected: Vec<_> = members(self.rows).map(|row| (column_of(row), row)).collect();
            reflected.sort_unstable();
            members(self.rows).map(|row| (row, column_of(row))).cmp(reflected)
        };
        rank(side, self.rows).cmp(&rank(side, self.columns)).then_with(leaning).is_lt()
    }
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
