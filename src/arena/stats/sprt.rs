//! The generalised sequential probability ratio test, on pairs of games.
//!
//! Each hypothesis fixes only the lead. Its likelihood is that of the likeliest distribution of pairs with that
//! lead, so the test needs no model of draws or of how lopsided the openings are.

use std::array;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{ELO_PER_DEVIATION, Pentanomial, expected_score};

/// Stands for a kind of pair that has not occurred, since a hypothesis may need it to reach its mean.
const UNSEEN_COUNT: f64 = 1e-3;
const BISECTIONS: usize = 60;
const LARGEST_ELO: f64 = 1000.0;
/// Beyond this, refining a distribution may not find the likeliest one.
const LARGEST_NORMALISED_ELO: f64 = 50.0;
const REFINEMENTS: usize = 10;

/// A test of H0, that the first engine is `elo0` stronger, against H1, that it is `elo1` stronger.
///
/// ```
/// use fivefold::arena::{Hypothesis, Pentanomial, Sprt};
///
/// let sprt = Sprt::new(0.0, 10.0, 0.05, 0.05)?;
/// assert_eq!(sprt.accepted(Pentanomial([5, 10, 40, 25, 20])), None);
/// assert_eq!(sprt.accepted(Pentanomial([10, 20, 80, 50, 40])), Some(Hypothesis::H1));
/// # Ok::<(), fivefold::arena::SprtError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sprt {
    /// The lead under H0.
    pub elo0: f64,
    /// The lead under H1.
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
    /// The unit of `elo0` and `elo1`.
    #[serde(default)]
    pub scale: EloScale,
}

/// A way to measure a lead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EloScale {
    /// By the score alone: odds of 10 to 1 are 400.
    #[default]
    Logistic,
    /// By the score above a half, divided by a game's standard deviation, times 800 / ln 10. A test with these bounds
    /// takes as many games whatever the openings and the share of draws.
    Normalised,
}

/// One side of an [`Sprt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The lead is nearer `elo0`: a patch has failed.
    H0,
    /// The lead is nearer `elo1`: a patch has passed.
    H1,
}

/// Where a match's [`Sprt`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SprtStatus {
    /// More games are needed.
    Undecided,
    /// The games show this, with or without the pairs that have a forfeit.
    Accepted(Hypothesis),
    /// The ratio has reached a bound, but mostly by forfeits, so the test ends with no verdict.
    DecidedByForfeits,
}

/// Numbers that give no [`Sprt`].
#[derive(Clone, Copy, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum SprtError {
    /// These bounds are out of order or out of range.
    #[error("the first Elo bound, {0}, must be below the second, {1}, and both within {LARGEST_ELO} of 0")]
    Bounds(f64, f64),
    /// These bounds are too far from 0 for the normalised scale.
    #[error("normalised bounds must be within {LARGEST_NORMALISED_ELO} of 0, not {0} and {1}")]
    NormalisedBounds(f64, f64),
    /// This error rate is out of range.
    #[error("the error rate {0} must be above 0 and below 0.5")]
    Rate(f64),
}

impl Sprt {
    /// A test with these bounds in logistic Elo, and these error rates.
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self, SprtError> {
        Self { elo0, elo1, alpha, beta, scale: EloScale::Logistic }.check()
    }

    /// The same numbers, with the bounds read on this scale.
    pub fn with_scale(self, scale: EloScale) -> Result<Self, SprtError> {
        Self { scale, ..self }.check()
    }

