//! The Bradley-Terry model: ratings under which every engine's expected points equal its real points.
//!
//! It is fitted by Newton's method. Errors carry the results' observed spread through the fit (the sandwich formula).

use std::array;

use multiversion::multiversion;
use rayon::prelude::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::cholesky::{Cholesky, LANES, Lanes, SparseMatrix};
use super::conjugate_gradients::solve;
use super::{DEVIATIONS_95, ELO_PER_LOGIT, EloEstimate, expected_score, normal_cdf};

/// Only anchors that the games flatly contradict need so many.
const MOST_NEWTON_STEPS: usize = 2000;
/// A step that changes no lead by more than this cannot overshoot, however lopsided the scores are.
const LONGEST_STEP_ELO: f64 = 200.0;
/// Ratings that are closer than this are tied.
const PRECISION_ELO: f64 = 1e-6;
/// Keeps the Hessian invertible where an expected score rounds to 0 or 1.
const LEAST_VARIANCE: f64 = 1e-9;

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

    /// What the first engine's lead is made of, as indices with their signs. `advantage` is the index of Black's.
    fn terms(&self, advantage: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let [first, second] = self.engines;
        [(first, 1.0), (second, -1.0)].into_iter().chain(self.first_has_black.then_some((advantage, 1.0)))
    }

    /// The first engine's lead under `elos`, of which the last is Black's advantage.
    fn lead(&self, elos: &[f64]) -> f64 {
        self.terms(elos.len() - 1).map(|(index, sign)| sign * elos[index]).sum()
    }

    /// The squared distances of its scores from `expected`.
    fn spread(&self, expected: f64) -> f64 {
        (self.sum_of_squares - expected * (2.0 * self.sum - self.count * expected)).max(0.0)
    }
}

pub struct Fit {
    samples: Vec<Sample>,
    /// The [spread](Sample::spread) of each sample.
    spreads: Vec<f64>,
    /// Each engine's rating, and then Black's advantage.
    elos: Vec<f64>,
    /// Which of `elos` were held, and not fitted.
    is_fixed: Vec<bool>,
    has_anchors: bool,
    hessian: Cholesky,
}

impl Fit {
    /// Each anchor is an engine with its rating, and the samples must connect every engine to one. With no anchors,
    /// they must connect all the engines, whose ratings then average 0.
    pub fn new(engines: usize, mut samples: Vec<Sample>, anchors: &[(usize, f64)]) -> Self {
        // A game of an engine against itself holds Black's advantage at 0 until there is evidence.
        samples.push(Sample::new([0, 0], true).with_prior(1.0));
        // Results tell only of differences, so one rating is always held.
        let fixed = if anchors.is_empty() { &[(0, 0.0)] } else { anchors };
        let (mut elos, mut is_fixed) = (vec![fixed[0].1; engines], vec![false; engines + 1]);
        elos.push(0.0);
        fixed.iter().for_each(|&(engine, _)| is_fixed[engine] = true);
        let mut steps = 0;
        let hessian = loop {
            let (gradient, hessian) = linearise(&samples, &elos, fixed, &is_fixed);
            let step = solve(&hessian, &gradient);
            let changes = samples.iter().map(|sample| sample.lead(&step).abs());
            let length = changes.fold(0.0, f64::max);
            let scale = LONGEST_STEP_ELO / length.max(LONGEST_STEP_ELO);
            elos.iter_mut().zip(step).for_each(|(elo, change)| *elo += change * scale);
            steps += 1;
            if length < PRECISION_ELO || steps == MOST_NEWTON_STEPS {
                break Cholesky::new(&hessian);
            }
        };
        let spreads =
            samples.iter().map(|sample| sample.spread(expected_score(sample.lead(&elos)))).collect();
        let base =
            if anchors.is_empty() { elos[..engines].iter().sum::<f64>() / engines as f64 } else { 0.0 };
        for elo in &mut elos[..engines] {
            // Adding 0 turns -0 into 0.
            *elo = ((*elo - base) / PRECISION_ELO).round() / PRECISION_ELO.recip() + 0.0;
        }
        Self { samples, spreads, elos, is_fixed, has_anchors: !anchors.is_empty(), hessian }
    }

