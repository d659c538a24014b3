//! The commands that make the engine think.

use super::Session;
use crate::engine::{Limits, Progress};
use crate::protocol::gomocup::board::Board;
use crate::protocol::gomocup::commentary::Commentary;
use crate::protocol::link::Ending;
use crate::protocol::player::{Decision, ending_of};
use crate::protocol::refusal::Refusal;
use crate::prover::{Answer, Method};
use crate::stopwatch::Stopwatch;

impl Session {
    pub(super) fn play(&mut self, board: &Board, started: &Stopwatch) -> Result<(), Refusal> {
        let limits = self.prepare(started);
        let point = self.decide_with_study(board, limits, |session, limits| session.decide(board, limits))?;
        self.answer(board, &[point])?;
        self.clock.charge(started.elapsed());
        self.awaits_reply = true;
        Ok(())
    }

    fn decide(&mut self, board: &Board, limits: Limits) -> Result<Decision, Refusal> {
        let Some(decision) = self.player.book_move(&board.position, &limits) else {
            // With no limit, this is how Yixin-Board asks for analysis.
            return self
                .search(board, &Limits { analysing: ending_of(&limits) == Ending::Unlimited, ..limits });
        };
        Commentary::new(&self.link.output, board, self.detail, &limits).conclude(&decision);
        Ok(decision)
    }

    pub(super) fn analyse(&mut self, lines: usize, started: &Stopwatch) -> Result<(), Refusal> {
        let board = self.board()?.clone();
        let limits = Limits { lines, analysing: true, ..self.prepare(started) };
        let point =
            self.decide_with_study(&board, limits, |session, limits| session.search(&board, &limits))?;
        self.answer(&board, &[point])
    }

    pub(super) fn balance(&mut self, stones: usize, lead: i32, started: &Stopwatch) -> Result<(), Refusal> {
        let board = self.board()?.clone();
        let limits = Limits { analysing: true, ..self.prepare(started) };
        let points = self.player.level(&self.link, &board.position, &limits, stones, lead)?;
        self.answer(&board, &points)
    }

    pub(super) fn solve(&mut self, method: Method, started: &Stopwatch) -> Result<(), Refusal> {
        let (board, limits) = (self.board()?.clone(), self.prepare(started));
        let solution = match self.player.prove(&self.link, &board.position, &limits, method)? {
            Answer::Win(proof) => format!("SOLUTION win {}", board.axes.write(&proof.main_line())),
            other => format!("SOLUTION {}", other.name()),
        };
        if self.is_yixin_board {
            self.message(solution)
        } else {
            self.say(solution)
        }
        Ok(())
    }

    pub(super) fn search(&mut self, board: &Board, limits: &Limits) -> Result<Decision, Refusal> {
        let mut commentary = Commentary::new(&self.link.output, board, self.detail, limits);
        let progress = |progress: Progress<'_>| commentary.progress(progress);
        let decision = self.player.search(&self.link, &board.position, limits, ending_of(limits), progress);
        decision.inspect(|decision| commentary.conclude(decision)).ok_or_else(Refusal::full_board)
    }

    /// Prints the warnings about earlier `INFO` lines, and returns the limits in force.
    pub(super) fn prepare(&mut self, started: &Stopwatch) -> Limits {
        for complaint in std::mem::take(&mut self.complaints) {
            self.message(format_args!("warning: {}", complaint.reason()));
        }
        let mut limits = Limits { stopwatch: Some(started.clone()), ..self.limits.clone() };
        self.clock.apply_to(&mut limits);
        limits
    }
}
