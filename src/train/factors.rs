//! Weights that are shared during training, so that rare inputs learn from common ones.
//!
//! Most windows and combos are rare. Each is trained as a small weight of its own plus shared weights for what it
//! has in common with others. The sums are all that the engine gets.
//!
//! All of them are added to a fixed base. Decay then pulls towards the base, so what it knows is kept.

use std::sync::LazyLock;

use bytemuck::Zeroable;
use rand::Rng;

use super::algebra::{add_scaled, plus};
use super::model::Model;
use super::segment_factors::SegmentFactors;
use crate::eval::network::window::{FACTS, Facts, PROJECTIONS, SIDES};
use crate::eval::network::{CHANNELS, FEATURES, HIDDEN};
use crate::eval::table::{Entry, MOVING, Role, WAITING};
use crate::threats::{Combo, Pattern};

static COMBOS: LazyLock<Vec<[Pattern; 4]>> = LazyLock::new(|| Combo::all().collect());
/// Roughly, each window's share among those on a board that have stones.
static FREQUENCIES: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let odds = |facts: &Facts| f32::from(facts.has_stones) * 10_u32.pow(facts.empty_cells) as f32;
    let total: f32 = FACTS.iter().map(odds).sum();
    FACTS.iter().map(|facts| odds(facts) / total).collect()
});

#[derive(Zeroable)]
pub struct Shared {
    /// Shared by one role's combos that have a pattern.
    patterns: [[Entry<f32>; Pattern::ALL.len()]; Role::COUNT],
    /// Shared by the roles.
    combos: [Entry<f32>; Combo::COUNT],
    /// Shared by the windows that look the same to the viewer, and to the opponent.
    projections: [[[f32; CHANNELS]; PROJECTIONS]; 2],
    /// Shared by the windows that have the same four cells on one side.
    sides: [[f32; CHANNELS]; SIDES],
    /// Replaces the mean of the two above over all windows, so that it can learn slowly.
    ///
    /// Otherwise their steps add up, and push a channel below zero in every cell, where it has no gradient.
    mean_row: [f32; CHANNELS],
    /// For the segments of the side to move, and for its opponent's.
    segments: [SegmentFactors; 2],
}

/// How widely a weight is used. The less data it gets, the more it is held back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    OneWindow,
    OneCombo,
    Common,
    /// It is in one row for segments, or is shared by such rows.
    OneSegmentRow,
    SegmentRows,
    /// It acts on every position.
    Everywhere,
    /// It gives the chance of a draw, on which play does not depend.
    Draw,
    /// It gives the value's uncertainty.
    Uncertainty,
    /// A layer's weights, or those of each role.
    Matrix {
        copies: usize,
        columns: usize,
    },
}

