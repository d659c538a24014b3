//! The Bradley-Terry model: ratings under which every engine's expected points equal its real points.
//!
//! It is fitted by Newton's method. Each step is solved by conjugate gradients, which cost no more than the results do,
//! however many engines there are. Errors carry the results' observed spread through the fit (the sandwich formula).

use super::{DEVIATIONS_95, ELO_PER_LOGIT, EloEstimate, expected_score, normal_cdf};

const MOST_NEWTON_STEPS: usize = 100;
/// Keeps a step from overshooting where scores are lopsided.
const LONGEST_STEP_ELO: f64 = 200.0;
const SHORTEST_STEP_ELO: f64 = 1e-7;
const MOST_GRADIENT_STEPS: usize = 500;
/// The share of the squared residual that a solution may leave.
const RESIDUAL_LEFT: f64 = 1e-16;
/// Above this product of engines and samples, an error treats the opponents' ratings as known, which needs no solving.
const MOST_EXACT_WORK: usize = 5_000_000;

/// Independent scores of one engine against another, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub engines: [usize; 2],
    /// The first engine had Black throughout. Otherwise the colours were even.
    pub first_has_black: bool,
    count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Sample {
    pub fn new(engines: [usize; 2], first_has_black: bool) -> Self {
        Self { engines, first_has_black, ..Self::default() }
    }

    pub fn add(&mut self, score: f64, count: f64) {
        self.count += count;
        self.sum += count * score;
        self.sum_of_squares += count * score * score;
    }

    /// Adds results that were never played, half won and half lost. They keep a sweep's rating and its error finite.
    pub fn with_prior(mut self, count: f64) -> Self {
        self.add(0.0, count / 2.0);
        self.add(1.0, count / 2.0);
        self
    }

    /// The first engine's lead under `values`, of which the last is Black's advantage.
    fn lead(&self, values: &[f64]) -> f64 {
        let advantage = if self.first_has_black { values[values.len() - 1] } else { 0.0 };
        values[self.engines[0]] - values[self.engines[1]] + advantage
    }

    /// The transpose of [`Self::lead`].
    fn credit(&self, amount: f64, values: &mut [f64]) {
        values[self.engines[0]] += amount;
        values[self.engines[1]] -= amount;
        if self.first_has_black {
            values[values.len() - 1] += amount;
        }
    }
}

pub struct Fit {
    samples: Vec<Sample>,
    /// Each engine's rating, and then Black's advantage.
    elos: Vec<f64>,
    /// For each sample, the points that one more Elo of lead would bring.
    slopes: Vec<f64>,
    /// For each sample, the squared distances of its scores from the expected one.
    spreads: Vec<f64>,
    /// For each of `elos`, the slopes of the samples that depend on it.
    diagonal: Vec<f64>,
}

impl Fit {
    /// The samples must connect all the engines.
    pub fn new(engines: usize, mut samples: Vec<Sample>) -> Self {
        // A game of an engine against itself holds Black's advantage at 0 until there is evidence.
        samples.push(Sample::new([0, 0], true).with_prior(1.0));
        let mut fit =
            Self { samples, elos: vec![0.0; engines + 1], slopes: vec![], spreads: vec![], diagonal: vec![] };
        for _ in 0..MOST_NEWTON_STEPS {
            let surplus = fit.linearise();
            let step = fit.solve(surplus);
            let length = step.iter().fold(0.0, |length: f64, change| length.max(change.abs()));
            if length < SHORTEST_STEP_ELO {
                break;
            }
            let scale = LONGEST_STEP_ELO / length.max(LONGEST_STEP_ELO);
            fit.elos.iter_mut().zip(step).for_each(|(elo, change)| *elo += change * scale);
        }
        fit
    }

    /// Each engine's rating above `anchor`'s, or else above the mean. Its LOS is over the next engine down.
    pub fn ratings(&self, anchor: Option<usize>) -> Vec<EloEstimate> {
        let engines = self.elos.len() - 1;
        let mut order: Vec<_> = (0..engines).collect();
        order.sort_by(|&a, &b| self.elos[a].total_cmp(&self.elos[b]));
        let mut mean = vec![1.0 / engines as f64; engines];
        mean.push(0.0);
        let base = anchor.map_or(mean, |anchor| self.unit(anchor));
        let above = |engine: usize, base: &[f64]| {
            let mut weights: Vec<_> = base.iter().map(|weight| -weight).collect();
            weights[engine] += 1.0;
            self.estimate(weights)
        };
        let mut ratings: Vec<_> =
            (0..engines).map(|engine| EloEstimate { los: None, ..above(engine, &base) }).collect();
        for neighbours in order.windows(2) {
            ratings[neighbours[1]].los = above(neighbours[1], &self.unit(neighbours[0])).los;
        }
        ratings
    }

    /// What having Black is worth.
    pub fn black_advantage(&self) -> EloEstimate {
        self.estimate(self.unit(self.elos.len() - 1))
    }

    fn unit(&self, index: usize) -> Vec<f64> {
        (0..self.elos.len()).map(|other| f64::from(other == index)).collect()
    }

