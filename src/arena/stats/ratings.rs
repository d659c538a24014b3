//! Ratings for the field of a tournament.

use super::{EloEstimate, Fit, Pentanomial, Sample};

/// Ratings with a mean of 0. Each pairing is given one extra level pair, so that a clean sweep leaves them finite.
///
/// `results` holds two engines and the first one's pairs, and must connect all the engines.
pub fn ratings(
    engines: usize,
    results: impl IntoIterator<Item = ([usize; 2], Pentanomial)>,
) -> Vec<EloEstimate> {
    let sample = |(engines, pairs): ([usize; 2], Pentanomial)| {
        let mut sample = Sample::new(engines, false).with_prior(1.0);
        Pentanomial::SCORES
            .into_iter()
            .zip(pairs.0)
            .for_each(|(score, count)| sample.add(score, count as f64));
        sample
    };
    Fit::new(engines, results.into_iter().map(sample).collect()).ratings(None)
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
            estimates.iter().zip([(140.816, 33.376), (-5.299, 31.296), (-135.517, 34.424)])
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
