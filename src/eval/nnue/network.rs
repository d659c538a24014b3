//! The network's numbers, in the forms that are quickest to read.

use super::accumulator::ComboRows;
use super::dense::Dense;
use super::inputs::{EMBEDDING_ROWS, IMPORTANCE};
use super::layout::{CHANNELS, HALF, POOLED, depth_of, layout};
use super::links::{Row, Table};
use super::simd::{Aligned, Bytes, Words};
use crate::eval::DecodeError;
use crate::eval::tensors::{Precision, Tensors};
use crate::threats::Combo;

/// A message is the high half of a 16-bit product, so both factors are shifted up by this much first.
pub const MESSAGE_SHIFT: u32 = (15 - Precision::I16.one().ilog2()) / 2;

type Square = Dense<{ CHANNELS / 4 }, { CHANNELS / 16 }>;

pub struct Layer {
    pub edges: Box<Table>,
    /// What a node has received before any message comes.
    pub inbox: Words<HALF>,
    pub dense: Square,
}

pub struct Network {
    /// For a side without fouls, and for renju's Black.
    pub accumulator: [Box<ComboRows>; 2],
    pub accumulator_bias: Words<CHANNELS>,
    /// Its length is a power of two, which saves a bounds check.
    pub embedding: Box<[Bytes; EMBEDDING_ROWS.next_power_of_two()]>,
    pub context: Square,
    pub layers: Vec<Layer>,
    pub hidden: Dense<{ POOLED / 4 }, { CHANNELS / 16 }>,
    pub second: Dense<{ CHANNELS / 4 }, { HALF / 16 }>,
    pub output: Dense<{ HALF / 4 }, { HALF / 16 }>,
    pub query: Square,
    /// The logit of the mover's combo on a cell, and then of the opponent's.
    pub policy: Vec<i16>,
}

impl Network {
    pub fn new(tensors: &Tensors) -> Result<Self, DecodeError> {
        let depth = depth_of(tensors);
        let specs = layout(depth);
        let misfits = |name: &&String| specs.get(*name) != tensors.get(*name).map(|tensor| &tensor.spec);
        if let Some(name) = specs.keys().chain(tensors.keys()).find(misfits) {
            return Err(DecodeError::Tensor(name.clone()));
        }
        let numbers = |name: &str| &tensors[name].numbers[..];
        let layer = |layer| {
            let mut edges: Box<Table> = bytemuck::zeroed_box();
            for (kind, row) in rows(numbers(&format!("layer{layer}.edges"))).enumerate() {
                edges.set(Row::new(kind), row.map(|weight| weight.saturating_mul(1 << MESSAGE_SHIFT)));
            }
            Layer {
                edges,
                inbox: only_row(numbers(&format!("layer{layer}.inbox"))),
                dense: dense(tensors, &format!("layer{layer}")),
            }
        };
        let combo_rows = |has_fouls| {
            let mut table: Box<ComboRows> = bytemuck::zeroed_box();
            let stored = rows(numbers("accumulator.weight")).skip(has_fouls * Combo::COUNT);
            stored
                .zip(0..Combo::COUNT)
                .filter(|&(_, combo)| IMPORTANCE[combo] > 0)
                .for_each(|(row, combo)| table[combo] = row);
            table
        };
        let mut embedding: Box<[Bytes; _]> = bytemuck::zeroed_box();
        embedding
            .iter_mut()
            .zip(rows(numbers("embedding")))
            .for_each(|(place, row)| *place = row.map(|weight| weight as u8));
        Ok(Self {
            accumulator: [0, 1].map(combo_rows),
            accumulator_bias: only_row(numbers("accumulator.bias")),
            embedding,
            context: dense(tensors, "context"),
            layers: (0..depth).map(layer).collect(),
            hidden: dense(tensors, "hidden"),
            second: dense(tensors, "second"),
            output: dense(tensors, "output"),
            query: dense(tensors, "query"),
            policy: numbers("policy").to_vec(),
        })
    }
}

fn dense<const QUADS: usize, const VECTORS: usize>(tensors: &Tensors, name: &str) -> Dense<QUADS, VECTORS> {
    Dense::new(&tensors[&format!("{name}.weight")].numbers, &tensors[&format!("{name}.bias")].numbers)
}

fn rows<const COUNT: usize>(numbers: &[i16]) -> impl Iterator<Item = Words<COUNT>> {
    numbers.as_chunks().0.iter().copied().map(Aligned)
}

fn only_row<const COUNT: usize>(numbers: &[i16]) -> Words<COUNT> {
    Aligned(numbers.try_into().expect("the shape was checked"))
}
