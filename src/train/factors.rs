//! Weights that are shared during training, so that rare inputs learn from common ones.
//!
//! Most windows and combos are rare. Each is trained as a small weight of its own plus shared weights for what it
//! has in common with others. The sums are all that the engine gets.
//!
//! All of them are added to a fixed base. Decay then pulls towards the base, so what it knows is kept.

use std::sync::LazyLock;

use bytemuck::Zeroable;
use rand::Rng;

use super::algebra::add_scaled;
use super::model::Model;
use crate::eval::network::CHANNELS;
use crate::eval::table::{Entry, MOVING, Role, WAITING};
use crate::eval::window::{FACTS, OUTLOOKS, SIDES};
use crate::threats::{Combo, Pattern};

static COMBOS: LazyLock<Vec<[Pattern; 4]>> = LazyLock::new(|| Combo::all().collect());

#[derive(Zeroable)]
pub struct Shared {
    /// Shared by one role's combos that have a pattern.
    patterns: [[Entry<f32>; Pattern::ALL.len()]; Role::COUNT],
    /// Shared by the roles.
    combos: [Entry<f32>; Combo::COUNT],
    /// Shared by the windows that look the same to the viewer, and to the opponent.
    outlooks: [[[f32; CHANNELS]; OUTLOOKS]; 2],
    /// Shared by the windows that have the same four cells on one side.
    sides: [[f32; CHANNELS]; SIDES],
}

/// How widely a weight is used. The less data it gets, the more it is held back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    OneWindow,
    OneCombo,
    Common,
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

    /// Every number, in parts.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = (&mut [f32], Usage)> {
        // The table's entries and the network's rows are the first parts of each.
        let first_of_network = self.own.table.parts().len();
        let usage = move |index| match index {
            0 => Usage::OneCombo,
            _ if index == first_of_network => Usage::OneWindow,
            _ => Usage::Common,
        };
        let own = self.own.parts_mut().enumerate().map(move |(index, part)| (part, usage(index)));
        let Shared { patterns, combos, outlooks, sides } = &mut *self.shared;
        let shared = [
            patterns.as_flattened_mut().as_flattened_mut(),
            combos.as_flattened_mut(),
            outlooks.as_flattened_mut().as_flattened_mut(),
            sides.as_flattened_mut(),
        ];
        own.chain(shared.map(|part| (part, Usage::Common)))
    }

    /// Adds up the weights. Cells with no stone in sight get nothing, so that the board's size does not matter.
    pub fn fold(&mut self, base: &Model, model: &mut Model) {
        if let (Some(own), Some(base)) = (&mut self.own.network, &base.network) {
            own.thresholds.iter_mut().zip(base.thresholds).for_each(|(own, base)| *own = own.min(-base));
        }
        for ((sum, own), base) in model.parts_mut().zip(self.own.parts()).zip(base.parts()) {
            sum.copy_from_slice(own);
            add_scaled(sum, 1.0, base);
        }
        for (entries, of_pattern) in model.table.entries.iter_mut().zip(&self.shared.patterns) {
            for ((entry, patterns), of_combo) in entries.iter_mut().zip(&*COMBOS).zip(&self.shared.combos) {
                add_scaled(entry, 1.0, of_combo);
                patterns.iter().for_each(|&pattern| add_scaled(entry, 1.0, &of_pattern[pattern as usize]));
                silence_if_idle(entry, patterns);
            }
        }
        let rows = model.network.iter_mut().flat_map(|network| &mut network.rows);
        for (row, facts) in rows.zip(&*FACTS).filter(|(_, facts)| facts.has_stones) {
            for which in 0..2 {
                add_scaled(row, 1.0, &self.shared.outlooks[which][facts.outlooks[which]]);
                add_scaled(row, 1.0, &self.shared.sides[facts.sides[which]]);
            }
        }
    }

    /// The chain rule for [`fold`](Self::fold): turns a model's gradient, in `own`, into that of the factors.
    pub fn unfold_gradient(&mut self) {
        bytemuck::write_zeroes(&mut *self.shared);
        let Shared { patterns: of_patterns, combos, outlooks, sides } = &mut *self.shared;
        for (entries, of_pattern) in self.own.table.entries.iter_mut().zip(of_patterns) {
            for ((entry, patterns), of_combo) in entries.iter_mut().zip(&*COMBOS).zip(&mut *combos) {
                silence_if_idle(entry, patterns);
                add_scaled(of_combo, 1.0, entry);
                patterns
                    .iter()
                    .for_each(|&pattern| add_scaled(&mut of_pattern[pattern as usize], 1.0, entry));
            }
        }
        for (row, facts) in self.own.network.iter_mut().flat_map(|network| &mut network.rows).zip(&*FACTS) {
            if !facts.has_stones {
                row.fill(0.0);
            }
            for which in 0..2 {
                add_scaled(&mut outlooks[which][facts.outlooks[which]], 1.0, row);
                add_scaled(&mut sides[facts.sides[which]], 1.0, row);
            }
        }
    }
}

fn silence_if_idle(entry: &mut Entry<f32>, patterns: &[Pattern; 4]) {
    if patterns[3] <= Pattern::OpenOne {
        (entry[MOVING], entry[WAITING]) = (0.0, 0.0);
    }
}
