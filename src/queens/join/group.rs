//! Queries with one minor key, made ready to meet many blocks.

use std::array;

use super::buckets::Buckets;
use super::layout::Layout;
use super::tables::{Entry, Offset, SLICES, Slices, Word};

pub type MajorKey = u8;
pub const MOST_MAJOR_BITS: usize = 7;
/// How many queries share a gate.
const CHUNK: usize = 8;
const SET_WORDS: usize = 8;
const MOST_CHUNKS: usize = 64 * SET_WORDS;

/// A bit for each chunk of a group.
pub type ChunkSet = [u64; SET_WORDS];

/// Queries with the same key, as the table entries that each reads. Those that only fill it up read the empty one.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Chunk([Offset; CHUNK * SLICES]);

impl Chunk {
    /// Takes the first `len` of the words, or all.
    #[inline(always)]
    fn fill(&mut self, words: &[Word; CHUNK], len: usize, starts: &[Offset; CHUNK * SLICES]) {
        const ONES_THEN_ZEROS: [[Offset; CHUNK * SLICES]; 2] = [[Offset::MAX; _], [0; _]];
        let present = &ONES_THEN_ZEROS.as_flattened()[CHUNK.saturating_sub(len) * SLICES..];
        let (slices, mut offsets) = (words.map(Word::to_le_bytes), [0; _]);
        for (index, &slice) in slices.as_flattened().iter().enumerate() {
            offsets[index] =
                ((starts[index] + Offset::from(slice)) * size_of::<Entry>() as Offset) & present[index];
        }
        self.0 = offsets;
    }

    /// The compiler would not unroll a loop with a branch in it.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(&[Offset; SLICES])) {
        let [a, b, c, d, e, f, g, h] = bytemuck::cast_ref::<_, [_; CHUNK]>(&self.0);
        _ = [visit(a), visit(b), visit(c), visit(d), visit(e), visit(f), visit(g), visit(h)];
    }
}

/// Some queries, in chunks.
#[derive(Debug)]
pub struct Group {
    slices: Slices,
    chunks: Box<[Chunk; MOST_CHUNKS]>,
    keys: [MajorKey; MOST_CHUNKS],
    len: usize,
    all: ChunkSet,
    /// The chunks whose keys have each bit.
    with_bit: [ChunkSet; MOST_MAJOR_BITS],
}

/// How far the queries of a minor key have been taken: a major key, and a number of its words.
pub type Cursor = (usize, usize);

impl Default for Group {
    fn default() -> Self {
        let (chunks, none) = (Box::new([Chunk::default(); MOST_CHUNKS]), ChunkSet::default());
        let with_bit = [none; MOST_MAJOR_BITS];
        Self { slices: Slices::new(0), chunks, keys: [0; MOST_CHUNKS], len: 0, all: none, with_bit }
    }
}

impl Group {
    /// Takes as many queries as fit, from `cursor` on, and says whether there were any.
    #[inline(always)]
    pub fn take(&mut self, queries: &Buckets, layout: &Layout, minor: usize, cursor: &mut Cursor) -> bool {
        let (starts, (mut major, mut taken), mut chunks) = (layout.slices.starts(), *cursor, 0);
        let starts = array::from_fn(|index| starts[index % SLICES]);
        while major < 1 << layout.shape.major && chunks < MOST_CHUNKS {
            let key = layout.shape.key(major, minor);
            let (len, words) = queries.get(key..key + 1);
            if taken < len {
                let words = words[taken..].first_chunk().expect("there are words to spare");
                self.chunks[chunks].fill(words, len - taken, &starts);
                self.keys[chunks] = major as MajorKey;
                chunks += 1;
            }
            (major, taken) = if taken + CHUNK < len { (major, taken + CHUNK) } else { (major + 1, 0) };
        }
        (*cursor, self.slices, self.len) = ((major, taken), layout.slices, chunks);
        self.index();
        chunks > 0
    }

    #[inline(always)]
    fn index(&mut self) {
        self.all = array::from_fn(|word| !u64::MAX.unbounded_shl(self.len.saturating_sub(64 * word) as u32));
        for (word, keys) in self.keys.as_chunks().0.iter().enumerate().take(self.len.div_ceil(64)) {
            for (bit, chunks) in self.with_bit.iter_mut().enumerate() {
                chunks[word] = gather_bit(keys, bit);
            }
        }
    }

    pub fn slices(&self) -> Slices {
        self.slices
    }

    /// The chunks whose keys are disjoint from `key`.
    #[inline(always)]
    pub fn disjoint_from(&self, key: MajorKey) -> ChunkSet {
        self.with_bit.iter().enumerate().fold(self.all, |chunks, (bit, with_bit)| {
            let is_taken = if key >> bit & 1 == 1 { u64::MAX } else { 0 };
            array::from_fn(|word| chunks[word] & !(with_bit[word] & is_taken))
        })
    }

    #[inline(always)]
    pub fn chunk(&self, index: usize) -> (MajorKey, &Chunk) {
        (self.keys[index % MOST_CHUNKS], &self.chunks[index % MOST_CHUNKS])
    }
}

/// One bit of each key. The multiplication brings the lowest bits of eight bytes together.
#[inline(always)]
fn gather_bit(keys: &[MajorKey; 64], bit: usize) -> u64 {
    let lowest_bits = |keys| u64::from_le_bytes(keys) >> bit & 0x0101_0101_0101_0101;
    let gather = |keys| (lowest_bits(keys).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(array::from_fn(|byte| gather(keys.as_chunks().0[byte])))
}
