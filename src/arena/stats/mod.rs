//! What a match's results say about strength.
//!
//! The two games from one opening are not independent: if it favours Black, each engine tends to win one. So the unit of
//! evidence is the pair, with its five possible scores, and a game counts only once its pair is complete.

mod cholesky;
mod conjugate_gradients;
mod fit;
mod pentanomial;
mod ratings;
mod sprt;

use std::f64::consts::{LN_10, SQRT_2, TAU};

pub use fit::{Fit, Sample};
pub use pentanomial::Pentanomial;
pub use ratings::ratings;
pub use sprt::{EloScale, Hypothesis, Sprt, SprtError, SprtStatus};

/// A normal variable is within this many deviations of its mean 95% of the time.
const DEVIATIONS_95: f64 = 1.959_963_984_540_054;
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// The normalised Elo of a lead that is as large as the standard deviation of a pair's score.
const ELO_PER_DEVIATION: f64 = SQRT_2 * ELO_PER_LOGIT;

/// A strength in Elo. After a clean sweep of one opponent it is infinite, as is one end of its interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EloEstimate {
    /// The likeliest value, on the logistic scale.
    pub elo: f64,
    /// The 95% interval, unless there are too few games for one.
    pub interval: Option<[f64; 2]>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
}

fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    ELO_PER_LOGIT * (score / (1.0 - score)).ln()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp())
}

/// The standard normal distribution function, by the series 1/2 + φ(x) (x + x³/3 + x⁵/15 + …).
fn normal_cdf(x: f64) -> f64 {
    // Beyond 8 deviations the answer is 0 or 1 to the precision of an `f64`.
    let x = x.clamp(-8.0, 8.0);
    let terms = (1..).scan(x, |term, n| Some(std::mem::replace(term, *term * x * x / f64::from(2 * n + 1))));
    let sum: f64 = terms.take_while(|term| term.abs() > f64::EPSILON).sum();
    (0.5 + sum * (-x * x / 2.0).exp() / TAU.sqrt()).clamp(0.0, 1.0)
}

#[cfg(test)]
#[track_caller]
fn assert_near(actual: f64, expected: f64, margin: f64) {
    assert!((actual - expected).abs() <= margin, "{actual} is not within {margin} of {expected}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_normal_distribution_matches_its_tables() {
        let table =
            [(0.0, 0.5), (1.0, 0.841_344_746), (-3.0, 0.001_349_898), (DEVIATIONS_95, 0.975), (40.0, 1.0)];
        for (x, probability) in table {
            assert_near(normal_cdf(x), probability, 1e-9);
        }
    }

    #[test]
    fn odds_of_ten_to_one_are_400_elo() {
        assert_near(elo(10.0 / 11.0), 400.0, 1e-9);
        assert_near(expected_score(-400.0), 1.0 / 11.0, 1e-12);
    }
}
