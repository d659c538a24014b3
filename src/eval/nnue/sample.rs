//! A position's inputs as plain lists, for the trainers. They come from the code that the engine plays with.

use super::accumulator::Importance;
use super::graph::{Graph, NODE_ROWS};
use super::inputs::{COMBO_ROWS, IMPORTANCE, Numbering, situation};
use super::links::Edge;
use super::simd::Portable;
use crate::grid::{Bitboard, Cell};
use crate::threats::Board;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// Below [`SITUATIONS`](super::SITUATIONS).
    pub situation: usize,
    /// Each node's rows in the embedding.
    pub nodes: Vec<[u16; NODE_ROWS]>,
    pub edges: Vec<Edge>,
    /// The nodes in their order, and then the other cells that the accumulator or the policy reads.
    pub cells: Vec<CellFeatures>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellFeatures {
    pub cell: Cell,
    /// The mover's combo and the opponent's, each below [`COMBO_ROWS`].
    pub combos: [u16; 2],
    /// Does the accumulator count each of them?
    pub is_counted: [bool; 2],
    /// Is it among the moves that the policy ranks?
    pub is_move: bool,
}

impl Features {
    /// The accumulator's rows for the mover, which is side 0, or for the opponent.
    pub fn counted(&self, side: usize) -> impl Iterator<Item = u16> {
        self.cells.iter().filter(move |cell| cell.is_counted[side]).map(move |cell| cell.combos[side])
    }

    /// The cells that the policy ranks, each with its index.
    pub fn moves(&self) -> impl Iterator<Item = (usize, &CellFeatures)> {
        self.cells.iter().enumerate().filter(|(_, cell)| cell.is_move)
    }
}

impl CellFeatures {
    /// Its rows in the policy's table.
    pub fn policy_rows(&self) -> [u16; 2] {
        [self.combos[0], COMBO_ROWS as u16 + self.combos[1]]
    }
}

/// Finds the features of the positions on one board.
pub struct Featuriser {
    numbering: Numbering,
    graph: Box<Graph>,
}

impl Featuriser {
    pub fn new<const WORDS: usize>(board: &Board<WORDS>) -> Self {
        Self { numbering: Numbering::new(board), graph: Graph::new() }
    }

    pub fn features<const WORDS: usize>(
        &mut self,
        board: &Board<WORDS>,
        moves: Bitboard<WORDS>,
        node_limit: usize,
    ) -> Features {
        let Self { numbering, graph } = self;
        graph.node_limit = node_limit;
        graph.build(Portable, board, &Importance::of(board), numbering);
        let (sides, importance) = ([board.turn(), !board.turn()], &*IMPORTANCE);
        let features = |cell| {
            let combo = |colour| board.shape(cell).combo(colour).index();
            CellFeatures {
                cell,
                combos: sides.map(|colour| (numbering.first_combo_rows[colour] + combo(colour)) as u16),
                is_counted: sides.map(|colour| importance[combo(colour)] > 0),
                is_move: moves.contains(cell),
            }
        };
        let cells =
            graph.nodes.cells().chain(board.empty_cells() - graph.nodes.cells().collect()).map(features);
        Features {
            situation: situation(board),
            nodes: (0..graph.nodes.count())
                .map(|node| graph.rows.each_ref().map(|rows| rows[node]))
                .collect(),
            edges: graph.links.edges(),
            cells: cells.filter(|cell| cell.is_move || cell.is_counted != [false; 2]).collect(),
        }
    }
}