    /// A weighted sum of `elos`. The engines' weights must add up to 0.
    fn estimate(&self, weights: Vec<f64>) -> EloEstimate {
        let elo = dot(&weights, &self.elos);
        let variance: f64 = if self.elos.len() * self.samples.len() <= MOST_EXACT_WORK {
            let influence = self.solve(weights);
            let terms = self.samples.iter().zip(&self.spreads);
            terms.map(|(sample, spread)| sample.lead(&influence).powi(2) * spread).sum()
        } else {
            ELO_PER_LOGIT * dot(&weights, &self.precondition(&weights))
        };
        let error = variance.sqrt();
        EloEstimate {
            elo,
            interval: Some([elo - DEVIATIONS_95 * error, elo + DEVIATIONS_95 * error]),
            los: (error > 0.0).then(|| normal_cdf(elo / error)),
        }
    }

    /// Takes the slopes at the present ratings, and returns how far the real points are above the expected ones.
    fn linearise(&mut self) -> Vec<f64> {
        let mut surplus = vec![0.0; self.elos.len()];
        (self.slopes, self.spreads, self.diagonal) = (Vec::new(), Vec::new(), surplus.clone());
        for sample in &self.samples {
            let expected = expected_score(sample.lead(&self.elos));
            let slope = sample.count * expected * (1.0 - expected) / ELO_PER_LOGIT;
            sample.credit(sample.sum - sample.count * expected, &mut surplus);
            self.slopes.push(slope);
            self.spreads
                .push(sample.sum_of_squares - expected * (2.0 * sample.sum - sample.count * expected));
            let advantage = sample.first_has_black.then_some(self.elos.len() - 1);
            for index in sample.engines.into_iter().chain(advantage) {
                self.diagonal[index] += slope;
            }
        }
        surplus
    }

    /// The change in `elos` that changes the expected points by `residual`.
    fn solve(&self, mut residual: Vec<f64>) -> Vec<f64> {
        let (mut solution, mut direction) = (vec![0.0; residual.len()], self.precondition(&residual));
        let first_size = dot(&residual, &direction);
        let mut size = first_size;
        for _ in 0..MOST_GRADIENT_STEPS {
            if size <= first_size * RESIDUAL_LEFT {
                break;
            }
            let effect = self.effect(&direction);
            let length = size / dot(&direction, &effect);
            solution.iter_mut().zip(&direction).for_each(|(value, change)| *value += length * change);
            residual.iter_mut().zip(effect).for_each(|(value, change)| *value -= length * change);
            let downhill = self.precondition(&residual);
            let last_size = std::mem::replace(&mut size, dot(&residual, &downhill));
            direction.iter_mut().zip(downhill).for_each(|(old, new)| *old = new + *old * size / last_size);
        }
        solution
    }

    /// The change in expected points that a change in `elos` makes.
    fn effect(&self, change: &[f64]) -> Vec<f64> {
        // No result pins the ratings' mean, so this term does.
        let engines = change.len() - 1;
        let mut effect =
            vec![change[..engines].iter().sum::<f64>() / (engines as f64 * ELO_PER_LOGIT); engines];
        effect.push(0.0);
        for (sample, slope) in self.samples.iter().zip(&self.slopes) {
            sample.credit(slope * sample.lead(change), &mut effect);
        }
        effect
    }

    fn precondition(&self, values: &[f64]) -> Vec<f64> {
        values.iter().zip(&self.diagonal).map(|(value, slope)| value / slope).collect()
    }
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::arena::stats::assert_near;

    /// Every two engines play `games` games with each colour. Black is 80 Elo up, and the ratings run from -200 to 200.
    fn simulate(engines: usize, games: usize, random: &mut impl Rng) -> (Vec<f64>, Fit) {
        let elos: Vec<_> =
            (0..engines).map(|engine| 400.0 * engine as f64 / (engines - 1) as f64 - 200.0).collect();
        let mut samples = Vec::new();
        for black in 0..engines {
            for white in (0..engines).filter(|&white| white != black) {
                let mut sample = Sample::new([black, white], true);
                let expected = expected_score(elos[black] - elos[white] + 80.0);
                (0..games).for_each(|_| sample.add(f64::from(random.random_bool(expected)), 1.0));
                samples.push(sample);
            }
        }
        (elos, Fit::new(engines, samples))
    }

    /// The larger field takes the short way to its errors.
    #[test]
    fn intervals_hold_the_truth_nineteen_times_in_twenty() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (engines, games, fits) in [(5, 30, 400), (200, 1, 10)] {
            let (mut hits, mut advantage) = (0, 0.0);
            for _ in 0..fits {
                let (elos, fit) = simulate(engines, games, &mut random);
                let intervals = fit.ratings(None).into_iter().map(|rating| rating.interval.unwrap());
                hits += intervals.zip(elos).filter(|([low, high], elo)| low <= elo && elo <= high).count();
                advantage += fit.black_advantage().elo / fits as f64;
            }
            assert_near(hits as f64 / (engines * fits) as f64, 0.95, 0.017);
            assert_near(advantage, 80.0, 3.0);
        }
    }
}
