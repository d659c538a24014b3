//! Turns games into the inputs and targets of training.

use super::game::{Detour, ScoredMove, SelfPlayGame};
use crate::eval::Score;
use crate::eval::network::window::{FACTS, window};
use crate::eval::network::{Numbering, SEGMENT_POINTS, SegmentFinder, threat_bucket};
use crate::eval::table::{Role, nearness};
use crate::game::{Colour, Outcome, Position};
use crate::grid::{Bitboard, Cell, Direction, Point};
use crate::threats::Board;

/// An empty cell. Pairs hold the side to move first.
pub struct CellInputs {
    pub windows: [[u16; 4]; 2],
    pub combos: [u16; 2],
    /// For a move that the policy must rank, its nearness to the last two moves.
    pub nearness: [u8; 2],
    pub lines: [u8; 4],
}

/// The rows that make a segment's channels.
pub type SegmentInputs = [u16; SEGMENT_POINTS + 1];

pub struct Sample {
    pub roles: [Role; 2],
    pub threat_bucket: usize,
    /// The moves to rank, and then the other cells that have a stone in sight.
    pub cells: Box<[CellInputs]>,
    pub moves: usize,
    /// How many lines pass through the cells.
    pub lines: usize,
    /// The promising segments of each side.
    pub segments: [Vec<SegmentInputs>; 2],
    /// Which of the moves the search chose. A lost position has no best move.
    pub best: Option<usize>,
    pub winning_chance: f32,
    /// What the search made of this position alone, without hindsight.
    pub score: Score,
    /// Did the game end in a draw? A detour does not end.
    pub is_drawn: Option<bool>,
}

/// A sample for each position of `game` and its detours in which the search would ask for an evaluation.
///
/// `hindsight` is as in [`FitSettings`](super::fit::FitSettings).
pub fn samples(game: &SelfPlayGame, hindsight: f32) -> Vec<Sample> {
    let of_detour = |detour: &Detour| samples_along(&game.start_of(detour), &detour.moves, None, hindsight);
    let mut samples = samples_along(&game.start(), &game.moves, Some(game.outcome), hindsight);
    samples.extend(game.detours.iter().flat_map(of_detour));
    samples
}

/// Without an `outcome`, hindsight starts from the last score.
fn samples_along(
    start: &Position,
    moves: &[ScoredMove],
    outcome: Option<Outcome>,
    hindsight: f32,
) -> Vec<Sample> {
    let exchange = |turn: Colour, chance: f32| if turn == Colour::Black { chance } else { 1.0 - chance };
    let (mut board, mut samples, mut last_chance) = (Board::<8>::new(start), Vec::new(), 0.5);
    for &(point, points) in moves {
        let score = Score::from_stored(points, 0);
        if board.verdict().is_none() && board.blocks().is_none() {
            samples.push((Sample::new(&mut board, (!score.is_loss()).then_some(point), score), board.turn()));
        }
        last_chance = exchange(board.turn(), score.winning_chance() as f32);
        board.play(Bitboard::<8>::cell(point));
    }
    let mut blacks_chance = match outcome {
        Some(Outcome::Win(winner)) => f32::from(winner == Colour::Black),
        Some(Outcome::Draw) => 0.5,
        None => last_chance,
    };
    for (sample, turn) in samples.iter_mut().rev() {
        if !sample.score.is_decisive() {
            sample.winning_chance += hindsight * (exchange(*turn, blacks_chance) - sample.winning_chance);
        }
        blacks_chance = exchange(*turn, sample.winning_chance);
        sample.is_drawn = outcome.map(|outcome| outcome == Outcome::Draw);
    }
    samples.into_iter().map(|(sample, _)| sample).collect()
}

impl Sample {
    pub fn new(board: &mut Board<8>, best: Option<Point>, score: Score) -> Self {
        let moves = board.legal(board.sensible_moves().1);
        let has_stones =
            |cell: &CellInputs| cell.windows[0].iter().any(|&window| FACTS[usize::from(window)].has_stones);
        let (mut cells, mut numbering) =
            (Vec::with_capacity(board.empty_cells().len()), Numbering::default());
        let mut inputs = |cell| CellInputs::new(board, cell, &mut numbering);
        cells.extend(moves.into_iter().map(&mut inputs));
        cells.extend((board.empty_cells() - moves).into_iter().map(inputs).filter(has_stones));
        Self {
            roles: [board.turn(), !board.turn()].map(|colour| Role::of(board.rule(), colour)),
            threat_bucket: threat_bucket(board),
            cells: cells.into(),
            moves: moves.len(),
            lines: numbering.count(),
            segments: segments(board),
            best: best.and_then(|best| moves.into_iter().position(|cell| cell == Bitboard::<8>::cell(best))),
            winning_chance: score.winning_chance() as f32,
            score,
            is_drawn: None,
        }
    }
}

fn segments(board: &Board<8>) -> [Vec<SegmentInputs>; 2] {
    let finder = SegmentFinder::new(board);
    [board.turn(), !board.turn()].map(|owner| {
        let mut segments = Vec::new();
        finder.for_each(board, owner, |segment| segments.push(segment.rows()));
        segments
    })
}

impl CellInputs {
    fn new(board: &Board<8>, cell: Cell, numbering: &mut Numbering) -> Self {
        let (point, us, facts) = (Bitboard::<8>::point(cell), board.turn(), &*FACTS);
        let black = Direction::ALL.map(|direction| window(board.lines().span(point, direction)) as u16);
        let white = black.map(|window| facts[usize::from(window)].swapped as u16);
        Self {
            windows: if us == Colour::Black { [black, white] } else { [white, black] },
            combos: [us, !us].map(|colour| board.shape(cell).combo(colour).index() as u16),
            // Class 0 is a point's distance from itself, so it is free to mean that there was no such move.
            nearness: board
                .recent_moves()
                .map(|other| other.map_or(0, |other| nearness(point, Bitboard::<8>::point(other)) as u8)),
            lines: numbering.lines_through(point),
        }
    }
}
