//! The network at work on one board. It keeps an accumulator for each ply, and catches up only when it is asked.

use bytemuck::Zeroable;

use super::accumulator::{Accumulator, ComboRows};
use super::forward::{NodeLogits, Scratch};
use super::graph::{Graph, most_important};
use super::inputs::{COMBO_ROWS, Numbering, situation};
use super::network::Network;
use super::simd::{Aligned, InstructionSet, Simd, Work};
use crate::eval::tensors::Precision;
use crate::eval::{LOGIT_UNITS_PER_BIT, Logit, Outputs};
use crate::game::ByColour;
use crate::game::zobrist::Key;
use crate::grid::{Cell, CellMap};
use crate::threats::Board;

/// With more, a short search would spend longer on fresh pages than a long one saves.
const CACHED_POLICIES: usize = 1 << 15;

/// The position at one ply.
#[derive(Clone, Copy)]
struct Frame<const WORDS: usize> {
    key: Key,
    accumulator: Accumulator<WORDS>,
}

/// A search often wants the policy of a position long after its eval, and again in each iteration.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct CachedPolicy {
    key: u64,
    is_filled: bool,
    logits: NodeLogits,
}

pub struct Inference<'w, const WORDS: usize> {
    network: &'w Network,
    pub(super) instructions: InstructionSet,
    combo_rows: ByColour<&'w ComboRows>,
    numbering: Numbering,
    /// One for each ply of the line that was evaluated last. The first is never dropped.
    frames: Vec<Frame<WORDS>>,
    policy_cache: Box<[CachedPolicy; CACHED_POLICIES]>,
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
            policy_cache: bytemuck::zeroed_box(),
            graph: Graph::new(),
            scratch: bytemuck::zeroed_box(),
        }
    }

    pub(in crate::eval) fn outputs(&mut self, board: &Board<WORDS>) -> Outputs {
        self.instructions.run(Evaluate { inference: self, board })
    }

    pub fn policy(&mut self, board: &Board<WORDS>, cells: &[Cell], logits: &mut [Logit]) {
        let cached = &self.policy_cache[slot(board)];
        if !cached.is_filled || cached.key != board.key().0 {
            self.outputs(board);
        }
        self.instructions.run(Rank { inference: self, board, cells, logits });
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

#[inline(always)]
fn slot<const WORDS: usize>(board: &Board<WORDS>) -> usize {
    board.key().0 as usize % CACHED_POLICIES
}

struct Evaluate<'a, 'w, const WORDS: usize> {
    inference: &'a mut Inference<'w, WORDS>,
    board: &'a Board<WORDS>,
}

impl<const WORDS: usize> Work for Evaluate<'_, '_, WORDS> {
    type Output = Outputs;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Outputs {
        let Self { inference, board } = self;
        inference.catch_up(board);
        let Inference { network, numbering, frames, policy_cache, graph, scratch, .. } = inference;
        let Accumulator { sums, importance } = &frames[board.ply()].accumulator;
        graph.build(simd, board, importance, numbering);
        let sums = Aligned(bytemuck::must_cast([sums[board.turn()].0, sums[!board.turn()].0]));
        let (outputs, logits) = network.forward(simd, graph, sums, situation(board), scratch);
        policy_cache[slot(board)] = CachedPolicy { key: board.key().0, is_filled: true, logits };
        outputs
    }
}

/// The position's policy must be in the cache.
struct Rank<'a, 'w, const WORDS: usize> {
    inference: &'a mut Inference<'w, WORDS>,
    board: &'a Board<WORDS>,
    cells: &'a [Cell],
    logits: &'a mut [Logit],
}

impl<const WORDS: usize> Work for Rank<'_, '_, WORDS> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { inference, board, cells, logits } = self;
        inference.catch_up(board);
        let Inference { network, numbering, frames, policy_cache, graph, .. } = inference;
        let (us, mut of_nodes) = (board.turn(), CellMap::filled(0));
        let nodes = most_important(simd, &frames[board.ply()].accumulator.importance, graph.node_limit);
        for (cell, logit) in nodes.scattered_cells().zip(policy_cache[slot(board)].logits.iter()) {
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
