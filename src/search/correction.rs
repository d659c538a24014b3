//! Correction history: the error of the static eval, learned from this game's searches.
//!
//! The correction is a sum with one term for each of the position's [contexts](super::context). After a search, each
//! term takes a step of gradient descent towards its result. Narrow contexts are met seldom, so their steps are longer.

use super::context::{Context, Contexts};
use super::depth::Depth;
use super::parameters::{
    BEST_SURROUNDINGS_RATE, CORRECTION_DECAY, CORRECTION_DEPTH, CORRECTION_KEPT, CORRECTION_LIMIT,
    FAVOURITE_CORRECTION_RATE, RECENT_CELL_RATE, RECENT_SURROUNDINGS_RATE, TURN_CORRECTION_RATE,
};
use super::terms::Terms;
use crate::eval::Score;

const SLOTS: usize = 1 << 16;

#[derive(Clone)]
pub struct CorrectionHistory(Terms<SLOTS>);

impl CorrectionHistory {
    pub fn new() -> Self {
        Self(Terms::new())
    }

    #[inline(always)]
    pub fn apply(&self, contexts: &Contexts, eval: Score) -> Score {
        let slots = rates(contexts).map(|(context, _)| context.slot(SLOTS));
        Score::estimate(eval.points() + self.0.sum(slots))
    }

    /// Records that a search to `depth` scored `error` points more than the corrected eval.
    pub fn update(&mut self, contexts: &Contexts, depth: Depth, error: i32) {
        let error = error.clamp(-CORRECTION_LIMIT.get(), CORRECTION_LIMIT.get());
        for (context, rate) in rates(contexts) {
            let rate = depth.trusted(rate, CORRECTION_DEPTH.get());
            self.0.step(context.slot(SLOTS), error, rate, CORRECTION_DECAY.get());
        }
    }

    /// Prepares for the next move of the game.
    pub fn age(&mut self) {
        self.0.fade(CORRECTION_KEPT.get());
    }
}

#[inline(always)]
fn rates(contexts: &Contexts) -> [(Context, i32); 10] {
    let [a, b, c, d] = contexts.favourites.map(|context| (context, FAVOURITE_CORRECTION_RATE.get()));
    let [e, f] = contexts.recent_cells.map(|context| (context, RECENT_CELL_RATE.get()));
    let [g, h] = contexts.recent_surroundings.map(|context| (context, RECENT_SURROUNDINGS_RATE.get()));
    let best = (contexts.best_surroundings, BEST_SURROUNDINGS_RATE.get());
    [a, b, c, d, e, f, g, h, best, (contexts.turn, TURN_CORRECTION_RATE.get())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::context::tests::{FIGHT, OTHER_FIGHT, SAME_FIGHT, set_up};

    #[test]
    fn an_error_is_learned_for_its_fight_and_fades_between_moves() {
        let (mut history, contexts) = (CorrectionHistory::new(), set_up(FIGHT).1);
        let correction =
            |history: &CorrectionHistory, moves| history.apply(&set_up(moves).1, Score::EVEN).points();
        for _ in 0..20 {
            history.update(&contexts, Depth::plies(6), 200 - history.apply(&contexts, Score::EVEN).points());
        }
        let [own, same, other] = [FIGHT, SAME_FIGHT, OTHER_FIGHT].map(|moves| correction(&history, moves));
        assert!((150..=200).contains(&own) && same > own / 2 && other < own / 8, "{own} {same} {other}");
        history.age();
        assert!((own / 2..own).contains(&correction(&history, FIGHT)));
    }
}
