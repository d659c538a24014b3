//! `docs/queens-units.md`, word for word and with no thought for speed, against `queens units`.

use std::collections::HashMap;

use fivefold::queens;
use serde_json::json;

use crate::folder;

#[derive(Clone, Copy)]
struct Board {
    n: u32,
    h: u32,
}

/// A kind, L and R.
type Unit = (&'static str, u32, u32);
/// Its queens as (row, column), numbered outwards from the centre, and sorted.
type Quarter = Vec<(u32, u32)>;

fn rows(quarter: &Quarter) -> u32 {
    quarter.iter().map(|(row, _)| 1 << row).sum()
}

fn columns(quarter: &Quarter) -> u32 {
    quarter.iter().map(|(_, column)| 1 << column).sum()
}

impl Board {
    fn complement(self, set: u32) -> u32 {
        (1 << self.h) - 1 - set
    }

    fn split(self, set: u32) -> u32 {
        set.min(self.complement(set))
    }

    fn rank(self, set: u32) -> (u32, u32) {
        (self.split(set), set)
    }

    fn quarter(self, solution: &[u32], top: bool, left: bool) -> Quarter {
        let line = |index, is_low| if is_low { self.h - 1 - index } else { self.n - self.h + index };
        let squares = (0..self.h).flat_map(|row| (0..self.h).map(move |column| (row, column)));
        squares.filter(|&(row, column)| solution[line(row, top) as usize] == line(column, left)).collect()
    }

    fn is_upright(self, quarter: &Quarter) -> bool {
        let mut reflected: Quarter = quarter.iter().map(|&(row, column)| (column, row)).collect();
        reflected.sort_unstable();
        self.rank(rows(quarter)) < self.rank(columns(quarter))
            || (rows(quarter) == columns(quarter) && *quarter < reflected)
    }

    fn units(self) -> Vec<Unit> {
        let mut by_rank: Vec<u32> = (0..1 << self.h).collect();
        by_rank.sort_by_key(|&set| self.rank(set));
        let mut units = Vec::new();
        for kind in if self.n.is_multiple_of(2) { vec!["even"] } else { vec!["cross", "centre"] } {
            for l in 0..1_u32 << self.h {
                for &r in by_rank.iter().filter(|r| l.count_ones() + r.count_ones() == self.h) {
                    let other = self.complement(l);
                    let exists = match kind {
                        "cross" => self.rank(r) <= self.rank(l),
                        _ => {
                            (l.count_ones(), l) <= (other.count_ones(), other)
                                && self.split(r) <= self.split(l)
                        }
                    };
                    units.extend(exists.then_some((kind, l, r)));
                }
            }
        }
        units
    }

    /// The unit that would have this solution, if it exists.
    fn unit_of(self, solution: &[u32]) -> Unit {
        let has_centre = solution[self.h as usize] == self.h;
        let kind = if self.n.is_multiple_of(2) {
            "even"
        } else if has_centre {
            "centre"
        } else {
            "cross"
        };
        let [l, r] = [true, false].map(|left| columns(&self.quarter(solution, kind != "cross", left)));
        (kind, l, r)
    }

    fn weight(self, solution: &[u32]) -> u64 {
        let (kind, l, r) = self.unit_of(solution);
        let left_quarters = [true, false].map(|top| self.quarter(solution, top, true));
        let splits = left_quarters.each_ref().map(|quarter| self.split(rows(quarter)));
        let (ties, both_tie) = (self.split(r) == self.split(l), splits == [self.split(l); 2]);
        let (both_count, both_marked, usual, marked) = if self.n == 1 {
            (true, false, 1, 0)
        } else if kind == "cross" {
            let quarter = self.quarter(solution, true, solution[self.h as usize] < self.h);
            let (usual, marked) = if l == r { (4, 2) } else { (8, 4) };
            (quarter.len() < 2 || self.is_upright(&quarter), quarter.len() < 2, usual, marked)
        } else if l.count_ones() < 2 {
            (true, false, if ties { 2 } else { 4 }, 0)
        } else if ties {
            (splits.iter().all(|&split| split <= self.split(l)), both_tie, 4, 2)
        } else {
            (left_quarters.iter().all(|quarter| self.is_upright(quarter)), both_tie, 8, 0)
        };
        u64::from(both_count) * if both_marked { marked } else { usual }
    }
}

#[test]
fn every_unit_of_a_small_board_is_as_specified() {
    let folder = folder();
    for n in 1..=13 {
        let (board, mut subtotals) = (Board { n, h: n / 2 }, HashMap::<Unit, u64>::new());
        for solution in queens::solutions(n).unwrap() {
            *subtotals.entry(board.unit_of(solution.columns())).or_default() +=
                board.weight(solution.columns());
        }
        folder.run(&format!("count {n} --journal {n}.journal"));
        let (exported, units) = (folder.json_lines(&format!("units {n}.journal")), board.units());
        assert_eq!(exported.len(), units.len(), "N={n}");
        for (number, (line, unit @ (kind, l, r))) in exported.iter().zip(units).enumerate() {
            let subtotal = subtotals.get(&unit).unwrap_or(&0).to_string();
            let found = ["unit", "kind", "left", "right", "subtotal"].map(|key| &line[key]);
            assert_eq!(json!(found), json!([number, kind, l, r, subtotal]), "N={n}");
        }
    }
}
