//! Follows a board, and gives its value and policy on request.
//!
//! The board knows nothing of evaluation. The evaluator catches up with it only when asked, so the forced
//! lines that make up much of a search cost nothing here.

use super::network::Inference;
use super::table::{ATTACK, DEFENCE, Role, VALUE_UNITS_PER_POINT, Worth};
use super::{Score, Uncertainty, Weights};
use crate::game::zobrist::Key;
use crate::game::{ByColour, Colour};
use crate::grid::{Bitboard, Cell};
use crate::threats::{Board, Combo, Shape};

/// How strongly the policy favours a move: the logarithm of its odds, up to a constant for the position.
pub type Logit = i32;

/// What the evaluator knew at one ply.
#[derive(Clone, Copy)]
struct Frame {
    key: Key,
    /// Each side's table values, summed over the empty cells.
    worth: ByColour<Worth>,
}

pub struct Evaluator<'w, const WORDS: usize> {
    weights: &'w Weights,
    worths: ByColour<&'w [Worth; Combo::INDEX_LIMIT]>,
    network: Option<Inference<'w, WORDS>>,
    /// One frame for each ply of the line that was evaluated last. The first is never dropped.
    frames: Vec<Frame>,
}

impl<'w, const WORDS: usize> Evaluator<'w, WORDS> {
    /// An evaluator for a `board` that was just set up, and for the lines played on it.
    pub fn new(weights: &'w Weights, board: &Board<WORDS>) -> Self {
        assert_eq!(board.ply(), 0, "the evaluator must see every move");
        let worths = ByColour::from_fn(|colour| &weights.worths[Role::of(board.rule(), colour) as usize]);
        let worth = ByColour::from_fn(|colour| {
            let cells = board
                .empty_cells()
                .into_iter()
                .map(|cell| worths[colour][board.shape(cell).combo(colour).index()]);
            cells.fold(Worth::default(), |sum, worth| sum.replace(Worth::default(), worth))
        });
        let mut frames = Vec::with_capacity(2 * board.empty_cells().len() + 1);
        frames.push(Frame { key: board.key(), worth });
        let network = weights.prepared.as_deref().map(|prepared| Inference::new(prepared, board));
        Self { weights, worths, network, frames }
    }

    /// An estimate for the side to move.
    pub fn value(&mut self, board: &Board<WORDS>) -> Score {
        self.appraise(board).0
    }

    /// The [`value`](Self::value), and how far it can be trusted.
    pub fn appraise(&mut self, board: &Board<WORDS>) -> (Score, Uncertainty) {
        self.catch_up(board);
        let (us, frame) = (board.turn(), &self.frames[board.ply()]);
        let tempo = i32::from(self.weights.table.tempo[Role::of(board.rule(), us) as usize]);
        let linear = (tempo + frame.worth[us].moving() - frame.worth[!us].waiting()) / VALUE_UNITS_PER_POINT;
        let (points, uncertainty) = self.network.as_ref().map(Inference::appraise).unwrap_or_default();
        (Score::estimate(linear + points), uncertainty)
    }

    /// The chance that the game is drawn, from 0 to 1, if the weights have learned it.
    pub fn draw_chance(&mut self, board: &Board<WORDS>) -> Option<f64> {
        self.catch_up(board);
        self.network.as_ref()?.draw_chance()
    }

    /// Writes the logit of a move on each of `cells`.
    pub fn policy(&mut self, board: &Board<WORDS>, cells: &[Cell], logits: &mut [Logit]) {
        self.catch_up(board);
        let (us, weights) = (board.turn(), self.weights);
        let [ours, theirs] =
            [us, !us].map(|colour| &weights.table.entries[Role::of(board.rule(), colour) as usize]);
        let [last, earlier] = [0, 1]
            .map(|age| weights.nearness[age].around(board.recent_moves()[age].map(Bitboard::<WORDS>::point)));
        for (&cell, logit) in cells.iter().zip(&mut *logits) {
            let (point, combo) =
                (Bitboard::<WORDS>::point(cell), |colour| board.shape(cell).combo(colour).index());
            let terms = [ours[combo(us)][ATTACK], theirs[combo(!us)][DEFENCE], last(point), earlier(point)];
            *logit = terms.into_iter().map(Logit::from).sum();
        }
        if let Some(network) = &self.network {
            network.add_logits(board, cells, logits);
        }
    }

    fn catch_up(&mut self, board: &Board<WORDS>) {
        let mut common = board.ply().min(self.frames.len() - 1);
        while self.frames[common].key != board.key_at(common) {
            common -= 1;
        }
        self.frames.truncate(common + 1);
        (common..board.ply()).for_each(|ply| self.frames.push(self.frame_after(board, ply)));
        if let Some(network) = &mut self.network {
            network.follow(board, common);
        }
    }

    fn frame_after(&self, board: &Board<WORDS>, ply: usize) -> Frame {
        let mut worth = self.frames[ply].worth;
        for change in board.step(ply).changes {
            for colour in Colour::ALL {
                let of = |shape: Shape| self.worths[colour][shape.combo(colour).index()];
                worth[colour] = worth[colour].replace(of(change.before), of(change.after));
            }
        }
        Frame { key: board.key_at(ply + 1), worth }
    }
}