    pub(in crate::arena) fn check(self) -> Result<Self, SprtError> {
        let Self { elo0, elo1, alpha, beta, scale } = self;
        if !(-LARGEST_ELO <= elo0 && elo0 < elo1 && elo1 <= LARGEST_ELO) {
            return Err(SprtError::Bounds(elo0, elo1));
        }
        if scale == EloScale::Normalised && elo1.max(-elo0) > LARGEST_NORMALISED_ELO {
            return Err(SprtError::NormalisedBounds(elo0, elo1));
        }
        match [alpha, beta].into_iter().find(|&rate| !(0.0 < rate && rate < 0.5)) {
            Some(rate) => Err(SprtError::Rate(rate)),
            None => Ok(self),
        }
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(self, pairs: Pentanomial) -> f64 {
        if pairs.count() == 0 {
            return 0.0;
        }
        let counts = pairs.0.map(|count| (count as f64).max(UNSEEN_COUNT));
        let [under_h0, under_h1] = [self.elo0, self.elo1].map(|elo| match self.scale {
            EloScale::Logistic => {
                likeliest(counts, Pentanomial::SCORES.map(|score| score - expected_score(elo)))
            }
            EloScale::Normalised => likeliest_with_lead(counts, elo / ELO_PER_DEVIATION),
        });
        (0..counts.len()).map(|kind| counts[kind] * (under_h1[kind] / under_h0[kind]).ln()).sum()
    }

    /// The hypothesis whose bound the ratio has reached.
    pub fn accepted(self, pairs: Pentanomial) -> Option<Hypothesis> {
        let [lower, upper] = self.bounds();
        match self.llr(pairs) {
            llr if llr <= lower => Some(Hypothesis::H0),
            llr if llr >= upper => Some(Hypothesis::H1),
            _ => None,
        }
    }

    /// A verdict must stand without the forfeits. If the other pairs come at least half way to it, more games can settle
    /// that, so a stray forfeit only makes a test a little longer.
    pub(in crate::arena) fn status(self, pairs: Pentanomial, without_forfeits: Pentanomial) -> SprtStatus {
        let Some(hypothesis) = self.accepted(pairs) else { return SprtStatus::Undecided };
        let [lower, upper] = self.bounds();
        match self.llr(without_forfeits) / if hypothesis == Hypothesis::H0 { lower } else { upper } {
            1.0.. => SprtStatus::Accepted(hypothesis),
            0.5.. => SprtStatus::Undecided,
            _ => SprtStatus::DecidedByForfeits,
        }
    }
}

/// The distribution that makes `counts` likeliest, among those under which `offsets` average 0.
///
/// By Lagrange's method, it divides each observed frequency by `1 + tilt * offset`. The average that results falls as the
/// tilt grows, so bisection finds the tilt.
fn likeliest(counts: [f64; 5], offsets: [f64; 5]) -> [f64; 5] {
    let total: f64 = counts.iter().sum();
    let tilted = |tilt: f64| array::from_fn(|kind| counts[kind] / total / (1.0 + tilt * offsets[kind]));
    let [mut low, mut high] =
        [f64::max, f64::min].map(|extreme| -1.0 / offsets.into_iter().fold(0.0, extreme));
    for _ in 0..BISECTIONS {
        let tilt = f64::midpoint(low, high);
        if average(tilted(tilt), offsets) > 0.0 { low = tilt } else { high = tilt }
    }
    tilted(f64::midpoint(low, high))
}

/// As [`likeliest`], among the distributions whose mean is `lead` standard deviations above a half.
///
/// That condition is not linear, so each refinement takes its tangent at the distribution found so far.
fn likeliest_with_lead(counts: [f64; 5], lead: f64) -> [f64; 5] {
    (0..REFINEMENTS).fold([0.2; 5], |shares, _| {
        let mean = average(shares, Pentanomial::SCORES);
        let variance = average(shares, Pentanomial::SCORES.map(|score| (score - mean).powi(2)));
        let deviation = |score: f64| (variance + (score - mean).powi(2)) / (2.0 * variance.sqrt());
        likeliest(counts, Pentanomial::SCORES.map(|score| score - 0.5 - lead * deviation(score)))
    })
}

fn average(shares: [f64; 5], values: [f64; 5]) -> f64 {
    shares.into_iter().zip(values).map(|(share, value)| share * value).sum()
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
            assert_near(Sprt::new(elo0, elo1, 0.05, 0.05).unwrap().llr(Pentanomial(counts)), llr, 1e-3);
        }
    }

    /// So do these.
    #[test]
    fn normalised_ratios_match_worked_values() {
        let cases = [
            ([5, 10, 40, 25, 20], 0.0, 10.0, 1.4753),
            ([410, 95, 2300, 120, 445], -5.0, 0.0, 2.5590),
            ([0, 0, 0, 0, 50], 0.0, 10.0, 1.9933),
            ([0, 0, 500, 0, 0], 0.0, 10.0, -0.8208),
        ];
        for (counts, elo0, elo1, llr) in cases {
            let sprt = Sprt::new(elo0, elo1, 0.05, 0.05).unwrap().with_scale(EloScale::Normalised).unwrap();
            assert_near(sprt.llr(Pentanomial(counts)), llr, 1e-3);
        }
    }

    /// A hypothesis explains a sweep best by pairs that are all won or all lost, like tosses of a coin.
    #[test]
    fn a_sweep_is_weighed_like_coin_tosses() {
        let sprt = Sprt::new(0.0, 400.0, 0.05, 0.05).unwrap();
        assert_near(sprt.llr(Pentanomial([0, 0, 0, 0, 5])), 5.0 * (20.0_f64 / 11.0).ln(), 0.01);
        assert_eq!(sprt.accepted(Pentanomial([0, 0, 0, 0, 4])), None);
        assert_eq!(sprt.accepted(Pentanomial([0, 0, 0, 0, 5])), Some(Hypothesis::H1));
    }

    #[test]
    fn a_verdict_must_stand_without_the_forfeits() {
        let sprt = Sprt::new(0.0, 400.0, 0.05, 0.05).unwrap();
        let status =
            |won, fairly| sprt.status(Pentanomial([0, 0, 0, 0, won]), Pentanomial([0, 0, 0, 0, fairly]));
        assert_eq!(status(4, 0), SprtStatus::Undecided);
        assert_eq!(status(5, 2), SprtStatus::DecidedByForfeits);
        assert_eq!(status(5, 4), SprtStatus::Undecided);
        assert_eq!(status(6, 5), SprtStatus::Accepted(Hypothesis::H1));
        let (all, fair) = (Pentanomial([20, 0, 0, 0, 5]), Pentanomial([0, 0, 0, 0, 5]));
        assert_eq!(sprt.status(all, fair), SprtStatus::DecidedByForfeits);
    }

    /// Runs a test to its end. Each opening helps one colour by a random amount, and some games are drawn.
    fn simulate(sprt: Sprt, elo: f64, random: &mut impl Rng) -> Hypothesis {
        let mut pairs = Pentanomial::default();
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
