//! Ratings for a field of engines: those under which every engine's expected points equal its real points.
//!
//! This is the Bradley-Terry model, fitted by Newton's method. Each pairing is given one extra level pair, so that a
//! clean sweep leaves the ratings finite. The intervals carry each pairing's observed variance through the fit.

use super::{DEVIATIONS_95, ELO_PER_LOGIT, EloEstimate, Pentanomial, expected_score, normal_cdf};

const NEWTON_STEPS: usize = 50;
/// Keeps a step from overshooting where scores are lopsided.
const LONGEST_STEP_ELO: f64 = 200.0;

/// Ratings with a mean of 0. Each likelihood of superiority is over the engine with the next lower rating.
///
/// `results` holds two engines and the first one's pairs, and must connect all the engines.
pub fn ratings(
    engines: usize,
    results: impl IntoIterator<Item = ([usize; 2], Pentanomial)>,
) -> Vec<EloEstimate> {
    let mut fit = Fit { results: results.into_iter().collect(), elos: vec![0.0; engines] };
    fit.results.iter_mut().for_each(|(_, pairs)| pairs.0[2] += 1);
    (0..NEWTON_STEPS).for_each(|_| fit.improve());
    (0..engines).map(|engine| fit.estimate(engine)).collect()
}

struct Fit {
    results: Vec<([usize; 2], Pentanomial)>,
    elos: Vec<f64>,
}

impl Fit {
    fn improve(&mut self) {
        let mut surplus = vec![0.0; self.elos.len()];
        for &([first, second], pairs) in &self.results {
            let expected = expected_score(self.elos[first] - self.elos[second]);
            let excess = pairs.count() as f64 * (pairs.score() - expected);
            surplus[first] += excess;
            surplus[second] -= excess;
        }
        let step = self.response(surplus);
        let length = step.iter().fold(LONGEST_STEP_ELO, |length, change| length.max(change.abs()));
        self.elos.iter_mut().zip(step).for_each(|(elo, change)| *elo += change * LONGEST_STEP_ELO / length);
    }

    fn estimate(&self, engine: usize) -> EloEstimate {
        let engines = self.elos.len();
        let elo = self.elos[engine];
        let is = |one: usize, other: usize| f64::from(one == other);
        let error = self.error((0..engines).map(|other| is(other, engine) - 1.0 / engines as f64).collect());
        let below = (0..engines).filter(|&other| self.elos[other] < elo);
        let los = below.max_by(|&a, &b| self.elos[a].total_cmp(&self.elos[b])).and_then(|next| {
            let error =
                self.error((0..engines).map(|other| is(other, engine) - is(other, next)).collect())?;
            Some(normal_cdf((elo - self.elos[next]) / error))
        });
        let interval = error.map(|error| [elo - DEVIATIONS_95 * error, elo + DEVIATIONS_95 * error]);
        EloEstimate { elo, interval, los }
    }

    /// The standard error of a weighted sum of ratings, if there is any. The weights must add up to 0.
    fn error(&self, weights: Vec<f64>) -> Option<f64> {
        let influence = self.response(weights);
        let variances = self.results.iter().map(|&([first, second], pairs)| {
            (influence[first] - influence[second]).powi(2) * pairs.count() as f64 * pairs.variance()
        });
        Some(variances.sum::<f64>().sqrt()).filter(|&error| error > 0.0)
    }

    /// The change in ratings that changes the engines' expected scores by `surplus`, which must add up to 0.
    fn response(&self, surplus: Vec<f64>) -> Vec<f64> {
        // Starting from a constant matrix, not from zeros, pins the sum of the changes at 0.
        let mut slopes = vec![vec![1.0 / ELO_PER_LOGIT; self.elos.len()]; self.elos.len()];
        for &([first, second], pairs) in &self.results {
            let expected = expected_score(self.elos[first] - self.elos[second]);
            let slope = pairs.count() as f64 * expected * (1.0 - expected) / ELO_PER_LOGIT;
            for (one, other) in [(first, second), (second, first)] {
                slopes[one][one] += slope;
                slopes[one][other] -= slope;
            }
        }
        solve(slopes, surplus)
    }
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: Vec<Vec<f64>>, mut values: Vec<f64>) -> Vec<f64> {
    for pivot in 0..values.len() {
        let pivot_row = matrix[pivot].clone();
        for row in (0..values.len()).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row].iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
            values[row] -= factor * values[pivot];
        }
    }
    values.iter().enumerate().map(|(row, value)| value / matrix[row][row]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::stats::assert_near;

    /// The values come from SciPy's optimiser, and from the sandwich formula with NumPy's pseudo-inverse.
    #[test]
    fn a_round_robin_matches_worked_values() {
        let results = [([0, 1], [2, 3, 20, 9, 16]), ([0, 2], [0, 1, 9, 5, 35]), ([1, 2], [4, 2, 21, 6, 17])];
        let estimates = ratings(3, results.map(|(engines, counts)| (engines, Pentanomial(counts))));
        for (estimate, (elo, margin)) in
            estimates.iter().zip([(140.816, 31.837), (-5.299, 30.235), (-135.517, 32.985)])
        {
            assert_near(estimate.elo, elo, 1e-2);
            assert_near(estimate.interval.unwrap()[1] - estimate.elo, margin, 1e-2);
        }
        assert!(estimates[0].los.unwrap() > 0.99 && estimates[2].los.is_none());
    }

    /// With the extra pair, 99 pairs won of 99 are odds of 199 to 1.
    #[test]
    fn a_gauntlet_of_sweeps_stays_finite() {
        let estimates =
            ratings(3, [([0, 1], Pentanomial([0, 0, 0, 0, 99])), ([0, 2], Pentanomial([99, 0, 0, 0, 0]))]);
        let gap = 400.0 * 199.0_f64.log10();
        for (estimate, elo) in estimates.iter().zip([0.0, -gap, gap]) {
            assert_near(estimate.elo, elo, 1e-6);
        }
    }
}
