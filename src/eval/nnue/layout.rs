//! The names and shapes of the network's tensors. The engine checks a file against them, and the trainers build from them.

use std::collections::BTreeMap;

use super::edges::EDGE_KINDS;
use super::inputs::{COMBO_ROWS, EMBEDDING_ROWS, SITUATIONS};
use crate::eval::tensors::Precision::{I8, I16};
use crate::eval::tensors::Spec;

/// The width of a node, and of the hidden layer.
pub const CHANNELS: usize = 64;
/// The channels that a node sends, that each side has in the accumulator, and that the second layer has.
pub const HALF: usize = CHANNELS / 2;
/// The sums and the peaks of the nodes, and the accumulator.
pub const POOLED: usize = 3 * CHANNELS;
/// Those that [`Output`] does not name are unused.
pub const OUTPUTS: usize = 16;
/// An activation of 1.
pub const ACTIVATION_ONE: i16 = 32;
/// Pre-activations have this many more bits of fraction than activations do.
pub const ACTIVATION_SHIFT: u32 = (I16.one() / ACTIVATION_ONE).ilog2();
/// Activations are clipped to seven bits, so that a pair of products with weights never overflows 16 bits.
pub const LARGEST_ACTIVATION: i16 = 127;
pub const ACTIVATION_LIMIT: f32 = LARGEST_ACTIVATION as f32 / ACTIVATION_ONE as f32;
/// What the sum over the nodes is divided by.
pub const POOL_DIVISOR: i16 = 16;

/// The clipped ReLU, which keeps a pre-activation's precision.
#[inline(always)]
pub fn clip(pre_activation: i16) -> i16 {
    pre_activation.clamp(0, LARGEST_ACTIVATION << ACTIVATION_SHIFT)
}

/// The places in the output layer.
#[derive(Clone, Copy, Debug)]
pub enum Output {
    /// The logit of the expected score, in natural units.
    Eval,
    /// The logit of a draw, likewise.
    Draw,
    /// The two swings of the uncertainty, in doublings of the usual swing.
    Rise,
    Fall,
    /// What every node's logit gains over those of other cells, in bits.
    NodeLogit,
}

/// The tensors of a network with `depth` graph layers.
pub fn layout(depth: usize) -> BTreeMap<String, Spec> {
    let mut specs = BTreeMap::new();
    let mut add = |name: &str, precision, rows, columns| {
        specs.insert(name.to_owned(), Spec { precision, rows, columns })
    };
    add("accumulator.weight", I16, COMBO_ROWS, HALF);
    add("accumulator.bias", I16, 1, CHANNELS);
    add("embedding", I8, EMBEDDING_ROWS, CHANNELS);
    add("policy", I16, 2 * COMBO_ROWS, 1);
    // Each dense layer's inputs, its outputs, and how many sets of biases it has.
    let mut dense = vec![
        ("context".to_owned(), CHANNELS, CHANNELS, SITUATIONS),
        ("hidden".to_owned(), POOLED, CHANNELS, SITUATIONS),
        ("second".to_owned(), CHANNELS, HALF, 1),
        ("output".to_owned(), HALF, OUTPUTS, 1),
        ("query".to_owned(), CHANNELS, CHANNELS, 1),
    ];
    for layer in 0..depth {
        add(&format!("layer{layer}.edges"), I16, EDGE_KINDS, HALF);
        add(&format!("layer{layer}.inbox"), I16, 1, HALF);
        dense.push((format!("layer{layer}"), CHANNELS, CHANNELS, 1));
    }
    for (name, inputs, outputs, biases) in dense {
        add(&format!("{name}.weight"), I8, outputs, inputs);
        add(&format!("{name}.bias"), I16, biases, outputs);
    }
    specs
}

/// How many graph layers these tensors have.
pub fn depth_of<T>(tensors: &BTreeMap<String, T>) -> usize {
    tensors.keys().filter(|name| name.ends_with(".edges")).count()
}
