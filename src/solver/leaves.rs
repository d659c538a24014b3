//! The work that one thread does on the fast board: all that can be settled without the engine.

use arrayvec::ArrayVec;

use super::strategies::Strategies;
use crate::eval::{Evaluator, Weights};
use crate::game::{Colour, Position};
use crate::grid::{Bitboard, Cell, Point};
use crate::proof::StepId;
use crate::prover::{Budget, Prover, Shortage, legal_blocks};
use crate::threats::Threat;

/// A strategy up to this weight is replayed in a sweep. A heavier one is a job for each reply.
const MOST_SWEPT_WEIGHT: f32 = 1000.0;
const KILLERS_PER_REPLY: usize = 4;
const KILLERS_PER_SWEEP: usize = 16;

pub struct Leaves<'a, const WORDS: usize> {
    /// It has the board, the count of nodes, and the search by fours.
    pub prover: Prover<'a, WORDS>,
    pub evaluator: Evaluator<'a, WORDS>,
    pub strategies: &'a Strategies<WORDS>,
    pub killers: &'a mut Killers,
}

/// The strategies that have won most lately, the latest first.
#[derive(Clone, Default)]
pub struct Recent<const COUNT: usize>(pub ArrayVec<StepId, COUNT>);

/// For each reply and for the pass, what has lately beaten it, in whatever position.
pub struct Killers(Vec<Recent<KILLERS_PER_REPLY>>);

/// The replies to one move, after a try at each.
#[derive(Default)]
pub struct Sweep {
    pub beaten: Vec<(Point, StepId)>,
    /// The others, each with the attacker's eval after it, the hardest first.
    pub open: Vec<(Point, i32)>,
}

/// What the defender faces.
pub enum Facing {
    /// It wins at once.
    OwnFive,
    Four,
    /// Neither, so the attacker must beat a pass.
    Nothing,
}

impl<const COUNT: usize> Recent<COUNT> {
    pub fn put_first(&mut self, id: StepId) {
        self.0.retain(|&mut other| other != id);
        self.0.truncate(COUNT - 1);
        self.0.insert(0, id);
    }
}

impl Killers {
    pub fn new() -> Self {
        Self(vec![Recent::default(); Cell::COUNT + 1])
    }

    pub fn of(&mut self, reply: Option<Cell>) -> &mut Recent<KILLERS_PER_REPLY> {
        &mut self.0[reply.map_or(Cell::COUNT, Cell::index)]
    }
}

impl Facing {
    pub fn in_position(position: &Position) -> Self {
        let has_five = |colour| position.empty_points().any(|point| position.would_win(point, colour));
        match (has_five(position.turn()), has_five(!position.turn())) {
            (true, _) => Self::OwnFive,
            (false, true) => Self::Four,
            (false, false) => Self::Nothing,
        }
    }
}

impl<'a, const WORDS: usize> Leaves<'a, WORDS> {
    pub fn new(
        (position, attacker): (&Position, Colour),
        budget: Budget<'a>,
        weights: &'a Weights,
        strategies: &'a Strategies<WORDS>,
        killers: &'a mut Killers,
    ) -> Self {
        let prover = Prover { attacker, ..Prover::new(position, budget) };
        Self { evaluator: Evaluator::new(weights, &prover.board), prover, strategies, killers }
    }

    /// Tries each reply but the `skipped` ones: with the `fallback`, which beats a pass, and then with a short search.
    pub fn sweep(&mut self, fallback: Option<StepId>, skipped: Bitboard<WORDS>) -> Result<Sweep, Shortage> {
        let replies = match fallback {
            Some(fallback) => self.replies_against(fallback, Bitboard::EMPTY),
            None => legal_blocks(&mut self.prover.board).expect("only a four needs no fallback"),
        };
        let (mut sweep, mut siblings) = (Sweep::default(), Recent::<KILLERS_PER_SWEEP>::default());
        for reply in replies - skipped {
            let point = Bitboard::<WORDS>::point(reply);
            self.after(Some(reply), |leaves| {
                if let Some(fallback) = leaves.first_to_win(fallback.as_slice(), MOST_SWEPT_WEIGHT)? {
                    sweep.beaten.push((point, fallback));
                } else if let Some(win) = leaves.win_by_threats(Some(reply), &siblings.0)? {
                    siblings.put_first(win);
                    sweep.beaten.push((point, win));
                } else {
                    sweep.open.push((point, leaves.eval()));
                }
                Ok(())
            })?;
        }
        sweep.open.sort_by_key(|&(_, eval)| eval);
        Ok(sweep)
    }

    /// The eval for the attacker, who is to move. The network has not learned fours, so it looks past the block.
    pub fn eval(&mut self) -> i32 {
        let board = &mut self.prover.board;
        let Some(block) = board.cells(!board.turn(), Threat::Five).first() else {
            return self.evaluator.evaluate(board).0.points();
        };
        -crate::prover::after(board, block, |board| self.evaluator.evaluate(board).0.points())
    }

    /// Plays `cell` or passes, calls `look`, and takes the move back.
    #[inline]
    pub fn after<T>(&mut self, cell: Option<Cell>, look: impl FnOnce(&mut Self) -> T) -> T {
        match cell {
            Some(cell) => self.prover.board.play(cell),
            None => self.prover.board.pass(),
        }
        let seen = look(self);
        self.prover.board.undo();
        seen
    }
}
