//! The [NNUE](crate::eval::nnue) in floating point, on a batch of samples.

use std::ops::Range;

use super::loss::{Loss, LossSettings};
use super::matrix::{Bags, Matrix};
use super::sample::Sample;
use super::tape::{Tape, Var};
use crate::eval::nnue::{ACTIVATION_LIMIT, ACTIVATION_ONE, CHANNELS, HALF, Output, POOL_DIVISOR, depth_of};
use crate::eval::tensors::Tensors;

pub struct Model {
    /// In order, with a matrix for each.
    names: Vec<String>,
    pub matrices: Vec<Matrix>,
    depth: usize,
    /// Rounds activations as the engine does. Without that, the outputs are continuous in the weights.
    pub is_rounding: bool,
}

/// The graphs of several samples, as one.
struct Batch<'a> {
    samples: &'a [Sample],
    /// Each sample's nodes.
    nodes: Vec<Range<usize>>,
    edges: Vec<([usize; 2], usize)>,
}

impl<'a> Batch<'a> {
    fn new(samples: &'a [Sample]) -> Self {
        let mut batch = Self { samples, nodes: Vec::new(), edges: Vec::new() };
        for Sample { features, .. } in samples {
            let first = batch.nodes.last().map_or(0, |nodes| nodes.end);
            batch.nodes.push(first..first + features.nodes.len());
            let edges = features.edges.iter();
            batch
                .edges
                .extend(edges.map(|edge| (edge.ends.map(|end| first + usize::from(end)), edge.kind.into())));
        }
        batch
    }

    /// For each node, its sample.
    fn owners(&self) -> Bags {
        self.nodes
            .iter()
            .enumerate()
            .flat_map(|(sample, nodes)| nodes.clone().map(move |_| [sample]))
            .collect()
    }
}

impl Model {
    pub fn new(tensors: &Tensors) -> Self {
        let matrices = tensors
            .values()
            .map(|tensor| Matrix { columns: tensor.spec.columns, numbers: tensor.to_floats() });
        Self {
            names: tensors.keys().cloned().collect(),
            matrices: matrices.collect(),
            depth: depth_of(tensors),
            is_rounding: true,
        }
    }

    /// Gives `judge` each sample with its outputs and its moves' logits. It writes their gradients, which are then
    /// carried back to `gradients`, if there are any.
    pub fn run(
        &self,
        samples: &[Sample],
        gradients: Option<&mut Vec<Matrix>>,
        mut judge: impl FnMut(&Sample, [&[f32]; 2], [&mut [f32]; 2]),
    ) {
        let batch = Batch::new(samples);
        let mut pass = Pass { model: self, batch: &batch, tape: Tape::new(&self.matrices) };
        let (outputs, logits) = pass.forward();
        let tape = pass.tape;
        let (mut of_outputs, mut of_logits, mut first) =
            (tape.value(outputs).zeros_like(), tape.value(logits).zeros_like(), 0);
        for (index, sample) in samples.iter().enumerate() {
            let moves = first..first + sample.features.moves().count();
            first = moves.end;
            let values = [tape.value(outputs).row(index), &tape.value(logits).numbers[moves.clone()]];
            judge(sample, values, [of_outputs.row_mut(index), &mut of_logits.numbers[moves]]);
        }
        if let Some(gradients) = gradients {
            tape.backward([(outputs, of_outputs), (logits, of_logits)], gradients);
        }
    }

    /// The summed loss of `samples`, whose gradients are added to `gradients`.
    pub fn loss(
        &self,
        samples: &[Sample],
        settings: &LossSettings,
        mut gradients: Option<&mut Vec<Matrix>>,
    ) -> Loss {
        /// So many samples keep their activations in the CPU's cache.
        const SAMPLES_PER_PASS: usize = 8;
        let mut loss = Loss::default();
        for samples in samples.chunks(SAMPLES_PER_PASS) {
            self.run(samples, gradients.as_deref_mut(), |sample, values, gradients| {
                loss.add(sample, settings, values, gradients)
            });
        }
        loss
    }
}

struct Pass<'a> {
    model: &'a Model,
    batch: &'a Batch<'a>,
    tape: Tape<'a>,
}

