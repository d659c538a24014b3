//! Simultaneous perturbation stochastic approximation (SPSA).
//!
//! In each pair of games, one side has every parameter a step up or down at random, and the other side the opposite. All
//! parameters then move towards the winner's values. So one pair tells a little about each of them at once.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Parameter, TuningSettings};
use crate::arena::schedule::derive_seed;

/// The powers by which the gain and the step shrink. They are Spall's, the slowest that still converge.
const GAIN_DECAY: f64 = 0.602;
const STEP_DECAY: f64 = 0.101;
/// The gain shrinks as though this share of the run had been played before it, which steadies the start.
const STABILITY: f64 = 0.1;

pub struct Spsa<'a>(pub &'a TuningSettings);

impl Spsa<'_> {
    /// The values of the two sides in a pair, counted from 0.
    pub fn sides(&self, values: &[f64], pair: u64) -> [Vec<f64>; 2] {
        [1.0, -1.0].map(|side| {
            let perturbed = |((parameter, step, chance), value): ((&Parameter, f64, f64), &f64)| {
                let value = value + side * step;
                // Rounding up by chance keeps the mean, so that a fraction of a whole step still counts.
                parameter.clamp(if parameter.is_whole { (value + chance).floor() } else { value })
            };
            self.perturbations(pair).zip(values).map(perturbed).collect()
        })
    }

    /// Learns from a pair in which the first side won `lead` more games than it lost.
    pub fn learn(&self, values: &mut [f64], pair: u64, lead: f64) {
        let pairs = self.0.pairs() as f64;
        let gain = ((1.0 + STABILITY) * pairs / (STABILITY * pairs + (pair + 1) as f64)).powf(GAIN_DECAY);
        let rate = self.0.rate * gain / self.step_factor(pair).powi(2);
        for ((parameter, step, _), value) in self.perturbations(pair).zip(values) {
            *value = parameter.clamp(*value + rate * lead * step);
        }
    }

    /// Each parameter with the first side's step, and a number from 0 to 1 to round by.
    fn perturbations(&self, pair: u64) -> impl Iterator<Item = (&Parameter, f64, f64)> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(derive_seed(!self.0.games.seed, pair));
        self.0.parameters.iter().map(move |parameter| {
            let sign = if random.random() { 1.0 } else { -1.0 };
            (parameter, sign * parameter.step * self.step_factor(pair), random.random())
        })
    }

    /// It falls to 1 at the last pair.
    fn step_factor(&self, pair: u64) -> f64 {
        (self.0.pairs() as f64 / (pair + 1) as f64).powf(STEP_DECAY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::{EngineConfig, MatchSettings};

    #[test]
    fn it_climbs_a_noisy_hill_and_keeps_to_the_limits() {
        let parameters =
            ["a=20,0,200", "b=0.9,0,1", "c=2,1,3"].map(|text| text.parse::<Parameter>().unwrap());
        let games = MatchSettings { games: 4000, ..MatchSettings::new([EngineConfig::new(["bot"])]) };
        let settings = TuningSettings::new(games, parameters.to_vec());
        let elo = |values: &[f64]| {
            30.0 * values[2] - ((values[0] - 120.0) / 6.0).powi(2) - (30.0 * (values[1] - 0.3)).powi(2)
        };
        let (mut values, mut random) = (vec![20.0, 0.9, 2.0], Xoshiro256PlusPlus::seed_from_u64(1));
        for pair in 0..settings.pairs() {
            let [first, second] = Spsa(&settings).sides(&values, pair);
            assert!(
                [&first, &second]
                    .iter()
                    .all(|side| side[0].fract() == 0.0 && [1.0, 2.0, 3.0].contains(&side[2]))
            );
            let chance = 1.0 / (1.0 + 10_f64.powf((elo(&second) - elo(&first)) / 400.0));
            let lead = (0..2).map(|_| if random.random_bool(chance) { 1.0 } else { -1.0 }).sum();
            Spsa(&settings).learn(&mut values, pair, lead);
        }
        assert!(
            (values[0] - 120.0).abs() < 15.0 && (values[1] - 0.3).abs() < 0.08 && values[2] > 2.5,
            "{values:?}"
        );
    }
}
