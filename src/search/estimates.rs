//! The evaluator's values and their uncertainties, by position.
//!
//! Most leaves are met again, in the next iteration or by another order of moves, and the table keeps no entry for
//! one that was pruned. A leaf that is found here never wakes the network.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::memory;
use crate::eval::{Score, Swing, Uncertainty};
use crate::game::zobrist::Key;

/// A slot holds a value and its two swings in this many low bits, under the low bits of the key. The key's high bits choose the slot.
const VALUE_BITS: u32 = 32;

pub struct Estimates(Box<[AtomicU64]>);

impl Estimates {
    pub fn new(bytes: usize) -> Self {
        Self(memory::zeroed_words(bytes / size_of::<AtomicU64>(), 1))
    }

    /// The appraisal of the position with `key`. If it is not known, `appraise` gives it.
    pub fn get_or(&self, key: Key, appraise: impl FnOnce() -> (Score, Uncertainty)) -> (Score, Uncertainty) {
        let slot = self.slot(key);
        let word = slot.load(Relaxed);
        // The bit that is always set tells a full slot from a vacant one.
        let check = (key.0 | 1) << VALUE_BITS;
        if (word ^ check) >> VALUE_BITS == 0 {
            let [rise, fall] = [16, 24].map(|shift| Swing((word >> shift) as i8));
            return (Score::from_stored(word as i16, 0), Uncertainty { rise, fall });
        }
        let (value, uncertainty) = appraise();
        let [rise, fall] = [uncertainty.rise, uncertainty.fall].map(|swing| u64::from(swing.0 as u8));
        slot.store(check | fall << 24 | rise << 16 | u64::from(value.to_stored(0) as u16), Relaxed);
        (value, uncertainty)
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
    fn a_value_is_recalled_until_another_takes_its_slot() {
        let estimates = Estimates::new(0);
        let appraisal = |points: i32| {
            (Score::estimate(points), Uncertainty { rise: Swing::new(points / 7), fall: Swing::new(-points) })
        };
        let ask = |key, points| estimates.get_or(Key(key), || appraisal(points));
        let answers = [ask(0, -700), ask(0, 5), ask(8, 0), ask(8, 5), ask(0, 5)];
        assert_eq!(answers, [-700, -700, 0, 0, 5].map(appraisal));
    }
}
