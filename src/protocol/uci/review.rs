//! `review`: the verdicts on the game that is loaded.

use super::Session;
use super::go::Go;
use crate::engine::Limits;
use crate::game::Colour;
use crate::protocol::link::Ending;
use crate::protocol::player::ending_of;
use crate::protocol::refusal::Refusal;
use crate::review::Reviewer;
use crate::stopwatch::Stopwatch;

impl Session {
    pub(super) fn review(&self, go: &Go, arrived: Stopwatch) -> Result<(), Refusal> {
        let record = self.shelf.record()?;
        let asked = go.limits(&record.position(0), Colour::Black)?;
        let limits = Limits { clock: None, stopwatch: Some(arrived), ..asked };
        if ending_of(&limits) != Ending::Limited {
            return Err(Refusal::error("a review needs a movetime, a depth or nodes"));
        }
        let (reviewer, output) = (Reviewer::new(record), &self.link.output);
        let tell = |done| output.line(format_args!("info review {done} of {}", reviewer.move_count()));
        let review = self.link.think(Ending::Limited, |stop| reviewer.run_in_turn(&limits, stop, tell));
        let Some(review) = review.map_err(|reason| Refusal::error(format!("the review failed: {reason}")))?
        else {
            self.say("reviewed stopped");
            return Ok(());
        };
        for (number, assessment) in review.assessments().iter().enumerate() {
            let fault = number.checked_sub(1).and_then(|index| review.verdicts[index].fault());
            let advice = fault.map(|(mark, line)| {
                let moves = record.size().names(&line.moves).join(" ");
                format!(" mark {} better {moves}", mark.name().replace(' ', "-"))
            });
            let (chances, advice) = (assessment.chances, advice.unwrap_or_default());
            self.say(format_args!("verdict {number} black {chances:.4}{advice}"));
        }
        if let Some(loser) = review.loser().filter(|_| review.saving_move().is_none()) {
            self.say(format_args!("info review unsaved {}", loser.name()));
        }
        self.say(format_args!("reviewed {}", review.verdicts.len()));
        Ok(())
    }
}
