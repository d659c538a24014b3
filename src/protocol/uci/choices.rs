//! `choices`: what the opening rule lets the player do, best first.

use super::go::Go;
use super::{Session, value};
use crate::engine::Limits;
use crate::game::opening::Action;
use crate::protocol::link::Ending;
use crate::protocol::player::ending_of;
use crate::protocol::refusal::Refusal;
use crate::stopwatch::Stopwatch;

impl Session {
    pub(super) fn choices(&mut self, go: &Go, arrived: Stopwatch) -> Result<(), Refusal> {
        let opening =
            self.game.unfinished_opening().ok_or_else(|| Refusal::error("no opening is under way"))?;
        // `MultiPV` is 1 unless the client has asked for a number of lines.
        let limits =
            Limits { lines: if self.lines > 1 { self.lines } else { 0 }, ..self.limits(go, arrived)? };
        if ending_of(&limits) != Ending::Limited {
            return Err(Refusal::error("choices need a movetime, a depth or nodes"));
        }
        let (choices, size) = (self.player.choices(&self.link, opening, &limits)?, opening.position().size());
        for choice in &choices {
            let line = format!(
                "choice {} score {} chance {:.4} then {}",
                Action::names(&choice.actions, size),
                value(choice.score),
                choice.score.winning_chance(),
                Action::names(&choice.line, size)
            );
            self.say(line.trim_end());
        }
        self.say(format_args!("choices {}", choices.len()));
        Ok(())
    }
}
