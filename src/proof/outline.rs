//! The top of a large proof, for a book: the moves that a search would be slowest to find.

use super::check::work_of;
use super::{Answers, Builder, Proof, Step, StepId};

impl Proof {
    /// The steps with the most defences below them, in at most `bytes` of text if one step fits.
    ///
    /// [`attack_in`](Self::attack_in) gives only winning moves from it, but it ends early, and so does not verify.
    /// The attacker must be to move.
    #[doc(hidden)]
    pub fn outline(&self, bytes: usize) -> Self {
        let area = self.position.size().area();
        let work = self.measure(|answers, work| work_of(answers, work, area));
        let mut thresholds = work.clone();
        thresholds.sort_by(f64::total_cmp);
        let above = |least: f64| self.with_only(|id| work[id as usize] >= least);
        let first_to_fit = thresholds.partition_point(|&least| above(least).to_string().len() > bytes);
        above(thresholds.get(first_to_fit).copied().unwrap_or(f64::INFINITY))
    }

    /// A step that is not kept is cut down to its move, if its reply would otherwise meet a fallback that is.
    fn with_only(&self, is_kept: impl Fn(StepId) -> bool) -> Self {
        let (mut builder, mut ids) = (Builder::default(), vec![0; self.steps.len()]);
        for (index, Step { attack, answers }) in self.steps.iter().enumerate().rev() {
            let mut kept = Answers::default();
            if is_kept(index as StepId) {
                kept.fallback = answers.fallback.filter(|&next| is_kept(next));
                let is_needed = |&&(_, next): &&(_, StepId)| is_kept(next) || kept.fallback.is_some();
                kept.branches = answers.branches.iter().filter(is_needed).copied().collect();
                let has_answer = |&&(_, image): &&(_, _)| kept.to(image).is_some();
                kept.mirrors = answers.mirrors.iter().filter(has_answer).copied().collect();
            }
            ids[index] =
                builder.add(Step { attack: *attack, answers: kept.renumbered(|next| ids[next as usize]) });
        }
        builder.finish(self.position.clone(), ids[0])
    }
}
