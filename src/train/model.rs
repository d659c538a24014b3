//! The [NNUE](crate::eval::nnue) in floating point, on a batch of samples.

use std::collections::BTreeMap;
use std::ops::Range;
use std::slice;

use ahash::AHashMap;

use super::loss::{Loss, LossSettings};
use super::matrix::Matrix;
use super::sample::Sample;
use super::tape::{Tape, Var};
use crate::eval::nnue::{CHANNELS, Edge, Features, HALF, OUTPUTS, Output, POOL_DIVISOR, POOLED, depth_of};

pub struct Model {
    /// Where each tensor is among the `matrices`, which are in the order of their names.
    places: AHashMap<String, usize>,
    pub matrices: Vec<Matrix>,
    /// The same, for a dense layer's weights.
    transposed: Vec<Matrix>,
    /// The names of the graph layers.
    layers: Vec<String>,
    /// Leaves out the rounding of activations and of factors, so the outputs are continuous in the weights.
    pub is_exact: bool,
}

/// The graphs of several samples, as one.
struct Batch<'a> {
    features: Vec<&'a Features>,
    /// Each sample's nodes, and its edges.
    nodes: Vec<Range<usize>>,
    edges: Vec<&'a [Edge]>,
    all_samples: Range<usize>,
    all_nodes: Range<usize>,
}

impl<'a> Batch<'a> {
    fn new(samples: &[&'a Sample]) -> Self {
        let (features, mut end): (Vec<_>, _) = (samples.iter().map(|sample| &sample.features).collect(), 0);
        let next_nodes = |each: &&Features| {
            end += each.nodes.len();
            end - each.nodes.len()..end
        };
        let (nodes, edges) = (
            features.iter().map(next_nodes).collect(),
            features.iter().map(|each| &each.edges[..]).collect(),
        );
        Self { features, nodes, edges, all_samples: 0..samples.len(), all_nodes: 0..end }
    }
}

impl Model {
    pub fn new(matrices: BTreeMap<String, Matrix>) -> Self {
        let is_dense = |name: &str| name.ends_with(".weight") && !name.starts_with("accumulator");
        let transposed = |(name, matrix): (&String, &Matrix)| {
            if is_dense(name) { matrix.transposed() } else { Matrix::default() }
        };
        Self {
            places: matrices.keys().cloned().zip(0..).collect(),
            transposed: matrices.iter().map(transposed).collect(),
            layers: (0..depth_of(&matrices)).map(|layer| format!("layer{layer}")).collect(),
            matrices: matrices.into_values().collect(),
            is_exact: false,
        }
    }

    /// Gives `judge` each sample with its outputs and its moves' logits. It writes their gradients, which are then
    /// carried back to `gradients`, if there are any.
    pub fn run(
        &self,
        samples: &[&Sample],
        gradients: Option<&mut Vec<Matrix>>,
        mut judge: impl FnMut(&Sample, [&[f32]; 2], [&mut [f32]; 2]),
    ) {
        let batch = Batch::new(samples);
        let mut pass = Pass { model: self, batch: &batch, tape: Tape::new(&self.matrices, self.is_exact) };
        let (outputs, logits) = pass.forward();
        let values = &pass.tape.values;
        let (mut of_outputs, mut of_logits, mut first) =
            (Matrix::zeros(samples.len(), OUTPUTS), Matrix::zeros(values[logits].len(), 1), 0);
        for ((sample, outputs), of_outputs) in
            samples.iter().zip(&values[outputs]).zip(of_outputs.chunks_mut(OUTPUTS))
        {
            let moves = first..first + sample.features.moves.len();
            first = moves.end;
            judge(
                sample,
                [outputs, values[logits][moves.clone()].as_flattened()],
                [of_outputs, &mut of_logits[moves]],
            );
        }
        if let Some(gradients) = gradients {
            pass.tape.backward([(outputs.0, of_outputs), (logits.0, of_logits)], gradients);
        }
    }

