//! Lists of masks laid out by bytes, so that one instruction handles a byte of 64 masks.

use std::arch::x86_64::{
    __m512i, _mm512_add_epi8, _mm512_gf2p8affine_epi64_epi8, _mm512_mask_compress_epi8,
    _mm512_maskz_mov_epi8, _mm512_permutex2var_epi8, _mm512_permutexvar_epi8, _mm512_popcnt_epi8,
    _mm512_sad_epu8, _mm512_set1_epi8, _mm512_setzero_si512, _mm512_test_epi8_mask,
};
use std::array;

use bytemuck::cast;

use super::packing::Packing;
use crate::queens::join::diagonals::Mask;

pub type Vector = __m512i;
/// The masks whose bytes fill a vector are a *group*.
pub const GROUP: usize = size_of::<Vector>();
pub const MASK_BYTES: usize = size_of::<Mask>();
/// The most groups that a census looks at. A byte counts eight masks of each, so there is room for 31.
const SAMPLED_GROUPS: usize = 20;

/// A constant vector, from a formula for each byte.
macro_rules! bytes {
    (|$index:ident| $byte:expr) => {
        const {
            let (mut bytes, mut $index) = ([0_u8; 64], 0_usize);
            while $index < bytes.len() {
                bytes[$index] = $byte as u8;
                $index += 1;
            }
            bytemuck::must_cast::<_, std::arch::x86_64::__m512i>(bytes)
        }
    };
}
pub(super) use bytes;

/// A list of masks. Plane `p` holds byte `p` of each.
#[derive(Debug, Default)]
pub struct Planes {
    vectors: Vec<Vector>,
    /// The vectors from one plane to the next.
    stride: usize,
    len: usize,
}

impl Planes {
    pub fn len(&self) -> usize {
        self.len
    }

    /// A view of the first `P` planes.
    #[inline(always)]
    pub fn groups<const P: usize>(&self) -> Groups<'_, P> {
        Groups { vectors: &self.vectors[..P * self.stride], stride: self.stride, len: self.len }
    }

    /// Makes the list this long. The invariant is that a plane has room for whole groups, and one to spare.
    #[inline(always)]
    fn reset(&mut self, planes: usize, len: usize) {
        // An odd stride spreads the planes over the sets of the cache.
        (self.stride, self.len) = (self.stride.max((len / GROUP + 2) | 1), len);
        if self.vectors.len() < planes * self.stride {
            self.stride = (self.stride * 5 / 4) | 1;
            self.vectors = bytemuck::zeroed_vec(planes * self.stride);
        }
    }

    /// Takes the masks, as `packing` rearranges them.
    #[target_feature(enable = "avx512vbmi,gfni")]
    pub fn load(&mut self, masks: &[Mask], packing: &Packing<MASK_BYTES>) {
        self.reset(packing.planes, masks.len());
        let ((whole, rest), mut last) = (masks.as_chunks::<GROUP>(), [0; GROUP]);
        last[..rest.len()].copy_from_slice(rest);
        for (group, masks) in whole.iter().chain([&last]).enumerate() {
            self.put(group, unzip(unzip(unzip(cast(*masks)))), packing);
        }
    }

    /// Takes the masks of another list, as `packing` rearranges them.
    #[target_feature(enable = "avx512bw,gfni")]
    #[inline]
    pub fn repack<const P: usize>(&mut self, from: &Self, packing: &Packing<P>) {
        self.reset(packing.planes, from.len);
        let from = from.groups();
        (0..from.count()).for_each(|group| self.put(group, from.get(group), packing));
    }

    #[target_feature(enable = "avx512bw,gfni")]
    #[inline]
    fn put<const P: usize>(&mut self, group: usize, old: [Vector; P], packing: &Packing<P>) {
        for plane in 0..packing.planes {
            self.vectors[plane * self.stride + group] = packing.plane(plane, &old);
        }
    }

    /// Copies the masks that are free of `bit` to `free`.
    #[target_feature(enable = "avx512vbmi2,bmi2,popcnt")]
    #[inline]
    pub fn copy_free<const P: usize>(&self, bit: usize, free: &mut Self) {
        free.reset(P, self.len);
        let (from, mut free) = (self.groups::<P>(), free.rewrite());
        for_each_group(self.len, |group, present| {
            // SAFETY: no more masks are written than `free` had.
            unsafe { free.push(from.get(group), present & !from.having(group, bit)) };
        });
    }

    /// Moves the masks that have `bit` to `taken`.
    #[target_feature(enable = "avx512vbmi2,bmi2,popcnt")]
    #[inline]
    pub fn move_taken<const P: usize>(&mut self, bit: usize, taken: &mut Self) {
        taken.reset(P, self.len);
        let (len, stride) = (self.len, self.stride);
        assert!(bit / 8 < P && len / GROUP + 1 < stride && P * stride <= self.vectors.len());
        let (mut free, mut taken) = (self.rewrite(), taken.rewrite());
        for_each_group(len, |group, present| {
            // SAFETY: the group is within each plane, and no more masks are written than either list had. Those that
            // stay are written no later than their own group, which has been read.
            unsafe {
                let read = |plane: usize| free.first.add(plane * stride + group).read();
                let (planes, having): ([_; P], _) = (array::from_fn(read), having(read(bit / 8), bit));
                taken.push(planes, present & having);
                free.push(planes, present & !having);
            }
        });
    }

    /// Empties the list, to write it again.
    #[inline(always)]
    fn rewrite(&mut self) -> Writer<'_> {
        Writer { first: self.vectors.as_mut_ptr(), stride: self.stride, written: 0, len: &mut self.len }
    }

    /// How many masks of a sample have each bit. A short list is its own sample.
    #[target_feature(enable = "avx512vbmi,avx512bitalg,gfni,bmi2")]
    #[inline]
    pub fn census<const P: usize>(&self) -> Census<P> {
        let (groups, zero) = (self.groups::<P>(), _mm512_setzero_si512());
        let mut counts = [zero; P];
        let mut add = |group, present| {
            for (count, bytes) in counts.iter_mut().zip(groups.get(group)) {
                let by_bit = transpose_bits(_mm512_maskz_mov_epi8(present, bytes));
                *count = _mm512_add_epi8(*count, _mm512_popcnt_epi8(by_bit));
            }
        };
        let is_exact = self.len < SAMPLED_GROUPS * GROUP;
        if is_exact {
            for_each_group(self.len, add);
        } else {
            let step = self.len / GROUP / SAMPLED_GROUPS;
            (0..SAMPLED_GROUPS).for_each(|index| add(index * step + step / 2, u64::MAX));
        }
        let by_bit = bytes!(|index| index % 8 * 8 + index / 8);
        for count in &mut counts {
            *count = _mm512_sad_epu8(_mm512_permutexvar_epi8(by_bit, *count), zero);
        }
        Census { counts, is_exact }
    }
}

