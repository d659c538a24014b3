//! The commands that make the engine think.

use super::Session;
use crate::engine::{Limits, Strength};
use crate::grid::Point;
use crate::protocol::gomocup::board::Board;
use crate::protocol::gomocup::command::Command;
use crate::protocol::gomocup::commentary::Commentary;
use crate::protocol::link::{Ending, Link};
use crate::protocol::player::{Decision, Player, ending_of};
use crate::protocol::refusal::Refusal;
use crate::prover::Answer;
use crate::solver::Method;
use crate::stopwatch::Stopwatch;

impl Session {
    pub(super) fn play(&mut self, board: &Board, started: &Stopwatch) -> Result<(), Refusal> {
        let limits = self.prepare(started);
        let point = self.decide(board, limits)?;
        self.answer(board, &[point])?;
        self.clock.charge(started.elapsed());
        self.awaits_reply = true;
        Ok(())
    }

    /// A move from the database, the book or a search. Below full strength, the database is left out.
    fn decide(&mut self, board: &Board, limits: Limits) -> Result<Point, Refusal> {
        let Self { link, player, database, detail, .. } = self;
        let is_at_full_strength = player.engine.strength() == Strength::FULL;
        let mut think = |mut limits: Limits| {
            if !limits.analysing
                && let Some(decision) = player.book_move(&board.position, &limits)
            {
                Commentary::new(&link.output, board, *detail, &limits).conclude(&decision);
                return Ok(decision);
            }
            // A request to move with no limit is how Yixin-Board asks for analysis.
            limits.analysing |= ending_of(&limits) == Ending::Unlimited;
            search(player, link, *detail, board, &limits)
        };
        if is_at_full_strength {
            database.decide(&board.position, limits, think)
        } else {
            Ok(think(limits)?.point)
        }
    }

    pub(super) fn analyse(&mut self, lines: usize, started: &Stopwatch) -> Result<(), Refusal> {
        let board = self.board()?.clone();
        let limits = Limits { lines, analysing: true, ..self.prepare(started) };
        let point = self.decide(&board, limits)?;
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

/// Searches, and comments on it in so much `detail`.
pub fn search(
    player: &mut Player,
    link: &Link<Command>,
    detail: u8,
    board: &Board,
    limits: &Limits,
) -> Result<Decision, Refusal> {
    let mut commentary = Commentary::new(&link.output, board, detail, limits);
    let decision =
        player.search(link, &board.position, limits, ending_of(limits), |news| commentary.progress(news));
    decision.inspect(|decision| commentary.conclude(decision)).ok_or_else(Refusal::full_board)
}