    /// The summed loss of `samples`, whose gradients are added to `gradients`.
    pub fn loss(
        &self,
        samples: &[&Sample],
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
    fn forward(&mut self) -> (Var<OUTPUTS>, Var<1>) {
        let Batch { features, nodes: runs, all_nodes, .. } = self.batch;
        let (board, nodes) = (self.board(), self.tape.zeros::<CHANNELS>(all_nodes.len()));
        self.tape.add_bags(
            nodes,
            self.tensor("embedding", ""),
            features.iter().flat_map(|each| &each.nodes).collect(),
        );
        let context = self.dense("context", board);
        self.tape.add_to_runs(nodes, context, runs);
        let nodes = self.model.layers.iter().fold(nodes, |nodes, layer| self.graph_layer(layer, nodes));
        let nodes = self.tape.activate(nodes, 1.0);

        let [peaks, totals] = [(); 2].map(|()| self.tape.zeros(features.len()));
        self.tape.add_peaks(peaks, nodes, runs);
        self.tape.add_totals(totals, nodes, runs);
        let means = self.tape.activate(totals, f32::from(POOL_DIVISOR).recip());
        let pooled = self.tape.zeros::<POOLED>(features.len());
        for (index, part) in [means, peaks, board].into_iter().enumerate() {
            self.tape.add_columns::<CHANNELS, _, _>((pooled, index * CHANNELS), (part, 0));
        }
        let hidden: Var<CHANNELS> = self.dense("hidden", pooled);
        let hidden = self.tape.activate(hidden, 1.0);
        let second: Var<HALF> = self.dense("second", hidden);
        let second = self.tape.activate(second, 1.0);
        let outputs = self.dense("output", second);
        (outputs, self.logits(nodes, hidden, outputs))
    }

    /// The accumulator's activations.
    fn board(&mut self) -> Var<CHANNELS> {
        let features = &self.batch.features;
        let sums = self.tape.zeros(features.len());
        for side in 0..2 {
            let half = self.tape.zeros::<HALF>(features.len());
            let counted = features.iter().map(|each| &each.counted[side]).collect();
            self.tape.add_bags(half, self.tensor("accumulator", ".weight"), counted);
            self.tape.add_columns::<HALF, _, _>((sums, side * HALF), (half, 0));
        }
        self.add_bias(sums, self.tensor("accumulator", ".bias"));
        self.tape.activate(sums, 1.0)
    }

    fn graph_layer(&mut self, name: &str, nodes: Var<CHANNELS>) -> Var<CHANNELS> {
        let Batch { nodes: runs, edges, all_nodes, .. } = self.batch;
        let (x, inputs) = (self.tape.activate(nodes, 1.0), self.tape.zeros(all_nodes.len()));
        self.tape.add_messages::<HALF, _>(inputs, x, self.tensor(name, ".edges"), runs, edges);
        self.tape.add_columns::<HALF, _, _>((inputs, HALF), (x, HALF));
        let inbox = self.tape.zeros::<CHANNELS>(1);
        self.tape.add_columns::<HALF, _, HALF>((inbox, 0), (self.tensor(name, ".inbox"), 0));
        self.add_bias(inputs, inbox);
        let inputs = self.tape.activate(inputs, 1.0);
        self.dense(name, inputs)
    }

    fn logits(&mut self, nodes: Var<CHANNELS>, hidden: Var<CHANNELS>, outputs: Var<OUTPUTS>) -> Var<1> {
        let Batch { features, nodes: runs, all_nodes, .. } = self.batch;
        let query = self.dense("query", hidden);
        let [of_nodes, bonus] = [all_nodes.len(), features.len()].map(|rows| self.tape.zeros(rows));
        self.tape.add_dots(of_nodes, nodes, query, runs);
        self.tape.add_columns::<1, _, _>((bonus, 0), (outputs, Output::NodeLogit as usize));
        self.tape.add_to_runs(of_nodes, bonus, runs);

        let mut sources = Vec::new();
        for (each, run) in features.iter().zip(runs) {
            sources.extend(each.moves.iter().map(|each| Some(run.start as u16 + u16::from(each.node?))));
        }
        let logits = self.tape.zeros(sources.len());
        self.tape.add_bags(logits, of_nodes, sources.iter().map(Option::as_slice).collect());
        let rows = features.iter().flat_map(|each| &each.moves).map(|each| each.rows).collect();
        self.tape.add_bags(logits, self.tensor("policy", ""), rows);
        logits
    }

    fn tensor<const COLUMNS: usize>(&self, layer: &str, part: &str) -> Var<COLUMNS> {
        Var(self.model.places[&[layer, part].concat()])
    }

    fn dense<const IN: usize, const OUT: usize>(&mut self, name: &str, x: Var<IN>) -> Var<OUT> {
        let (sums, weights) = (self.tape.zeros(self.tape.values[x].len()), self.tensor(name, ".weight"));
        self.tape.add_product(sums, x, weights, &self.model.transposed[weights.0]);
        self.add_bias(sums, self.tensor(name, ".bias"));
        sums
    }

    /// A tensor with several rows of biases has one for each situation.
    fn add_bias<const COLUMNS: usize>(&mut self, to: Var<COLUMNS>, biases: Var<COLUMNS>) {
        let Batch { features, all_samples, all_nodes, .. } = self.batch;
        if self.tape.values[biases].len() > 1 {
            self.tape.add_bags(to, biases, features.iter().map(|each| [each.situation as u16]).collect());
        } else {
            let all = if self.tape.values[to].len() == features.len() { all_samples } else { all_nodes };
            self.tape.add_to_runs(to, biases, slice::from_ref(all));
        }
    }
}