    /// These engines from the strongest down, with their ratings. Tied ones keep their order.
    ///
    /// An interval is of the distance from the anchors, or else from the mean. The LOS is over the next one down.
    pub fn ranking(&self, mut engines: Vec<usize>) -> Vec<(usize, EloEstimate)> {
        engines.sort_by(|&a, &b| self.elos[b].total_cmp(&self.elos[a]));
        let firsts = (0..engines.len()).into_par_iter().step_by(LANES - 1);
        firsts.flat_map_iter(|first| self.rate(&engines[first..])).collect()
    }

    /// What having Black is worth.
    pub fn black_advantage(&self) -> EloEstimate {
        let (index, mut weights) = (self.elos.len() - 1, vec![Lanes::default(); self.elos.len()]);
        weights[index].0[0] = 1.0;
        estimate(self.elos[index], self.errors(weights)[0][0])
    }

    /// Rates the first few of the `ranked` engines. Each takes a lane, and so does the next one down, for the last LOS.
    fn rate(&self, ranked: &[usize]) -> Vec<(usize, EloEstimate)> {
        let count = self.elos.len() - 1;
        let share_of_mean = if self.has_anchors { 0.0 } else { 1.0 / count as f64 };
        let mut weights = vec![Lanes([-share_of_mean; LANES]); count];
        weights.push(Lanes::default());
        (0..LANES).zip(ranked).for_each(|(lane, &engine)| weights[engine].0[lane] += 1.0);
        let [errors, lead_errors] = self.errors(weights);
        let rate = |(lane, &engine): (usize, &usize)| {
            let lead = ranked.get(lane + 1).map(|&next| self.elos[engine] - self.elos[next]);
            let los = lead.and_then(|lead| estimate(lead, lead_errors[lane]).los);
            (engine, EloEstimate { los, ..estimate(self.elos[engine], errors[lane]) })
        };
        (0..LANES - 1).zip(ranked).map(rate).collect()
    }

    /// The standard errors of some weighted sums of `elos`, and those of each sum less the next.
    fn errors(&self, mut weights: Vec<Lanes>) -> [[f64; LANES]; 2] {
        let fixed = weights.iter_mut().zip(&self.is_fixed).filter(|(_, is_fixed)| **is_fixed);
        fixed.for_each(|(lanes, _)| *lanes = Lanes::default());
        let influences = self.hessian.solve(weights);
        let less_next =
            |Lanes(sums): &Lanes| Lanes(array::from_fn(|lane| sums[lane] - sums[(lane + 1) % LANES]));
        [&influences, &influences.iter().map(less_next).collect()]
            .map(|influences| variances(&self.samples, &self.spreads, influences).0.map(f64::sqrt))
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn variances(samples: &[Sample], spreads: &[f64], influences: &[Lanes]) -> Lanes {
    let mut variances = Lanes::default();
    for (sample, &spread) in samples.iter().zip(spreads) {
        let mut lead = Lanes::default();
        for (index, sign) in sample.terms(influences.len() - 1) {
            lead.add_scaled(sign, &influences[index]);
        }
        for lane in 0..LANES {
            variances.0[lane] += spread * lead.0[lane].powi(2);
        }
    }
    variances
}

fn estimate(elo: f64, error: f64) -> EloEstimate {
    EloEstimate {
        elo,
        interval: Some([elo - DEVIATIONS_95 * error, elo + DEVIATIONS_95 * error]),
        los: (error > 0.0).then(|| normal_cdf(elo / error)),
    }
}

/// The system that a Newton step solves. That step takes the fixed `elos` to their ratings, and would make the expected
/// points of the others right if those were linear. The Hessian has a row of the identity for each fixed one.
fn linearise(
    samples: &[Sample],
    elos: &[f64],
    fixed: &[(usize, f64)],
    is_fixed: &[bool],
) -> (Vec<f64>, SparseMatrix) {
    let mut fixed_step = vec![0.0; elos.len()];
    fixed.iter().for_each(|&(engine, elo)| fixed_step[engine] = elo - elos[engine]);
    let mut gradient = fixed_step.clone();
    let mut diagonal: Vec<_> = is_fixed.iter().map(|&is_fixed| f64::from(is_fixed)).collect();
    let mut hessian: SparseMatrix = vec![Vec::new(); elos.len()];
    for sample in samples {
        let expected = expected_score(sample.lead(elos));
        let points_per_elo = sample.count * (expected * (1.0 - expected)).max(LEAST_VARIANCE) / ELO_PER_LOGIT;
        let surplus = sample.sum - sample.count * expected - points_per_elo * sample.lead(&fixed_step);
        let terms = sample.terms(elos.len() - 1).filter(|&(index, _)| !is_fixed[index]);
        for (row, row_sign) in terms.clone() {
            gradient[row] += row_sign * surplus;
            for (column, column_sign) in terms.clone() {
                let value = row_sign * column_sign * points_per_elo;
                if row == column { diagonal[row] += value } else { hessian[row].push((column, value)) }
            }
        }
    }
    hessian.iter_mut().zip(diagonal).enumerate().for_each(|(index, (row, value))| row.push((index, value)));
    (gradient, hessian)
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
        (elos, Fit::new(engines, samples, &[]))
    }

    #[test]
    fn intervals_hold_the_truth_nineteen_times_in_twenty() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (engines, games, fits) in [(5, 30, 400), (200, 1, 10)] {
            let (mut hits, mut advantage) = (0, 0.0);
            for _ in 0..fits {
                let (elos, fit) = simulate(engines, games, &mut random);
                for (engine, rating) in fit.ranking((0..engines).collect()) {
                    let [low, high] = rating.interval.unwrap();
                    hits += usize::from((low..=high).contains(&elos[engine]));
                }
                advantage += fit.black_advantage().elo / fits as f64;
            }
            assert_near(hits as f64 / (engines * fits) as f64, 0.95, 0.017);
            assert_near(advantage, 80.0, 3.0);
        }
    }

