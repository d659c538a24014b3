//! A position's inputs as plain lists, for the trainers. They come from the code that the engine plays with.

use super::accumulator::Importance;
use super::graph::{Graph, NODE_ROWS};
use super::inputs::{COMBO_ROWS, IMPORTANCE, Numbering, situation};
use super::links::Edge;
use super::nodes::cells_above;
use super::simd::{InstructionSet, Simd, Work};
use crate::grid::{Bitboard, Cell};
use crate::threats::Board;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// Below [`SITUATIONS`](super::SITUATIONS).
    pub situation: usize,
    /// Each node's rows in the embedding.
    pub nodes: Vec<[u16; NODE_ROWS]>,
    pub edges: Vec<Edge>,
    /// The accumulator's rows for the mover, and for the opponent.
    pub counted: [Vec<u16>; 2],
    /// Those that the policy ranks, with the nodes first and in their order.
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub cell: Cell,
    /// In the policy's table.
    pub rows: [u16; 2],
    /// Its number, if it is a node.
    pub node: Option<u8>,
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
        self.graph.node_limit = node_limit;
        InstructionSet::best().run(Featurise { featuriser: self, board, moves })
    }
}

struct Featurise<'a, const WORDS: usize> {
    featuriser: &'a mut Featuriser,
    board: &'a Board<WORDS>,
    moves: Bitboard<WORDS>,
}

impl<const WORDS: usize> Work for Featurise<'_, WORDS> {
    type Output = Features;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Features {
        let Self { featuriser: Featuriser { numbering, graph }, board, moves } = self;
        let (importance, of_combo, us) = (Importance::of(board), &*IMPORTANCE, board.turn());
        graph.build(simd, board, &importance, numbering);
        let combo = |cell, colour| board.shape(cell).combo(colour).index();
        let row = |cell, colour| (numbering.first_combo_rows[colour] + combo(cell, colour)) as u16;
        // Which side a cell counts for is too random to branch on.
        let (mut rows, mut counts) = ([[0; Cell::COUNT]; 2], [0; 2]);
        for cell in Bitboard::from_words(cells_above(simd, &importance, 0)) {
            for (side, colour) in [us, !us].into_iter().enumerate() {
                rows[side][counts[side] % Cell::COUNT] = row(cell, colour);
                counts[side] += usize::from(of_combo[combo(cell, colour)] > 0);
            }
        }
        let to_move =
            |cell, node| Move { cell, rows: [row(cell, us), COMBO_ROWS as u16 + row(cell, !us)], node };
        let mut ranked = Vec::with_capacity(moves.len());
        ranked.extend(
            graph
                .nodes
                .cells()
                .zip(0..)
                .filter(|&(cell, _)| moves.contains(cell))
                .map(|(cell, node)| to_move(cell, Some(node))),
        );
        ranked.extend((moves - graph.nodes.cells().collect()).into_iter().map(|cell| to_move(cell, None)));
        Features {
            situation: situation(board),
            nodes: (0..graph.nodes.count())
                .map(|node| graph.rows.each_ref().map(|rows| rows[node]))
                .collect(),
            edges: graph.links.edges(),
            counted: [0, 1].map(|side| rows[side][..counts[side]].to_vec()),
            moves: ranked,
        }
    }
}
