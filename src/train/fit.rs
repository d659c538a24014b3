//! The training loop. Its result depends on the games and the seed, and not on the number of threads
//! unless there are more than `FEWEST_SHARES`.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::iter::{
    IndexedParallelIterator, IntoParallelRefIterator, IntoParallelRefMutIterator, ParallelIterator,
};
use rayon::slice::ParallelSlice;

use super::Dataset;
use super::algebra::add_scaled;
use super::factors::{Factors, Usage};
use super::game::SelfPlayGame;
use super::model::Model;
use super::optimiser::{Optimiser, Start};
use super::pass::{self, Loss};
pub use super::pass::{Emphasis, PolicyLoss};
use super::sample::{Sample, samples};
use crate::eval::Weights;

const BATCH: usize = 2048;
/// A batch is split into shares for the threads, each with a gradient of its own. Their number sets the order of the
/// sums, so it grows only for more threads than the first. Beyond the second, a share costs more to add than to compute.
const FEWEST_SHARES: usize = 16;
const MOST_SHARES: usize = 128;
/// The numbers of a gradient that one thread adds up at a time.
const SUMMED_TOGETHER: usize = 1 << 13;
/// Samples are large, so only games with about this many moves in all are unpacked and shuffled together.
const MOVES_IN_MEMORY: usize = 150_000;
/// The rate of learning rises to this, and then falls in a straight line to zero.
const PEAK_RATE: f32 = 0.008;
/// The same, for a network that has been trained before.
const PEAK_REFINING_RATE: f32 = 0.001;
/// The share of the training in which the rate rises.
const WARM_UP: f32 = 0.015;

/// Which outputs are fitted. The others stay as they are in the base.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    All,
    Policy,
    Draws,
    Uncertainty,
}

#[derive(Clone, Copy)]
pub struct FitSettings<'w> {
    /// Weights to improve on. Without them, training starts from nothing.
    pub base: Option<&'w Weights>,
    /// Without a network, only the linear table is fitted.
    pub has_network: bool,
    pub scope: Scope,
    /// How much of a position's target comes from the next position's target, and not from its own score.
    ///
    /// Later scores have seen further than this search did, and are much less noisy than the game's result.
    pub hindsight: f32,
    pub policy: PolicyLoss,
    /// The share of the usual rate of learning.
    pub rate: f32,
    pub epochs: usize,
    pub seed: u64,
}

/// Mean losses, and how often the policy's first choice was the search's.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Measures {
    pub positions: usize,
    pub value_loss: f64,
    pub policy_loss: f64,
    pub draw_loss: f64,
    pub uncertainty_loss: f64,
    pub accuracy: f64,
}

impl From<Loss> for Measures {
    fn from(loss: Loss) -> Self {
        let (samples, ranked) = (loss.samples.max(1) as f64, loss.ranked.max(1) as f64);
        Self {
            positions: loss.samples,
            value_loss: loss.value / samples,
            policy_loss: loss.policy / loss.policy_weight.max(f64::EPSILON),
            draw_loss: loss.draw / loss.ended.max(1) as f64,
            uncertainty_loss: loss.uncertainty / loss.undecided.max(1) as f64,
            accuracy: loss.ranked_first as f64 / ranked,
        }
    }
}

/// Fits weights, one epoch at a time, on the current rayon pool.
pub struct Trainer<'d> {
    dataset: &'d Dataset,
    random: Xoshiro256PlusPlus,
    base: Model,
    factors: Factors,
    model: Model,
    /// All zeros between batches.
    shares: Vec<Model>,
    gradient: Factors,
    scope: Scope,
    hindsight: f32,
    policy: PolicyLoss,
    optimiser: Optimiser,
    peak_rate: f32,
    games_seen: usize,
    games_in_all: usize,
}

