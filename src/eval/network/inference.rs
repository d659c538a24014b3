//! All that the evaluator asks of the network.

use multiversion::multiversion;

use super::accumulator::{Accumulator, Embedding};
use super::head::Head;
use super::parameters::{CHANNEL_ONE, HIDDEN, LAYER_ONE, Network};
use super::pooling::{SegmentEmbedding, pooled};
use super::segments::SegmentFinder;
use crate::eval::table::LOGIT_UNITS_PER_BIT;
use crate::eval::{Logit, Uncertainty};
use crate::grid::Cell;
use crate::threats::Board;

/// A network's numbers, in the forms that are quickest to read.
pub struct Prepared {
    embedding: Embedding,
    segment_embeddings: [SegmentEmbedding; 2],
    head: Head,
}

impl Prepared {
    pub fn new(network: &Network<i16>) -> Self {
        Self {
            embedding: Embedding::new(network),
            segment_embeddings: network.segment_rows.each_ref().map(SegmentEmbedding::new),
            head: Head::new(network),
        }
    }
}

/// The network at work on one board. Its answers are for the position that it last [followed](Self::follow).
pub struct Inference<'w, const WORDS: usize> {
    accumulator: Accumulator<'w, WORDS>,
    finder: SegmentFinder<WORDS>,
    segment_embeddings: &'w [SegmentEmbedding; 2],
    head: &'w Head,
    /// For each ply of the line, the hidden layer that all outputs share, if it was needed there.
    hidden: Vec<Option<[i16; HIDDEN]>>,
}

impl<'w, const WORDS: usize> Inference<'w, WORDS> {
    pub fn new(Prepared { embedding, segment_embeddings, head }: &'w Prepared, board: &Board<WORDS>) -> Self {
        let hidden = Vec::with_capacity(2 * board.empty_cells().len() + 1);
        Self {
            accumulator: Accumulator::new(embedding, board),
            finder: SegmentFinder::new(board),
            segment_embeddings,
            head,
            hidden,
        }
    }

    /// Catches up with `board`, whose first `common` moves are those that were followed last.
    pub fn follow(&mut self, board: &Board<WORDS>, common: usize) {
        self.accumulator.truncate(common);
        (common..board.ply()).for_each(|ply| self.accumulator.push(board, ply));
        self.hidden.truncate(common + 1);
        self.hidden.resize(board.ply() + 1, None);
        self.hidden[board.ply()].get_or_insert_with(|| {
            let of_segments = pooled(self.segment_embeddings, &self.finder, board);
            self.head.hidden(board, self.accumulator.features(), of_segments)
        });
    }

    /// The network's share of the value, in points, and the value's uncertainty.
    pub fn appraise(&self) -> (i32, Uncertainty) {
        self.head.appraise(self.hidden())
    }

    /// From 0 to 1, if the weights have learned it.
    pub fn draw_chance(&self) -> Option<f64> {
        self.head.draw_logit(self.hidden()).map(|logit| 1.0 / (1.0 + (-logit).exp()))
    }

    /// Adds the network's share to the logit of a move on each of `cells`.
    pub fn add_logits(&self, board: &Board<WORDS>, cells: &[Cell], logits: &mut [Logit]) {
        add_logits(self, board, cells, logits);
    }

    fn hidden(&self) -> &[i16; HIDDEN] {
        self.hidden.last().and_then(Option::as_ref).expect("a position was followed")
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl+bmi1+bmi2", "x86_64+avx2+bmi1+bmi2"))]
fn add_logits<const WORDS: usize>(
    inference: &Inference<'_, WORDS>,
    board: &Board<WORDS>,
    cells: &[Cell],
    logits: &mut [Logit],
) {
    const DOT_PER_LOGIT_UNIT: i32 = LAYER_ONE * CHANNEL_ONE as i32 / LOGIT_UNITS_PER_BIT;
    let query = inference.head.query(inference.hidden(), board.turn());
    inference.accumulator.products(&query, cells, |index, product| {
        logits[index] += product >> DOT_PER_LOGIT_UNIT.ilog2();
    });
}