/// For each of a model's parts.
const USAGES: [Usage; 20] = {
    use Usage::{Common, Everywhere, Matrix, OneCombo, OneSegmentRow, OneWindow};
    let [hidden, query] = [Matrix { copies: 1, columns: HIDDEN }, Matrix { copies: 1, columns: FEATURES }];
    let roles = Matrix { copies: Role::COUNT, columns: HIDDEN };
    let (draw, swings) = (Usage::Draw, Usage::Uncertainty);
    let [biases, value] = [Everywhere; 2];
    [
        OneCombo,
        Common,
        Common,
        OneWindow,
        Common,
        hidden,
        biases,
        biases,
        biases,
        hidden,
        biases,
        value,
        query,
        biases,
        roles,
        draw,
        draw,
        swings,
        swings,
        OneSegmentRow,
    ]
};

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
            .projections
            .as_flattened_mut()
            .as_flattened_mut()
            .fill_with(|| random.random_range(-0.1..0.1));
        factors.randomise_segments(random);
        factors
    }

    /// The outputs stay as they were, for as long as the hidden layer has no weights for segments.
    pub fn randomise_segments(&mut self, random: &mut impl Rng) {
        self.shared.segments.iter_mut().for_each(|factors| factors.randomise(random));
    }

    /// Every number, in parts.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = (&mut [f32], Usage)> {
        let own = self.own.parts_mut().zip(USAGES);
        let Shared { patterns, combos, projections, sides, mean_row, segments } = &mut *self.shared;
        let shared = [
            patterns.as_flattened_mut().as_flattened_mut(),
            combos.as_flattened_mut(),
            projections.as_flattened_mut().as_flattened_mut(),
            sides.as_flattened_mut(),
        ];
        own.chain(shared.map(|part| (part, Usage::Common))).chain([
            (&mut mean_row[..], Usage::Everywhere),
            (bytemuck::cast_slice_mut(segments), Usage::SegmentRows),
        ])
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
        if let Some(network) = &mut model.network {
            self.shared.add_to_rows(&mut network.rows);
            for (factors, rows) in self.shared.segments.iter().zip(&mut network.segment_rows) {
                factors.add_to_rows(rows);
            }
        }
    }

    /// The chain rule for [`fold`](Self::fold): turns a model's gradient, in `own`, into that of the factors.
    pub fn unfold_gradient(&mut self) {
        bytemuck::write_zeroes(&mut *self.shared);
        let Shared { patterns: of_patterns, combos, .. } = &mut *self.shared;
        for (entries, of_pattern) in self.own.table.entries.iter_mut().zip(of_patterns) {
            for ((entry, patterns), of_combo) in entries.iter_mut().zip(&*COMBOS).zip(&mut *combos) {
                silence_if_idle(entry, patterns);
                add_scaled(of_combo, 1.0, entry);
                patterns
                    .iter()
                    .for_each(|&pattern| add_scaled(&mut of_pattern[pattern as usize], 1.0, entry));
            }
        }
        if let Some(network) = &mut self.own.network {
            self.shared.gather_from_rows(&mut network.rows);
            for (factors, slopes) in self.shared.segments.iter_mut().zip(&network.segment_rows) {
                factors.gather_from_rows(slopes);
            }
        }
    }
}

impl Shared {
    fn add_to_rows(&self, rows: &mut [[f32; CHANNELS]]) {
        let shared_by = |facts: &Facts| {
            let half = |which: usize| {
                plus(self.projections[which][facts.projections[which]], self.sides[facts.sides[which]])
            };
            plus(half(0), half(1))
        };
        let mut shift = self.mean_row;
        for (facts, frequency) in FACTS.iter().zip(&*FREQUENCIES) {
            add_scaled(&mut shift, -frequency, &shared_by(facts));
        }
        for (row, facts) in rows.iter_mut().zip(&*FACTS).filter(|(_, facts)| facts.has_stones) {
            *row = plus(*row, plus(shared_by(facts), shift));
        }
    }

    /// The chain rule for [`add_to_rows`](Self::add_to_rows).
    fn gather_from_rows(&mut self, slopes: &mut [[f32; CHANNELS]]) {
        for (slopes, facts) in slopes.iter_mut().zip(&*FACTS) {
            if !facts.has_stones {
                slopes.fill(0.0);
            }
            self.mean_row = plus(self.mean_row, *slopes);
        }
        for ((&(mut slopes), facts), frequency) in slopes.iter().zip(&*FACTS).zip(&*FREQUENCIES) {
            add_scaled(&mut slopes, -frequency, &self.mean_row);
            for which in 0..2 {
                add_scaled(&mut self.projections[which][facts.projections[which]], 1.0, &slopes);
                add_scaled(&mut self.sides[facts.sides[which]], 1.0, &slopes);
            }
        }
    }
}

fn silence_if_idle(entry: &mut Entry<f32>, patterns: &[Pattern; 4]) {
    if patterns[3] <= Pattern::OpenOne {
        (entry[MOVING], entry[WAITING]) = (0.0, 0.0);
    }
}
