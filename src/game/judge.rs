//! Judges one stone: does it win, and is it a foul?

use std::fmt;
use std::ops::Range;

use super::{Colour, Content, Position};
use crate::grid::{Direction, Point};

/// Why renju forbids a move to Black. A move that makes exactly five is never a foul.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foul {
    /// Six or more in a row.
    Overline,
    /// Two fours at once, perhaps on one line.
    DoubleFour,
    /// Two threes at once, each of which a legal move could turn into a straight four.
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Overline => "overline",
            Self::DoubleFour => "double four",
            Self::DoubleThree => "double three",
        })
    }
}

/// A stone imagined on a position, perhaps on top of other imagined stones of its colour.
#[derive(Clone, Copy)]
pub(super) struct TrialMove<'a> {
    position: &'a Position,
    colour: Colour,
    point: Point,
    earlier: Option<&'a TrialMove<'a>>,
}

impl<'a> TrialMove<'a> {
    pub(super) fn new(position: &'a Position, point: Point, colour: Colour) -> Self {
        Self { position, colour, point, earlier: None }
    }

    /// The winning row through this stone, if there is one.
    pub(super) fn winning_row(&self) -> Option<Vec<Point>> {
        let direction = Direction::ALL.into_iter().find(|&direction| self.wins_along(direction))?;
        Some(self.row(direction).filter_map(|offset| self.step(direction, offset)).collect())
    }

    pub(super) fn wins(&self) -> bool {
        Direction::ALL.into_iter().any(|direction| self.wins_along(direction))
    }

    /// The foul that this stone commits, if it is Black's in renju.
    pub(super) fn foul(&self) -> Option<Foul> {
        if !self.position.rule().has_fouls(self.colour) || self.wins() {
            return None;
        }
        let directions = || Direction::ALL.into_iter();
        if directions().any(|direction| self.row(direction).len() > 5) {
            Some(Foul::Overline)
        } else if directions().map(|direction| self.fours(direction)).sum::<usize>() >= 2 {
            Some(Foul::DoubleFour)
        } else if directions().filter(|&direction| self.is_real_three(direction)).count() >= 2 {
            Some(Foul::DoubleThree)
        } else {
            None
        }
    }

    /// A straight four counts once. Any other row counts once for each way to complete it, as in `X.XXX.X`.
    fn fours(&self, direction: Direction) -> usize {
        if self.is_straight_four(direction) { 1 } else { self.completions(direction) }
    }

    fn is_straight_four(&self, direction: Direction) -> bool {
        self.row(direction).len() == 4 && self.completions(direction) == 2
    }

    fn is_real_three(&self, direction: Direction) -> bool {
        self.completions(direction) == 0
            && self
                .extensions(direction)
                .any(|next| next.is_straight_four(direction) && !next.wins() && next.foul().is_none())
    }

    fn completions(&self, direction: Direction) -> usize {
        self.extensions(direction).filter(|next| next.wins_along(direction)).count()
    }

    /// One more stone at either end of this stone's row.
    fn extensions(&self, direction: Direction) -> impl Iterator<Item = TrialMove<'_>> {
        let row = self.row(direction);
        [row.start - 1, row.end]
            .into_iter()
            .filter(move |&offset| self.content(direction, offset) == Content::Empty)
            .filter_map(move |offset| self.step(direction, offset))
            .map(|point| TrialMove { point, earlier: Some(self), ..*self })
    }

    fn wins_along(&self, direction: Direction) -> bool {
        let row = self.row(direction);
        let is_opponent = |offset| self.content(direction, offset) == Content::Stone(!self.colour);
        self.position.rule().row_wins(
            self.colour,
            row.len(),
            is_opponent(row.start - 1) && is_opponent(row.end),
        )
    }

    /// The offsets of the unbroken row through this stone.
    fn row(&self, direction: Direction) -> Range<i32> {
        let own = Content::Stone(self.colour);
        let reach = |sign: i32| (1..).take_while(|n| self.content(direction, sign * n) == own).count() as i32;
        -reach(-1)..reach(1) + 1
    }

    fn content(&self, direction: Direction, offset: i32) -> Content {
        match self.step(direction, offset) {
            Some(point) if self.has_trial_stone_on(point) => Content::Stone(self.colour),
            Some(point) => self.position.content(point),
            None => Content::Wall,
        }
    }

    fn has_trial_stone_on(&self, point: Point) -> bool {
        self.point == point || self.earlier.is_some_and(|earlier| earlier.has_trial_stone_on(point))
    }

    fn step(&self, direction: Direction, offset: i32) -> Option<Point> {
        self.position.size().step(self.point, direction, offset)
    }
}
