//! Stored words from several buckets, gathered to fill one set of [`Tables`].
//!
//! The tables compare words, but know nothing of keys. So each bucket of queries gets a *gate*: a bitmap of the stored
//! words whose keys are disjoint from its own. A bucket whose gate is shut is skipped.

use super::tables::{Bitmap, CAPACITY, Tables, Word};

/// A key, and the words that have it.
pub type Bucket<'a> = (u32, &'a [Word]);

/// Words that are gathered, met with queries, and then forgotten.
#[derive(Debug)]
pub struct Block {
    tables: Box<Tables>,
    len: usize,
    /// The key of each run of stored words, and where the run ends.
    ends: Vec<(u32, usize)>,
    /// The same runs as bitmaps.
    runs: Vec<(u32, Bitmap)>,
}

impl Default for Block {
    fn default() -> Self {
        Self { tables: Tables::new(), len: 0, ends: Vec::new(), runs: Vec::new() }
    }
}

impl Block {
    pub fn is_full(&self) -> bool {
        self.len == CAPACITY
    }

    /// Takes as many of the bucket's words as fit, and returns the rest.
    pub fn add<'a>(&mut self, (key, words): Bucket<'a>) -> &'a [Word] {
        let (taken, rest) = words.split_at(words.len().min(CAPACITY - self.len));
        self.tables.words()[self.len..][..taken.len()].copy_from_slice(taken);
        self.len += taken.len();
        self.ends.pop_if(|(last, _)| *last == key);
        self.ends.push((key, self.len));
        rest
    }

    /// Calls `count` with the tables, the gate and the words of each bucket that may match, and empties the block.
    #[inline(always)]
    pub(super) fn meet(&mut self, queries: &[Bucket], mut count: impl FnMut(&Tables, Bitmap, &[Word])) {
        if std::mem::take(&mut self.len) == 0 {
            return;
        }
        self.tables.tabulate();
        self.runs.clear();
        let (mut before, mut in_every_key) = (Bitmap::default(), u32::MAX);
        for (key, end) in self.ends.drain(..) {
            let through = Bitmap::first(end);
            self.runs.push((key, through.zip(before, |through, before| through & !before)));
            (before, in_every_key) = (through, in_every_key & key);
        }
        for &(key, words) in queries.iter().filter(|&(key, _)| key & in_every_key == 0) {
            let (mut gate, mut is_open) = (Bitmap::default(), false);
            for &(stored_key, run) in &self.runs {
                let admitted = if stored_key & key == 0 { u32::MAX } else { 0 };
                gate = gate.zip(run, |gate, run| gate | run & admitted);
                is_open |= admitted != 0;
            }
            if is_open {
                count(&self.tables, gate, words);
            }
        }
    }
}
