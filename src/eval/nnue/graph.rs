//! The graph of a position: its most important empty cells, and the pairs of them that could share a five.

use bytemuck::Zeroable;

use super::accumulator::Importance;
use super::edges::{KINDS, KINDS_PER_DIRECTION};
use super::inputs::{COMBO_ROWS, FIRST_BORDER_ROW, FIRST_WINDOW_ROW, MOST_NODES, Numbering};
use super::simd::{Aligned, Bytes, Simd};
use crate::eval::window::{RADIUS, SIDES, pair, sides};
use crate::grid::{Bitboard, Cell, Direction};
use crate::threats::{Board, Lines};

/// A node's rows in the embedding: both combos, the border and four windows.
pub const NODE_ROWS: usize = 7;
/// A node has a slot for an edge to each of the next four cells in a direction.
const SLOTS_PER_NODE: usize = RADIUS as usize;
/// Room for a line's points, and for a look past its end.
const PLACES: usize = 32;
const MOST_EDGES: usize = 4 * MOST_NODES * SLOTS_PER_NODE;
const LIST_ROOM: usize = MOST_EDGES / 2 + size_of::<Bytes>();

/// Two nodes by their numbers, and a kind below [`EDGE_KINDS`](super::EDGE_KINDS). Messages pass both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
pub struct Edge {
    pub ends: [u8; 2],
    pub kind: u16,
}

/// The edges along two directions that are mirror images, and so share their kinds.
///
/// Each list has room for a whole vector beyond its last entry.
#[derive(Zeroable)]
pub struct EdgeLists {
    pub count: usize,
    pub from: [u8; LIST_ROOM],
    pub to: [u8; LIST_ROOM],
    pub kinds: [u8; LIST_ROOM],
}

