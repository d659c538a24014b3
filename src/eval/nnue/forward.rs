//! The forward pass, from a position's graph to its outputs.

use bytemuck::{Pod, Zeroable};

use super::dense::{ACTIVATION_SHIFT, activate, clip};
use super::edges::KINDS_PER_DIRECTION;
use super::graph::Graph;
use super::inputs::MOST_NODES;
use super::layout::{ACTIVATION_ONE, CHANNELS, HALF, OUTPUTS, Output, POOL_DIVISOR, POOLED};
use super::network::{Layer, MESSAGE_SHIFT, Network};
use super::simd::{Aligned, Bytes, Simd, Words};
use crate::eval::tensors::Precision;
use crate::eval::{Outputs, Score, Swing, Uncertainty};

/// How many nodes go through a dense layer together.
const BATCH: usize = 4;
/// With a power of two, a node's number needs no bounds check.
const NODE_SLOTS: usize = MOST_NODES.next_power_of_two();
const ONE: i32 = Precision::I16.one() as i32;

/// The nodes, between one layer and the next.
#[derive(Zeroable)]
pub struct Scratch {
    mail: [Mail; NODE_SLOTS],
    /// Pre-activations.
    nodes: [Words<CHANNELS>; MOST_NODES],
    inputs: [Bytes; MOST_NODES],
}

/// A node's messages. With a sum for each end of an edge, a run of edges along a line does not wait on one sum.
#[derive(Zeroable)]
struct Mail {
    sent: Words<HALF>,
    from_ahead: Words<HALF>,
    from_behind: Words<HALF>,
}

/// What each node adds to its cell's logit. Whole bytes keep a position's to one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct NodeLogits {
    highest: i16,
    /// How far each is below the highest, in steps of `1 << LAG_SHIFT`.
    lags: [u8; MOST_NODES],
}

impl NodeLogits {
    /// A step is a sixteenth of a bit.
    const LAG_SHIFT: u32 = ONE.ilog2() - 4;

    /// In the units of the policy's table.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = i32> {
        self.lags.iter().map(|&lag| (i32::from(self.highest) - i32::from(lag)) << Self::LAG_SHIFT)
    }
}

impl Network {
    /// `sums` are the accumulator's, with the mover's first.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &self,
        simd: S,
        graph: &Graph,
        sums: Words<CHANNELS>,
        situation: usize,
        scratch: &mut Scratch,
    ) -> (Outputs, NodeLogits) {
        let (count, board) =
            (graph.node_count.min(MOST_NODES), sums.plus(&self.accumulator_bias).map(activate));
        let context = self.context.apply_one(simd, &board.0, situation);
        for (node, channels) in scratch.nodes[..count].iter_mut().enumerate() {
            let mut sum = Words::ZERO;
            for rows in &graph.rows {
                sum =
                    sum.plus(&self.embedding[usize::from(rows[node])].map(|weight| i16::from(weight as i8)));
            }
            *channels =
                context.plus(&sum.map(|sum| sum << (Precision::I16.one() / Precision::I8.one()).ilog2()));
        }
        for layer in &self.layers {
            layer.apply(simd, graph, scratch);
        }

        let [mut total, mut peaks] = [Words::<CHANNELS>::ZERO; 2];
        for (node, activations) in scratch.nodes[..count].iter().zip(&mut scratch.inputs) {
            *activations = node.map(activate);
            total = total.plus(&activations.map(i16::from));
            peaks = peaks.zip(node, i16::max);
        }
        let means = total.map(|total| activate(total / (POOL_DIVISOR >> ACTIVATION_SHIFT)));
        let pooled: [u8; POOLED] = bytemuck::must_cast([means, peaks.map(activate), board]);
        let hidden: Bytes = self.hidden.apply_one(simd, &pooled, situation).map(activate);
        let second: Words<HALF> = self.second.apply_one(simd, &hidden.0, 0);
        let outputs: Words<OUTPUTS> = self.output.apply_one(simd, &second.map(activate).0, 0);

        let output = |output: Output| i32::from(outputs.0[output as usize]);
        let swing = |way| Swing::new(output(way) * Swing::UNITS_PER_BIT / ONE);
        let outputs = Outputs {
            eval: Score::estimate(output(Output::Eval) * Score::POINTS_PER_LOGIT as i32 / ONE),
            uncertainty: Uncertainty { rise: swing(Output::Rise), fall: swing(Output::Fall) },
            draw_logit: Some(output(Output::Draw) as f32 / ONE as f32),
        };
        (outputs, self.node_logits(simd, &hidden, &scratch.inputs[..count], output(Output::NodeLogit)))
    }

    #[inline(always)]
    fn node_logits<S: Simd>(&self, simd: S, hidden: &Bytes, nodes: &[Bytes], bonus: i32) -> NodeLogits {
        const SHIFT: u32 = ACTIVATION_ONE.ilog2() + NodeLogits::LAG_SHIFT;
        let query: Words<CHANNELS> = self.query.apply_one(simd, &hidden.0, 0);
        let mut products = Aligned([-1 << 30; MOST_NODES]);
        for (product, node) in products.0.iter_mut().zip(nodes) {
            *product = simd.dot(&node.map(i16::from), &query);
        }
        let highest = products.0.iter().fold(i32::MIN, |highest, &product| highest.max(product));
        let lag = |product: i32| {
            ((highest + (1 << (SHIFT - 1))).wrapping_sub(product) >> SHIFT).min(u8::MAX.into()) as u8
        };
        NodeLogits {
            highest: ((highest + bonus * i32::from(ACTIVATION_ONE)) >> SHIFT) as i16,
            lags: products.map(lag).0,
        }
    }
}

impl Layer {
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, graph: &Graph, Scratch { mail, nodes, inputs }: &mut Scratch) {
        let count = graph.node_count.min(MOST_NODES);
        for node in 0..count {
            let sent = halves(&nodes[node])[0].map(|channel| clip(channel) << MESSAGE_SHIFT);
            mail[node] = Mail { sent, from_ahead: self.inbox, from_behind: Words::ZERO };
        }
        for (edges, weights) in graph.edges.iter().zip(self.edges.as_chunks::<KINDS_PER_DIRECTION>().0) {
            for ((&from, &to), &kind) in edges.from[..edges.count].iter().zip(&edges.to).zip(&edges.kinds) {
                let (from, to) = (usize::from(from) % NODE_SLOTS, usize::from(to) % NODE_SLOTS);
                let weights = &weights[usize::from(kind)];
                let (back, forth) =
                    (simd.scale(&mail[to].sent, weights), simd.scale(&mail[from].sent, weights));
                mail[from].from_ahead = mail[from].from_ahead.plus(&back);
                mail[to].from_behind = mail[to].from_behind.plus(&forth);
            }
        }
        for node in 0..count {
            let channels: Words<CHANNELS> = Aligned(bytemuck::must_cast([
                mail[node].from_ahead.plus(&mail[node].from_behind).0,
                halves(&nodes[node])[1].0,
            ]));
            inputs[node] = channels.map(activate);
        }
        let batches = inputs.as_chunks::<BATCH>().0.iter().zip(nodes.as_chunks_mut::<BATCH>().0);
        for ([a, b, c, d], outputs) in batches.take(count.div_ceil(BATCH)) {
            self.dense.apply(simd, [&a.0, &b.0, &c.0, &d.0], 0, outputs);
        }
    }
}

/// The channels that a node sends, and those that it keeps.
#[inline(always)]
fn halves(node: &Words<CHANNELS>) -> [Words<HALF>; 2] {
    bytemuck::must_cast::<_, [[i16; HALF]; 2]>(node.0).map(Aligned)
}
