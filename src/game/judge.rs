//! Judges a position by its rule: what is legal, what wins, and what is a foul.

use std::ops::Range;

use super::{Colour, Content, Foul, IllegalMove, Outcome, Position};
use crate::grid::{Direction, Point};

impl Position {
    /// The points on which the side to move may play.
    pub fn legal_moves(&self) -> impl Iterator<Item = Point> {
        self.empty_points().filter(|&point| self.check(point).is_ok())
    }

    /// May the side to move play on `point`? A five already on the board does not prevent it.
    pub fn check(&self, point: Point) -> Result<(), IllegalMove> {
        self.check_empty(point)?;
        match TrialMove::new(self, point, self.turn()).foul() {
            Some(foul) => Err(IllegalMove::Forbidden(self.size().name(point), foul)),
            None => Ok(()),
        }
    }

    /// Plays a move that [`check`](Self::check) allows.
    pub fn play(&mut self, point: Point) -> Result<(), IllegalMove> {
        self.check(point)?;
        self.place(point, self.turn())
    }

    /// Is `point` empty, and would a stone of `colour` win there?
    pub fn would_win(&self, point: Point, colour: Colour) -> bool {
        self.content(point) == Content::Empty && TrialMove::new(self, point, colour).wins()
    }

    /// The foul that Black would commit on the empty `point`, whoever is to move. Only renju has fouls.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        if self.content(point) == Content::Empty {
            TrialMove::new(self, point, Colour::Black).foul()
        } else {
            None
        }
    }

    /// The points on which Black would commit a foul.
    pub fn forbidden_points(&self) -> impl Iterator<Item = Point> {
        self.size().points().filter(|&point| self.foul(point).is_some())
    }

    /// A winning row on the board, with its owner.
    pub fn winning_row(&self) -> Option<(Colour, Vec<Point>)> {
        self.size().points().find_map(|point| match self.content(point) {
            Content::Stone(colour) => Some((colour, TrialMove::new(self, point, colour).winning_row()?)),
            _ => None,
        })
    }

    /// Is Black to move, with only forbidden points left? There is no pass, so Black has lost.
    pub fn is_forced_to_foul(&self) -> bool {
        self.empty_points().next().is_some() && self.legal_moves().next().is_none()
    }

    /// A win if a winning row is on the board or Black is [forced to foul](Self::is_forced_to_foul), a draw if the
    /// board is full, and otherwise `None`.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.winning_row() {
            Some((colour, _)) => Some(Outcome::Win(colour)),
            None if self.is_forced_to_foul() => Some(Outcome::Win(!self.turn())),
            None => self.empty_points().next().is_none().then_some(Outcome::Draw),
        }
    }
}

/// A stone imagined on a position, perhaps on top of other imagined stones of its colour.
#[derive(Clone, Copy)]
struct TrialMove<'a> {
    position: &'a Position,
    colour: Colour,
    point: Point,
    earlier: Option<&'a TrialMove<'a>>,
}

impl<'a> TrialMove<'a> {
    fn new(position: &'a Position, point: Point, colour: Colour) -> Self {
        Self { position, colour, point, earlier: None }
    }

    /// The winning row through this stone, if there is one.
    fn winning_row(&self) -> Option<Vec<Point>> {
        let direction = Direction::ALL.into_iter().find(|&direction| self.wins_along(direction))?;
        Some(self.row(direction).filter_map(|offset| self.step(direction, offset)).collect())
    }

    fn wins(&self) -> bool {
        Direction::ALL.into_iter().any(|direction| self.wins_along(direction))
    }

    /// The foul that this stone commits, if it is Black's in renju.
    fn foul(&self) -> Option<Foul> {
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
