//! Takes masks apart into a *key* of some diagonals, which sorts them, and a *word* of the others, for the tables.

use bytemuck::{Pod, Zeroable, cast};

use super::diagonals::Mask;
use super::group::MOST_MAJOR_BITS;
use super::tables::{CAPACITY, MOST_WORD_BITS, Slices, Word, keep_apart};

pub const MOST_KEY_BITS: usize = u16::BITS as usize;
const BYTES: usize = size_of::<Mask>();
/// A block costs as much to tabulate as to meet with about this many queries.
pub const QUERIES_PER_BLOCK: usize = 500;
/// Smaller buckets of queries leave too much of their last chunk empty.
const QUERIES_PER_BUCKET: f64 = 11.0;
/// A diagonal in the key leaves a mask three quarters of the other list to meet, and so divides it by this power of 2.
const THINNING: f64 = 0.42;

/// A mask, taken apart.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Image {
    pub word: Word,
    pub key: u16,
    unused: u16,
}

/// How many bits each part of a key has.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeyShape {
    pub major: usize,
    pub minor: usize,
}

impl KeyShape {
    /// The best for lists of these lengths that may clash on so many `bits`. There is none if a key would be too long.
    ///
    /// Minor bits are added until a block meets only enough queries to pay for it. Major bits are added until a block
    /// holds about two major keys.
    pub fn choose(stored: usize, queries: usize, bits: usize) -> Option<Self> {
        let halvings = |len: usize, part: f64| (len as f64 / part).log2();
        let (blocks, groups) =
            (halvings(stored, CAPACITY as f64), halvings(queries, QUERIES_PER_BLOCK as f64));
        let minor = (groups - THINNING * blocks.max(0.0)) / (1.0 - THINNING * THINNING);
        let minor = (minor.min(groups).round() as usize).min(bits);
        let major =
            (blocks + 1.0 - THINNING * minor as f64).min(halvings(queries >> minor, QUERIES_PER_BUCKET));
        let major = (major.round() as usize).min(bits - minor).min(MOST_MAJOR_BITS);
        let major = major.max((bits - minor).saturating_sub(MOST_WORD_BITS));
        (major <= MOST_MAJOR_BITS && major + minor <= MOST_KEY_BITS).then_some(Self { major, minor })
    }

    pub fn bits(self) -> usize {
        self.major + self.minor
    }

    #[inline(always)]
    pub fn key(self, major: usize, minor: usize) -> usize {
        major << self.minor | minor
    }
}

/// Moves the bits of masks to their places in an [`Image`], a byte at a time.
#[derive(Debug)]
pub struct Layout {
    pub shape: KeyShape,
    pub slices: Slices,
    /// What each value of each byte adds to the image.
    parts: Box<[[u64; 256]; BYTES]>,
    /// The higher bytes add nothing.
    bytes: usize,
}

impl Default for Layout {
    fn default() -> Self {
        Self { shape: KeyShape::default(), slices: Slices::new(0), parts: bytemuck::zeroed_box(), bytes: 0 }
    }
}

impl Layout {
    /// The first of `bits` make the minor key, the next the major key, and the rest the word. Others are dropped.
    #[inline(always)]
    pub fn set(&mut self, bits: &[u8], shape: KeyShape) {
        (self.shape, self.slices) = (shape, Slices::new(bits.len() - shape.bits()));
        let in_key = (0..shape.minor).rev().chain((shape.minor..shape.bits()).rev());
        let in_key = in_key.map(|place| Image { key: 1 << place, ..Image::default() });
        let in_word = self.slices.places().map(|place| Image { word: 1 << place, ..Image::default() });
        let mut targets = [0_u64; Mask::BITS as usize];
        bits.iter()
            .zip(in_key.chain(in_word))
            .for_each(|(&bit, image)| targets[usize::from(bit)] = cast(image));
        self.bytes = match bits.iter().max().map_or(0, |&bit| usize::from(bit / 8 + 1)) {
            used @ ..=6 => used.max(4),
            _ => BYTES,
        };
        for (parts, targets) in self.parts.iter_mut().zip(targets.chunks(8)).take(self.bytes) {
            for (bit, target) in targets.iter().enumerate() {
                let (without, with) = parts.split_at_mut(1 << bit);
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | target);
            }
        }
    }

    /// Writes the image of each mask.
    #[inline(always)]
    pub fn apply(&self, masks: &[Mask], images: &mut [Image]) {
        match self.bytes {
            4 => self.apply_to::<4>(masks, images),
            5 => self.apply_to::<5>(masks, images),
            6 => self.apply_to::<6>(masks, images),
            _ => self.apply_to::<BYTES>(masks, images),
        }
    }

    #[inline(always)]
    fn apply_to<const USED: usize>(&self, masks: &[Mask], images: &mut [Image]) {
        // Reading the bytes from memory takes fewer instructions than shifting them out of a register.
        let (masks, parts): (&[[u8; BYTES]], _) = (bytemuck::cast_slice(masks), &*self.parts);
        let place = |byte: usize| if cfg!(target_endian = "big") { BYTES - 1 - byte } else { byte };
        let write = |(bytes, image): (&[u8; BYTES], &mut Image)| {
            *image = cast((0..USED).fold(0, |sum, byte| sum | parts[byte][usize::from(bytes[place(byte)])]));
            keep_apart();
        };
        let ((fours, rest), (four_images, other_images)) =
            (masks.as_chunks::<4>(), images.as_chunks_mut::<4>());
        for (masks, images) in fours.iter().zip(four_images) {
            masks.iter().zip(images).for_each(write);
        }
        rest.iter().zip(other_images).for_each(write);
    }
}
