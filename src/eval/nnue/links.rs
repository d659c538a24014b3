//! A graph's edges in the order that messages are summed. A *link* is an edge as one of its ends sees it.
//!
//! A node's *mark* is one more than its number, so that zero stands for none.

use bytemuck::{Pod, Zeroable};

use super::edges::{KINDS_PER_DIRECTION, LineKinds};
use super::inputs::MOST_NODES;
use super::layout::HALF;
use super::simd::{Aligned, Bytes, Simd, Words};
use crate::eval::window::RADIUS;

/// A node has a slot for each cell within reach, both ways along its four lines.
const SLOTS: usize = 8 * RADIUS as usize;
/// A node's links are padded to whole bundles of this many, with links from no node.
const BUNDLE: usize = 4;
/// There is room for a whole vector beyond the last link.
const ROOM: usize = (MOST_NODES + 1) * SLOTS;

/// Two nodes by their numbers, the lower first, and a kind below [`EDGE_KINDS`](super::EDGE_KINDS). Messages pass both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub ends: [u8; 2],
    pub kind: u16,
}

/// What lies around a node, line by line. A slot is a link if it has both a mark and a kind.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Slots {
    pub marks: [[[u8; RADIUS as usize]; 2]; 4],
    pub kinds: [LineKinds; 4],
}

/// Rows as wide as a message. Any [`Row`] lies inside it, so a message costs neither a shift nor a bounds check.
#[derive(Zeroable)]
pub struct Table(Aligned<[i16; (1 << u16::BITS) + HALF]>);

/// Where a row of a [`Table`] starts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Row(u16);

impl Row {
    #[inline(always)]
    pub fn new(number: usize) -> Self {
        Self((number * HALF) as u16)
    }

    fn number(self) -> usize {
        usize::from(self.0) / HALF
    }
}

impl Table {
    #[inline(always)]
    pub fn get(&self, Row(start): Row) -> Words<HALF> {
        Aligned(*self.0.0[start.into()..].first_chunk().expect("there is room"))
    }

    #[inline(always)]
    pub fn set(&mut self, Row(start): Row, row: Words<HALF>) {
        self.0.0[start.into()..][..HALF].copy_from_slice(&row.0);
    }
}

/// Some of the links of one node. The nodes' rows are those of their marks.
pub struct Bundle {
    pub receiver: Row,
    pub senders: [Row; BUNDLE],
    pub kinds: [Row; BUNDLE],
}

/// Each node's links in turn, in at least one bundle.
#[derive(Zeroable)]
pub struct Links {
    bundle_count: usize,
    receivers: [Row; ROOM / BUNDLE],
    senders: [i16; ROOM],
    kinds: [i16; ROOM],
}

/// Loads limit the speed of messages, so a bundle's rows are read as one word.
#[inline(always)]
fn split(rows: [Row; BUNDLE]) -> [Row; BUNDLE] {
    let word: u64 = bytemuck::must_cast(rows);
    [0, 16, 32, 48].map(|shift| Row((word >> shift) as u16))
}

impl Links {
    /// Which slots are links is too random to branch on, so all are filled in, and then the links are picked out.
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, nodes: &[Slots]) {
        let mut bundle_count = 0;
        for (slots, mark) in nodes.iter().zip(1..) {
            let filled = simd.above(bytemuck::must_cast_ref::<_, Bytes>(slots), 0);
            let is_link = (filled & filled >> SLOTS) as u32;
            let [marks, kinds]: [[u8; SLOTS]; 2] = bytemuck::must_cast(*slots);
            let [mut sender_rows, mut kind_rows] = [Words::ZERO; 2];
            for slot in 0..SLOTS {
                // The later half of the slots are diagonal.
                let first_kind = slot / (SLOTS / 2) * KINDS_PER_DIRECTION;
                sender_rows.0[slot] = Row::new(marks[slot].into()).0 as i16;
                kind_rows.0[slot] = Row::new(first_kind + usize::from(kinds[slot])).0 as i16;
            }
            let (first, count) = (bundle_count * BUNDLE, is_link.count_ones() as usize);
            simd.compress(is_link, &sender_rows, &mut self.senders[first..]);
            simd.compress(is_link, &kind_rows, &mut self.kinds[first..]);
            self.senders[first + count..][..BUNDLE].fill(0);
            self.receivers[bundle_count..][..SLOTS / BUNDLE].fill(Row::new(mark));
            bundle_count += count.div_ceil(BUNDLE).max(1);
        }
        self.bundle_count = bundle_count;
    }

    #[inline(always)]
    pub fn bundles(&self) -> impl Iterator<Item = Bundle> {
        let [senders, kinds] =
            [&self.senders, &self.kinds].map(|list| bytemuck::must_cast_slice(list).as_chunks().0);
        let bundles = self.receivers[..self.bundle_count].iter().zip(senders).zip(kinds);
        bundles.map(|((&receiver, &senders), &kinds)| Bundle {
            receiver,
            senders: split(senders),
            kinds: split(kinds),
        })
    }

    pub fn edges(&self) -> Vec<Edge> {
        let mut edges = Vec::with_capacity(self.bundle_count * BUNDLE / 2);
        for Bundle { receiver, senders, kinds } in self.bundles() {
            for (sender, kind) in senders.into_iter().zip(kinds).filter(|(sender, _)| sender.0 > receiver.0) {
                let ends = [receiver, sender].map(|mark| mark.number() as u8 - 1);
                edges.push(Edge { ends, kind: kind.number() as u16 });
            }
        }
        edges
    }
}