    fn sample(engines: [usize; 2], wins: f64, losses: f64) -> Sample {
        let mut sample = Sample::new(engines, false);
        sample.add(1.0, wins);
        sample.add(0.0, losses);
        sample
    }

    fn margin(rating: &EloEstimate) -> f64 {
        rating.interval.unwrap()[1] - rating.elo
    }

    /// The rungs are independent, so their leads and their variances add up.
    #[test]
    fn a_long_ladder_is_the_sum_of_its_rungs() {
        let samples = (1..1000).map(|engine| sample([engine, engine - 1], 30.0, 10.0)).collect();
        let (top, rating) = Fit::new(1000, samples, &[(0, 0.0)]).ranking((0..1000).collect())[0];
        assert_eq!(top, 999);
        assert_near(rating.elo, 999.0 * 400.0 * 3.0_f64.log10(), 1e-3);
        assert_near(margin(&rating), DEVIATIONS_95 * ELO_PER_LOGIT * (999.0_f64 / 7.5).sqrt(), 1e-3);
    }

    /// One win and one loss give the gap between the groups an error of √2 logits, and the mean lies halfway.
    #[test]
    fn two_groups_are_only_as_certain_as_the_games_that_join_them() {
        for half in [10, 130] {
            let pairs = (0..2 * half).flat_map(|a| (a / half * half..a).map(move |b| [a, b]));
            let samples = pairs.map(|pair| sample(pair, 50.0, 50.0)).chain([sample([0, half], 1.0, 1.0)]);
            for (_, rating) in Fit::new(2 * half, samples.collect(), &[]).ranking(vec![1, half + 1]) {
                assert_near(margin(&rating), DEVIATIONS_95 * ELO_PER_LOGIT * 2.0_f64.sqrt() / 2.0, 2.0);
            }
        }
    }

    #[test]
    fn anchors_hold_even_if_the_games_deny_them() {
        for gap in [100.0, 100_000.0] {
            let samples = vec![sample([0, 1], 5.0, 5.0), sample([1, 2], 5.0, 5.0), sample([3, 4], 1.0, 1.0)];
            let fit = Fit::new(5, samples, &[(0, 0.0), (2, gap), (4, -7.0)]);
            assert_eq!([0, 2, 3, 4].map(|engine| fit.elos[engine]), [0.0, gap, -7.0, -7.0]);
            assert!((0.0..gap).contains(&fit.elos[1]), "{}", fit.elos[1]);
        }
    }
}
