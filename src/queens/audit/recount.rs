//! Counts one unit by backtracking, row by row from the centre outwards.
//!
//! Top halves that come one after another differ only in their outer rows, and so have much the same bottom halves. So
//! one search of the bottom half serves a *batch* of them. Each of its nodes carries the set of tops that are still at
//! peace with it, and is abandoned when none is.

use std::array;

use multiversion::multiversion;

use super::unit::{Half, Standing, Unit};
use crate::queens::attacks::{Attacks, members};

const WORDS: usize = 8;
const BATCH: usize = WORDS * u64::BITS as usize;
const MOST_LINES: usize = 32;
/// A half has at most 16 rows, and each leaves at most 16 nodes waiting.
const STACK: usize = 256;

/// A bit for each top half of a batch.
type Tops = [u64; WORDS];

impl Unit {
    /// The subtotal.
    pub fn recount(self) -> u128 {
        (0..piece_count(self.size)).map(|piece| self.recount_piece(piece)).sum()
    }

    /// The part of the subtotal whose first few queens are those that the digits of `piece` choose.
    pub(super) fn recount_piece(self, mut piece: u64) -> u128 {
        let (mut rows, choices) = (self.rows(Half::Top), u64::from(self.size.div_ceil(2)));
        for (_, allowed) in &mut rows[..fixed_rows(self.size) as usize] {
            *allowed = members(*allowed).nth((piece % choices) as usize).map_or(0, |column| 1 << column);
            piece /= choices;
        }
        let (mut batch, mut subtotal) = (Batch::new(self), 0);
        each_top(Attacks::empty(self.size), &rows, &mut Vec::new(), &mut |queens| {
            batch.add(queens);
            if batch.len == BATCH {
                subtotal += weigh_bottoms(&batch);
                batch = Batch::new(self);
            }
        });
        subtotal + weigh_bottoms(&batch)
    }
}

/// How many pieces each unit of a board is cut into, so that threads can share it and a journal can save it part done.
pub fn piece_count(size: u32) -> u64 {
    u64::from(size.div_ceil(2)).pow(fixed_rows(size))
}

/// Changing this changes what an audit's journal means.
fn fixed_rows(size: u32) -> u32 {
    match size {
        ..=21 => 0,
        22..=24 => 1,
        25..=26 => 2,
        _ => 3,
    }
}

fn each_top(board: Attacks, rows: &[(u32, u32)], queens: &mut Vec<u8>, found: &mut impl FnMut(&[u8])) {
    let Some((&(row, allowed), outer)) = rows.split_first() else { return found(queens) };
    for column in members(board.safe_columns(row) & allowed) {
        queens.push(column as u8);
        each_top(board.with(row, column), outer, queens, found);
        queens.pop();
    }
}

/// Some top halves of a unit.
struct Batch {
    unit: Unit,
    len: usize,
    marked: Tops,
    /// The tops that have a queen on each diagonal, by `column + row`.
    rising: [Tops; 2 * MOST_LINES],
    /// By `column + size - row`.
    falling: [Tops; 2 * MOST_LINES],
}

impl Batch {
    fn new(unit: Unit) -> Self {
        let none = [[0; WORDS]; 2 * MOST_LINES];
        Self { unit, len: 0, marked: [0; WORDS], rising: none, falling: none }
    }

    /// Takes a top half, unless the unit excludes it.
    fn add(&mut self, queens: &[u8]) {
        let (word, bit) = (self.len / 64, 1 << (self.len % 64));
        match self.unit.standing(Half::Top, queens) {
            Standing::Excluded => return,
            Standing::Plain => {}
            Standing::Marked => self.marked[word] |= bit,
        }
        for (row, &column) in queens.iter().rev().enumerate() {
            self.rising[usize::from(column) + row][word] |= bit;
            self.falling[usize::from(column) + self.unit.size as usize - row][word] |= bit;
        }
        self.len += 1;
    }

    fn all(&self) -> Tops {
        array::from_fn(|word| !u64::MAX.unbounded_shl(self.len.saturating_sub(64 * word) as u32))
    }

    /// The tops that do not attack a square of the bottom half.
    fn sparing(&self, row: u32, column: u32) -> Tops {
        let rising = &self.rising[(column + row) as usize];
        let falling = &self.falling[(column + self.unit.size - row) as usize];
        array::from_fn(|word| !(rising[word] | falling[word]))
    }
}

/// Some rows of a bottom half.
#[derive(Clone, Copy)]
struct Node {
    /// The columns of the next row that these rows attack, in each of three ways.
    columns: u32,
    rising: u32,
    falling: u32,
    depth: u8,
    last_column: u8,
}

/// The weight of all solutions that have one of the batch's tops.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn weigh_bottoms(batch: &Batch) -> u128 {
    let (unit, all) = (batch.unit, batch.all());
    let rows = unit.rows(Half::Bottom);
    let (mut sparing, mut open) = ([[[0; WORDS]; MOST_LINES]; MOST_LINES / 2], [0_u32; MOST_LINES / 2]);
    for (depth, &(row, allowed)) in rows.iter().enumerate() {
        for column in members(allowed) {
            sparing[depth][column as usize] = batch.sparing(row, column);
            open[depth] |= u32::from(is_any(&both(&all, &sparing[depth][column as usize]))) << column;
        }
    }

    let root = Node { columns: 0, rising: 0, falling: 0, depth: 0, last_column: 0 };
    let (mut nodes, mut peaceful, mut len) = ([root; STACK], [all; STACK], 1);
    let (mut queens, mut solutions, mut both_marked) = ([0; MOST_LINES], 0, 0);
    while len > 0 {
        len -= 1;
        let (node, tops) = (nodes[len % STACK], peaceful[len % STACK]);
        let depth = usize::from(node.depth);
        queens[depth % MOST_LINES] = node.last_column;
        if depth == rows.len() {
            let standing = unit.standing(Half::Bottom, &queens[1..=depth]);
            solutions += u64::from(standing != Standing::Excluded) * size_of_set(&tops);
            if standing == Standing::Marked {
                both_marked += size_of_set(&both(&tops, &batch.marked));
            }
            continue;
        }
        // Whether a child has any tops left is a coin toss, so it is written first and counted afterwards.
        for column in members(open[depth] & !(node.columns | node.rising | node.falling)) {
            let (queen, tops) = (1 << column, both(&tops, &sparing[depth][column as usize]));
            nodes[len % STACK] = Node {
                columns: node.columns | queen,
                rising: (node.rising | queen) >> 1,
                falling: (node.falling | queen) << 1,
                depth: node.depth + 1,
                last_column: column as u8,
            };
            peaceful[len % STACK] = tops;
            len += usize::from(is_any(&tops));
        }
    }
    let [usual, marked] = unit.weights().map(u128::from);
    usual * u128::from(solutions - both_marked) + marked * u128::from(both_marked)
}

#[inline(always)]
fn both(a: &Tops, b: &Tops) -> Tops {
    array::from_fn(|word| a[word] & b[word])
}

#[inline(always)]
fn is_any(tops: &Tops) -> bool {
    tops.iter().fold(0, |any, word| any | word) != 0
}

#[inline(always)]
fn size_of_set(tops: &Tops) -> u64 {
    tops.iter().map(|word| u64::from(word.count_ones())).sum()
}
