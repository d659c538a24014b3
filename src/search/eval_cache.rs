//! The eval cache: each position's raw eval and its uncertainty.
//!
//! Most leaves recur, in the next iteration or by transposition, and a pruned node leaves no TT entry. A hit here
//! saves the update of the accumulators and the network's forward pass.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::memory;
use crate::eval::{Score, Swing, Uncertainty};
use crate::game::zobrist::Key;

/// The low bits of a slot, which hold the eval and its two swings. The rest holds the key's low bits as a check.
const EVAL_BITS: u32 = 32;

pub struct EvalCache(Box<[AtomicU64]>);

impl EvalCache {
    pub fn new(bytes: usize) -> Self {
        Self(memory::zeroed_words(bytes / size_of::<AtomicU64>(), 1))
    }

    /// The cached eval of the position with `key`. On a miss, `evaluate` computes it.
    pub fn get_or(&self, key: Key, evaluate: impl FnOnce() -> (Score, Uncertainty)) -> (Score, Uncertainty) {
        let slot = self.slot(key);
        let word = slot.load(Relaxed);
        // One bit of the check is always set, so that an empty slot never matches.
        let check = (key.0 | 1) << EVAL_BITS;
        if (word ^ check) >> EVAL_BITS == 0 {
            let [rise, fall] = [16, 24].map(|shift| Swing((word >> shift) as i8));
            return (Score::from_stored(word as i16, 0), Uncertainty { rise, fall });
        }
        let (eval, uncertainty) = evaluate();
        let [rise, fall] = [uncertainty.rise, uncertainty.fall].map(|swing| u64::from(swing.0 as u8));
        slot.store(check | fall << 24 | rise << 16 | u64::from(eval.to_stored(0) as u16), Relaxed);
        (eval, uncertainty)
    }

    pub fn prefetch(&self, key: Key) {
        memory::prefetch(self.slot(key));
    }

    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[memory::place_of(key, self.0.len())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_eval_is_cached_until_another_takes_its_slot() {
        let eval_cache = EvalCache::new(0);
        let output = |points: i32| {
            (Score::estimate(points), Uncertainty { rise: Swing::new(points / 7), fall: Swing::new(-points) })
        };
        let ask = |key, points| eval_cache.get_or(Key(key), || output(points));
        let answers = [ask(0, -700), ask(0, 5), ask(8, 0), ask(8, 5), ask(0, 5)];
        assert_eq!(answers, [-700, -700, 0, 0, 5].map(output));
    }
}
