//! Initial proof numbers, as in df-pn+. They order the search, and never decide its answer.
//!
//! A side's *potential* is a weighted count of the threes and fours that it could still make. A move that adds to the
//! attacker's potential gets a low proof number, and one that uses it up gets a high one. That keeps the search out
//! of long runs of useless fours.

use std::sync::LazyLock;

use crate::game::Colour;
use crate::threats::{Board, Combo, Pattern};

/// What a cell is worth for a line on which a stone would make each of these.
const TWO: f32 = 0.1;
const OPEN_TWO: f32 = 0.3;
const THREE: f32 = 0.6;
const OPEN_THREE: f32 = 1.5;
const FOUR: f32 = 1.5;
/// Lines that cross are worth this much more, for each unit of the product of their worths.
const CROSSING: f32 = 0.5;
/// The share of its worth that a cell keeps if renju may forbid it.
const SUSPECT: f32 = 0.3;

/// How the logarithm of the difficulty falls with the attacker's potential, and rises with the defender's.
const PER_POTENTIAL: f32 = 0.06;
const PER_COUNTER_POTENTIAL: f32 = 0.025;
/// How it rises with each ply, so that short wins are found first.
const PER_PLY: f32 = 0.1;
/// The logarithm is clamped to this, either way.
const WIDEST: f32 = 12.0;

static WORTHS: LazyLock<Vec<f32>> = LazyLock::new(|| Combo::all().map(worth).collect());

fn worth(patterns: [Pattern; 4]) -> f32 {
    let [_, third, second, best] = patterns.map(|pattern| match pattern {
        Pattern::Dead | Pattern::One | Pattern::OpenOne | Pattern::Foul => 0.0,
        Pattern::Two => TWO,
        Pattern::OpenTwo | Pattern::WideTwo | Pattern::WidestTwo => OPEN_TWO,
        Pattern::Three => THREE,
        Pattern::OpenThree | Pattern::WideThree => OPEN_THREE,
        Pattern::Four | Pattern::OpenFour | Pattern::Five => FOUR,
    });
    best + second + third + CROSSING * best * (second + third)
}

/// The logarithm of a position's difficulty relative to the root's. The difficulty is its initial proof number.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heuristic(f32);

impl Heuristic {
    /// The heuristic after the move that has just been made on `board`.
    pub fn after_move<const WORDS: usize>(self, board: &Board<WORDS>, attacker: Colour) -> Self {
        let worths = &WORTHS[..];
        let worth = |combo: Combo| worths[combo.index()] * if combo.is_suspect() { SUSPECT } else { 1.0 };
        let (mut gain, mut counter_gain) = (0.0, 0.0);
        for change in board.step(board.ply() - 1).changes {
            let rise = |colour| worth(change.after.combo(colour)) - worth(change.before.combo(colour));
            gain += rise(attacker);
            counter_gain += rise(!attacker);
        }
        Self(self.0 + PER_PLY - PER_POTENTIAL * gain + PER_COUNTER_POTENTIAL * counter_gain)
    }

    pub fn difficulty(self) -> f32 {
        self.0.clamp(-WIDEST, WIDEST).exp()
    }
}
