//! The pentanomial statistics of two engines.

use serde::Serialize;

use super::{DEVIATIONS_95, ELO_PER_DEVIATION, EloEstimate, elo, normal_cdf};

/// The squared distance of a won or lost pair from a level one. A few pairs often end alike by chance, so their spread is
/// taken to include one such pair.
const UNSEEN_SPREAD: f64 = 0.25;

/// How many pairs of games gave an engine 0, ½, 1, 1½ and 2 points. A pair is one opening, played with both colours.
///
/// ```
/// use fivefold::arena::Pentanomial;
///
/// let estimate = Pentanomial([5, 10, 40, 25, 20]).estimate().unwrap();
/// assert_eq!(estimate.elo.round(), 80.0);
/// assert_eq!(estimate.interval.unwrap().map(f64::round), [41.0, 121.0]);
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
    ///
    /// The LOS comes from a score test, which measures the spread from the score that is being tested. The interval holds
    /// every score that the same test lets stand, so it leaves out 0 just when the LOS is beyond 97.5%.
    pub fn estimate(self) -> Option<EloEstimate> {
        (self.count() > 0).then(|| {
            let (count, score) = (self.count() as f64, self.score());
            let spread = count * self.variance() + UNSEEN_SPREAD;
            let (lead, room) = (score - 0.5, count * (count - DEVIATIONS_95.powi(2)));
            let margin = (room > 0.0).then(|| DEVIATIONS_95 * (spread / room).sqrt());
            EloEstimate {
                elo: elo(score),
                interval: margin.map(|margin| [score - margin, score + margin].map(elo)),
                los: Some(normal_cdf(count * lead / (spread + count * lead * lead).sqrt())),
            }
        })
    }

    /// The lead in [normalised](super::EloScale::Normalised) Elo, unless every pair has ended alike.
    pub fn normalised_elo(self) -> Option<f64> {
        Some(ELO_PER_DEVIATION * (self.score() - 0.5) / self.variance().sqrt()).filter(|elo| elo.is_finite())
    }

    fn score(self) -> f64 {
        self.mean(|score| score)
    }

    /// The variance of one pair's score.
    fn variance(self) -> f64 {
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

    /// The values were worked out with SciPy's root finder, from the list of each pair's score.
    #[test]
    fn estimates_match_worked_values() {
        let cases = [
            ([5, 10, 40, 25, 20], [79.5338, 40.5188, 120.6348, 0.99993]),
            ([120, 31, 700, 29, 101], [-7.0843, -17.7969, 3.6149, 0.09695]),
            ([0, 0, 7, 0, 0], [0.0, -154.2077, 154.2077, 0.5]),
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

    /// With nothing known beforehand, n wins and no losses leave a chance of 2^-(n+1) that the engine is the weaker.
    #[test]
    fn a_few_pairs_prove_little() {
        for (counts, los) in [([0, 0, 0, 0, 1], 0.75), ([0, 0, 2, 0, 3], 0.9375), ([0, 0, 0, 0, 5], 0.984)] {
            assert_near(Pentanomial(counts).estimate().unwrap().los.unwrap(), los, 0.011);
        }
        assert_eq!(Pentanomial([0; 5]).estimate(), None);
        assert_eq!(Pentanomial([0, 1, 1, 1, 0]).estimate().unwrap().interval, None);
    }

    /// A pair's deviation is a quarter, and so a game's is that times the root of 2.
    #[test]
    fn normalised_elo_is_the_lead_in_deviations_of_a_game() {
        let expected = 800.0 / 10_f64.ln() * 0.25 / (0.25 * 2_f64.sqrt());
        assert_near(Pentanomial([0, 0, 4, 0, 4]).normalised_elo().unwrap(), expected, 1e-9);
        assert_eq!([[0; 5], [0, 0, 0, 0, 3]].map(|counts| Pentanomial(counts).normalised_elo()), [None; 2]);
    }
}
