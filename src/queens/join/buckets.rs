//! A list of masks, sorted by a few of their highest bits and cut down to the bits that the tables compare.

use super::diagonals::Mask;
use super::tables::Word;

/// Neighbours in a list often share a key. They take turns with this many counters, so as not to wait for each other.
const COUNTERS: usize = 4;

/// The words of a list, in one bucket for each key.
#[derive(Debug, Default)]
pub struct Buckets {
    words: Vec<Word>,
    /// Where each bucket starts, and where the last ends.
    starts: Vec<u32>,
    counters: Vec<[u32; COUNTERS]>,
}

impl Buckets {
    /// A counting sort. The key is the `key_bits` highest of a mask's `bits` lowest bits.
    #[inline(always)]
    pub fn fill(&mut self, masks: &[Mask], bits: u32, key_bits: u32) {
        self.starts.clear();
        self.words.resize(masks.len().max(self.words.len()), 0);
        if key_bits == 0 {
            self.starts.extend([0, masks.len() as u32]);
            return self.words.iter_mut().zip(masks).for_each(|(word, &mask)| *word = mask as Word);
        }
        let keys = 1 << key_bits;
        let key = |mask: Mask| (mask >> (bits - key_bits)) as usize & (keys - 1);
        self.counters.clear();
        self.counters.resize(keys, [0; COUNTERS]);
        let (words, counters) = (&mut self.words[..], &mut self.counters[..keys]);

        in_turns(masks, |mask, turn| counters[key(mask)][turn] += 1);
        let mut next = 0;
        for counters in counters.iter_mut() {
            self.starts.push(next);
            for counter in counters {
                (*counter, next) = (next, next + *counter);
            }
        }
        self.starts.push(next);
        in_turns(masks, |mask, turn| {
            let place = &mut counters[key(mask)][turn];
            words[*place as usize] = mask as Word;
            *place += 1;
        });
    }

    #[inline(always)]
    pub fn get(&self, key: u32) -> &[Word] {
        &self.words[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

#[inline(always)]
fn in_turns(masks: &[Mask], mut visit: impl FnMut(Mask, usize)) {
    let (rounds, rest) = masks.as_chunks::<COUNTERS>();
    for round in rounds {
        round.iter().zip(0..).for_each(|(&mask, turn)| visit(mask, turn));
    }
    rest.iter().for_each(|&mask| visit(mask, 0));
}
