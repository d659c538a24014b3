//! Decides which moves are searched, and for how long.
//!
//! | Stage | Searches |
//! |---|---|
//! | Survey | Each move's alternatives, once |
//! | Second look | Around each move that looks wrong, with more effort |
//! | Turning point | The loser's alternatives from the losing move on, again and again, the most doubtful first |
//!
//! The first two have a new engine for each search, so it does not matter which thread takes which.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::scoring::{Scorer, Turn};
use super::{Review, SAVING, Verdict};
use crate::engine::{Limits, Score, Stop};

const SECOND_LOOK: u32 = 4;
/// Each search at the turning point has this many times the effort of the last one there.
const GROWTH: u32 = 2;
/// An alternative gets half the effort for each so many logits by which it fails to save the game, or saves it. A
/// longer search refutes a defence more often than it finds one.
const DOUBT_BELOW: f64 = 1.0;
const DOUBT_ABOVE: f64 = 3.0;
/// Threads gain little in a search that is shorter than this.
const SHORTEST_SHARED_SEARCH: Duration = Duration::from_millis(50);

pub(super) struct Inquiry<'a> {
    pub turns: &'a [Turn],
    /// So many of the first moves are not blamed.
    pub imposed: usize,
    pub limits: &'a Limits,
    pub stop: &'a Stop,
    /// More than one means rayon's current pool.
    pub threads: usize,
    /// It is called once for each move in all, as the work goes on.
    pub progress: &'a (dyn Fn() + Sync),
    /// The survey is half of the work, so each move counts twice.
    pub half_steps: AtomicUsize,
}

/// What is known so far.
struct Findings {
    review: Review,
    /// The effort behind each move's alternative.
    efforts: Vec<u32>,
}

impl Inquiry<'_> {
    pub fn run(self) -> Review {
        let mut findings = Findings { review: self.survey(), efforts: vec![1; self.turns.len()] };
        self.look_again(&mut findings);
        self.find_turning_point(&mut findings);
        self.advance_to(2 * self.turns.len());
        findings.review
    }

    fn survey(&self) -> Review {
        let verdicts = self.each((0..self.turns.len()).collect(), |scorer, index| {
            let turn = &self.turns[index];
            let score = if self.goes_on(index) { Score::EVEN } else { scorer.played(turn, SECOND_LOOK) };
            let alternative = scorer.alternative(turn, 1);
            self.advance();
            Verdict { stone: turn.stone, score, alternative, mark: None }
        });
        let mut review = Review { verdicts, imposed: self.imposed };
        self.back_up(&mut review);
        review
    }

    /// A fault rests on two alternatives: the better move, and any better reply than the one that the game had.
    fn look_again(&self, Findings { review, efforts }: &mut Findings) {
        let verdicts = &review.verdicts;
        let is_punishment = |index: usize| {
            let follows_fault = index > 0 && verdicts[index - 1].mark.is_some();
            follows_fault && verdicts[index].best_score() > verdicts[index].score
        };
        let is_wanted = |&index: &usize| {
            verdicts[index].open_score().is_some() && (verdicts[index].mark.is_some() || is_punishment(index))
        };
        let wanted = (0..verdicts.len()).filter(is_wanted).collect();
        let found =
            self.each(wanted, |scorer, index| (index, scorer.alternative(&self.turns[index], SECOND_LOOK)));
        for (index, alternative) in found {
            (review.verdicts[index].alternative, efforts[index]) = (alternative, SECOND_LOOK);
        }
        self.back_up(review);
    }

    /// It has one unit of effort for each move of the game.
    fn find_turning_point(&self, Findings { review, efforts }: &mut Findings) {
        let mut left = self.turns.len() as u32;
        let mut scorer = Scorer::new(self.limits, self.stop).for_series(left.max(1), self.sharing_threads());
        while let Some(index) = most_doubtful(review, efforts, left).filter(|_| !self.stop.is_requested()) {
            efforts[index] = left.min(GROWTH * efforts[index]);
            left -= efforts[index];
            review.verdicts[index].alternative = scorer.alternative(&self.turns[index], efforts[index]);
            self.back_up(review);
            self.advance_to((2 * self.turns.len()).saturating_sub(left as usize));
        }
    }

    /// Works back from the end. A move is worth what the best reply leaves, whether or not the game had that reply.
    fn back_up(&self, review: &mut Review) {
        for index in (0..self.turns.len()).rev().filter(|&index| self.goes_on(index)) {
            review.verdicts[index].score = review.verdicts[index + 1].best_score().for_last_move();
        }
        review.mark_faults();
    }

    fn goes_on(&self, index: usize) -> bool {
        self.turns.get(index + 1).is_some_and(|next| self.turns[index].leads_to(next))
    }

    fn each<T: Send>(&self, indices: Vec<usize>, search: impl Fn(&mut Scorer, usize) -> T + Sync) -> Vec<T> {
        let search = |index| search(&mut Scorer::new(self.limits, self.stop), index);
        if self.threads > 1 {
            indices.into_par_iter().map(search).collect()
        } else {
            indices.into_iter().map(search).collect()
        }
    }

    /// Several threads in one search do not repeat it exactly, so they serve only where time is the limit.
    fn sharing_threads(&self) -> u32 {
        let time = self.limits.move_time.unwrap_or_default().saturating_mul(GROWTH);
        (time.div_duration_f64(SHORTEST_SHARED_SEARCH) as usize).clamp(1, self.threads.max(1)) as u32
    }

    fn advance(&self) {
        if self.half_steps.fetch_add(1, Ordering::Relaxed) % 2 == 1 && !self.stop.is_requested() {
            (self.progress)();
        }
    }

    fn advance_to(&self, half_steps: usize) {
        (self.half_steps.load(Ordering::Relaxed)..half_steps).for_each(|_| self.advance());
    }
}

/// Where a longer search is likeliest to change the losing move: by refuting the saving move, or by finding a later one.
fn most_doubtful(review: &Review, efforts: &[u32], effort_left: u32) -> Option<usize> {
    let first =
        review.saving_move().and(review.losing_move()).map_or(review.imposed, |(number, _)| number - 1);
    let loser = review.loser()?;
    let saving_logit = (SAVING / (1.0 - SAVING)).ln();
    let certainty = |index: usize| {
        let verdict = &review.verdicts[index];
        let score = verdict.open_score().filter(|_| verdict.stone.colour == loser)?;
        let margin = f64::from(score.points()) / f64::from(Score::POINTS_PER_LOGIT) - saving_logit;
        let doubt = if margin < 0.0 { DOUBT_BELOW } else { DOUBT_ABOVE };
        let certainty = f64::from(efforts[index]) * (margin.abs() / doubt).exp2();
        (efforts[index] < effort_left).then_some((index, certainty))
    };
    let candidates = (first..review.verdicts.len()).rev().filter_map(certainty);
    candidates.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
