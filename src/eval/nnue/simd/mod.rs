//! Vectors of 64 bytes, and the few operations on them that compilers do not find by themselves.
//!
//! The network is written once, over [`Simd`], and inlined into a function for each instruction set. The portable
//! methods define the results, and every other set gives exactly the same.

#[cfg(target_arch = "aarch64")]
mod neon;
mod vector;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use vector::{Aligned, Bytes, Sums, Words};

use bytemuck::must_cast as cast;

use super::layout::{ACTIVATION_SHIFT, clip};

/// A value of such a type shows that the CPU has its instructions.
pub trait Simd: Copy {
    /// How many [`Sums`] fit in the registers, with room left for the factors.
    const SUMS_IN_REGISTERS: usize = 4;
    /// Is [`add_products`](Self::add_products) one instruction? If not, it is quicker to sum pairs first, and widen once.
    const HAS_VNNI: bool = false;
    /// Can weights be loaded as fast as they are multiplied? If not, several inputs should share each load.
    const LOADS_ARE_FREE: bool = false;

    /// The products of four activations, which are below 128, with each four signed weights, summed in pairs.
    #[inline(always)]
    fn pair_products(self, activations: [u8; 4], weights: &Bytes) -> Words<32> {
        // In this form it compiles to plain 16-bit vector arithmetic: the even and the odd bytes are widened in place.
        let [activations, weights]: [Words<32>; 2] = [cast([activations; 16]), cast(weights.0)].map(Aligned);
        activations.zip(&weights, |activations, weights| {
            let even = (activations & 0xff).wrapping_mul(weights << 8 >> 8);
            even.wrapping_add((activations >> 8).wrapping_mul(weights >> 8))
        })
    }

    /// The sum of each two neighbouring lanes.
    #[inline(always)]
    fn widen(self, pairs: &Words<32>) -> Sums {
        Aligned::<[i32; 16]>(cast(pairs.0)).map(|pair| (pair << 16 >> 16) + (pair >> 16))
    }

    /// Adds to each sum the products of the four activations with its four weights.
    #[inline(always)]
    fn add_products(self, sums: &Sums, activations: [u8; 4], weights: &Bytes) -> Sums {
        sums.zip(&self.widen(&self.pair_products(activations, weights)), i32::wrapping_add)
    }

    /// Each lane times its factor over 2^15, rounded to the nearest. No lane may be negative.
    #[inline(always)]
    fn scale(self, lanes: &Words<32>, factors: &Words<32>) -> Words<32> {
        lanes.zip(factors, |lane, factor| ((i32::from(lane) * i32::from(factor) + (1 << 14)) >> 15) as i16)
    }

    /// The sum of the lanes' products, which must not overflow.
    #[inline(always)]
    fn dot(self, a: &Words<64>, b: &Words<64>) -> i32 {
        a.0.iter().zip(&b.0).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
    }

    /// A bit for each byte that is above `threshold`.
    #[inline(always)]
    fn above(self, bytes: &Bytes, threshold: u8) -> u64 {
        // The product gathers the lowest bits of eight bytes in its top byte.
        let flags: [[u8; 8]; 8] = cast(bytes.map(|byte| u8::from(byte > threshold)));
        u64::from_le_bytes(
            flags.map(|flags| (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8),
        )
    }

    /// The sums, saturated to 16 bits. The two take turns to give four.
    #[inline(always)]
    fn narrow(self, sums: &[Sums; 2]) -> Words<32> {
        let narrowed = |sum: i32| sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let [[a, b, c, d], [e, f, g, h]]: [[[i32; 4]; 4]; 2] = cast([sums[0].0, sums[1].0]);
        Aligned::<[i32; 32]>(cast([a, e, b, f, c, g, d, h])).map(narrowed)
    }

    /// The clipped ReLU of each pre-activation, rounded to what a layer reads.
    #[inline(always)]
    fn activate(self, lanes: &Words<32>) -> [u8; 32] {
        lanes.map(|lane| (clip(lane).wrapping_add(1 << (ACTIVATION_SHIFT - 1)) >> ACTIVATION_SHIFT) as u8).0
    }

    /// Moves the lanes that `mask` picks to the front of `list`, which must have room for all. What follows them is arbitrary.
    #[inline(always)]
    fn compress(self, mask: u32, lanes: &Words<32>, list: &mut [i16]) {
        let (list, mut count) = (&mut list[..32], 0);
        for (mask, &lanes) in mask.to_le_bytes().into_iter().zip(lanes.0.as_chunks::<8>().0) {
            let picked: [i16; 8] = cast(self.shuffle(cast(lanes), cast(COMPRESSIONS[usize::from(mask)])));
            list[count..][..8].copy_from_slice(&picked);
            count += mask.count_ones() as usize;
        }
    }

    /// The bytes at the places in `order`, which are below 16.
    #[inline(always)]
    fn shuffle(self, bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        order.map(|place| bytes[usize::from(place) % 16])
    }
}

/// For each choice among eight lanes of two bytes, the shuffle that brings them to the front.
static COMPRESSIONS: [[[u8; 2]; 8]; 256] = {
    let (mut shuffles, mut mask) = ([[[0; 2]; 8]; 256], 0);
    while mask < shuffles.len() {
        let (mut rest, mut place) = (mask, 0);
        while rest != 0 {
            let lane = rest.trailing_zeros() as u8;
            shuffles[mask][place] = [2 * lane, 2 * lane + 1];
            (rest, place) = (rest & (rest - 1), place + 1);
        }
        mask += 1;
    }
    shuffles
};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Simd for Portable {}

/// Code to compile for each instruction set. `run` and all that it calls must be inlined.
pub trait Work {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    AvxVnni(x86::AvxVnni),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_feature = "simd128")]
    Wasm,
}

impl InstructionSet {
    /// Those that this CPU has, the quickest last.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::AvxVnni::detect().map(Self::AvxVnni),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Self::Wasm),
        ];
        sets.into_iter().flatten()
    }

    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    pub fn run<W: Work>(self, work: W) -> W::Output {
        match self {
            Self::Portable => run_apart(work, Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => simd.run(work),
            #[cfg(target_arch = "x86_64")]
            Self::AvxVnni(simd) => simd.run(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => simd.run(work),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => run_apart(work, simd),
            #[cfg(target_feature = "simd128")]
            Self::Wasm => run_apart(work, wasm::Wasm),
        }
    }
}

/// Inlined, its large stack frame would be set up for the other sets too.
#[inline(never)]
fn run_apart<W: Work>(work: W, simd: impl Simd) -> W::Output {
    work.run(simd)
}
