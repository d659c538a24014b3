//! Weights that are shared during training, so that rare inputs learn from common ones.
//!
//! Most windows and combos are rare. Each is trained as a small weight of its own plus shared weights for what it
//! has in common with others. The sums are all that the engine gets.

use std::sync::LazyLock;

use bytemuck::Zeroable;
use rand::Rng;

use super::model::{Model, add_scaled};
use crate::eval::network::CHANNELS;
use crate::eval::table::{Entry, MOVING, WAITING};
use crate::eval::window::{FACTS, OUTLOOKS};
use crate::threats::{Combo, Pattern};

static COMBOS: LazyLock<Vec<[Pattern; 4]>> = LazyLock::new(|| Combo::all().collect());

#[derive(Zeroable)]
pub struct Shared {
    /// Shared by the combos that have a pattern.
    patterns: [Entry<f32>; Pattern::ALL.len()],
    /// Shared by the roles.
    combos: [Entry<f32>; Combo::COUNT],
    /// Shared by the windows that look the same to the viewer, and to the opponent.
    outlooks: [[[f32; CHANNELS]; OUTLOOKS]; 2],
}

/// The numbers that the optimiser moves.
pub struct Factors {
    pub own: Model,
    pub shared: Box<Shared>,
}

impl Factors {
    pub fn zeroed(has_network: bool) -> Self {
        Self { own: Model::zeroed(has_network), shared: bytemuck::zeroed_box() }
    }

    pub fn random(has_network: bool, random: &mut impl Rng) -> Self {
        let mut factors = Self::zeroed(has_network);
        factors.own.randomise_layers(random);
        factors
            .shared
            .outlooks
            .as_flattened_mut()
            .as_flattened_mut()
            .fill_with(|| random.random_range(-0.04..0.04));
        factors
    }

    /// Every number, in parts. Each comes with whether it is a rare input's own weight.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = (&mut [f32], bool)> {
        let first_of_network = self.own.table.parts().len();
        let own = self
            .own
            .parts_mut()
            .enumerate()
            .map(move |(index, part)| (part, index == 0 || index == first_of_network));
        let Shared { patterns, combos, outlooks } = &mut *self.shared;
        let shared = [
            patterns.as_flattened_mut(),
            combos.as_flattened_mut(),
            outlooks.as_flattened_mut().as_flattened_mut(),
        ];
        own.chain(shared.map(|part| (part, false)))
    }

    /// Adds up the weights. Cells with no stone in sight get nothing, so that the board's size does not matter.
    pub fn fold(&mut self, model: &mut Model) {
        if let Some(network) = &mut self.own.network {
            network.thresholds = network.thresholds.map(|threshold| threshold.min(0.0));
        }
        model.parts_mut().zip(self.own.parts()).for_each(|(sum, own)| sum.copy_from_slice(own));
        for (index, patterns) in COMBOS.iter().enumerate() {
            let mut shared = self.shared.combos[index];
            patterns
                .iter()
                .for_each(|&pattern| add_scaled(&mut shared, 1.0, &self.shared.patterns[pattern as usize]));
            for entries in &mut model.table.entries {
                add_scaled(&mut entries[index], 1.0, &shared);
                silence_if_idle(&mut entries[index], patterns);
            }
        }
        let rows = model.network.iter_mut().flat_map(|network| &mut network.rows);
        for (row, facts) in rows.zip(&*FACTS).filter(|(_, facts)| facts.has_stones) {
            (0..2).for_each(|side| add_scaled(row, 1.0, &self.shared.outlooks[side][facts.outlooks[side]]));
        }
    }

    /// The chain rule for [`fold`](Self::fold): turns a model's gradient, in `own`, into that of the factors.
    pub fn unfold_gradient(&mut self) {
        bytemuck::write_zeroes(&mut *self.shared);
        for (index, patterns) in COMBOS.iter().enumerate() {
            let combo = &mut self.shared.combos[index];
            for entries in &mut self.own.table.entries {
                silence_if_idle(&mut entries[index], patterns);
                add_scaled(combo, 1.0, &entries[index]);
            }
            patterns
                .iter()
                .for_each(|&pattern| add_scaled(&mut self.shared.patterns[pattern as usize], 1.0, combo));
        }
        for (row, facts) in self.own.network.iter_mut().flat_map(|network| &mut network.rows).zip(&*FACTS) {
            if facts.has_stones {
                (0..2).for_each(|side| {
                    add_scaled(&mut self.shared.outlooks[side][facts.outlooks[side]], 1.0, row)
                });
            } else {
                row.fill(0.0);
            }
        }
    }
}

fn silence_if_idle(entry: &mut Entry<f32>, patterns: &[Pattern; 4]) {
    if patterns[3] <= Pattern::OpenOne {
        (entry[MOVING], entry[WAITING]) = (0.0, 0.0);
    }
}
