//! Which positions the threads are searching now.
//!
//! A narrow search leaves threads little room to drift apart by chance. So a thread claims each later move of a node
//! while it searches it, and the others put that move off. When they come back to it, the table has the answer.
//!
//! A claim is only a hint. If one is lost to a race or a collision, some work is done twice.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::depth::Depth;
use super::parameters::CLAIMED_DEPTH;
use crate::game::zobrist::Key;

const SLOTS_PER_THREAD: usize = 512;

pub struct Claims(Box<[AtomicU64]>);

/// Ends when it is dropped.
pub struct Claim<'a>(&'a AtomicU64);

impl Claims {
    pub fn new(threads: usize) -> Self {
        Self((0..(threads - 1) * SLOTS_PER_THREAD).map(|_| AtomicU64::new(0)).collect())
    }

    /// Is another thread searching the position, below a node of about this `depth`?
    pub fn is_taken(&self, key: Key, depth: Depth) -> bool {
        self.slot(key, depth).is_some_and(|slot| slot.load(Relaxed) == key.0)
    }

    pub fn claim(&self, key: Key, depth: Depth) -> Option<Claim<'_>> {
        let slot = self.slot(key, depth)?;
        slot.compare_exchange(0, key.0, Relaxed, Relaxed).ok().map(|_| Claim(slot))
    }

    fn slot(&self, key: Key, depth: Depth) -> Option<&AtomicU64> {
        (!self.0.is_empty() && depth >= CLAIMED_DEPTH.get()).then(|| &self.0[key.0 as usize % self.0.len()])
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_lasts_until_its_holder_drops_it() {
        let (claims, key, depth) = (Claims::new(2), Key(77), CLAIMED_DEPTH.get());
        let first = claims.claim(key, depth);
        drop(claims.claim(key, depth));
        assert!(claims.is_taken(key, depth));
        assert!(!claims.is_taken(Key(77 + SLOTS_PER_THREAD as u64), depth));
        drop(first);
        assert!(!claims.is_taken(key, depth));
    }

    #[test]
    fn one_thread_and_shallow_nodes_claim_nothing() {
        assert!(Claims::new(1).claim(Key(77), CLAIMED_DEPTH.get()).is_none());
        assert!(Claims::new(2).claim(Key(77), CLAIMED_DEPTH.get() - Depth(1)).is_none());
    }
}
