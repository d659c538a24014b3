//! Sets of points, one bit each.
//!
//! Four words hold boards up to 15x15 in rows of 16 bits. Eight hold boards up to 22x22 in rows of 23.

use std::num::NonZero;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Sub};

use super::{Direction, Point, Size};

/// A point's bit number in a [`Bitboard`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell(u16);

impl Cell {
    /// The number of cells in the widest bitboard.
    pub const COUNT: usize = 512;

    pub const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    /// The remainder shows the compiler that no bounds check is needed.
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }
}

/// A value for each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellMap<T>([T; Cell::COUNT]);

impl<T: Copy> CellMap<T> {
    pub const fn filled(value: T) -> Self {
        Self([value; Cell::COUNT])
    }
}

impl<T> Index<Cell> for CellMap<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.0[cell.index()]
    }
}

impl<T> IndexMut<Cell> for CellMap<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.index()]
    }
}

/// A set of cells in `WORDS` 64-bit words, where `WORDS` is 4 or 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboard<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bitboard<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);
    /// The bits in a row: the longest side, and a spare.
    pub const STRIDE: usize = if WORDS == 4 { 16 } else { Size::MAX_SIDE as usize + 1 };

    /// Has this width room for a board of `size`?
    pub const fn fits(size: Size) -> bool {
        (size.width() as usize) < Self::STRIDE && (size.height() as usize) < Self::STRIDE
    }

    pub const fn cell(point: Point) -> Cell {
        Cell::new(point.y as usize * Self::STRIDE + point.x as usize)
    }

    pub const fn point(cell: Cell) -> Point {
        Point::new((cell.index() % Self::STRIDE) as u8, (cell.index() / Self::STRIDE) as u8)
    }

    /// The cell `distance` steps away. It is meaningless if the steps leave the board.
    pub const fn step(from: Cell, direction: Direction, distance: i32) -> Cell {
        let (dx, dy) = direction.delta();
        Cell(from.0.wrapping_add(((dy * Self::STRIDE as i32 + dx) * distance) as u16))
    }

    /// The cells, lowest first. For a handful in no particular words, this mispredicts fewer branches than `into_iter`.
    #[inline(always)]
    pub fn scattered_cells(self) -> impl Iterator<Item = Cell> {
        let Cells { mut words, mut occupied, .. } = self.into_iter();
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let word = NonZero::new(occupied)?.trailing_zeros() as usize % WORDS;
                let cell = Cell::new(word * 64 + words[word].trailing_zeros() as usize);
                words[word] &= words[word].wrapping_sub(1);
                occupied &= occupied - u32::from(words[word] == 0);
                Some(cell)
            },
        )
    }

    pub const fn from_words(words: [u64; WORDS]) -> Self {
        Self(words)
    }

    pub fn single(cell: Cell) -> Self {
        let mut set = Self::EMPTY;
        set.insert(cell);
        set
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let (word, bit) = Self::locate(cell);
        self.0[word] & bit != 0
    }

    pub fn insert(&mut self, cell: Cell) {
        let (word, bit) = Self::locate(cell);
        self.0[word] |= bit;
    }

    pub fn remove(&mut self, cell: Cell) {
        let (word, bit) = Self::locate(cell);
        self.0[word] &= !bit;
    }

    pub fn toggle(&mut self, cell: Cell) {
        let (word, bit) = Self::locate(cell);
        self.0[word] ^= bit;
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Are there two cells or more? This is quicker than counting where the CPU has no instruction for it.
    pub fn has_several(&self) -> bool {
        let merged = self.0.iter().fold(0, |any, word| any | word);
        merged & merged.wrapping_sub(1) != 0 || self.0.iter().filter(|&&word| word != 0).count() > 1
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The lowest cell.
    pub fn first(self) -> Option<Cell> {
        self.into_iter().next()
    }

    fn locate(cell: Cell) -> (usize, u64) {
        (cell.index() / 64 % WORDS, 1 << (cell.index() % 64))
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| operation(self.0[word], other.0[word])))
    }
}

impl<const WORDS: usize> BitOr for Bitboard<WORDS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl<const WORDS: usize> BitAnd for Bitboard<WORDS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl<const WORDS: usize> Sub for Bitboard<WORDS> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl<const WORDS: usize> BitOrAssign for Bitboard<WORDS> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const WORDS: usize> BitAndAssign for Bitboard<WORDS> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const WORDS: usize> FromIterator<Cell> for Bitboard<WORDS> {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

impl<const WORDS: usize> IntoIterator for Bitboard<WORDS> {
    type Item = Cell;
    type IntoIter = Cells<WORDS>;

    fn into_iter(self) -> Cells<WORDS> {
        let occupied = (0..WORDS).fold(0, |mask, word| mask | u32::from(self.0[word] != 0) << word);
        Cells { words: self.0, occupied, base: 0, bits: 0 }
    }
}

/// The cells of a bitboard, lowest first.
pub struct Cells<const WORDS: usize> {
    words: [u64; WORDS],
    /// A bit for each word still to visit, so that sparse sets cost no branch for their empty words.
    occupied: u32,
    base: usize,
    bits: u64,
}

impl<const WORDS: usize> Iterator for Cells<WORDS> {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        if self.bits == 0 {
            if self.occupied == 0 {
                return None;
            }
            let word = self.occupied.trailing_zeros() as usize % WORDS;
            self.occupied &= self.occupied - 1;
            (self.base, self.bits) = (word * 64, self.words[word]);
        }
        let cell = Cell::new(self.base + self.bits.trailing_zeros() as usize);
        self.bits &= self.bits - 1;
        Some(cell)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn agrees_with_a_tree_set<const WORDS: usize>(size: Size) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for round in 0..100 {
            let mut pick = || -> BTreeSet<Cell> {
                size.points()
                    .filter(|_| random.random_ratio(round, 200))
                    .map(Bitboard::<WORDS>::cell)
                    .collect()
            };
            let (a, b) = (pick(), pick());
            let [x, y]: [Bitboard<WORDS>; 2] = [&a, &b].map(|set| set.iter().copied().collect());
            assert!((x | y).into_iter().eq(&a | &b));
            assert!((x & y).into_iter().eq(&a & &b));
            assert!((x - y).into_iter().eq(&a - &b));
            assert!(x.scattered_cells().eq(x));
            assert_eq!((x.len(), x.is_empty(), x.has_several()), (a.len(), a.is_empty(), a.len() > 1));
        }
        assert!(size.points().all(|point| Bitboard::<WORDS>::point(Bitboard::<WORDS>::cell(point)) == point));
    }

    #[test]
    fn both_widths_behave_as_sets() {
        agrees_with_a_tree_set::<4>(Size::square(15).unwrap());
        agrees_with_a_tree_set::<8>(Size::square(22).unwrap());
    }
}
