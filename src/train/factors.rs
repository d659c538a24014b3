//! A tensor as it is learned: where it started, plus what has been learned since.
//!
//! Most rows of a table are rare, so each learns a small part of its own, and shares the rest with similar rows. Weight
//! decay acts on the learned parts, and so pulls a tensor towards its start. Only the sums are saved.

use ahash::AHashMap;
use rand::Rng;

use super::bags::Bags;
use super::matrix::{Matrix, round_to, vectorised};
use super::optimiser::{Group, Parameter};
use crate::eval::nnue::{BORDER_ROWS, edge_kind_traits, embedding_traits, situation_traits};
use crate::eval::tensors::{Spec, Tensor};

/// The accumulator sums some dozens of rows, so each learns this much more slowly.
const ACCUMULATOR_SCALE: f32 = 1.0 / 16.0;

pub struct Factors {
    spec: Spec,
    start: Vec<f32>,
    scale: f32,
    /// Its share of the rates of learning.
    rate: f32,
    own: Parameter,
    /// The shared rows, and which of them each row sums.
    shared: Option<(Parameter, Bags)>,
}

impl Factors {
    pub fn from_tensor(name: &str, tensor: &Tensor) -> Self {
        let Spec { rows, columns, .. } = tensor.spec;
        let shared = traits(name, rows).map(|traits| {
            let (bags, count) = numbered(traits);
            (Parameter::new(Matrix::zeros(count, columns), Group::Shared), bags)
        });
        let is_dense = name.ends_with(".weight") && !name.starts_with("output");
        let group = if shared.is_some() {
            Group::Rare
        } else if is_dense {
            Group::Dense
        } else {
            Group::Plain
        };
        let scale = if name == "accumulator.weight" { ACCUMULATOR_SCALE } else { 1.0 };
        Self {
            spec: tensor.spec,
            start: tensor.to_floats(),
            scale,
            rate: refining_rate(name),
            own: Parameter::new(Matrix::zeros(rows, columns), group),
            shared,
        }
    }

    pub fn random(name: &str, spec: Spec, random: &mut impl Rng) -> Self {
        let zeros = Tensor { spec, numbers: vec![0; spec.rows * spec.columns] };
        let mut factors = Self { rate: 1.0, ..Self::from_tensor(name, &zeros) };
        let mut fill =
            |matrix: &mut Matrix, largest: f32| matrix.fill_with(|| largest * random.random_range(-1.0..1.0));
        match (&mut factors.shared, name.rsplit('.').next()) {
            (_, Some("policy")) => {}
            (_, Some("bias" | "inbox")) => {
                factors.start.fill(if name.starts_with("output") { 0.0 } else { 0.2 })
            }
            (Some((shared, _)), _) => fill(&mut shared.value, 0.12),
            (None, _) => fill(&mut factors.own.value, (spec.columns as f32).sqrt().recip()),
        }
        // A graph layer starts near the identity.
        if name.starts_with("layer") && name.ends_with(".weight") {
            factors.own.value.iter_mut().step_by(spec.columns + 1).for_each(|diagonal| *diagonal += 1.0);
        }
        factors
    }

    /// The numbers, rounded as the engine will have them.
    pub fn matrix(&self) -> Matrix {
        let mut sums = self.own.value.clone();
        if let Some((shared, bags)) = &self.shared {
            bags.gather(&shared.value, &mut sums);
        }
        let [one, limit] = [self.spec.precision.one(), self.spec.precision.limit()].map(f32::from);
        let (scale, step, limit) = (self.scale, one.recip(), limit / one);
        vectorised(
            #[inline(always)]
            || {
                for (sum, start) in sums.iter_mut().zip(&self.start) {
                    *sum = round_to(step, (start + scale * *sum).clamp(-limit, limit));
                }
            },
        );
        sums
    }

    pub fn tensor(&self) -> Tensor {
        Tensor::rounded(self.spec, &self.matrix())
    }

