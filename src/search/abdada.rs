//! Simplified ABDADA: a table of the positions that some thread is searching now.
//!
//! With Lazy SMP alone, the threads of so narrow a search would stay on the same nodes. So a thread marks each move
//! but a node's first as busy while it searches it, and the other threads defer that move. By the time they return
//! to it, the TT usually has its score.
//!
//! A mark that is lost to a race or a collision only causes some work to be done twice.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::depth::Depth;
use super::parameters::ABDADA_DEPTH;
use crate::game::zobrist::Key;

const SLOTS_PER_THREAD: usize = 512;

pub struct Abdada(Box<[AtomicU64]>);

/// Keeps a position marked until it is dropped.
pub struct BusyGuard<'a>(&'a AtomicU64);

impl Abdada {
    pub fn new(threads: usize) -> Self {
        Self((0..(threads - 1) * SLOTS_PER_THREAD).map(|_| AtomicU64::new(0)).collect())
    }

    /// Is another thread searching the position? `depth` is that of its parent.
    pub fn is_busy(&self, key: Key, depth: Depth) -> bool {
        self.slot(key, depth).is_some_and(|slot| slot.load(Relaxed) == key.0)
    }

    pub fn mark_busy(&self, key: Key, depth: Depth) -> Option<BusyGuard<'_>> {
        let slot = self.slot(key, depth)?;
        slot.compare_exchange(0, key.0, Relaxed, Relaxed).ok().map(|_| BusyGuard(slot))
    }

    fn slot(&self, key: Key, depth: Depth) -> Option<&AtomicU64> {
        (!self.0.is_empty() && depth >= ABDADA_DEPTH.get()).then(|| &self.0[key.0 as usize % self.0.len()])
    }
}

impl Drop for BusyGuard<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_lasts_until_its_holder_drops_it() {
        let (abdada, key, depth) = (Abdada::new(2), Key(77), ABDADA_DEPTH.get());
        let first = abdada.mark_busy(key, depth);
        drop(abdada.mark_busy(key, depth));
        assert!(abdada.is_busy(key, depth));
        assert!(!abdada.is_busy(Key(77 + SLOTS_PER_THREAD as u64), depth));
        drop(first);
        assert!(!abdada.is_busy(key, depth));
    }

    #[test]
    fn one_thread_and_shallow_nodes_mark_nothing() {
        assert!(Abdada::new(1).mark_busy(Key(77), ABDADA_DEPTH.get()).is_none());
        assert!(Abdada::new(2).mark_busy(Key(77), ABDADA_DEPTH.get() - Depth(1)).is_none());
    }
}
