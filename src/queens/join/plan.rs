//! Symmetry: which halves a unit joins, and how many solutions each joined pair stands for.
//!
//! The invariant is that the weights of a solution's eight images, over all units, add up to 8.
//!
//! The units have spent the mirror and the flip. What is left is the reflection in a main diagonal, which swaps the
//! rows and columns of a quarter on that diagonal. Of a quarter and its reflection, exactly one is *upright*: its
//! columns outrank its rows or, if they are the same set, its queens lean the right way. The exception is a quarter
//! with fewer than two queens, which may be its own reflection.

use super::diagonals::{Diagonals, Mask};
use super::halves::Family;
use super::lines::{Lines, Ranking};
use super::quarters::{Columns, Side};
use super::units::{Middle, Unit};
use crate::queens::attacks::members;

/// Two queens that reflect onto each other would share a diagonal, and so would two on the axis.
const QUEENS_FOR_ASYMMETRY: u32 = 2;

/// A unit's subtotal is the sum of its terms: `weight` for each pair of a top and a bottom half that are at peace.
#[derive(Debug)]
pub struct Term<'a> {
    pub weight: i8,
    pub tops: Vec<Family<'a>>,
    /// Described as top halves, after half a turn of the board.
    pub bottoms: Family<'a>,
}

/// Makes the terms of one board's units.
#[derive(Clone, Copy, Debug)]
pub struct Planner<'a> {
    pub ranking: &'a Ranking,
    pub diagonals: Diagonals,
}

impl<'a> Planner<'a> {
    pub fn terms(self, unit: Unit) -> Vec<Term<'a>> {
        let middle = self.ranking.side();
        match unit.middle {
            Middle::Absent => self.quartered(unit, 0),
            Middle::Centre => self.quartered(unit, self.diagonals.of_square(middle, middle)),
            Middle::Cross => self.crossed(unit),
        }
    }

    /// The board's axes have four arms, and each splits its lines between two quarters. A solution is counted when it
    /// is turned so that the left arm's split has the highest rank, and shares its weight if there is a tie.
    fn quartered(self, Unit { left, right, .. }: Unit, fixed: Mask) -> Vec<Term<'a>> {
        let ranking = self.ranking;
        let top = self.family(Side::Left, left, Columns::new(right), fixed);
        let bottom = self.family(
            Side::Right,
            ranking.complement(left),
            Columns::new(ranking.complement(right)),
            fixed,
        );
        let term = |weight, narrow: &dyn Fn(Family<'a>) -> Family<'a>| Term {
            weight,
            tops: vec![narrow(top)],
            bottoms: narrow(bottom),
        };
        let right_ties = ranking.split(left) == ranking.split(right);
        if ranking.side() == 0 {
            vec![term(1, &|all| all)]
        } else if left.count_ones() < QUEENS_FOR_ASYMMETRY {
            // These few solutions leave the diagonal reflection unspent.
            vec![term(if right_ties { 2 } else { 4 }, &|all| all)]
        } else if right_ties {
            // Two opposite arms take half each, or a quarter if all four tie.
            vec![
                term(4, &|all| self.not_outranking(all)),
                term(-2, &|all| self.tied(self.not_outranking(all))),
            ]
        } else {
            // The quarter between two tied arms decides. But if top and bottom both tie, they have taken the weight.
            vec![term(8, &|all| self.upright(all)), term(-8, &|all| self.tied(self.upright(all)))]
        }
    }

    /// The quarter between the two middle queens is upright. The middle row's queen goes with the top half, so one list
    /// of bottoms serves for all its squares.
    fn crossed(self, Unit { left, right, .. }: Unit) -> Vec<Term<'a>> {
        let (ranking, middle) = (self.ranking, self.ranking.side());
        let (free_left, free_right) = (ranking.complement(left), ranking.complement(right));
        let (mut upright, mut small) = (Vec::new(), Vec::new());
        for (side, near, far) in [(Side::Left, free_left, free_right), (Side::Right, free_right, free_left)] {
            for line in members(near) {
                let column = if side == Side::Left { middle - 1 - line } else { middle + 1 + line };
                let queen = self.diagonals.of_square(middle, column);
                let family = self.family(side, near ^ (1 << line), Columns::with_middle(far), queen);
                if family.columns.count_ones() < QUEENS_FOR_ASYMMETRY {
                    small.push(family);
                } else {
                    upright.push(self.upright(family));
                }
            }
        }
        let weight = if left == right { 4 } else { 8 };
        let bottoms = self.family(Side::Right, left, Columns::new(right), 0);
        let terms =
            [Term { weight, tops: upright, bottoms }, Term { weight: weight / 2, tops: small, bottoms }];
        terms.into_iter().filter(|term| !term.tops.is_empty()).collect()
    }

    fn family(self, side: Side, columns: Lines, other_columns: Columns, fixed: Mask) -> Family<'a> {
        let row_sets = self.ranking.with_count(columns.count_ones());
        Family { side, columns, row_sets, upright: false, other_columns, fixed }
    }

    fn upright(self, family: Family<'a>) -> Family<'a> {
        let row_sets = self.ranking.up_to(family.columns.count_ones(), family.columns);
        Family { row_sets, upright: true, ..family }
    }

    fn not_outranking(self, family: Family<'a>) -> Family<'a> {
        Family { row_sets: self.ranking.up_to_split(family.columns.count_ones(), family.columns), ..family }
    }

    fn tied(self, family: Family<'a>) -> Family<'a> {
        let split = self.ranking.split(family.columns);
        let lower = family.row_sets.partition_point(|&rows| self.ranking.split(rows) < split);
        Family { row_sets: &family.row_sets[lower..], ..family }
    }
}
