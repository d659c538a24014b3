//! Ratings for the field of a tournament.

use super::{EloEstimate, Fit, Pentanomial, Sample};

/// Ratings with a mean of 0. Each pairing is given one extra level pair, so that a clean sweep leaves them finite.
///
/// `results` holds two engines and the first one's pairs, and must connect all the engines. An engine that has not
/// finished a pair has no rating.
pub fn ratings(engines: usize, results: &[([usize; 2], Pentanomial)]) -> Vec<Option<EloEstimate>> {
    let sample = |&(engines, pairs): &([usize; 2], Pentanomial)| {
        let mut sample = Sample::new(engines, false).with_prior(1.0);
        Pentanomial::SCORES
            .into_iter()
            .zip(pairs.0)
            .for_each(|(score, count)| sample.add(score, count as f64));
        sample
    };
    let has_pair =
        |engine: &usize| results.iter().any(|(two, pairs)| two.contains(engine) && pairs.count() > 0);
    let (fit, mut ratings) =
        (Fit::new(engines, results.iter().map(sample).collect(), &[]), vec![None; engines]);
    for (engine, rating) in fit.ranking((0..engines).filter(has_pair).collect()) {
        ratings[engine] = Some(rating);
    }
    ratings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::stats::assert_near;

    /// The values come from SciPy's optimiser, and from the sandwich formula with NumPy's pseudo-inverse.
    #[test]
    fn a_round_robin_matches_worked_values() {
        let results = [([0, 1], [2, 3, 20, 9, 16]), ([0, 2], [0, 1, 9, 5, 35]), ([1, 2], [4, 2, 21, 6, 17])];
        let results = results.map(|(engines, counts)| (engines, Pentanomial(counts)));
        let estimates: Vec<_> = ratings(3, &results).into_iter().flatten().collect();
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
            ratings(3, &[([0, 1], Pentanomial([0, 0, 0, 0, 99])), ([0, 2], Pentanomial([99, 0, 0, 0, 0]))]);
        let gap = 400.0 * 199.0_f64.log10();
        for (estimate, elo) in estimates.iter().zip([0.0, -gap, gap]) {
            assert_near(estimate.unwrap().elo, elo, 1e-6);
        }
    }

    #[test]
    fn the_los_is_over_the_next_engine_that_is_listed() {
        let level = Pentanomial([1, 0, 0, 0, 1]);
        let results = [([0, 1], level), ([0, 2], level), ([0, 3], Pentanomial::default())];
        let los: Vec<_> = ratings(4, &results).iter().map(|rating| rating.map(|rating| rating.los)).collect();
        assert_eq!(los, [Some(Some(0.5)), Some(Some(0.5)), Some(None), None]);
    }
}
