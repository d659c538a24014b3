//! The steps that have held, each with the exact stones on which it did, in bounded memory.

use std::sync::{Mutex, MutexGuard};

use ahash::AHashMap;

use super::StepId;

/// Threads seldom meet at one of this many locks.
const PARTS: usize = 64;
const MOST_BYTES: usize = 128 << 20;
/// What an entry takes besides its stones, in a table that has just doubled.
const BYTES_PER_ENTRY: usize = 100;

/// A step, and the [stones](super::board::Board::stones) before it. The attacker is to move.
pub type Visit = (StepId, Box<[u16]>);

pub struct Memo([Mutex<Part>; PARTS]);

#[derive(Default)]
struct Part {
    /// The work that each visit took.
    visits: AHashMap<Visit, f64>,
    bytes: usize,
}

impl Memo {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }

    pub fn contains(&self, visit: &Visit) -> bool {
        self.part(visit).visits.contains_key(visit)
    }

    /// When it is full, it keeps only the visits that took far more `work` than most.
    pub fn insert(&self, visit: Visit, work: f64) {
        let mut part = self.part(&visit);
        if part.bytes > MOST_BYTES / PARTS {
            let least = 4.0 * part.visits.values().sum::<f64>() / part.visits.len() as f64;
            part.visits.retain(|_, &mut work| work > least);
            part.bytes = part.visits.keys().map(bytes).sum();
        }
        part.bytes += bytes(&visit);
        part.visits.insert(visit, work);
    }

    fn part(&self, (_, stones): &Visit) -> MutexGuard<'_, Part> {
        let sum: usize = stones.iter().map(|&stone| usize::from(stone >> 2)).sum();
        self.0[sum % PARTS].lock().expect("no thread has panicked")
    }
}

fn bytes((_, stones): &Visit) -> usize {
    BYTES_PER_ENTRY + size_of_val(&**stones)
}
