//! The network at work on one board. It keeps an accumulator for each ply, and catches up only when it is asked.

use bytemuck::Zeroable;

use super::accumulator::{Accumulator, ComboRows};
use super::forward::{NodeLogits, Scratch};
use super::graph::Graph;
use super::inputs::{COMBO_ROWS, MOST_NODES, Numbering, situation};
use super::network::Network;
use super::nodes::Nodes;
use super::simd::{Aligned, InstructionSet, Simd, Work};
use crate::eval::favourites::Favourites;
use crate::eval::tensors::Precision;
use crate::eval::{LOGIT_UNITS_PER_BIT, Logit, Outputs};
use crate::game::ByColour;
use crate::game::zobrist::Key;
use crate::grid::{Cell, CellMap};
use crate::threats::{Board, Pressure};

/// The position at one ply.
#[derive(Clone, Copy)]
struct Frame<const WORDS: usize> {
    key: Key,
    accumulator: Accumulator<WORDS>,
}

pub struct Inference<'w, const WORDS: usize> {
    network: &'w Network,
    pub(super) instructions: InstructionSet,
    combo_rows: ByColour<&'w ComboRows>,
    numbering: Numbering,
    /// One for each ply of the line that was evaluated last. The first is never dropped.
    frames: Vec<Frame<WORDS>>,
    graph: Box<Graph>,
    scratch: Box<Scratch>,
}

impl<'w, const WORDS: usize> Inference<'w, WORDS> {
    pub fn new(network: &'w Network, board: &Board<WORDS>) -> Self {
        let combo_rows =
            ByColour::from_fn(|colour| &*network.accumulator[usize::from(board.rule().has_fouls(colour))]);
        // A line may have a pass for each move.
        let mut frames = Vec::with_capacity(2 * board.empty_cells().len() + 1);
        frames.push(Frame { key: board.key(), accumulator: Accumulator::new(combo_rows, board) });
        Self {
            network,
            instructions: InstructionSet::best(),
            combo_rows,
            numbering: Numbering::new(board),
            frames,
            graph: Graph::new(),
            scratch: bytemuck::zeroed_box(),
        }
    }

    pub(in crate::eval) fn outputs(&mut self, board: &Board<WORDS>) -> (Outputs, NodeLogits, Favourites) {
        self.instructions.run(Evaluate { inference: self, board })
    }

    /// `node_logits` are those that [`outputs`](Self::outputs) gave for this position.
    pub fn policy(
        &mut self,
        board: &Board<WORDS>,
        node_logits: &NodeLogits,
        cells: &[Cell],
        logits: &mut [Logit],
    ) {
        self.instructions.run(Rank { inference: self, board, node_logits, cells, logits });
    }

    #[inline(always)]
    fn catch_up(&mut self, board: &Board<WORDS>) {
        let mut common = board.ply().min(self.frames.len() - 1);
        while self.frames[common].key != board.key_at(common) {
            common -= 1;
        }
        self.frames.truncate(common + 1);
        for ply in common..board.ply() {
            self.frames.extend_from_within(ply..);
            let frame = &mut self.frames[ply + 1];
            frame.key = board.key_at(ply + 1);
            frame.accumulator.apply(self.combo_rows, board.step(ply).changes);
        }
    }
}

struct Evaluate<'a, 'w, const WORDS: usize> {
    inference: &'a mut Inference<'w, WORDS>,
    board: &'a Board<WORDS>,
}

impl<const WORDS: usize> Work for Evaluate<'_, '_, WORDS> {
    type Output = (Outputs, NodeLogits, Favourites);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> (Outputs, NodeLogits, Favourites) {
        let Self { inference, board } = self;
        inference.catch_up(board);
        let Inference { network, numbering, frames, graph, scratch, .. } = inference;
        let Accumulator { sums, importance } = &frames[board.ply()].accumulator;
        graph.build(simd, board, importance, numbering);
        let sums = Aligned(bytemuck::must_cast([sums[board.turn()].0, sums[!board.turn()].0]));
        let (outputs, node_logits) = network.forward(simd, graph, sums, situation(board), scratch);
        (outputs, node_logits, favourites(network, graph, &node_logits, board))
    }
}

/// Only nodes are looked at, since other cells are seldom good moves.
#[inline(always)]
fn favourites<const WORDS: usize>(
    network: &Network,
    graph: &Graph,
    node_logits: &NodeLogits,
    board: &Board<WORDS>,
) -> Favourites {
    let (mut entries, [own, opposing, ..]) = ([0; MOST_NODES], &graph.rows);
    for (node, (cell, logit)) in graph.nodes.cells().zip(node_logits.iter()).enumerate() {
        let of_row = |row: u16| Logit::from(network.policy[usize::from(row)]);
        entries[node] = Favourites::entry(cell, logit + of_row(own[node]) + of_row(opposing[node]));
    }
    // Under a threat, the policy has learned to rank only the defences.
    let (pressure, moves) = board.sensible_moves();
    if pressure != Pressure::None {
        entries
            .iter_mut()
            .zip(graph.nodes.cells())
            .for_each(|(entry, cell)| *entry *= u32::from(moves.contains(cell)));
    }
    Favourites::among(&entries)
}

struct Rank<'a, 'w, const WORDS: usize> {
    inference: &'a mut Inference<'w, WORDS>,
    board: &'a Board<WORDS>,
    node_logits: &'a NodeLogits,
    cells: &'a [Cell],
    logits: &'a mut [Logit],
}

impl<const WORDS: usize> Work for Rank<'_, '_, WORDS> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { inference, board, node_logits, cells, logits } = self;
        inference.catch_up(board);
        let Inference { network, numbering, frames, graph, .. } = inference;
        let (us, mut of_nodes) = (board.turn(), CellMap::filled(0));
        let mut nodes = Nodes::zeroed();
        nodes.choose(simd, &frames[board.ply()].accumulator.importance, graph.node_limit);
        for (cell, logit) in nodes.cells().zip(node_logits.iter()) {
            of_nodes[cell] = logit;
        }
        let (own, opposing) = (
            &network.policy[numbering.first_combo_rows[us]..],
            &network.policy[COMBO_ROWS + numbering.first_combo_rows[!us]..],
        );
        for (&cell, logit) in cells.iter().zip(logits) {
            let combo = |colour| board.shape(cell).combo(colour).index();
            let sum = of_nodes[cell] + Logit::from(own[combo(us)]) + Logit::from(opposing[combo(!us)]);
            *logit = sum >> (Logit::from(Precision::I16.one()) / LOGIT_UNITS_PER_BIT).ilog2();
        }
    }
}
