//! Tables in which five reads test a query against 512 stored words.
//!
//! A word is cut into five slices. For each value of each slice, a table entry has one bit for each stored word, set
//! if the two are disjoint there. A query's matches are the AND of its five entries.
//!
//! Everything here is inlined, so that each kernel compiles it for its own vectors.

use std::array;

/// The low bits of a mask.
pub type Word = u32;

/// How many words the tables hold.
pub const CAPACITY: usize = ROWS * LANES;
const ROWS: usize = Word::BITS as usize;
const LANES: usize = 16;
/// The width of each slice. The tables take 28 KiB, and so stay in the first-level cache.
const WIDTHS: [usize; 5] = [7, 7, 6, 6, 6];
const ENTRIES: usize = 2 * (1 << 7) + 3 * (1 << 6);

/// One bit for each stored word: word `i` has bit `i / 16` of lane `i % 16`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Bitmap(pub [u32; LANES]);

impl Bitmap {
    /// The first `count` words.
    #[inline(always)]
    pub fn first(count: usize) -> Self {
        let in_lane = |lane| (count as u32 + (LANES - 1 - lane) as u32) / LANES as u32;
        Self(array::from_fn(|lane| !u32::MAX.unbounded_shl(in_lane(lane))))
    }

    #[inline(always)]
    pub fn zip(self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        keep_apart();
        Self(array::from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }
}

/// Room for words, and the tables made from them.
#[derive(Debug)]
#[repr(C)]
pub struct Tables {
    /// The tables of all slices, one after another.
    entries: [Bitmap; ENTRIES],
    rows: [[Word; LANES]; ROWS],
}

impl Tables {
    pub fn new() -> Box<Self> {
        Box::new(Self { entries: [Bitmap::default(); ENTRIES], rows: Default::default() })
    }

    /// The words to tabulate next.
    pub fn words(&mut self) -> &mut [Word] {
        self.rows.as_flattened_mut()
    }

    /// Fills the tables from the words, and leaves the words scrambled.
    #[inline(always)]
    pub fn tabulate(&mut self) {
        transpose(&mut self.rows);
        let (mut tables, mut planes) = (&mut self.entries[..], &self.rows[..]);
        for width in WIDTHS {
            let table;
            (table, tables) = tables.split_at_mut(1 << width);
            fill_table(table, &planes[..width]);
            planes = &planes[width..];
        }
    }

    /// The entries whose AND marks the stored words that are disjoint from `query`.
    #[inline(always)]
    pub fn entries(&self, query: Word) -> [&Bitmap; WIDTHS.len()] {
        let (mut table, mut shift) = (0, 0);
        WIDTHS.map(|width| {
            let entry = &self.entries[table + ((query >> shift) as usize & ((1 << width) - 1))];
            (table, shift) = (table + (1 << width), shift + width);
            entry
        })
    }
}

/// Each further bit doubles the table: the new entries are the old ones, less the words that have that bit.
#[inline(always)]
fn fill_table(table: &mut [Bitmap], planes: &[[u32; LANES]]) {
    table[0] = Bitmap([u32::MAX; LANES]);
    for (bit, &plane) in planes.iter().enumerate() {
        let (old, new) = table.split_at_mut(1 << bit);
        for (old, new) in old.iter().zip(new) {
            *new = old.zip(Bitmap(plane), |old, plane| old & !plane);
        }
    }
}

/// Turns words into bit planes: for each bit, the words that have it. Each lane is a 32x32 matrix of bits.
#[inline(always)]
fn transpose(rows: &mut [[Word; LANES]; ROWS]) {
    swap_corners::<16>(rows);
    swap_corners::<8>(rows);
    swap_corners::<4>(rows);
    swap_corners::<2>(rows);
    swap_corners::<1>(rows);
}

/// One step of a transposition: in every square of side `2 * SIDE`, swaps the two corners off the diagonal.
#[inline(always)]
fn swap_corners<const SIDE: usize>(rows: &mut [[Word; LANES]; ROWS]) {
    let low_bits = Word::MAX / ((1 << SIDE) + 1);
    for square in rows.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = square.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & low_bits;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
            keep_apart();
        }
    }
}

/// Stops the compiler from vectorising across rows, with slow gathers, when each row is a vector already.
#[inline(always)]
fn keep_apart() {
    std::hint::black_box(());
}
