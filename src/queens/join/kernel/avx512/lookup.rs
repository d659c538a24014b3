//! Tests every pair of two short lists, with tables that stay in registers.
//!
//! A *slice* is a plane of seven bits. For each value of a slice, a table has a byte that says which of eight stored
//! masks are disjoint from it. One shuffle looks up 64 queries, so a shuffle for each slice tests 512 pairs.

use std::arch::x86_64::{
    _mm512_add_epi64, _mm512_and_si512, _mm512_mask_testn_epi8_mask, _mm512_maskz_mov_epi8,
    _mm512_maskz_permutexvar_epi8, _mm512_movm_epi8, _mm512_multishift_epi64_epi8, _mm512_permutex2var_epi8,
    _mm512_permutexvar_epi8, _mm512_popcnt_epi64, _mm512_reduce_add_epi64, _mm512_set1_epi8,
    _mm512_set1_epi64, _mm512_setzero_si512,
};
use std::array;
use std::ops::Range;

use bytemuck::cast;

use super::planes::{GROUP, Groups, Planes, Vector, bytes, transpose_bits};

pub const SLICE_BITS: u32 = 7;
/// The stored masks of one table are an *octet*.
const OCTET: usize = 8;
/// So many groups of queries stay in the first-level cache.
const CACHED_GROUPS: usize = 64;

/// The entries for the values without the highest bit, and with it.
type Table = [Vector; 2];

/// Tables for parts of a slice, eight entries in a word, for each octet of a group.
#[derive(Clone, Copy)]
struct Factors {
    /// For the low three bits, without the highest bit and with it.
    low: [[i64; GROUP / OCTET]; 2],
    /// For the three bits between.
    middle: [i64; GROUP / OCTET],
}

/// The number of disjoint pairs of two lists of `S` slices.
#[target_feature(enable = "avx512vbmi,avx512vpopcntdq,gfni,bmi2")]
pub fn count_pairs<const S: usize>(stored: &Planes, queries: &Planes) -> u64 {
    let (octets, stored, queries) =
        (stored.len().div_ceil(OCTET), stored.groups::<S>(), queries.groups::<S>());
    let mut counts = _mm512_setzero_si512();
    for first in (0..queries.count()).step_by(CACHED_GROUPS) {
        let cached = first..queries.count().min(first + CACHED_GROUPS);
        for group in 0..stored.count() {
            let slices = stored.get(group);
            let factors: [_; S] = array::from_fn(|slice| Factors::new(slices[slice], stored.present(group)));
            for octet in 0..(octets - group * OCTET).min(GROUP / OCTET) {
                let tables = array::from_fn(|slice| factors[slice].table(octet));
                counts = look_up(&tables, queries, cached.clone(), counts);
            }
        }
    }
    _mm512_reduce_add_epi64(counts) as u64
}

/// Adds the matches of some groups of queries to `counts`.
#[target_feature(enable = "avx512vbmi,avx512vpopcntdq,bmi2")]
#[inline]
fn look_up<const S: usize>(
    tables: &[Table; S],
    queries: Groups<S>,
    groups: Range<usize>,
    mut counts: Vector,
) -> Vector {
    let mut add = |group, present| {
        let mut matches = _mm512_movm_epi8(present);
        for (&[without, with], slice) in tables.iter().zip(queries.get(group)) {
            matches = _mm512_and_si512(matches, _mm512_permutex2var_epi8(without, slice, with));
        }
        counts = _mm512_add_epi64(counts, _mm512_popcnt_epi64(matches));
    };
    let last = groups.end - 1;
    add(last, queries.present(last));
    (groups.start..last).for_each(|group| add(group, u64::MAX));
    counts
}

impl Factors {
    #[target_feature(enable = "avx512vbmi,gfni")]
    #[inline]
    fn new(slice: Vector, present: u64) -> Self {
        let low = _mm512_maskz_permutexvar_epi8(present, slice, bytes!(|value| disjoint_values(value % 8)));
        let middle = _mm512_permutexvar_epi8(slice, bytes!(|value| disjoint_values(value / 8)));
        let without_highest =
            _mm512_mask_testn_epi8_mask(present, slice, _mm512_set1_epi8(1 << (SLICE_BITS - 1)));
        Self {
            low: cast([transpose_bits(low), transpose_bits(_mm512_maskz_mov_epi8(without_highest, low))]),
            middle: cast(transpose_bits(middle)),
        }
    }

    #[target_feature(enable = "avx512vbmi")]
    #[inline]
    fn table(&self, octet: usize) -> Table {
        let each_eight_times = bytes!(|index| index / 8 * 8);
        let middle = _mm512_multishift_epi64_epi8(each_eight_times, _mm512_set1_epi64(self.middle[octet]));
        array::from_fn(|highest| _mm512_and_si512(middle, _mm512_set1_epi64(self.low[highest][octet])))
    }
}

/// A bit for each value of three bits that is disjoint from this one.
const fn disjoint_values(value: usize) -> u8 {
    let (mut values, mut other) = (0, 0);
    while other < 8 {
        values |= ((value & other == 0) as u8) << other;
        other += 1;
    }
    values
}
