//! Checks each page of a study as it is read.
//!
//! redb keeps a checksum of every page in the page above it, but compares them only in a pass over the whole file. A
//! query descends from the header, so it has always read a page's checksum before it reads the page. The layouts are
//! those of `docs/design.md` in the redb crate.

use ahash::AHashMap;
use twox_hash::XxHash3_128;

/// The version of redb's file format that is described here.
pub const FORMAT: u8 = 3;
pub const HEADER_BYTES: usize = 320;
/// Where the header has its two commits, each of which starts with the format's version.
pub const COMMIT_SLOTS: [usize; 2] = [64, 192];
/// Where the header has its flags.
pub const FLAGS: usize = 9;
/// The flag that a writer sets on opening the file, and clears on closing it.
pub const UNCLOSED: u8 = 2;
/// The flag that makes the second slot the current one.
const SECOND_SLOT: u8 = 1;

const LEAF: u8 = 1;
const BRANCH: u8 = 2;

/// The pages that those read so far point to.
#[derive(Debug, Default)]
pub struct Pages {
    geometry: Geometry,
    /// By their offsets in the file.
    expected: AHashMap<u64, (u128, Tree)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Geometry {
    page_bytes: u64,
    region_header_pages: u64,
    region_data_pages: u64,
}

/// What the layout of a tree's pages depends on.
#[derive(Clone, Copy, Debug)]
struct Tree {
    /// `None` if they vary in length.
    key_bytes: Option<usize>,
    value_bytes: Option<usize>,
    /// Its values describe the tables.
    is_catalogue: bool,
}

const CATALOGUE: Tree = Tree { key_bytes: None, value_bytes: None, is_catalogue: true };

impl Pages {
    /// Takes in the file's header, which redb checks itself.
    pub fn expect_roots(&mut self, header: &[u8]) -> Option<()> {
        let field = |at| word(header, at).map(|number| number as u64);
        self.geometry = Geometry {
            page_bytes: field(12)?,
            region_header_pages: field(16)?,
            region_data_pages: field(20)?,
        };
        let current = usize::from(header[FLAGS] & SECOND_SLOT);
        for slot in [COMMIT_SLOTS[1 - current], COMMIT_SLOTS[current]] {
            self.expect(bytes(header, slot + 8)?, bytes(header, slot + 16)?, CATALOGUE);
        }
        Some(())
    }

    /// `None` if the page at `offset` is not the one that was written there.
    pub fn check(&mut self, offset: u64, page: &[u8]) -> Option<()> {
        let &(checksum, tree) = self.expected.get(&offset)?;
        let count = usize::from(u16::from_le_bytes(bytes(page, 2)?));
        let holds_up_to = |end| (XxHash3_128::oneshot(page.get(..end)?) == checksum).then_some(());
        match page[0] {
            LEAF => {
                let starts = tree.value_starts(page, count)?;
                holds_up_to(*starts.last()?)?;
                let mut tables = starts.array_windows().filter(|_| tree.is_catalogue);
                tables.try_for_each(|&[start, end]| self.expect_table(page.get(start..end)?))
            }
            BRANCH => {
                let (numbers, key_ends) = (8 + 16 * (count + 1), 8 + 24 * (count + 1));
                holds_up_to(match tree.key_bytes {
                    Some(length) => key_ends + length * count,
                    None => word(page, key_ends + 4 * count - 4)?,
                })?;
                for child in 0..=count {
                    self.expect(bytes(page, numbers + 8 * child)?, bytes(page, 8 + 16 * child)?, tree);
                }
                Some(())
            }
            _ => None,
        }
    }

    fn expect_table(&mut self, definition: &[u8]) -> Option<()> {
        let is_set = |at: usize| definition.get(at).is_some_and(|&flag| flag != 0);
        let length = |at| word(definition, at + 1).filter(|_| is_set(at));
        if is_set(9) {
            let tree = Tree { key_bytes: length(42), value_bytes: length(47), is_catalogue: false };
            self.expect(bytes(definition, 10)?, bytes(definition, 18)?, tree);
        }
        Some(())
    }

    fn expect(&mut self, number: [u8; 8], checksum: [u8; 16], tree: Tree) {
        if let Some(offset) = self.geometry.offset(u64::from_le_bytes(number)) {
            self.expected.insert(offset, (u128::from_le_bytes(checksum), tree));
        }
    }
}

impl Geometry {
    /// A page's number has 20 bits of index, 20 of region, and at the top the logarithm of its length in pages.
    fn offset(self, number: u64) -> Option<u64> {
        const MASK: u64 = (1 << 20) - 1;
        let (index, region) = ((number << (number >> 59)) & MASK, (number >> 20) & MASK);
        let before = 1 + region * (self.region_header_pages + self.region_data_pages);
        (before + self.region_header_pages + index).checked_mul(self.page_bytes)
    }
}

impl Tree {
    /// Where each of a leaf's `count` values starts, and then where the last one ends.
    fn value_starts(self, leaf: &[u8], count: usize) -> Option<Vec<usize>> {
        let list_of_ends = |length: Option<usize>| if length.is_none() { 4 * count } else { 0 };
        let value_ends = 4 + list_of_ends(self.key_bytes);
        let first = match self.key_bytes {
            Some(length) => value_ends + list_of_ends(self.value_bytes) + length * count,
            None => word(leaf, value_ends - 4)?,
        };
        let end = |index: usize| match self.value_bytes {
            Some(length) => Some(first + length * (index + 1)),
            None => word(leaf, value_ends + 4 * index),
        };
        [Some(first)].into_iter().chain((0..count).map(end)).collect()
    }
}

fn bytes<const COUNT: usize>(page: &[u8], at: usize) -> Option<[u8; COUNT]> {
    page.get(at..)?.first_chunk().copied()
}

fn word(page: &[u8], at: usize) -> Option<usize> {
    bytes(page, at).map(|bytes| u32::from_le_bytes(bytes) as usize)
}
