//! Fits the network to a dataset, by gradient descent.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rayon::slice::ParallelSlice;

use super::dataset::{Dataset, Part};
use super::factors::Factors;
use super::labels::LabelsError;
use super::loss::{Loss, LossSettings, Measures};
use super::matrix::{Matrix, vectorised};
use super::model::Model;
use super::sample::Sample;
use crate::eval::nnue::layout;
use crate::eval::tensors::Tensors;

/// The graph layers of a network that is trained from nothing.
const DEPTH: usize = 3;
const BATCH: usize = 4096;
/// A batch is always split this many ways, so that its sums do not depend on the number of threads.
const SHARES: usize = 8;
/// About this many samples are in memory at once, and are shuffled together.
const SHUFFLED: usize = 20 * BATCH;
const WARM_UP_STEPS: f32 = 20.0;

#[derive(Clone, Copy)]
pub struct FitSettings<'a> {
    /// Weights to improve on. Without them, training starts from random ones.
    pub start: Option<&'a Tensors>,
    /// The λ of TD(λ), for self-play games.
    pub lambda: f32,
    pub loss: LossSettings,
    /// A share of the usual rate of learning.
    pub rate: f32,
    pub epochs: usize,
    pub seed: u64,
}

/// It uses the current rayon pool.
pub struct Trainer<'a> {
    dataset: &'a Dataset,
    settings: FitSettings<'a>,
    factors: BTreeMap<String, Factors>,
    /// For each share of a batch, a matrix for each tensor.
    gradients: Vec<Vec<Matrix>>,
    random: Xoshiro256PlusPlus,
    steps: usize,
    /// How much of the dataset's size has been learned from, over all epochs.
    learned: f64,
}

impl<'a> Trainer<'a> {
    pub fn new(dataset: &'a Dataset, settings: FitSettings<'a>) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
        let factors = match settings.start {
            Some(tensors) => tensors
                .iter()
                .map(|(name, tensor)| (name.clone(), Factors::from_tensor(name, tensor)))
                .collect(),
            None => layout(DEPTH)
                .into_iter()
                .map(|(name, spec)| (name.clone(), Factors::random(&name, spec, &mut random)))
                .collect(),
        };
        Self { dataset, settings, factors, gradients: Vec::new(), random, steps: 0, learned: 0.0 }
    }

    /// The weights as they stand.
    pub fn tensors(&self) -> Tensors {
        self.factors.par_iter().map(|(name, factors)| (name.clone(), factors.tensor())).collect()
    }

    fn model(&self) -> Model {
        Model::new(self.factors.par_iter().map(|(name, factors)| (name.clone(), factors.matrix())).collect())
    }

    /// Learns from the whole dataset once. `advance` is told each further part of its size.
    pub fn run_epoch(&mut self, advance: impl Fn(usize)) -> Result<Measures, LabelsError> {
        let mut parts: Vec<_> =
            self.dataset.training.iter().map(|part| (part, self.random.random())).collect();
        parts.shuffle(&mut self.random);
        let (total, mut loss) = (self.dataset.size() * self.settings.epochs, Loss::default());
        let parts_at_once = (SHUFFLED * parts.len()).div_ceil(self.dataset.size().max(1));
        for parts in parts.chunks(parts.len().div_ceil(parts.len().div_ceil(parts_at_once))) {
            let lambda = self.settings.lambda;
            let samples: Result<Vec<_>, _> =
                parts.par_iter().map(|&(part, seed)| part.samples(lambda, Some(seed))).collect();
            // The samples stay in place, since freeing them in a random order would scatter all later allocations.
            let samples = samples?;
            let mut samples: Vec<_> = samples.iter().flatten().collect();
            samples.shuffle(&mut self.random);
            let (size, batches) =
                (parts.iter().map(|(part, _)| part.size()).sum(), samples.len().div_ceil(BATCH));
            for batch in samples.chunks(samples.len().div_ceil(batches.max(1)).max(1)) {
                loss = [loss, self.step(batch, 1.0 - self.learned as f32 / total as f32)].into_iter().sum();
                self.learned += size as f64 / batches as f64;
            }
            advance(size);
        }
        Ok(loss.means())
    }

    pub fn measure_held_out(&self) -> Result<Measures, LabelsError> {
        let (model, FitSettings { lambda, loss, .. }) = (self.model(), self.settings);
        let measure = |part: &Part| {
            let samples = part.samples(lambda, None)?;
            Ok(model.loss(&Vec::from_iter(&samples), &loss, None))
        };
        let losses: Result<Vec<Loss>, _> = self.dataset.held_out.par_iter().map(measure).collect();
        Ok(losses?.into_iter().sum::<Loss>().means())
    }

    /// The rate of learning rises briefly, and then falls with the share of the work that is `left`.
    fn step(&mut self, batch: &[&Sample], left: f32) -> Loss {
        let (model, settings) = (self.model(), self.settings);
        self.gradients.resize_with(SHARES, || model.matrices.iter().map(Matrix::zeros_like).collect());
        let shares = batch.par_chunks(batch.len().div_ceil(SHARES)).zip(&mut self.gradients);
        let losses: Vec<_> =
            shares.map(|(samples, gradients)| model.loss(samples, &settings.loss, Some(gradients))).collect();

        self.steps += 1;
        let rate = settings.rate * (self.steps as f32 / WARM_UP_STEPS).min(1.0) * left;
        let mut by_tensor: Vec<_> = self.factors.values_mut().map(|factors| (factors, Vec::new())).collect();
        for share in &mut self.gradients {
            by_tensor.iter_mut().zip(share).for_each(|((_, shares), share)| shares.push(share));
        }
        by_tensor.into_par_iter().for_each(|(factors, shares)| {
            let (mut mean, weight) = (shares[0].zeros_like(), (batch.len() as f32).recip());
            for share in shares {
                vectorised(
                    #[inline(always)]
                    || {
                        for (mean, sum) in mean.iter_mut().zip(share.iter_mut()) {
                            *mean += weight * std::mem::take(sum);
                        }
                    },
                );
            }
            factors.step(&mean, rate);
        });
        losses.into_iter().sum()
    }
}
