//! The linear part of the model: a few numbers for each combo, summed over the empty cells.

use crate::eval::role::Role;
use crate::eval::{LOGIT_UNITS_PER_BIT, Logit};
use crate::game::Colour;
use crate::grid::{Bitboard, Cell, Point};
use crate::threats::{Board, Combo, Pattern};

const UNITS_PER_POINT: i32 = 8;
/// The distances along one axis that [`nearness`] tells apart.
const DISTANCES: usize = 7;

/// The four numbers of a combo: its worth when its owner is to move and when the opponent is, and the logit of each one's move there.
const MOVING: usize = 0;
const WAITING: usize = 1;
const ATTACK: usize = 2;
const DEFENCE: usize = 3;

pub struct Table {
    /// By role, and then by combo.
    pub entries: Vec<i16>,
    /// By role, the worth of being the side to move.
    pub tempo: Vec<i16>,
    /// The logit of a move near the last move, and then near the one before it.
    pub nearness: Vec<i16>,
}

impl Table {
    /// The lengths of the fields.
    pub const LENGTHS: [usize; 3] =
        [Role::COUNT * Combo::INDEX_LIMIT * 4, Role::COUNT, 2 * DISTANCES * DISTANCES];

    /// Rough weights set by reasoning alone, good enough to play the first games that training needs.
    pub fn untrained() -> Self {
        let mut entries = vec![[0; 4]; Combo::INDEX_LIMIT];
        for (entry, patterns) in entries.iter_mut().zip(Combo::all()) {
            // Lines that cross are worth more than the same lines apart.
            let [_, third, second, best] = patterns.map(promise);
            let worth = best + second + third + (best * second + second * third) / 8.0;
            let value = |factor: f32| (worth.min(150.0) * factor * UNITS_PER_POINT as f32) as i16;
            let logit = |factor: f32| (worth.sqrt() * factor * LOGIT_UNITS_PER_BIT as f32) as i16;
            *entry = [value(0.7), value(0.5), logit(0.9), logit(0.65)];
        }
        let nearness: Vec<_> =
            (0..DISTANCES * DISTANCES).map(|class| -12 * (class / DISTANCES) as i16).collect();
        Self {
            entries: entries.as_flattened().repeat(Role::COUNT),
            tempo: vec![0; Role::COUNT],
            nearness: nearness.repeat(2),
        }
    }

    pub fn points<const WORDS: usize>(&self, board: &Board<WORDS>) -> i32 {
        let us = board.turn();
        let worth = |cell| self.entry(board, cell, us, MOVING) - self.entry(board, cell, !us, WAITING);
        let tempo = i32::from(self.tempo[Role::of(board.rule(), us) as usize]);
        (tempo + board.empty_cells().into_iter().map(worth).sum::<i32>()) / UNITS_PER_POINT
    }

    pub fn logit<const WORDS: usize>(&self, board: &Board<WORDS>, cell: Cell) -> Logit {
        let (us, point) = (board.turn(), Bitboard::<WORDS>::point);
        let recent = board.recent_moves().into_iter().zip(self.nearness.chunks(DISTANCES * DISTANCES));
        let near = recent.filter_map(|(other, logits)| Some(logits[nearness(point(cell), point(other?))]));
        self.entry(board, cell, us, ATTACK)
            + self.entry(board, cell, !us, DEFENCE)
            + near.map(Logit::from).sum::<Logit>()
    }

    fn entry<const WORDS: usize>(
        &self,
        board: &Board<WORDS>,
        cell: Cell,
        owner: Colour,
        which: usize,
    ) -> i32 {
        let (role, combo) = (Role::of(board.rule(), owner) as usize, board.shape(cell).combo(owner).index());
        self.entries[(role * Combo::INDEX_LIMIT + combo) * 4 + which].into()
    }
}

/// The class of the offset between two points, which is the same under every symmetry of the board.
fn nearness(a: Point, b: Point) -> usize {
    let [dx, dy] =
        [a.x.abs_diff(b.x), a.y.abs_diff(b.y)].map(|distance| usize::from(distance).min(DISTANCES - 1));
    dx.max(dy) * DISTANCES + dx.min(dy)
}

/// Roughly, the points that the chance to make `pattern` is worth.
fn promise(pattern: Pattern) -> f32 {
    match pattern {
        Pattern::Dead | Pattern::One | Pattern::OpenOne | Pattern::Foul => 0.0,
        Pattern::Two => 1.0,
        Pattern::OpenTwo => 3.0,
        Pattern::WideTwo => 4.0,
        Pattern::WidestTwo | Pattern::Three => 5.0,
        Pattern::OpenThree | Pattern::Four => 14.0,
        Pattern::WideThree => 18.0,
        Pattern::OpenFour | Pattern::Five => 30.0,
    }
}