    /// The `gradient` is that of the rounded tensor, so training makes up for the rounding.
    pub fn step(&mut self, gradient: &Matrix, share: f32) {
        let share = share * self.rate;
        self.own.step(gradient, share);
        if let Some((shared, bags)) = &mut self.shared {
            let mut of_shared = shared.value.zeros_like();
            bags.scatter(gradient, &mut of_shared);
            shared.step(&of_shared, share);
        }
    }
}

/// The share of the rates for a tensor that was trained before. The trunk holds what long training has taught, which
/// large steps on a little data would blur. The heads are small, and must move far to suit new targets.
fn refining_rate(name: &str) -> f32 {
    match name.split_once('.').unwrap_or((name, "")) {
        ("policy" | "output" | "query", _) => 0.75,
        ("second", _) | (_, "bias") => 0.25,
        _ => 0.05,
    }
}

/// Names something that a row has in common with others. Its first byte tells the kinds apart.
type Trait = Vec<u8>;

/// For each row of a table, its traits.
fn traits(name: &str, rows: usize) -> Option<Vec<Vec<Trait>>> {
    let of_combos = |side: u8| {
        let combos = embedding_traits().0;
        [0, 1].into_iter().flat_map(move |fouls| {
            combos.clone().into_iter().map(move |combo| combo_traits(side, fouls, combo))
        })
    };
    let of_edge = |[diagonal, gap, own, opposing]: [u8; 4]| {
        vec![
            vec![0, own, opposing],
            vec![1, gap, own],
            vec![2, gap, opposing],
            vec![3, gap, own, opposing],
            vec![4, diagonal, gap],
        ]
    };
    Some(match name {
        "accumulator.weight" => of_combos(0).collect(),
        "policy" => of_combos(0).chain(of_combos(1)).collect(),
        "embedding" => {
            let borders = (0..BORDER_ROWS as u8).map(|row| vec![vec![4, row]]);
            of_combos(0)
                .chain(of_combos(1))
                .chain(borders)
                .chain(embedding_traits().1.into_iter().map(window_traits))
                .collect()
        }
        _ if name.ends_with(".edges") => edge_kind_traits().into_iter().map(of_edge).collect(),
        _ if name.ends_with(".bias") && rows > 1 => situation_traits()
            .into_iter()
            .map(|[role, threats]| vec![vec![0, role], vec![1, threats]])
            .collect(),
        _ => return None,
    })
}

/// Each pattern, with and without regard to fouls, and the three strongest in pairs.
fn combo_traits(side: u8, fouls: u8, patterns @ [_, b, c, d]: [u8; 4]) -> Vec<Trait> {
    let pairs = [[c, d], [b, d], [b, c]].map(|[weaker, stronger]| vec![1, side, weaker, stronger]);
    patterns
        .map(|pattern| vec![0, side, pattern])
        .into_iter()
        .chain(pairs)
        .chain([vec![2, side, fouls, c, d]])
        .collect()
}

/// Each side, the points near the middle, and each player's stones up to the first point that blocks that player.
fn window_traits(sides: [[u8; 4]; 2]) -> Vec<Trait> {
    let both = |kind: u8, view: &dyn Fn([u8; 4]) -> Vec<u8>| {
        let [a, b] = sides.map(view);
        [vec![kind], a.clone().min(b.clone()), vec![u8::MAX], a.max(b)].concat()
    };
    let near = [2, 3].map(|radius| both(6, &|side| side[..radius].to_vec()));
    let free = [1, 2].map(|owner| {
        both(6 + owner, &|side| side.into_iter().take_while(|&point| point == 0 || point == owner).collect())
    });
    sides.map(|side| [&[5], &side[..]].concat()).into_iter().chain(near).chain(free).collect()
}

/// Gives each trait a row, and says how many there are.
fn numbered(traits: Vec<Vec<Trait>>) -> (Bags, usize) {
    let mut rows = AHashMap::new();
    let mut row_of = |key: Trait| {
        let next = rows.len() as u16;
        *rows.entry(key).or_insert(next)
    };
    let bags = traits.into_iter().map(|keys| keys.into_iter().map(&mut row_of).collect::<Vec<_>>()).collect();
    (bags, rows.len())
}
