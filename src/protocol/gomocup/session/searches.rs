//! The commands that make the engine think.

use super::Session;
use crate::engine::{Limits, Progress};
use crate::grid::Point;
use crate::protocol::gomocup::board::Board;
use crate::protocol::gomocup::command::Pair;
use crate::protocol::gomocup::commentary::Commentary;
use crate::protocol::link::Ending;
use crate::protocol::player::{Decision, Grounds, ending_of};
use crate::protocol::refusal::Refusal;
use crate::prover::{Answer, Method};
use crate::stopwatch::Stopwatch;

/// The stones with which the first player opens a game of swap2.
const OFFERED_STONES: usize = 3;
/// The stones on the board if the second player has passed the decision back.
const RETURNED_STONES: usize = 5;

impl Session {
    pub(super) fn play(&mut self, board: &Board, started: &Stopwatch) -> Result<(), Refusal> {
        let limits = self.prepare(started);
        let decision = match self.player.book_move(&board.position, &limits) {
            Some(decision) => {
                Commentary::new(&self.link.output, board, self.detail, &limits).conclude(&decision);
                decision
            }
            // With no limit, this is how Yixin-Board asks for analysis.
            None => {
                self.search(board, &Limits { analysing: ending_of(&limits) == Ending::Unlimited, ..limits })?
            }
        };
        self.answer(board, &[decision.point])?;
        self.clock.charge(started.elapsed());
        self.awaits_reply = true;
        Ok(())
    }

    pub(super) fn analyse(&mut self, lines: usize, started: &Stopwatch) -> Result<(), Refusal> {
        let board = self.board()?.clone();
        let limits = Limits { lines, analysing: true, ..self.prepare(started) };
        let decision = self.search(&board, &limits)?;
        self.answer(&board, &[decision.point])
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

    pub(super) fn swap2_board(&mut self, pairs: &[Pair], started: &Stopwatch) -> Result<(), Refusal> {
        let empty = self.board()?.emptied();
        if pairs.is_empty() {
            let stones = self.offer(&empty, started)?;
            return self.answer(&empty, &stones);
        }
        let board = empty.after(&empty.points(pairs)?)?;
        match self.move_as_white(&board, started)? {
            Some(point) => self.answer(&board, &[point])?,
            None => {
                self.set_board(board);
                self.say("SWAP");
            }
        }
        Ok(())
    }

    /// The GUI sends no `START` first, so the last game may still be on the board.
    pub(super) fn yixin_swap2_open(&mut self, started: &Stopwatch) -> Result<(), Refusal> {
        let empty = self.board()?.emptied();
        self.clock.new_game();
        let stones = self.offer(&empty, started)?;
        self.set_board(empty.after(&stones)?);
        for ([a, b], number) in stones.iter().map(|&point| empty.axes.pair(point)).zip(1..) {
            self.message(format_args!("SWAP2 MOVE{number} {a} {b}"));
        }
        Ok(())
    }

    /// If the engine takes White, the GUI asks for the move separately.
    pub(super) fn yixin_swap2_choose(&mut self, chance: u8, started: &Stopwatch) -> Result<(), Refusal> {
        let takes_black = self.move_as_white(&self.board()?.clone(), started)?.is_none();
        self.message(format_args!("SWAP2 SWAP{chance} {}", if takes_black { "YES" } else { "NO" }));
        Ok(())
    }

    fn offer(&mut self, empty: &Board, started: &Stopwatch) -> Result<Vec<Point>, Refusal> {
        let limits = self.prepare(started);
        let stones = self.player.level(&self.link, &empty.position, &limits, OFFERED_STONES, 0)?;
        self.clock.charge(started.elapsed());
        Ok(stones)
    }

    /// White's move, or `None` if Black is the better side to take.
    ///
    /// The engine never adds two stones, as the best that they can do is to leave the game level.
    fn move_as_white(&mut self, board: &Board, started: &Stopwatch) -> Result<Option<Point>, Refusal> {
        if ![OFFERED_STONES, RETURNED_STONES].contains(&board.position.stones().len()) {
            return Err(Refusal::error("a side is chosen with three or five stones on the board"));
        }
        let limits = self.prepare(started);
        let Decision { point, grounds } = self.search(board, &limits)?;
        self.clock.charge(started.elapsed());
        let is_worse = matches!(grounds, Grounds::Search(report) if report.score().points() < 0);
        Ok((!is_worse).then_some(point))
    }

    fn search(&mut self, board: &Board, limits: &Limits) -> Result<Decision, Refusal> {
        let mut commentary = Commentary::new(&self.link.output, board, self.detail, limits);
        let progress = |progress: Progress<'_>| commentary.progress(progress);
        let decision = self.player.search(&self.link, &board.position, limits, ending_of(limits), progress);
        decision.inspect(|decision| commentary.conclude(decision)).ok_or_else(Refusal::full_board)
    }

    /// Voices the complaints that were held back, and gives the limits in force.
    fn prepare(&mut self, started: &Stopwatch) -> Limits {
        for complaint in std::mem::take(&mut self.complaints) {
            self.message(format_args!("warning: {}", complaint.reason()));
        }
        let mut limits = Limits { stopwatch: Some(started.clone()), ..self.limits.clone() };
        self.clock.apply_to(&mut limits);
        limits
    }
}