impl<'d> Trainer<'d> {
    pub fn new(dataset: &'d Dataset, settings: FitSettings<'_>) -> Self {
        let FitSettings { has_network, scope, hindsight, policy, epochs, seed, .. } = settings;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut base, mut model) = (Model::zeroed(has_network), Model::zeroed(has_network));
        settings.base.inspect(|weights| base.copy_from(weights));
        // A network of zeros has no gradient, so a new one starts at random.
        let (mut factors, start, peak_rate) = if settings.base.is_some_and(Weights::has_network) {
            (Factors::zeroed(has_network), Start::Trained, PEAK_REFINING_RATE)
        } else {
            (Factors::random(has_network, &mut random), Start::Afresh, PEAK_RATE)
        };
        if start == Start::Trained && scope == Scope::All && !base.has_segments() {
            factors.randomise_segments(&mut random);
        }
        factors.fold(&base, &mut model);
        let only = match scope {
            Scope::All | Scope::Policy => None,
            Scope::Draws => Some(Usage::Draw),
            Scope::Uncertainty => Some(Usage::Uncertainty),
        };
        Self {
            dataset,
            random,
            base,
            factors,
            model,
            shares: Vec::new(),
            gradient: Factors::zeroed(has_network),
            scope,
            hindsight,
            policy,
            optimiser: Optimiser::new(has_network, start, only),
            peak_rate: peak_rate * settings.rate,
            games_seen: 0,
            games_in_all: epochs * dataset.training.len(),
        }
    }

    /// Learns from every training game once, and tells `on_games` of each group that is done.
    pub fn run_epoch(&mut self, on_games: impl Fn(usize)) -> Measures {
        let shares = rayon::current_num_threads().clamp(FEWEST_SHARES, MOST_SHARES);
        self.shares.resize_with(shares, || Model::zeroed(self.model.network.is_some()));
        let mut games: Vec<&SelfPlayGame> = self.dataset.training.iter().collect();
        games.shuffle(&mut self.random);
        let mut loss = Loss::default();
        let moves: usize = games.iter().map(|game| game.searched_moves()).sum();
        let groups = moves.div_ceil(MOVES_IN_MEMORY).max(1);
        for group in games.chunks(games.len().div_ceil(groups).max(1)) {
            let mut unpacked: Vec<Sample> =
                group.par_iter().flat_map_iter(|game| samples(game, self.hindsight)).collect();
            unpacked.shuffle(&mut self.random);
            for (index, batch) in unpacked.chunks(BATCH).enumerate() {
                let seen = self.games_seen + group.len() * index * BATCH / unpacked.len();
                let progress = seen as f32 / self.games_in_all as f32;
                loss += self.learn(batch, self.peak_rate * (1.0 - progress).min(0.03 + progress / WARM_UP));
            }
            self.games_seen += group.len();
            on_games(group.len());
        }
        loss.into()
    }

    pub fn measure_held_out(&self) -> Measures {
        let losses: Vec<Loss> = self
            .dataset
            .held_out
            .par_iter()
            .map(|game| pass::run(&self.model, &samples(game, self.hindsight), self.policy, None))
            .collect();
        total(losses).into()
    }

    pub fn weights(&self) -> Weights {
        self.model.quantise()
    }

    fn learn(&mut self, batch: &[Sample], rate: f32) -> Loss {
        let shares = batch.par_chunks(BATCH.div_ceil(self.shares.len())).zip(&mut self.shares);
        let losses = shares
            .map(|(share, gradient)| pass::run(&self.model, share, self.policy, Some(gradient)))
            .collect();
        drain_into(&mut self.gradient.own, &mut self.shares);
        // The table holds values and logits side by side, so the optimiser cannot tell them apart by their usage.
        if self.scope == Scope::Policy {
            self.gradient.own.keep_only_policy();
        }
        self.gradient.unfold_gradient();
        self.optimiser.step(&mut self.factors, &mut self.gradient, rate);
        self.factors.fold(&self.base, &mut self.model);
        total(losses)
    }
}

/// Makes `sum` the sum of `shares`, and them zero.
fn drain_into(sum: &mut Model, shares: &mut [Model]) {
    fn pieces(model: &mut Model) -> impl Iterator<Item = &mut [f32]> {
        model.parts_mut().flat_map(|part| part.chunks_mut(SUMMED_TOGETHER))
    }
    let mut sums: Vec<_> = pieces(sum).map(|sum| (sum, Vec::new())).collect();
    for share in shares {
        sums.iter_mut().zip(pieces(share)).for_each(|((_, terms), term)| terms.push(term));
    }
    sums.par_iter_mut().for_each(|(sum, terms)| {
        sum.fill(0.0);
        for term in terms {
            add_scaled(sum, 1.0, term);
            term.fill(0.0);
        }
    });
}

fn total(losses: Vec<Loss>) -> Loss {
    let mut total = Loss::default();
    losses.into_iter().for_each(|loss| total += loss);
    total
}
