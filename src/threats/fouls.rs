//! Renju's forbidden points. The tables settle all but the double three, whose threes may be false.

use super::table::Tables;
use super::{Board, Lines, Pattern, Patterns, Threat};
use crate::game::Colour::{self, Black};
use crate::grid::{Bitboard, Cell, Direction, Point};

impl<const WORDS: usize> Board<WORDS> {
    /// Is the empty `cell` forbidden to `colour`? The board is borrowed mutably only to try stones out.
    #[inline]
    pub fn is_forbidden(&mut self, cell: Cell, colour: Colour) -> bool {
        self.shape(cell).combo(colour).is_suspect()
            && judge(self.tables, &mut self.lines, Bitboard::<WORDS>::point(cell)) == Judgement::Forbidden
    }

    /// Those of `cells` on which the side to move may play.
    pub fn legal(&mut self, cells: Bitboard<WORDS>) -> Bitboard<WORDS> {
        let colour = self.turn();
        if !self.rule().has_fouls(colour) {
            return cells;
        }
        let suspects =
            self.cells(colour, Threat::Foul) | self.cells(colour, Threat::DoubleThree) | self.fours(colour);
        cells - (suspects & cells).into_iter().filter(|&cell| self.is_forbidden(cell, colour)).collect()
    }
}

#[derive(PartialEq, Eq)]
enum Judgement {
    Wins,
    Forbidden,
    Legal,
}

fn judge(tables: &Tables, lines: &mut Lines, point: Point) -> Judgement {
    let patterns = Direction::ALL.map(|direction| tables.patterns(lines.span(point, direction), 0)[Black]);
    let combo = tables.combos[Black][usize::from(Patterns::new(patterns).0)];
    match combo.threat() {
        Threat::Five => Judgement::Wins,
        Threat::Foul => Judgement::Forbidden,
        _ if !combo.is_suspect() => Judgement::Legal,
        _ => {
            lines.toggle(point, Black);
            let threes =
                Direction::ALL.into_iter().filter(|&direction| patterns[direction as usize].is_open_three());
            let real_threes =
                threes.filter(|&direction| is_real_three(tables, lines, point, direction)).count();
            lines.toggle(point, Black);
            if real_threes >= 2 { Judgement::Forbidden } else { Judgement::Legal }
        }
    }
}

/// Can a move that is legal, and is not a five, turn the three through the stone on `point` into a straight four?
fn is_real_three(tables: &Tables, lines: &mut Lines, point: Point, direction: Direction) -> bool {
    let span = lines.span(point, direction);
    let (dx, dy) = direction.delta();
    [-1, 1].into_iter().any(|sign| {
        let is_black = |offset: i32| span.holds(offset, Black);
        let end = sign * (1 + (1..=3).take_while(|distance| is_black(sign * distance)).count() as i32);
        span.is_empty(end) && tables.patterns(span, end)[Black] == Pattern::OpenFour && {
            let next =
                Point::new((i32::from(point.x) + dx * end) as u8, (i32::from(point.y) + dy * end) as u8);
            judge(tables, lines, next) == Judgement::Legal
        }
    })
}
