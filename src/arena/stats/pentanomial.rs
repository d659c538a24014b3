//! The pentanomial statistics of two engines.

use serde::Serialize;

use super::{DEVIATIONS_95, EloEstimate, elo, normal_cdf};

/// How many pairs of games gave an engine 0, ½, 1, 1½ and 2 points. A pair is one opening, played with both colours.
///
/// ```
/// use fivefold::arena::Pentanomial;
///
/// let estimate = Pentanomial([5, 10, 40, 25, 20]).estimate().unwrap();
/// assert_eq!(estimate.elo.round(), 80.0);
/// assert_eq!(estimate.interval.unwrap().map(f64::round), [42.0, 119.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// Each kind of pair's share of the points.
    pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

    /// The number of pairs.
    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    /// The same pairs, as the opponent sees them.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The strength against the opponent, once there is a pair to tell it from.
    pub fn estimate(self) -> Option<EloEstimate> {
        (self.count() > 0).then(|| {
            let (score, error) = (self.score(), (self.variance() / self.count() as f64).sqrt());
            let error = Some(error).filter(|&error| error > 0.0);
            EloEstimate {
                elo: elo(score),
                interval: error
                    .map(|error| [-1.0, 1.0].map(|sign| elo(score + sign * DEVIATIONS_95 * error))),
                los: error.map(|error| normal_cdf((score - 0.5) / error)),
            }
        })
    }

    pub(super) fn score(self) -> f64 {
        self.mean(|score| score)
    }

    /// The variance of one pair's score.
    pub(super) fn variance(self) -> f64 {
        let mean = self.score();
        self.mean(|score| (score - mean).powi(2))
    }

    fn mean(self, value: impl Fn(f64) -> f64) -> f64 {
        let weighted = self.0.iter().zip(Self::SCORES).map(|(&count, score)| count as f64 * value(score));
        weighted.sum::<f64>() / self.count() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::stats::assert_near;

    /// The values were worked out with SciPy, from the list of each pair's score.
    #[test]
    fn estimates_match_worked_values() {
        let cases = [
            ([5, 10, 40, 25, 20], [79.5338, 41.9022, 119.1018, 0.99999]),
            ([120, 31, 700, 29, 101], [-7.0843, -17.7532, 3.5714, 0.09628]),
            ([1, 0, 2, 0, 3], [120.4120, -93.5985, 575.4942, 0.86334]),
        ];
        for (counts, [elo, low, high, los]) in cases {
            let estimate = Pentanomial(counts).estimate().unwrap();
            assert_near(estimate.elo, elo, 1e-3);
            assert_near(estimate.interval.unwrap()[0], low, 1e-3);
            assert_near(estimate.interval.unwrap()[1], high, 1e-3);
            assert_near(estimate.los.unwrap(), los, 1e-5);
            assert_near(Pentanomial(counts).reversed().estimate().unwrap().elo, -elo, 1e-3);
        }
    }

    #[test]
    fn pairs_that_all_ended_alike_claim_no_precision() {
        let bare = |elo| Some(EloEstimate { elo, interval: None, los: None });
        assert_eq!(Pentanomial([0; 5]).estimate(), None);
        assert_eq!(Pentanomial([0, 0, 7, 0, 0]).estimate(), bare(0.0));
        assert_eq!(Pentanomial([0, 0, 0, 0, 7]).estimate(), bare(f64::INFINITY));
    }
}
