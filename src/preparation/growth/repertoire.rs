//! Grows a study under an opening rule: first the best choices at each step, and then the play that follows them.

use std::sync::Arc;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::grower::GrowthProgress;
use super::study::StudyGrowth;
use crate::engine::{Engine, Limits};
use crate::game::Position;
use crate::game::opening::{Action, Opening, Step};
use crate::preparation::lead::then;
use crate::preparation::ranking::{OpeningChoice, opening_choices};
use crate::stop::Stop;
use crate::study::view::after;
use crate::study::{Study, StudyError};

/// What [`StudyGrowth::run_repertoire`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repertoire {
    /// The choices at its start, best first.
    pub choices: Vec<OpeningChoice>,
    /// The number of new searches of positions after the opening.
    pub searches: usize,
}

impl StudyGrowth {
    /// Grows from `opening`, in place of [`start`](Self::start), by its rule.
    ///
    /// At each step it follows the best [`lines`](Self::lines) of the [choices](opening_choices), and every offer. A
    /// choice of stones gets a comment with its chances, since they are not those of the stones alone. The positions
    /// in which the opening ends are then grown as [`run`](Self::run) grows one.
    pub fn run_repertoire(
        &self,
        opening: &Opening,
        study: &Study,
        stop: &Stop,
        progress: impl FnMut(GrowthProgress) + Send,
    ) -> Result<Repertoire, StudyError> {
        let (mut stage, mut ends, mut first) = (vec![opening.clone()], Vec::new(), None);
        while !stage.is_empty() {
            let tables: Vec<_> = stage.par_iter().map(|opening| self.choices(opening, stop)).collect();
            if stop.is_requested() {
                break;
            }
            let mut next = Vec::new();
            for (opening, choices) in stage.iter().zip(&tables) {
                let (openings, positions) = self.keep_choices(opening, choices, study)?;
                next.extend(openings);
                ends.extend(positions);
            }
            first = first.or(tables.into_iter().next());
            stage = next;
        }
        Ok(Repertoire {
            choices: first.unwrap_or_default(),
            searches: self.run_from(&ends, study, stop, progress)?,
        })
    }

    fn choices(&self, opening: &Opening, stop: &Stop) -> Vec<OpeningChoice> {
        let mut engine = Engine::new();
        engine.set_weights(Arc::clone(&self.weights));
        opening_choices(
            &mut engine,
            opening,
            &Limits { lines: self.lines, ..Limits::nodes(self.nodes) },
            stop,
        )
    }

    /// Notes the choices in the study. It returns the openings that go on from them, and the positions where others end.
    fn keep_choices(
        &self,
        opening: &Opening,
        choices: &[OpeningChoice],
        study: &Study,
    ) -> Result<(Vec<Opening>, Vec<Position>), StudyError> {
        let (mut edit, mut openings, mut ends) = (study.edit()?, Vec::new(), Vec::new());
        let followed = match opening.step() {
            Some(Step::Offer) => opening.offer_count().unwrap_or_default() - opening.offers().len(),
            Some(Step::Count(_)) => 1,
            _ => choices.len(),
        };
        // A swap leads to the same stones as staying does.
        let choices = choices.iter().filter(|choice| choice.actions != [Action::Swap]).take(followed);
        for (rank, choice) in (1..).zip(choices) {
            let next = opening.after(&choice.actions).expect("a choice is legal");
            let (position, details) = match choice.actions[0] {
                Action::Offer(point) => {
                    (after(opening.position(), point), format!(", offer {rank} of {followed}"))
                }
                _ => (next.position().clone(), details_of(choice, opening)),
            };
            edit.add_path(&position)?;
            if position != *opening.position() && opening.step().is_some() {
                let start = format!("By {}: ", opening.rule());
                let summary = format!("{start}{:.0}%{details}", 100.0 * choice.score.winning_chance());
                edit.change(&position, |note| replace_summary(&mut note.comment, &start, &summary))?;
            }
            match next.step() {
                None => ends.push(position),
                Some(_) if matches!(choice.actions[0], Action::Offer(_)) => ends.push(position),
                Some(Step::Swap(None)) => match then(&next, Action::Stay) {
                    stayed if stayed.step().is_some() => openings.push(stayed),
                    _ => ends.push(position),
                },
                Some(_) => openings.push(next),
            }
        }
        edit.commit()?;
        Ok((openings, ends))
    }
}

/// The number of offers and the opponent's answer. They name no point, so they hold in every orientation.
fn details_of(choice: &OpeningChoice, opening: &Opening) -> String {
    let size = opening.position().size();
    let count = choice.actions.iter().find(|action| matches!(action, Action::Count(_)));
    let count = count.map(|count| format!(", {}", count.name(size)));
    let answer = choice.is_swapped().map(|_| format!(", then {}", choice.line[0].name(size)));
    count.into_iter().chain(answer).collect()
}

/// Puts `summary` first in `comment`, in place of an earlier one. A user's own line may `start` alike, but has no percentage.
fn replace_summary(comment: &mut String, start: &str, summary: &str) {
    let is_summary = |line: &str| {
        let percent = line.strip_prefix(start).and_then(|rest| rest.split(',').next()?.strip_suffix('%'));
        percent.is_some_and(|percent| percent.parse::<u8>().is_ok())
    };
    let others = comment.split('\n').filter(|line| !comment.is_empty() && !is_summary(line));
    *comment = [summary].into_iter().chain(others).collect::<Vec<_>>().join("\n");
}
