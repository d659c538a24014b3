//! An always-replace cache of the positions that have no VCF.

use crate::game::zobrist::Key;

pub struct VcfCache {
    /// The length is a power of two. An unused slot holds the key zero, which matches a position no more often than any other key.
    slots: Vec<Key>,
    most_slots: usize,
    insertions: usize,
}

impl VcfCache {
    const FIRST_SLOTS: usize = 1 << 8;

    pub fn new(bytes: usize) -> Self {
        Self {
            slots: vec![Key::default(); Self::FIRST_SLOTS],
            most_slots: bytes / size_of::<Key>(),
            insertions: 0,
        }
    }

    pub fn contains(&self, key: Key) -> bool {
        self.slots[self.slot(key)] == key
    }

    /// The cache grows with use, so that a short search touches little memory.
    pub fn insert(&mut self, key: Key) {
        self.insertions += 1;
        if 2 * self.insertions > self.slots.len() && 2 * self.slots.len() <= self.most_slots {
            // With a copy in each half, every key is still in the slot that it hashes to.
            self.slots.extend_from_within(..);
        }
        let slot = self.slot(key);
        self.slots[slot] = key;
    }

    fn slot(&self, key: Key) -> usize {
        key.0 as usize & (self.slots.len() - 1)
    }
}