impl Pass<'_> {
    /// A row of outputs for each sample, and the logit of each move in bits.
    fn forward(&mut self) -> (Var, Var) {
        let Batch { samples, nodes: ranges, edges } = self.batch;
        let features = || samples.iter().map(|sample| &sample.features);
        let [own, opposing] = [0, 1].map(|side| {
            self.tape
                .sums(self.tensor("accumulator.weight"), features().map(|each| each.counted(side)).collect())
        });
        let sums = self.tape.join([(own, 0..HALF), (opposing, 0..HALF)]);
        let board = self.biased(sums, "accumulator.bias");
        let board = self.activate(board);

        let embedded = self
            .tape
            .sums(self.tensor("embedding"), features().flat_map(|each| each.nodes.iter().copied()).collect());
        let context = self.dense("context", board);
        let context = self.tape.sums(context, self.batch.owners());
        let mut nodes = self.tape.add(embedded, context);
        for layer in 0..self.model.depth {
            let x = self.activate(nodes);
            let received = self.tape.messages(x, self.tensor(&format!("layer{layer}.edges")), edges);
            let received = self.biased(received, &format!("layer{layer}.inbox"));
            let received = self.activate(received);
            let inputs = self.tape.join([(received, 0..HALF), (x, HALF..CHANNELS)]);
            nodes = self.dense(&format!("layer{layer}"), inputs);
        }

        let nodes = self.activate(nodes);
        let (nodes, bags) = (self.rounded(nodes), ranges.iter().cloned().collect());
        let (peaks, totals) = (self.tape.peaks(nodes, &bags), self.tape.sums(nodes, bags));
        let means = self.tape.clip(totals, f32::from(POOL_DIVISOR).recip(), ACTIVATION_LIMIT);
        let pooled = self.tape.join([means, peaks, board].map(|part| (part, 0..CHANNELS)));
        let hidden = self.dense("hidden", pooled);
        let hidden = self.activate(hidden);
        let second = self.dense("second", hidden);
        let second = self.activate(second);
        let outputs = self.dense("output", second);
        (outputs, self.logits(nodes, hidden, outputs))
    }

    fn logits(&mut self, nodes: Var, hidden: Var, outputs: Var) -> Var {
        let query = self.dense("query", hidden);
        let queries = self.tape.sums(query, self.batch.owners());
        let products = self.tape.dots(nodes, queries);
        let bonus = self.tape.join([(outputs, Output::NodeLogit as usize..Output::NodeLogit as usize + 1)]);
        let bonuses = self.tape.sums(bonus, self.batch.owners());
        let of_nodes = self.tape.add(products, bonuses);

        let Batch { samples, nodes: ranges, .. } = self.batch;
        let moves = || {
            samples
                .iter()
                .zip(ranges)
                .flat_map(|(sample, nodes)| sample.features.moves().map(move |each| (each, nodes)))
        };
        let of_nodes =
            self.tape.sums(of_nodes, moves().map(|((index, _), nodes)| nodes.clone().nth(index)).collect());
        let of_table =
            self.tape.sums(self.tensor("policy"), moves().map(|((_, cell), _)| cell.policy_rows()).collect());
        self.tape.add(of_nodes, of_table)
    }

    fn tensor(&self, name: &str) -> Var {
        Tape::parameter(
            self.model.names.iter().position(|other| other == name).expect("the layout has this tensor"),
        )
    }

    fn activate(&mut self, x: Var) -> Var {
        self.tape.clip(x, 1.0, ACTIVATION_LIMIT)
    }

    /// Activations as the engine's layers read them.
    fn rounded(&mut self, x: Var) -> Var {
        if self.model.is_rounding { self.tape.round(x, f32::from(ACTIVATION_ONE).recip()) } else { x }
    }

    fn dense(&mut self, name: &str, x: Var) -> Var {
        let x = self.rounded(x);
        let product = self.tape.linear(x, self.tensor(&format!("{name}.weight")));
        self.biased(product, &format!("{name}.bias"))
    }

    /// A tensor with several rows of biases has one for each situation.
    fn biased(&mut self, x: Var, name: &str) -> Var {
        let (biases, samples) = (self.tensor(name), self.batch.samples);
        let has_sets = self.tape.value(biases).row_count() > 1;
        let set = |row: usize| [if has_sets { samples[row].features.situation } else { 0 }];
        let repeated = self.tape.sums(biases, (0..self.tape.value(x).row_count()).map(set).collect());
        self.tape.add(x, repeated)
    }
}
