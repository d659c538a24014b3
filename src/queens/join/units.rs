//! The numbered units of a join. A unit fixes which columns each half of the board takes.

use super::lines::{Lines, Ranking};

/// What stands on the middle row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Middle {
    /// The board is even, and has no middle lines.
    Absent,
    /// One queen stands on the centre. The rest is counted like an even board without its main diagonals.
    Centre,
    /// One queen stands on the middle row, and another on the top half of the middle column.
    Cross,
}

/// The solutions in which one half has these columns: the bottom half for [`Middle::Cross`], and otherwise the top.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub middle: Middle,
    pub left: Lines,
    pub right: Lines,
}

/// Consecutive units that differ only in their right columns, which run up from the lowest rank.
#[derive(Debug)]
struct Run {
    first: u64,
    middle: Middle,
    left: Lines,
}

/// All units of a board, one for each choice of columns up to reflection. There are too many to list.
#[derive(Debug)]
pub struct Units {
    runs: Vec<Run>,
    count: u64,
}

impl Units {
    pub fn new(size: u32, ranking: &Ranking) -> Self {
        let middles: &[_] = if size % 2 == 1 { &[Middle::Cross, Middle::Centre] } else { &[Middle::Absent] };
        let mut units = Self { runs: Vec::new(), count: 0 };
        for &middle in middles {
            for left in ranking.sets() {
                units.runs.push(Run { first: units.count, middle, left });
                units.count += run_length(ranking, middle, left) as u64;
            }
        }
        units
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn get(&self, number: u64, ranking: &Ranking) -> Unit {
        let Run { first, middle, left } = self.runs[self.runs.partition_point(|run| run.first <= number) - 1];
        let right = ranking.with_count(ranking.side() - left.count_ones())[(number - first) as usize];
        Unit { middle, left, right }
    }
}

/// The mirror is spent on making the left outrank the right. Unless the middle column's queen has done so, the flip
/// is spent on giving the top left quarter no more queens than the bottom left.
fn run_length(ranking: &Ranking, middle: Middle, left: Lines) -> usize {
    let below = ranking.complement(left);
    match middle {
        Middle::Cross => ranking.up_to(below.count_ones(), left).len(),
        _ if (left.count_ones(), left) > (below.count_ones(), below) => 0,
        _ => ranking.up_to_split(below.count_ones(), left).len(),
    }
}
