//! The inner loops on four masks at a time, in two vectors. NEON packs lanes with a small table of shuffles.

use std::arch::aarch64::{
    uint8x16_t, uint8x16x2_t, uint32x4_t, uint64x2_t, vaddq_u8, vaddvq_u32, vaddvq_u64, vandq_u8, vbicq_u32,
    vcntq_u8, vdupq_n_u64, vorrq_u64, vpadalq_u32, vpaddlq_u8, vpaddlq_u16, vqtbl2q_u8, vtstq_u64,
    vuzp1q_u32,
};
use std::arch::is_aarch64_feature_detected;
use std::array;

use bytemuck::cast;

use super::Kernel;
use crate::queens::join::block::{Block, Stored};
use crate::queens::join::diagonals::Mask;
use crate::queens::join::group::Group;
use crate::queens::join::matcher::PairCounter;
use crate::queens::join::sorter::Sorter;

const LANES: usize = 4;
const ALL_LANES: usize = (1 << LANES) - 1;
const MASK_BYTES: usize = size_of::<Mask>();

type Masks = [uint64x2_t; 2];

/// For each set of lanes, the shuffle of bytes that brings them to the front.
static PACKINGS: [[u8; LANES * MASK_BYTES]; 1 << LANES] = {
    let mut packings = [[0; LANES * MASK_BYTES]; 1 << LANES];
    let mut set = 0;
    while set <= ALL_LANES {
        let (mut rest, mut byte) = (set, 0);
        while rest != 0 {
            packings[set][byte] = (rest.trailing_zeros() as usize * MASK_BYTES + byte % MASK_BYTES) as u8;
            byte += 1;
            if byte % MASK_BYTES == 0 {
                rest &= rest - 1;
            }
        }
        set += 1;
    }
    packings
};

pub fn is_detected() -> bool {
    is_aarch64_feature_detected!("neon")
}

#[target_feature(enable = "neon")]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[target_feature(enable = "neon")]
pub fn combine(short: &[Mask], long: &[Mask], fixed: Mask, out: &mut Vec<Mask>) {
    out.reserve(short.len() * long.len() + LANES);
    let (slots, mut len) = (out.as_mut_ptr(), out.len());
    for chunk in long.chunks(LANES) {
        let b: [_; LANES] = array::from_fn(|lane| chunk.get(lane).filter(|&b| b & fixed == 0));
        // The tags of some lanes add up to their set in the low bits, and their number above it.
        let tags: [u32; LANES] = array::from_fn(|lane| b[lane].map_or(0, |_| 1 << LANES | 1 << lane));
        let b: Masks = cast(b.map(|b| b.map_or(0, |b| b | fixed)));
        for &a in short {
            let a = vdupq_n_u64(a);
            let keep = vaddvq_u32(vbicq_u32(cast(tags), clashing_lanes(a, b))) as usize;
            let kept = pack([vorrq_u64(a, b[0]), vorrq_u64(a, b[1])], keep & ALL_LANES);
            // SAFETY: at most one mask is kept for each pair, and four more are reserved beyond that.
            unsafe { slots.add(len).cast::<Masks>().write_unaligned(kept) };
            len += keep >> LANES;
        }
    }
    // SAFETY: `len` grew only over masks that were stored.
    unsafe { out.set_len(len) };
}

#[target_feature(enable = "neon")]
pub fn pair_counter(kernel: Kernel, memory: u64) -> Box<dyn PairCounter> {
    Box::new(Sorter::new(kernel, |block, stored, group| count_matches(block, stored, group), memory))
}

#[target_feature(enable = "neon")]
fn count_matches(block: &mut Block, stored: &Stored, group: &Group) -> u64 {
    let mut counts = vdupq_n_u64(0);
    block.meet(
        stored,
        group,
        #[inline(always)]
        |tables, gate, chunk| {
            chunk.for_each(
                #[inline(always)]
                |offsets| {
                    let entries =
                        offsets.iter().map(|&offset| cast::<_, [uint8x16_t; 4]>(*tables.entry(offset)));
                    let matches = entries.fold(cast::<_, [uint8x16_t; 4]>(*gate), |a, b| {
                        array::from_fn(|part| vandq_u8(a[part], b[part]))
                    });
                    let [a, b, c, d] = matches.map(|part| vcntq_u8(part));
                    let per_byte = vaddq_u8(vaddq_u8(a, b), vaddq_u8(c, d));
                    counts = vpadalq_u32(counts, vpaddlq_u16(vpaddlq_u8(per_byte)));
                },
            );
        },
    );
    vaddvq_u64(counts)
}

#[target_feature(enable = "neon")]
#[inline]
fn clashing_lanes(a: uint64x2_t, [low, high]: Masks) -> uint32x4_t {
    vuzp1q_u32(cast(vtstq_u64(a, low)), cast(vtstq_u64(a, high)))
}

#[target_feature(enable = "neon")]
#[inline]
fn pack([low, high]: Masks, lanes: usize) -> Masks {
    let (bytes, [first, second]) =
        (uint8x16x2_t(cast(low), cast(high)), cast::<_, [uint8x16_t; 2]>(PACKINGS[lanes]));
    cast([vqtbl2q_u8(bytes, first), vqtbl2q_u8(bytes, second)])
}
