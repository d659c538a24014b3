//! The forward pass, from a position's graph to its outputs.

use bytemuck::{Pod, Zeroable};

use super::dense::{activations, pre_activations};
use super::graph::Graph;
use super::inputs::MOST_NODES;
use super::layout::{ACTIVATION_ONE, ACTIVATION_SHIFT, CHANNELS, HALF, Output, POOL_DIVISOR, POOLED, clip};
use super::links::{Bundle, Row, Table};
use super::network::{Layer, MESSAGE_SHIFT, Network};
use super::simd::{Aligned, Bytes, Simd, Words};
use crate::eval::tensors::Precision;
use crate::eval::{Outputs, Score, Swing, Uncertainty};

const ONE: i32 = Precision::I16.one() as i32;

/// The nodes, between one layer and the next.
#[derive(Zeroable)]
pub struct Scratch {
    /// What each node sends, under its [mark](super::links). The first row belongs to no node, and stays zero.
    sent: Table,
    /// Under each node's mark, the sum of the messages to it and to all nodes before it.
    totals: Table,
    /// What a dense layer reads: the activations of what each node received, and of what it kept.
    inputs: [[[u8; HALF]; 2]; MOST_NODES],
}

impl Scratch {
    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, node: usize, channels: &Words<CHANNELS>) {
        let [sent, kept] = bytemuck::must_cast::<_, [[i16; HALF]; 2]>(channels.0).map(Aligned);
        self.sent.set(Row::new(node + 1), sent.map(|channel| clip(channel) << MESSAGE_SHIFT));
        self.inputs[node][1] = simd.activate(&kept);
    }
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
        let (count, board) = (graph.nodes.count(), activations(simd, &sums.plus(&self.accumulator_bias)));
        let context = self.context.apply_one(simd, &board.0, situation);
        for node in 0..count {
            let mut sum = Words::ZERO;
            for rows in &graph.rows {
                sum = sum.plus(
                    &self.embedding[usize::from(rows[node]) % self.embedding.len()]
                        .map(|weight| i16::from(weight as i8)),
                );
            }
            scratch.set(
                simd,
                node,
                &context.plus(&sum.map(|sum| sum << (Precision::I16.one() / Precision::I8.one()).ilog2())),
            );
        }
        for layer in &self.layers {
            layer.apply(simd, graph, scratch);
        }

        let (mut total, mut peaks) = (Words::<CHANNELS>::ZERO, Bytes::ZERO);
        for (inputs, mark) in scratch.inputs[..count].iter_mut().zip(1..) {
            let sent = scratch.sent.get(Row::new(mark));
            inputs[0] = simd.activate(&sent.map(|sent| sent >> MESSAGE_SHIFT));
            let channels: Bytes = Aligned(bytemuck::must_cast(*inputs));
            (total, peaks) = (total.plus(&channels.map(i16::from)), peaks.zip(&channels, u8::max));
        }
        let means = activations(simd, &total.map(|total| total / (POOL_DIVISOR >> ACTIVATION_SHIFT)));
        let pooled: [u8; POOLED] = bytemuck::must_cast([means, peaks, board]);
        let hidden = activations(simd, &self.hidden.apply_one(simd, &pooled, situation));
        let second: Words<HALF> = self.second.apply_one(simd, &hidden.0, 0);
        let outputs: Words<HALF> = self.output.apply_one(simd, &simd.activate(&second), 0);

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
    fn node_logits<S: Simd>(
        &self,
        simd: S,
        hidden: &Bytes,
        nodes: &[[[u8; HALF]; 2]],
        bonus: i32,
    ) -> NodeLogits {
        const SHIFT: u32 = ACTIVATION_ONE.ilog2() + NodeLogits::LAG_SHIFT;
        let query: Words<CHANNELS> = self.query.apply_one(simd, &hidden.0, 0);
        let mut products = Aligned([-1 << 30; MOST_NODES]);
        for (product, node) in products.0.iter_mut().zip(nodes) {
            *product =
                simd.dot(&Aligned::<[u8; CHANNELS]>(bytemuck::must_cast(*node)).map(i16::from), &query);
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
    fn apply<S: Simd>(&self, simd: S, graph: &Graph, scratch: &mut Scratch) {
        let count = graph.nodes.count();
        // One running total needs no branch where a node's links end. It wraps, but its differences are exact.
        // It is kept in two parts, so that each addition need not wait for the last.
        let mut parts = [Words::ZERO; 2];
        for Bundle { receiver, senders, kinds } in graph.links.bundles() {
            for (link, (sender, kind)) in senders.into_iter().zip(kinds).enumerate() {
                let message = simd.scale(&scratch.sent.get(sender), &self.edges.get(kind));
                parts[link % 2] = parts[link % 2].plus(&message);
            }
            scratch.totals.set(receiver, parts[0].plus(&parts[1]));
        }
        for node in 0..count {
            let received = scratch.totals.get(Row::new(node + 1)).minus(&scratch.totals.get(Row::new(node)));
            scratch.inputs[node][0] = simd.activate(&received.plus(&self.inbox));
        }
        if S::LOADS_ARE_FREE {
            self.mix::<S, 1>(simd, count, scratch);
        } else {
            self.mix::<S, 4>(simd, count, scratch);
        }
    }

    /// The dense layer, on `BATCH` nodes at a time.
    #[inline(always)]
    fn mix<S: Simd, const BATCH: usize>(&self, simd: S, count: usize, scratch: &mut Scratch) {
        for batch in 0..count.div_ceil(BATCH) {
            let inputs =
                scratch.inputs.as_chunks::<BATCH>().0[batch].each_ref().map(|halves| halves.as_flattened());
            for (item, sums) in self.dense.apply(simd, inputs, 0).iter().enumerate() {
                scratch.set(simd, BATCH * batch + item, &pre_activations(simd, sums));
            }
        }
    }
}
