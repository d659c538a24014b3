//! The eval cache: what the network predicts for each position, its policy included.
//!
//! Most positions recur, in the next iteration, the next search or another thread, and a forward pass takes several
//! times as long as all the rest of a node.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::memory;
use crate::eval::Prediction;
use crate::game::zobrist::Key;

const PREDICTION_WORDS: usize = size_of::<Prediction>() / size_of::<u64>();
/// A slot is one cache line: a prediction, and a check.
const SLOT_WORDS: usize = PREDICTION_WORDS + 1;
const SLOT_BYTES: usize = SLOT_WORDS * size_of::<u64>();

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
        let [words @ .., stored_check] = self.slot(key).each_ref().map(|word| word.load(Relaxed));
        (stored_check == check(key, words)).then(|| bytemuck::must_cast(words))
    }

    pub fn store(&self, key: Key, prediction: Prediction) {
        let (words, [slots @ .., check_slot]) = (bytemuck::must_cast(prediction), self.slot(key));
        check_slot.store(check(key, words), Relaxed);
        slots.iter().zip(words).for_each(|(slot, word)| slot.store(word, Relaxed));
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
fn check(key: Key, words: [u64; PREDICTION_WORDS]) -> u64 {
    words.into_iter().fold(!key.0, |check, word| check ^ word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prediction(seed: u64) -> Prediction {
        bytemuck::must_cast([seed; PREDICTION_WORDS])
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
