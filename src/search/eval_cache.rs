//! The eval cache: what the network predicts for each position, its policy included.
//!
//! Most positions recur, in the next iteration, the next search or another thread, and a forward pass takes several
//! times as long as all the rest of a node.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};

use super::memory;
use crate::eval::Prediction;
use crate::game::zobrist::Key;

const SLOT_BYTES: usize = size_of::<Slot>();
const SLOT_WORDS: usize = SLOT_BYTES / size_of::<u64>();

/// One cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    prediction: Prediction,
    check: u32,
}

pub struct EvalCache {
    words: Box<[AtomicU64]>,
    /// The first word that starts a cache line.
    first: usize,
}

impl EvalCache {
    pub fn new(bytes: usize) -> Self {
        let words = memory::zeroed_words(bytes / size_of::<AtomicU64>(), 2 * SLOT_WORDS);
        Self { first: words.as_ptr().align_offset(SLOT_BYTES), words }
    }

    pub fn get(&self, key: Key) -> Option<Prediction> {
        let words = self.slot(key).each_ref().map(|word| word.load(Relaxed));
        (checksum(key, words) == 0).then(|| bytemuck::must_cast::<_, Slot>(words).prediction)
    }

    pub fn store(&self, key: Key, prediction: Prediction) {
        let words = |check| bytemuck::must_cast::<_, [u64; SLOT_WORDS]>(Slot { prediction, check });
        let words = words(checksum(key, words(0)));
        self.slot(key).iter().zip(words).for_each(|(slot, word)| slot.store(word, Relaxed));
    }

    pub fn prefetch(&self, key: Key) {
        memory::prefetch(&self.slot(key)[0]);
    }

    fn slot(&self, key: Key) -> &[AtomicU64; SLOT_WORDS] {
        // Aligning may use up most of one slot. The count must not depend on it, or a search would not repeat.
        let place = memory::place_of(key, self.words.len() / SLOT_WORDS - 1);
        &self.words[self.first..].as_chunks().0[place]
    }
}

/// It covers every word, so a slot that two threads wrote at once matches no key. Nor does an empty slot match key zero.
fn checksum(key: Key, words: [u64; SLOT_WORDS]) -> u32 {
    let sum = words.into_iter().fold(0, |sum, word| sum ^ word);
    // The high bits of the key have chosen the slot.
    !key.0 as u32 ^ sum as u32 ^ (sum >> u32::BITS) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prediction(seed: u32) -> Prediction {
        bytemuck::must_cast([seed; size_of::<Prediction>() / size_of::<u32>()])
    }

    #[test]
    fn a_prediction_is_cached_until_another_takes_its_slot() {
        let eval_cache = EvalCache::new(0);
        assert_eq!(eval_cache.get(Key(0)), None);
        eval_cache.store(Key(0), prediction(1));
        assert_eq!([0, 8].map(|key| eval_cache.get(Key(key))), [Some(prediction(1)), None]);
        eval_cache.store(Key(8), prediction(2));
        assert_eq!([0, 8].map(|key| eval_cache.get(Key(key))), [None, Some(prediction(2))]);
    }

    #[test]
    fn a_slot_that_is_partly_overwritten_is_a_miss() {
        let eval_cache = EvalCache::new(0);
        for word in 0..SLOT_WORDS {
            eval_cache.store(Key(5), prediction(1));
            eval_cache.slot(Key(5))[word].store(2, Relaxed);
            assert_eq!(eval_cache.get(Key(5)), None);
        }
    }
}