/// How often some masks of a list have each bit.
#[derive(Clone, Copy)]
pub struct Census<const P: usize> {
    /// A word for each bit of each plane.
    pub counts: [Vector; P],
    /// All masks were counted.
    pub is_exact: bool,
}

/// The groups of a list, to read.
#[derive(Clone, Copy)]
pub struct Groups<'a, const P: usize> {
    vectors: &'a [Vector],
    stride: usize,
    len: usize,
}

impl<const P: usize> Groups<'_, P> {
    #[inline(always)]
    pub fn count(self) -> usize {
        self.len.div_ceil(GROUP)
    }

    #[inline(always)]
    pub fn get(self, group: usize) -> [Vector; P] {
        assert!(group < self.stride);
        // SAFETY: there are `P` planes, each of `stride` vectors.
        array::from_fn(|plane| unsafe { *self.vectors.get_unchecked(plane * self.stride + group) })
    }

    /// The lanes of a group that are within the list.
    #[inline(always)]
    pub fn present(self, group: usize) -> u64 {
        present(self.len, group)
    }

    #[target_feature(enable = "avx512bw")]
    #[inline]
    fn having(self, group: usize, bit: usize) -> u64 {
        having(self.vectors[bit / 8 * self.stride + group], bit)
    }
}

/// Visits each group with the lanes that it fills. The whole ones have a loop of their own, in which that is a constant.
#[inline(always)]
fn for_each_group(len: usize, mut visit: impl FnMut(usize, u64)) {
    for group in 0..len / GROUP {
        visit(group, u64::MAX);
    }
    visit(len / GROUP, (1 << (len % GROUP)) - 1);
}

#[inline(always)]
fn present(len: usize, group: usize) -> u64 {
    !u64::MAX.unbounded_shl((len - group * GROUP).min(GROUP) as u32)
}

#[target_feature(enable = "avx512bw")]
#[inline]
fn having(plane: Vector, bit: usize) -> u64 {
    _mm512_test_epi8_mask(plane, _mm512_set1_epi8(1 << (bit % 8)))
}

/// Writes a list from its start, and sets its length when dropped.
struct Writer<'a> {
    first: *mut Vector,
    stride: usize,
    written: usize,
    len: &'a mut usize,
}

impl Writer<'_> {
    /// Appends some lanes of a group, and spills into the rest of a vector.
    ///
    /// # Safety
    ///
    /// The list must have `P` planes, and must not grow longer than it was.
    #[target_feature(enable = "avx512vbmi2,popcnt")]
    #[inline]
    unsafe fn push<const P: usize>(&mut self, planes: [Vector; P], lanes: u64) {
        for (plane, bytes) in planes.into_iter().enumerate() {
            // Zeroing the other lanes would make AMD's cores wait for the register's old value.
            let packed = _mm512_mask_compress_epi8(bytes, lanes, bytes);
            // SAFETY: a plane has a vector to spare behind the list.
            unsafe { self.first.add(plane * self.stride).byte_add(self.written).write_unaligned(packed) };
        }
        self.written += lanes.count_ones() as usize;
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        *self.len = self.written;
    }
}

/// Each eight bytes are a square of bits. Byte `i` of the result has bit `i` of them all, the last lowest.
#[target_feature(enable = "avx512f,gfni")]
#[inline]
pub fn transpose_bits(squares: Vector) -> Vector {
    _mm512_gf2p8affine_epi64_epi8::<0>(bytes!(|index| 1 << (index % 8)), squares)
}

/// Puts the even bytes before the odd ones. Three times over, that turns masks into planes.
#[target_feature(enable = "avx512vbmi")]
#[inline]
fn unzip(vectors: [Vector; MASK_BYTES]) -> [Vector; MASK_BYTES] {
    let picks = [bytes!(|index| 2 * index), bytes!(|index| 2 * index + 1)];
    let mut unzipped = vectors;
    for (index, vector) in unzipped.iter_mut().enumerate() {
        *vector =
            _mm512_permutex2var_epi8(vectors[index % 4 * 2], picks[index / 4], vectors[index % 4 * 2 + 1]);
    }
    unzipped
}
