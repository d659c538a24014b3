//! Up to 512 masks, tabulated so that five table reads test a query against all of them.
//!
//! The low 32 bits of a mask are cut into five slices. For each value of each slice, a table entry has one bit for each
//! stored mask, set if the two are disjoint there. A query's matches are the AND of its five entries.

use std::array;

use super::diagonals::Mask;

const LANES: usize = 16;
/// The width of each slice. The tables take 28 KiB, to stay in the first-level cache.
const WIDTHS: [usize; 5] = [7, 7, 6, 6, 6];
const ENTRIES: usize = 2 * (1 << 7) + 3 * (1 << 6);

/// One bit for each stored mask: mask `i` has bit `i / 16` of lane `i % 16`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Bitmap(pub [u32; LANES]);

/// The five tables, one after another.
#[derive(Debug)]
pub struct Block([Bitmap; ENTRIES]);

impl Block {
    /// How many masks a block holds.
    pub const CAPACITY: usize = 32 * LANES;
    /// How many of the low bits it compares.
    pub const BITS: u32 = 32;

    pub fn new() -> Box<Self> {
        Box::new(Self([Bitmap::default(); ENTRIES]))
    }

    /// Replaces the stored masks. It is inlined so that each kernel compiles it for its own vectors.
    #[inline(always)]
    pub fn store(&mut self, masks: &[Mask]) {
        let planes = bit_planes(masks);
        let present = Bitmap(array::from_fn(|lane| {
            let count = (masks.len() + LANES - 1 - lane) / LANES;
            ((1_u64 << count) - 1) as u32
        }));
        let (mut tables, mut planes) = (&mut self.0[..], &planes[..]);
        for width in WIDTHS {
            let table;
            (table, tables) = tables.split_at_mut(1 << width);
            fill_table(table, present, &planes[..width]);
            planes = &planes[width..];
        }
    }

    /// The entries whose AND marks the stored masks that are disjoint from `query`.
    #[inline(always)]
    pub fn entries(&self, query: Mask) -> [&Bitmap; 5] {
        let (mut table, mut shift) = (0, 0);
        WIDTHS.map(|width| {
            let entry = &self.0[table + ((query >> shift) as usize & ((1 << width) - 1))];
            (table, shift) = (table + (1 << width), shift + width);
            entry
        })
    }
}

/// Each further bit doubles the table: the new entries are the old ones, less the masks that have that bit.
#[inline(always)]
fn fill_table(table: &mut [Bitmap], present: Bitmap, planes: &[Bitmap]) {
    table[0] = present;
    for (bit, &plane) in planes.iter().enumerate() {
        let (old, new) = table.split_at_mut(1 << bit);
        for (old, new) in old.iter().zip(new) {
            *new = Bitmap(array::from_fn(|lane| old.0[lane] & !plane.0[lane]));
        }
    }
}

/// For each of the low bits, the masks that have it. Each lane is a 32x32 matrix of bits, and is transposed.
#[inline(always)]
fn bit_planes(masks: &[Mask]) -> [Bitmap; 32] {
    let mut rows = [Bitmap::default(); 32];
    let (whole, rest) = masks.as_chunks::<LANES>();
    for (row, masks) in rows.iter_mut().zip(whole) {
        *row = Bitmap(masks.map(|mask| mask as u32));
    }
    for (lane, &mask) in rest.iter().enumerate() {
        rows[whole.len()].0[lane] = mask as u32;
    }
    swap_corners::<16>(&mut rows);
    swap_corners::<8>(&mut rows);
    swap_corners::<4>(&mut rows);
    swap_corners::<2>(&mut rows);
    swap_corners::<1>(&mut rows);
    rows
}

/// One step of a transposition: in every square of side `2 * SIDE`, swaps the two corners off the diagonal.
#[inline(always)]
fn swap_corners<const SIDE: usize>(rows: &mut [Bitmap; 32]) {
    let low_bits = u32::MAX / ((1 << SIDE) + 1);
    for square in rows.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = square.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            for (upper, lower) in upper.0.iter_mut().zip(&mut lower.0) {
                let differing = (*upper >> SIDE ^ *lower) & low_bits;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
}
