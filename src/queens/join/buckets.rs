//! The words of a list of masks, sorted by their keys.

use std::ops::Range;

use super::diagonals::Mask;
use super::layout::{Image, Layout, MOST_KEY_BITS};
use super::tables::{Slices, Word};

/// Words may be read this many at a time, even past the end of their bucket.
pub const STRIDE: usize = 32;

/// One bucket of words for each key.
#[derive(Debug)]
pub struct Buckets {
    /// There is a [`STRIDE`] to spare at the end.
    words: Vec<Word>,
    /// Where each bucket starts, and where the last ends.
    starts: Box<[u32; (1 << MOST_KEY_BITS) + 1]>,
}

impl Default for Buckets {
    fn default() -> Self {
        Self { words: Vec::new(), starts: bytemuck::zeroed_box() }
    }
}

impl Buckets {
    /// Makes one bucket of all the masks, whose `open` bits must fit the slices. Each pass is a few vector operations.
    #[inline(always)]
    pub fn fill_unsorted(&mut self, masks: &[Mask], open: u32, slices: Slices) {
        self.words.resize(self.words.len().max(masks.len() + STRIDE), 0);
        self.starts[1] = masks.len() as u32;
        let words = &mut self.words[..masks.len()];
        words.iter_mut().zip(masks).for_each(|(word, &mask)| *word = mask as u32 & open);
        // The highest bit moves down into the lowest gap, until there is none.
        let mut taken = open;
        while taken.leading_zeros() + taken.trailing_ones() < u32::BITS {
            let (highest, gap) = (taken.ilog2(), taken.trailing_ones());
            words.iter_mut().for_each(|word| *word = *word & !(1 << highest) | (*word >> highest) << gap);
            taken ^= 1 << highest | 1 << gap;
        }
        words.iter_mut().for_each(|word| *word = slices.spread(*word));
    }

    /// A counting sort, which works in `images`.
    #[inline(always)]
    pub fn fill(&mut self, masks: &[Mask], layout: &Layout, images: &mut Vec<Image>) {
        self.words.resize(self.words.len().max(masks.len() + STRIDE), 0);
        images.resize(images.len().max(masks.len()), Image::default());
        let (keys, images, words) =
            (1 << layout.shape.bits(), &mut images[..masks.len()], &mut self.words[..]);
        layout.apply(masks, images);
        // Each bucket's place moves up as it is filled, and ends as the next one's start.
        let [_, places @ ..] = &mut *self.starts;
        places[..keys].fill(0);
        in_fours(images, |image| places[usize::from(image.key)] += 1);
        let mut next = 0;
        for place in &mut places[..keys] {
            (*place, next) = (next, next + *place);
        }
        in_fours(images, |image| {
            let place = places[usize::from(image.key)];
            places[usize::from(image.key)] = place + 1;
            words[place as usize] = image.word;
        });
    }

    /// How many words these buckets have, and the words from their first on.
    #[inline(always)]
    pub fn get(&self, keys: Range<usize>) -> (usize, &[Word]) {
        let (start, end) = (self.starts[keys.start] as usize, self.starts[keys.end] as usize);
        (end - start, &self.words[start..])
    }
}

/// Unrolls a loop whose turns are only a few instructions.
#[inline(always)]
fn in_fours(images: &[Image], mut visit: impl FnMut(&Image)) {
    let (fours, rest) = images.as_chunks::<4>();
    fours.iter().for_each(|four| four.iter().for_each(&mut visit));
    rest.iter().for_each(visit);
}
