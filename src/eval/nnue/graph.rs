//! The graph of a position: its nodes with their inputs, and the pairs of them that could share a five.

use bytemuck::Zeroable;

use super::accumulator::Importance;
use super::edges::{KINDS, kinds_index};
use super::inputs::{COMBO_ROWS, FIRST_BORDER_ROW, FIRST_WINDOW_ROW, MOST_NODES, Numbering};
use super::links::{Links, Slots};
use super::nodes::Nodes;
use super::simd::Simd;
use crate::eval::window::{RADIUS, pair, sides, slots_around};
use crate::grid::{Bitboard, Cell, Direction, Point};
use crate::threats::Board;

/// A node's rows in the embedding: both combos, the border and four windows.
pub const NODE_ROWS: usize = 7;
const REACH: usize = RADIUS as usize;

#[derive(Zeroable)]
pub struct Graph {
    /// The most nodes that a build may choose, up to [`MOST_NODES`].
    pub node_limit: usize,
    pub nodes: Nodes,
    /// For each of [`NODE_ROWS`], that of every node.
    pub rows: [[u16; MOST_NODES]; NODE_ROWS],
    pub links: Links,
    slots: [Slots; MOST_NODES],
}

impl Graph {
    pub fn new() -> Box<Self> {
        // Nothing may allocate below the root of a search.
        std::sync::LazyLock::force(&KINDS);
        let mut graph: Box<Self> = bytemuck::zeroed_box();
        graph.node_limit = MOST_NODES;
        graph
    }

    #[inline(always)]
    pub fn build<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        board: &Board<WORDS>,
        importance: &Importance<WORDS>,
        numbering: &Numbering,
    ) {
        self.nodes.choose(simd, importance, self.node_limit);
        let (us, places) = (board.turn(), &const { places_along_lines::<WORDS>() });
        let place = |cell: Cell, line: usize| usize::from(places[cell.index()][line]) % Cell::COUNT;
        // The marks have room for a look past either end.
        let (mut marks, mut windows) = ([[0; Cell::COUNT + 2 * REACH]; 4], [[0; 4 * MOST_NODES]; 2]);
        for (node, cell) in self.nodes.cells().enumerate() {
            let combo_row =
                |colour| numbering.first_combo_rows[colour] + board.shape(cell).combo(colour).index();
            self.rows[0][node] = combo_row(us) as u16;
            self.rows[1][node] = (COMBO_ROWS + combo_row(!us)) as u16;
            self.rows[2][node] = FIRST_BORDER_ROW as u16 + u16::from(numbering.border_rows[cell]);
            for (line, direction) in Direction::ALL.into_iter().enumerate() {
                marks[line][place(cell, line) + REACH] = node as u8 + 1;
                [windows[0][line * MOST_NODES + node], windows[1][line * MOST_NODES + node]] =
                    slots_around(board.lines().span(Bitboard::<WORDS>::point(cell), direction));
            }
        }

        // This is only arithmetic, so in loops of their own it compiles to vectors, first of bytes and then of words.
        let [befores, afters] = &mut windows;
        for (before, after) in befores.iter_mut().zip(afters.iter_mut()) {
            [*before, *after] = sides([*before, *after], us);
        }
        let (window_rows, mut indices) = (self.rows[3..].as_flattened_mut(), [0; 4 * MOST_NODES]);
        for (window, (row, index)) in window_rows.iter_mut().zip(&mut indices).enumerate() {
            let [before, after] = [befores[window].into(), afters[window].into()];
            (*row, *index) = (FIRST_WINDOW_ROW as u16 + pair(before, after), kinds_index([before, after]));
        }

        let kinds = &**KINDS;
        for (node, cell) in self.nodes.cells().enumerate() {
            let slots = &mut self.slots[node];
            for line in 0..4 {
                slots.kinds[line] = kinds[usize::from(indices[line * MOST_NODES + node])];
                let around = &marks[line][place(cell, line)..];
                slots.marks[line][0].copy_from_slice(&around[..REACH]);
                slots.marks[line][1].copy_from_slice(&around[REACH + 1..][..REACH]);
            }
            // Without this fence, the compiler uses gathers, which are slower.
            std::hint::black_box(());
        }
        self.links.build(simd, &self.slots[..self.nodes.count()]);
    }
}

/// For each cell and direction, a place in an order that has the next cell along the line at the next place.
///
/// The lines follow each other with no gap, since no edge passes the board's border.
const fn places_along_lines<const WORDS: usize>() -> [[u16; 4]; Cell::COUNT] {
    let (mut places, mut index, stride) = ([[0; 4]; Cell::COUNT], 0, Bitboard::<WORDS>::STRIDE as u16);
    while index < (stride * (stride - 1)) as usize {
        let Point { x, y } = Bitboard::<WORDS>::point(Cell::new(index));
        let (x, y, height) = (x as u16, y as u16, stride - 1);
        let (falling, rising) = ((x + stride - y) % stride, (x + y) % stride);
        places[index] =
            [y * stride + x, x * height + y, falling * height + y, rising * height + height - 1 - y];
        index += 1;
    }
    places
}
