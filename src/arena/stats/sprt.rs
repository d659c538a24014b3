//! The generalised sequential probability ratio test, on pairs of games.
//!
//! Each hypothesis fixes only the mean score. Its likelihood is that of the likeliest distribution of pairs with that
//! mean, so the test needs no model of draws or of how lopsided the openings are.

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{Pairs, expected_score};

/// Stands for a kind of pair that has not occurred, since a hypothesis may need it to reach its mean.
const UNSEEN_COUNT: f64 = 1e-3;
const BISECTIONS: usize = 60;
const LARGEST_ELO: f64 = 1000.0;

/// A test of H0, that the first engine is `elo0` stronger, against H1, that it is `elo1` stronger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

#[derive(Clone, Copy, Debug, Error, PartialEq)]
pub enum SprtError {
    #[error("the first Elo bound, {0}, must be below the second, {1}, and both within {LARGEST_ELO} of 0")]
    Bounds(f64, f64),
    #[error("the error rate {0} must be above 0 and below 0.5")]
    Rate(f64),
}

impl Sprt {
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self, SprtError> {
        if !(-LARGEST_ELO <= elo0 && elo0 < elo1 && elo1 <= LARGEST_ELO) {
            return Err(SprtError::Bounds(elo0, elo1));
        }
        match [alpha, beta].into_iter().find(|&rate| !(0.0 < rate && rate < 0.5)) {
            Some(rate) => Err(SprtError::Rate(rate)),
            None => Ok(Self { elo0, elo1, alpha, beta }),
        }
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(self, pairs: Pairs) -> f64 {
        if pairs.count() == 0 {
            return 0.0;
        }
        let counts = pairs.0.map(|count| (count as f64).max(UNSEEN_COUNT));
        log_likelihood(counts, expected_score(self.elo1)) - log_likelihood(counts, expected_score(self.elo0))
    }

    pub fn accepted(self, pairs: Pairs) -> Option<Hypothesis> {
        let [lower, upper] = self.bounds();
        match self.llr(pairs) {
            llr if llr <= lower => Some(Hypothesis::H0),
            llr if llr >= upper => Some(Hypothesis::H1),
            _ => None,
        }
    }
}

/// The greatest log-likelihood of `counts` among distributions with this `mean`, up to a constant.
///
/// By Lagrange's method, the best one divides each observed frequency by `1 + tilt * (score - mean)`. The mean that
/// results falls as the tilt grows, so bisection finds the tilt.
fn log_likelihood(counts: [f64; 5], mean: f64) -> f64 {
    let terms = || counts.into_iter().zip(Pairs::SCORES.map(|score| score - mean));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..BISECTIONS {
        let tilt = f64::midpoint(low, high);
        let excess: f64 = terms().map(|(count, offset)| count * offset / (1.0 + tilt * offset)).sum();
        if excess > 0.0 { low = tilt } else { high = tilt }
    }
    -terms().map(|(count, offset)| count * (low * offset).ln_1p()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::arena::stats::assert_near;

    /// The values come from maximising both likelihoods directly, with SciPy's constrained optimiser.
    #[test]
    fn ratios_match_worked_values() {
        let cases = [
            ([5, 10, 40, 25, 20], 0.0, 10.0, 1.7709),
            ([120, 31, 700, 29, 101], 0.0, 5.0, -1.6145),
            ([410, 95, 2300, 120, 445], -5.0, 0.0, 3.8205),
        ];
        for (counts, elo0, elo1, llr) in cases {
            assert_near(Sprt::new(elo0, elo1, 0.05, 0.05).unwrap().llr(Pairs(counts)), llr, 1e-3);
        }
    }

    /// A hypothesis explains a sweep best by pairs that are all won or all lost, like tosses of a coin.
    #[test]
    fn a_sweep_is_weighed_like_coin_tosses() {
        let sprt = Sprt::new(0.0, 400.0, 0.05, 0.05).unwrap();
        assert_near(sprt.llr(Pairs([0, 0, 0, 0, 5])), 5.0 * (20.0_f64 / 11.0).ln(), 0.01);
        assert_eq!(sprt.accepted(Pairs([0, 0, 0, 0, 4])), None);
        assert_eq!(sprt.accepted(Pairs([0, 0, 0, 0, 5])), Some(Hypothesis::H1));
    }

    /// Runs a test to its end. Each opening helps one colour by a random amount, and some games are drawn.
    fn simulate(sprt: Sprt, elo: f64, random: &mut impl Rng) -> Hypothesis {
        let mut pairs = Pairs::default();
        loop {
            let help = random.random_range(0.0..0.3);
            let half_points = [help, -help].map(|help| {
                let draw = 0.1;
                let win = expected_score(elo) + help - draw / 2.0;
                let luck = random.random::<f64>();
                usize::from(luck < win) + usize::from(luck < win + draw)
            });
            pairs.0[half_points[0] + half_points[1]] += 1;
            if let Some(hypothesis) = sprt.accepted(pairs) {
                return hypothesis;
            }
        }
    }

    #[test]
    fn simulated_tests_err_at_the_stated_rates() {
        const TESTS: usize = 2000;
        let sprt = Sprt::new(0.0, 40.0, 0.05, 0.10).unwrap();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (elo, wrong, rate) in
            [(sprt.elo0, Hypothesis::H1, sprt.alpha), (sprt.elo1, Hypothesis::H0, sprt.beta)]
        {
            let errors = (0..TESTS).filter(|_| simulate(sprt, elo, &mut random) == wrong).count();
            let deviation = (rate * (1.0 - rate) / TESTS as f64).sqrt();
            assert_near(errors as f64 / TESTS as f64, rate, 3.0 * deviation);
        }
    }
}