#[derive(Zeroable)]
pub struct Graph {
    /// The most nodes that a build may choose, up to [`MOST_NODES`].
    pub node_limit: usize,
    pub node_count: usize,
    cells: [u16; MOST_NODES],
    /// For each of [`NODE_ROWS`], that of every node.
    pub rows: [[u16; MOST_NODES]; NODE_ROWS],
    /// Those of rows and columns, and then those of diagonals.
    pub edges: [EdgeLists; 2],
    /// Along each line, one more than each node's number. It is all zeros between builds.
    lines: [[[u8; PLACES]; Lines::PER_DIRECTION]; 4],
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
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.cells[..self.node_count].iter().map(|&cell| Cell::new(cell.into()))
    }

    pub fn all_edges(&self) -> impl Iterator<Item = Edge> {
        let mut edges = Vec::with_capacity(MOST_EDGES);
        for (list, EdgeLists { count, from, to, kinds }) in self.edges.iter().enumerate() {
            let kind = |edge: usize| (list * KINDS_PER_DIRECTION + usize::from(kinds[edge])) as u16;
            edges.extend((0..*count).map(|edge| Edge { ends: [from[edge], to[edge]], kind: kind(edge) }));
        }
        edges.into_iter()
    }

    #[inline(always)]
    pub fn build<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        board: &Board<WORDS>,
        importance: &Importance<WORDS>,
        numbering: &Numbering,
    ) {
        (self.node_count, self.edges[0].count, self.edges[1].count) = (0, 0, 0);
        for cell in most_important(simd, importance, self.node_limit.min(MOST_NODES)).scattered_cells() {
            let (node, us) = (self.node_count % MOST_NODES, board.turn());
            let combo_row =
                |colour| numbering.first_combo_rows[colour] + board.shape(cell).combo(colour).index();
            self.cells[node] = cell.index() as u16;
            self.rows[0][node] = combo_row(us) as u16;
            self.rows[1][node] = (COMBO_ROWS + combo_row(!us)) as u16;
            self.rows[2][node] = FIRST_BORDER_ROW as u16 + u16::from(numbering.border_rows[cell]);
            self.node_count += 1;
            self.mark::<WORDS>(cell, self.node_count as u8);
        }
        // Written out, so that each loop has constants for its direction.
        self.connect(simd, board, Direction::Across);
        self.connect(simd, board, Direction::Down);
        self.connect(simd, board, Direction::Falling);
        self.connect(simd, board, Direction::Rising);
        for node in 0..self.node_count.min(MOST_NODES) {
            self.mark::<WORDS>(Cell::new(self.cells[node].into()), 0);
        }
    }

    #[inline(always)]
    fn mark<const WORDS: usize>(&mut self, cell: Cell, mark: u8) {
        for direction in Direction::ALL {
            let (line, place) = Lines::locate(Bitboard::<WORDS>::point(cell), direction);
            self.lines[direction as usize][line][place as usize % PLACES] = mark;
        }
    }

    /// Finds the windows and the edges along one direction. Which slots are edges is too random to branch on, so all
    /// are filled, and then those of edges are picked out.
    #[inline(always)]
    fn connect<S: Simd, const WORDS: usize>(&mut self, simd: S, board: &Board<WORDS>, direction: Direction) {
        let kind_table = &**KINDS;
        let [mut marks, mut kinds] = [[[0; SLOTS_PER_NODE]; MOST_NODES]; 2];
        let [mut befores, mut afters] = [[0; MOST_NODES]; 2];
        for node in 0..self.node_count.min(MOST_NODES) {
            let point = Bitboard::<WORDS>::point(Cell::new(self.cells[node].into()));
            let [before, after] = sides(board.lines().span(point, direction), board.turn());
            (befores[node], afters[node]) = (before, after);
            let wrapped = |side: u8| usize::from(side) % SIDES.next_power_of_two();
            kinds[node] = kind_table[wrapped(before)][wrapped(after)];
            let (line, place) = Lines::locate(point, direction);
            marks[node].copy_from_slice(
                &self.lines[direction as usize][line][place as usize + 1..][..SLOTS_PER_NODE],
            );
        }
        for (node, row) in self.rows[3 + direction as usize].iter_mut().enumerate() {
            *row = FIRST_WINDOW_ROW as u16 + pair(befores[node].into(), afters[node].into());
        }
        let edges = &mut self.edges[usize::from(matches!(direction, Direction::Falling | Direction::Rising))];
        let mut count = edges.count;
        let numbers = Aligned(std::array::from_fn(|node| node as u8));
        // Edges of one length seldom share a node, so a message need not wait for the one before it.
        for slot in 0..SLOTS_PER_NODE {
            let (marks, kinds) = (column(&marks, slot), column(&kinds, slot));
            let is_edge = simd.above(&marks, 0) & simd.above(&kinds, 0);
            let sources = [numbers, marks.map(|mark| mark.wrapping_sub(1)), kinds];
            let lists = [&mut edges.from, &mut edges.to, &mut edges.kinds];
            simd.compress(
                is_edge,
                &sources,
                lists.map(|list| list[count..].first_chunk_mut().expect("there is room")),
            );
            count += is_edge.count_ones() as usize;
        }
        edges.count = count;
    }
}

/// What each node has in one `slot`.
#[inline(always)]
fn column(slots: &[[u8; SLOTS_PER_NODE]; MOST_NODES], slot: usize) -> Bytes {
    let mut column = Bytes::ZERO;
    for (byte, &slots) in column.0.iter_mut().zip(slots) {
        *byte = (u32::from_le_bytes(slots) >> (u8::BITS as usize * slot)) as u8;
    }
    column
}

/// The cells above the lowest threshold that leaves few enough. Equals stay or go together, which keeps the board's symmetries.
#[inline(always)]
pub fn most_important<S: Simd, const WORDS: usize>(
    simd: S,
    importance: &Importance<WORDS>,
    most: usize,
) -> Bitboard<WORDS> {
    let mut threshold = 0;
    for bit in (0..u8::BITS).rev() {
        let too_many = cells_above(simd, importance, threshold + ((1 << bit) - 1)).len() > most;
        threshold += u8::from(too_many) << bit;
    }
    cells_above(simd, importance, threshold)
}

#[inline(always)]
fn cells_above<S: Simd, const WORDS: usize>(
    simd: S,
    importance: &Importance<WORDS>,
    threshold: u8,
) -> Bitboard<WORDS> {
    let mut words = [0; WORDS];
    for (word, bytes) in words.iter_mut().zip(&importance.0) {
        *word = simd.above(bytes, threshold);
    }
    Bitboard::from_words(words)
}
