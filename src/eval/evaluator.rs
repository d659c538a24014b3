//! Follows a board, and gives its value and policy on request.
//!
//! The board knows nothing of evaluation. The evaluator catches up with it only when asked, so the forced
//! lines that make up much of a search cost nothing here.

use multiversion::multiversion;

use super::accumulator::Accumulator;
use super::head::Head;
use super::lanes::dot;
use super::network::{CHANNEL_ONE, HIDDEN, LAYER_ONE};
use super::table::{ATTACK, DEFENCE, LOGIT_UNITS_PER_BIT, Role, VALUE_UNITS_PER_POINT, Worth};
use super::{Score, Weights};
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
    /// The network's hidden layer, which the value and the policy share.
    hidden: Option<[i16; HIDDEN]>,
}

pub struct Evaluator<'w, const WORDS: usize> {
    weights: &'w Weights,
    worths: ByColour<&'w [Worth; Combo::INDEX_LIMIT]>,
    network: Option<(Accumulator<'w, WORDS>, &'w Head)>,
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
        frames.push(Frame { key: board.key(), worth, hidden: None });
        let network =
            weights.stages.as_deref().map(|(embedding, head)| (Accumulator::new(embedding, board), head));
        Self { weights, worths, network, frames }
    }

    /// An estimate for the side to move.
    pub fn value(&mut self, board: &Board<WORDS>) -> Score {
        self.catch_up(board);
        let (us, frame) = (board.turn(), &self.frames[board.ply()]);
        let tempo = i32::from(self.weights.table.tempo[Role::of(board.rule(), us) as usize]);
        let linear = (tempo + frame.worth[us].moving() - frame.worth[!us].waiting()) / VALUE_UNITS_PER_POINT;
        let network = self
            .network
            .as_ref()
            .zip(frame.hidden.as_ref())
            .map_or(0, |((_, head), hidden)| head.value(hidden));
        Score::estimate(linear + network)
    }

    /// Writes the logit of a move on each of `cells`.
    pub fn policy(&mut self, board: &Board<WORDS>, cells: &[Cell], logits: &mut [Logit]) {
        self.catch_up(board);
        policy(self, board, cells, logits);
    }

    fn catch_up(&mut self, board: &Board<WORDS>) {
        let mut common = board.ply().min(self.frames.len() - 1);
        while self.frames[common].key != board.key_at(common) {
            common -= 1;
        }
        self.frames.truncate(common + 1);
        (common..board.ply()).for_each(|ply| self.frames.push(self.frame_after(board, ply)));
        if let Some((accumulator, head)) = &mut self.network {
            accumulator.truncate(common);
            for ply in common..board.ply() {
                let mover = if (board.ply() - ply).is_multiple_of(2) { board.turn() } else { !board.turn() };
                accumulator.push(board.step(ply).0.map(|cell| (cell, mover)));
            }
            self.frames[board.ply()].hidden.get_or_insert_with(|| head.hidden(board, accumulator.features()));
        }
    }

    fn frame_after(&self, board: &Board<WORDS>, ply: usize) -> Frame {
        let mut worth = self.frames[ply].worth;
        for change in board.step(ply).1 {
            for colour in Colour::ALL {
                let of = |shape: Shape| self.worths[colour][shape.combo(colour).index()];
                worth[colour] = worth[colour].replace(of(change.before), of(change.after));
            }
        }
        Frame { key: board.key_at(ply + 1), worth, hidden: None }
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl+bmi1+bmi2", "x86_64+avx2+bmi1+bmi2"))]
fn policy<const WORDS: usize>(
    evaluator: &Evaluator<'_, WORDS>,
    board: &Board<WORDS>,
    cells: &[Cell],
    logits: &mut [Logit],
) {
    const DOT_PER_LOGIT_UNIT: i32 = LAYER_ONE * CHANNEL_ONE as i32 / LOGIT_UNITS_PER_BIT;
    let Evaluator { weights, network, frames, .. } = evaluator;
    let entries = ByColour::from_fn(|colour| &weights.table.entries[Role::of(board.rule(), colour) as usize]);
    let us = board.turn();
    for (&cell, logit) in cells.iter().zip(&mut *logits) {
        let urge =
            |colour, urge: usize| Logit::from(entries[colour][board.shape(cell).combo(colour).index()][urge]);
        *logit = urge(us, ATTACK) + urge(!us, DEFENCE);
    }
    for (recent, urges) in board.recent_moves().into_iter().zip(&weights.nearness) {
        let Some(recent) = recent.map(Bitboard::<WORDS>::point) else { continue };
        for (&cell, logit) in cells.iter().zip(&mut *logits) {
            *logit += Logit::from(urges.between(Bitboard::<WORDS>::point(cell), recent));
        }
    }
    if let (Some((accumulator, head)), Some(hidden)) = (network, &frames[board.ply()].hidden) {
        let query = head.query(hidden, us);
        for (&cell, logit) in cells.iter().zip(logits) {
            *logit += dot(&accumulator.features_of(cell).0, &query) >> DOT_PER_LOGIT_UNIT.ilog2();
        }
    }
}
