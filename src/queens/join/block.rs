//! Stored masks meet a [`Group`] of queries, in blocks of 512 that fill the [`Tables`].
//!
//! The tables compare words, but know nothing of keys. So each chunk of queries passes a *gate*: a bitmap of the stored
//! masks whose major keys are disjoint from its own. A chunk whose gate is shut is skipped.

use std::array;

use super::buckets::{Buckets, STRIDE};
use super::group::{Chunk, ChunkSet, Group, MOST_MAJOR_BITS, MajorKey};
use super::layout::KeyShape;
use super::tables::{Bitmap, CAPACITY, Tables, Word};

/// The major key of some words, and where they end.
type Run = (MajorKey, usize);

/// The stored masks that are disjoint from one minor key.
#[derive(Debug, Default)]
pub struct Stored {
    /// There is a block's worth to spare at the end.
    words: Vec<Word>,
    runs: Vec<Run>,
}

impl Stored {
    #[inline(always)]
    pub fn gather(&mut self, buckets: &Buckets, shape: KeyShape, minor: usize) {
        self.words.resize(self.words.len().max(buckets.get(0..1 << shape.bits()).0 + CAPACITY), 0);
        self.runs.clear();
        // Keys that differ only below the lowest bit of `minor` lie together.
        let span = 1 << (minor | 1 << shape.minor).trailing_zeros();
        let (gathered, mut end) = (&mut self.words[..], 0);
        // In Gray code order, the neighbours in a block differ by one diagonal.
        for major in (0..1 << shape.major).map(|index: usize| index ^ index >> 1) {
            let before = end;
            for first in subsets(!minor & ((1 << shape.minor) - span)).map(|minor| shape.key(major, minor)) {
                let (len, words) = buckets.get(first..first + span);
                for copied in (0..len.max(1)).step_by(STRIDE) {
                    gathered[end + copied..][..STRIDE].copy_from_slice(&words[copied..][..STRIDE]);
                }
                end += len;
            }
            if end > before {
                self.runs.push((major as MajorKey, end));
            }
        }
    }
}

fn subsets(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), move |subset| Some(subset.checked_sub(1)? & set))
}

/// Room for the tables and the gates of one block after another.
#[derive(Debug)]
pub struct Block {
    tables: Box<Tables>,
    /// By the bits of a query's key that only some of the stored keys have.
    gates: Box<[Bitmap; 1 << MajorKey::BITS]>,
}

impl Default for Block {
    fn default() -> Self {
        Self { tables: Tables::new(), gates: bytemuck::zeroed_box() }
    }
}

impl Block {
    /// For each block of `stored`, calls `count` with its tables and each chunk whose gate is open.
    #[inline(always)]
    pub fn meet(&mut self, stored: &Stored, group: &Group, mut count: impl FnMut(&Tables, &Bitmap, &Chunk)) {
        let (mut runs, len) = (&stored.runs[..], stored.runs.last().map_or(0, |&(_, end)| end));
        for start in (0..len).step_by(CAPACITY) {
            let (open, varying) = self.set_gates(&mut runs, start, group);
            if open.iter().fold(0, |any, word| any | word) == 0 {
                continue;
            }
            let words = stored.words[start..].first_chunk().expect("there are words to spare");
            self.tables.tabulate(words, group.slices());
            let (tables, gates) = (&*self.tables, &*self.gates);
            for (word, mut chunks) in open.into_iter().enumerate() {
                while chunks != 0 {
                    let (key, chunk) = group.chunk(64 * word + chunks.trailing_zeros() as usize);
                    count(tables, &gates[usize::from(key & varying)], chunk);
                    chunks &= chunks - 1;
                }
            }
        }
    }

    /// Takes the runs that end in this block. Returns the chunks whose gates are open, and the bits that choose a gate.
    #[inline(always)]
    fn set_gates(&mut self, runs: &mut &[Run], start: usize, group: &Group) -> (ChunkSet, MajorKey) {
        let (mut open, mut in_any, mut in_all) = (ChunkSet::default(), 0, MajorKey::MAX);
        let (mut before, mut with_bit) = (Bitmap::default(), [Bitmap::default(); MOST_MAJOR_BITS]);
        while let Some(&(key, end)) = runs.first() {
            let through = Bitmap::first((end - start).min(CAPACITY));
            let run = through.zip(before, |through, before| through ^ before);
            for (bit, with_bit) in with_bit.iter_mut().enumerate() {
                let has_bit = if key >> bit & 1 == 1 { u32::MAX } else { 0 };
                *with_bit = with_bit.zip(run, |with_bit, run| with_bit | run & has_bit);
            }
            let disjoint = group.disjoint_from(key);
            open = array::from_fn(|word| open[word] | disjoint[word]);
            (before, in_any, in_all) = (through, in_any | key, in_all & key);
            *runs = &runs[usize::from(end <= start + CAPACITY)..];
            if end >= start + CAPACITY {
                break;
            }
        }
        let (varying, mut subset): (_, MajorKey) = (in_any ^ in_all, 0);
        self.gates[0] = before;
        while subset != varying {
            subset = subset.wrapping_sub(varying) & varying;
            let (wider, shut) =
                (self.gates[usize::from(subset & (subset - 1))], with_bit[subset.trailing_zeros() as usize]);
            self.gates[usize::from(subset)] = wider.zip(shut, |gate, shut| gate & !shut);
        }
        (open, varying)
    }
}
