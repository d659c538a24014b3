//! Tables in which four reads test a query against 512 stored words.
//!
//! A word has four slices. For each value of each slice, a table entry has one bit for each stored word, set if the two
//! are disjoint there. A query's matches are the AND of its four entries.
//!
//! Everything here is inlined, so that each kernel compiles it for its own vectors.

use std::array;

use bytemuck::{Pod, Zeroable};

/// Some bits of a mask, with a slice of them at the bottom of each byte.
pub type Word = u32;
/// Where an entry lies in the tables, in bytes, which saves each read a shift.
pub type Offset = u16;
/// The bytes of a [`Bitmap`].
pub type Entry = [u8; size_of::<Bitmap>()];

/// How many words the tables hold.
pub const CAPACITY: usize = ROWS * LANES;
pub const SLICES: usize = size_of::<Word>();
/// The tables for a wider word would be too far from fitting the first-level cache.
pub const MOST_WORD_BITS: usize = 30;
/// A table is filled eight entries at a time.
const NARROWEST_SLICE: usize = 3;
const ROWS: usize = Word::BITS as usize;
const LANES: usize = 16;
/// There is room behind every offset, so that a read needs no check.
const ENTRIES: usize = (1 << Offset::BITS) / size_of::<Bitmap>() + 1;

type Row = [Word; LANES];

/// The widths of a word's slices.
#[derive(Clone, Copy, Debug)]
pub struct Slices([usize; SLICES]);

impl Slices {
    pub fn new(bits: usize) -> Self {
        Self(array::from_fn(|slice| ((bits + slice) / SLICES).max(NARROWEST_SLICE)))
    }

    /// The bits of a word that the slices take, one from each in turn.
    pub fn places(self) -> impl Iterator<Item = usize> {
        let places = (0..ROWS).map(|index| (index % SLICES, index / SLICES));
        places.filter(move |&(slice, bit)| bit < self.0[slice]).map(|(slice, bit)| 8 * slice + bit)
    }

    /// Cuts the lowest bits of a mask into slices as they come.
    #[inline(always)]
    pub fn spread(self, low_bits: u32) -> Word {
        let (mut rest, mut word) = (low_bits, 0);
        for (slice, width) in self.0.into_iter().enumerate() {
            (rest, word) = (rest >> width, word | (rest & ((1 << width) - 1)) << (8 * slice));
        }
        word
    }

    /// The number of each slice's first entry. Entry 0 marks no word.
    pub fn starts(self) -> [Offset; SLICES] {
        array::from_fn(|slice| self.0[..slice].iter().fold(1, |start, width| start + (1 << width)))
    }
}

/// One bit for each stored word: word `i` has bit `i / 16` of lane `i % 16`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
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

/// The tables of some stored words.
#[derive(Debug, Zeroable)]
#[repr(C)]
pub struct Tables {
    /// An empty entry, and then the table of each slice.
    entries: [Bitmap; ENTRIES],
    rows: [[Word; LANES]; ROWS],
}

impl Tables {
    pub fn new() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    /// Fills the tables from the words.
    #[inline(always)]
    pub fn tabulate(&mut self, words: &[Word; CAPACITY], slices: Slices) {
        transpose(bytemuck::cast_ref(words), &mut self.rows);
        for ((start, width), planes) in slices.starts().into_iter().zip(slices.0).zip(self.rows.chunks(8)) {
            fill_table(&mut self.entries[start.into()..][..1 << width], &planes[..width]);
        }
    }

    #[inline(always)]
    pub fn entry(&self, offset: Offset) -> &Entry {
        bytemuck::cast_slice(&self.entries)[offset.into()..].first_chunk().expect("there is room behind it")
    }
}

/// Each further bit doubles the table: the new entries are the old ones, less the words that have that bit.
#[inline(always)]
fn fill_table(table: &mut [Bitmap], planes: &[Row]) {
    let (first, later) = planes.split_first_chunk::<NARROWEST_SLICE>().expect("no slice is narrower");
    let (eights, _) = table.as_chunks_mut::<8>();
    eights[0][0] = Bitmap([u32::MAX; LANES]);
    for index in 1..8_usize {
        eights[0][index] = eights[0][index & (index - 1)]
            .zip(Bitmap(first[index.trailing_zeros() as usize]), |old, plane| old & !plane);
    }
    for (bit, &plane) in later.iter().enumerate() {
        let (old, new) = eights.split_at_mut(1 << bit);
        for (old, new) in old.iter().zip(new) {
            for index in 0..8 {
                new[index] = old[index].zip(Bitmap(plane), |old, plane| old & !plane);
            }
        }
    }
}

/// Turns words into bit planes: for each bit, the words that have it. Each lane is a 32x32 matrix of bits.
///
/// A step swaps the two corners off the diagonal in every square of some size. Four rows take two steps together.
#[inline(always)]
fn transpose(words: &[Row; ROWS], rows: &mut [Row; ROWS]) {
    for row in 0..8 {
        let [a, b, c, d] =
            swap_twice::<16, 8>([words[row], words[row + 8], words[row + 16], words[row + 24]]);
        (rows[row], rows[row + 8], rows[row + 16], rows[row + 24]) = (a, b, c, d);
        keep_apart();
    }
    for rows in rows.as_chunks_mut::<8>().0 {
        let [a, c, e, g] = swap_twice::<4, 2>([rows[0], rows[2], rows[4], rows[6]]);
        let [b, d, f, h] = swap_twice::<4, 2>([rows[1], rows[3], rows[5], rows[7]]);
        [rows[0], rows[1]] = swap_corners::<1>(a, b);
        [rows[2], rows[3]] = swap_corners::<1>(c, d);
        [rows[4], rows[5]] = swap_corners::<1>(e, f);
        [rows[6], rows[7]] = swap_corners::<1>(g, h);
        keep_apart();
    }
}

#[inline(always)]
fn swap_twice<const LARGE: usize, const SMALL: usize>([a, b, c, d]: [Row; 4]) -> [Row; 4] {
    let ([a, c], [b, d]) = (swap_corners::<LARGE>(a, c), swap_corners::<LARGE>(b, d));
    let ([a, b], [c, d]) = (swap_corners::<SMALL>(a, b), swap_corners::<SMALL>(c, d));
    [a, b, c, d]
}

#[inline(always)]
fn swap_corners<const SIDE: usize>(mut upper: Row, mut lower: Row) -> [Row; 2] {
    let low_bits = Word::MAX / ((1 << SIDE) + 1);
    for (upper, lower) in upper.iter_mut().zip(&mut lower) {
        let differing = (*upper >> SIDE ^ *lower) & low_bits;
        *upper ^= differing << SIDE;
        *lower ^= differing;
    }
    [upper, lower]
}

/// Stops the compiler from vectorising across the turns of a loop, which would take slow gathers.
#[inline(always)]
pub fn keep_apart() {
    std::hint::black_box(());
}
