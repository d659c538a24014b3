//! The moves that the root chooses among.

use super::Line;
use super::move_picker::MovePicker;
use super::worker::{Pv, Worker};
use crate::eval::Score;
use crate::game::Position;
use crate::grid::{Bitboard, Cell, Point, Symmetry};
use crate::threats::{Threat, Verdict};

#[derive(Clone)]
pub struct RootMove {
    pub cell: Cell,
    /// The moves that are mirror images of this one, and so need no search of their own.
    pub mirrors: Vec<Point>,
    pub surprise: i32,
    /// Its last exact score, or else the last bound on it.
    pub score: Score,
    pub pv: Pv,
    /// A win, or a loss that the prover has found. It stands until the search finds a quicker one.
    pub proved: Option<(Score, Pv)>,
    /// The most nodes that the prover has been given to refute it.
    pub refutation_nodes: u64,
    pub is_refuted: bool,
    /// It has not been searched yet in this pass over the moves.
    pub is_pending: bool,
}

impl RootMove {
    pub fn new(cell: Cell, mirrors: Vec<Point>, surprise: i32, score: Score) -> Self {
        Self {
            cell,
            mirrors,
            surprise,
            score,
            pv: Pv::from_iter([cell]),
            proved: None,
            refutation_nodes: 0,
            is_refuted: false,
            is_pending: true,
        }
    }

    pub fn line<const WORDS: usize>(&self, draw_chance: Option<f64>) -> Line {
        let moves = self.pv.iter().copied().map(Bitboard::<WORDS>::point).collect();
        let draw_permille = draw_chance.map(|chance| (1000.0 * chance).round() as u16);
        Line { score: self.score, moves, mirrors: self.mirrors.clone(), draw_permille }
    }
}

/// The moves that the root may play, and which of them are mirror images of each other.
pub struct Allowed<const WORDS: usize> {
    pub cells: Bitboard<WORDS>,
    /// The symmetries that leave the position as it is.
    symmetries: Vec<Symmetry>,
}

impl<const WORDS: usize> Allowed<WORDS> {
    /// The legal moves that are not excluded. If there is none, then all legal moves, or else all empty cells.
    pub fn new(worker: &mut Worker<'_, WORDS>) -> Self {
        let (job, empty) = (&worker.shared.job, worker.board.empty_cells());
        let (legal, size) = (worker.board.legal(empty), job.position.size());
        let excluded = job.limits.excluded.iter().copied().filter(|&point| size.contains(point));
        let wanted = legal - excluded.map(Bitboard::<WORDS>::cell).collect();
        Self {
            cells: [wanted, legal].into_iter().find(|cells| !cells.is_empty()).unwrap_or(empty),
            symmetries: job.position.symmetries().collect(),
        }
    }

    /// The other allowed moves that are mirror images of `cell`.
    pub fn mirrors(&self, position: &Position, cell: Cell) -> Vec<Point> {
        let others = self.images(position, cell) - Bitboard::single(cell);
        others.into_iter().map(Bitboard::<WORDS>::point).collect()
    }

    fn images(&self, position: &Position, cell: Cell) -> Bitboard<WORDS> {
        let image = |symmetry: &Symmetry| symmetry.apply(Bitboard::<WORDS>::point(cell), position.size());
        self.cells & self.symmetries.iter().map(image).map(Bitboard::<WORDS>::cell).collect()
    }

    /// How many of `cells` are left when mirror images count once.
    fn distinct(&self, position: &Position, cells: Bitboard<WORDS>) -> usize {
        cells.into_iter().filter(|&cell| (self.images(position, cell) & cells).first() == Some(cell)).count()
    }
}

/// The root's moves, likeliest first, with one for each set of mirror images.
pub fn root_moves<const WORDS: usize>(
    worker: &mut Worker<'_, WORDS>,
    allowed: &Allowed<WORDS>,
) -> Vec<RootMove> {
    let (job, verdict) = (&worker.shared.job, worker.board.verdict());
    let score = match verdict {
        Some(verdict) => worker.score_of(verdict),
        None => worker.predict().eval(),
    };
    let tt_move = match verdict {
        Some(Verdict::Win { first_move, .. }) => Some(first_move),
        _ => job.tt.probe(worker.board.key(), 0).and_then(|entry| entry.best_move),
    };
    let mut picker = MovePicker::new(candidate_moves(worker, allowed), tt_move, worker.contexts());
    let (mut moves, mut covered) = (Vec::new(), Bitboard::EMPTY);
    while let Some(pick) = picker.next(worker) {
        if !covered.contains(pick.cell) {
            covered |= allowed.images(job.position, pick.cell);
            moves.push(RootMove::new(
                pick.cell,
                allowed.mirrors(job.position, pick.cell),
                pick.surprise,
                score,
            ));
        }
    }
    moves
}

/// The moves worth a search. Wider sets are added until there are enough for the lines asked for.
fn candidate_moves<const WORDS: usize>(
    worker: &Worker<'_, WORDS>,
    allowed: &Allowed<WORDS>,
) -> Bitboard<WORDS> {
    let (job, board, us) = (&worker.shared.job, &worker.board, worker.board.turn());
    let centre = Bitboard::<WORDS>::cell(job.position.size().centre());
    let (sensible, near) = if job.position.stones().is_empty() {
        (Bitboard::single(centre), board.neighbours(centre))
    } else {
        (board.sensible_moves().1, board.candidates())
    };
    // A lost game is still played on as a person would: by blocking one of the fives.
    let (fives, blocks) = (board.cells(us, Threat::Five), board.cells(!us, Threat::Five));
    let mut moves = Bitboard::EMPTY;
    for wider in [fives, sensible, blocks, board.cells(!us, Threat::WinningFour), near, allowed.cells] {
        moves |= wider & allowed.cells;
        if allowed.distinct(job.position, moves) >= job.limits.lines.max(1) {
            break;
        }
    }
    moves
}
