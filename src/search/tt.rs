//! The transposition table (TT).
//!
//! An entry is one atomic word, so threads share the table without locks and never see half an entry.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::depth::Depth;
use super::eval_cache::EvalCache;
use super::experience::SavedExperience;
use super::memory;
use crate::eval::Score;
use crate::game::zobrist::Key;
use crate::grid::Cell;

const BUCKET_ENTRIES: usize = 4;
const BUCKET_BYTES: usize = BUCKET_ENTRIES * size_of::<AtomicU64>();
/// One part in this many of the memory goes to the [`EvalCache`].
const EVAL_CACHE_SHARE: usize = 2;
/// In replacement, an entry counts as this many stored steps shallower for each search since it was written.
const AGE_PENALTY: i32 = 12;

/// A run of bits in an entry.
#[derive(Clone, Copy)]
struct Field {
    shift: u32,
    bits: u32,
}

const SCORE: Field = Field { shift: 0, bits: 16 };
const DEPTH: Field = SCORE.followed_by(8);
/// The best cell plus one, or zero.
const MOVE: Field = DEPTH.followed_by(9);
/// Zero only in a vacant entry.
const BOUND: Field = MOVE.followed_by(2);
const AGE: Field = BOUND.followed_by(3);
/// The low bits of the key. The high bits choose the bucket.
const CHECK: Field = AGE.followed_by(26);
const _: () = assert!(CHECK.shift + CHECK.bits == u64::BITS);

impl Field {
    const fn followed_by(self, bits: u32) -> Self {
        Self { shift: self.shift + self.bits, bits }
    }

    fn wrap(self, value: u64) -> u64 {
        value % (1 << self.bits)
    }

    fn get(self, word: u64) -> u64 {
        self.wrap(word >> self.shift)
    }

    fn put(self, value: u64) -> u64 {
        self.wrap(value) << self.shift
    }
}

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    /// After a collision of keys this can be any cell, so it must be checked before it is played.
    pub best_move: Option<Cell>,
}

impl Entry {
    /// Is the true score known to be at least `score`?
    pub fn is_at_least(self, score: Score) -> bool {
        self.bound != Bound::Upper && self.score >= score
    }

    pub fn is_at_most(self, score: Score) -> bool {
        self.bound != Bound::Lower && self.score <= score
    }

    /// Is a win or a loss certain?
    pub fn is_proven(self) -> bool {
        self.score.is_win() && self.bound != Bound::Upper
            || self.score.is_loss() && self.bound != Bound::Lower
    }
}

pub struct TranspositionTable {
    words: Box<[AtomicU64]>,
    /// The first word that is aligned, so that no bucket straddles two cache lines.
    first: usize,
    buckets: usize,
    age: u64,
    pub(super) eval_cache: EvalCache,
    pub(super) experience: SavedExperience,
}

impl TranspositionTable {
    /// A table of about `bytes`, or a smaller one if the system refuses. Its pages cost nothing until they are used.
    pub fn new(bytes: usize) -> Self {
        let count = (bytes - bytes / EVAL_CACHE_SHARE) / size_of::<AtomicU64>();
        let words = memory::zeroed_words(count, 2 * BUCKET_ENTRIES);
        Self {
            first: words.as_ptr().align_offset(BUCKET_BYTES),
            // Aligning may use up most of one bucket.
            buckets: words.len() / BUCKET_ENTRIES - 1,
            age: 0,
            eval_cache: EvalCache::new(size_of_val(&*words) / (EVAL_CACHE_SHARE - 1)),
            experience: SavedExperience::default(),
            words,
        }
    }

    /// Starts a new generation, which ages all entries.
    pub fn begin_search(&mut self) {
        self.age = AGE.wrap(self.age + 1);
    }

    /// Hashfull: the share of the table in use, in thousandths, from a sample.
    pub fn permille_used(&self) -> usize {
        let sample = &self.words[self.first..][..(self.buckets * BUCKET_ENTRIES).min(1000)];
        sample.iter().filter(|word| word.load(Relaxed) != 0).count() * 1000 / sample.len()
    }

    pub(super) fn probe(&self, key: Key, ply: usize) -> Option<Entry> {
        let word = self.bucket(key).iter().map(|word| word.load(Relaxed)).find(|&word| is_for(word, key))?;
        Some(Entry {
            score: Score::from_stored(SCORE.get(word) as i16, ply),
            bound: [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)]
                [BOUND.get(word) as usize]?,
            depth: Depth::from_stored(DEPTH.get(word) as u8),
            best_move: (MOVE.get(word) as usize).checked_sub(1).map(Cell::new),
        })
    }

    pub(super) fn store(&self, key: Key, ply: usize, entry: Entry) {
        let worth = |slot: &&AtomicU64| match slot.load(Relaxed) {
            word if is_for(word, key) => i32::MIN,
            0 => i32::MIN + 1,
            word => {
                DEPTH.get(word) as i32 - AGE_PENALTY * AGE.wrap(self.age.wrapping_sub(AGE.get(word))) as i32
            }
        };
        let slot = self.bucket(key).iter().min_by_key(worth).expect("a bucket has entries");
        let old = slot.load(Relaxed);
        let old_move = if is_for(old, key) { MOVE.get(old) } else { 0 };
        let word = SCORE.put(entry.score.to_stored(ply) as u64)
            | DEPTH.put(entry.depth.to_stored().into())
            | MOVE.put(entry.best_move.map_or(old_move, |cell| cell.index() as u64 + 1))
            | BOUND.put(entry.bound as u64)
            | AGE.put(self.age)
            | CHECK.put(key.0);
        slot.store(word, Relaxed);
    }

    /// Starts to load a position's bucket and cached eval, so that the wait for memory overlaps with making the move.
    pub(super) fn prefetch(&self, key: Key) {
        memory::prefetch(&self.bucket(key)[0]);
        self.eval_cache.prefetch(key);
    }

    fn bucket(&self, key: Key) -> &[AtomicU64] {
        &self.words[self.first + memory::place_of(key, self.buckets) * BUCKET_ENTRIES..][..BUCKET_ENTRIES]
    }
}

fn is_for(word: u64, key: Key) -> bool {
    CHECK.get(word) == CHECK.wrap(key.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(plies: usize) -> Entry {
        Entry {
            score: Score::loss_in(40),
            bound: Bound::Upper,
            depth: Depth::plies(plies),
            best_move: Some(Cell::new(504)),
        }
    }

    #[test]
    fn a_full_bucket_drops_its_shallowest_entry() {
        let tt = TranspositionTable::new(0);
        for (key, plies) in [(1, 9), (2, 3), (3, 7), (4, 8), (5, 1)] {
            tt.store(Key(key), 6, entry(plies));
        }
        let found = [0, 1, 2, 5].map(|key| tt.probe(Key(key), 6));
        assert_eq!(found, [None, Some(entry(9)), None, Some(entry(1))]);
    }

    #[test]
    fn an_entry_without_a_move_keeps_the_old_one() {
        let tt = TranspositionTable::new(1024);
        tt.store(Key(7), 0, entry(2));
        tt.store(Key(7), 0, Entry { best_move: None, ..entry(3) });
        assert_eq!(tt.probe(Key(7), 0), Some(entry(3)));
    }
}
