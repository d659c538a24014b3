//! Grows a record for a reader, and cuts each line short at its first impossible move.

use std::fmt::Display;
use std::iter;
use std::time::Duration;

use super::node::{Details, Move, NodeId};
use super::problem::{GAME_IS_KEPT, Place, VARIATION_IS_KEPT};
use super::{Notes, Problem, Property, Record, text};
use crate::game::{Colour, Stone};
use crate::grid::{Point, PointError, Size};

/// A game as it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// All that made sense.
    pub record: Record,
    /// What did not, for the user to see.
    pub warnings: Vec<Problem>,
}

/// The games of a file, parsed one at a time.
pub(super) type Games<'a> = Box<dyn Iterator<Item = Result<Game, Problem>> + 'a>;

/// The games of a format that holds just one.
pub(super) fn one_game<'a>(game: Result<Game, Problem>) -> Games<'a> {
    Box::new(iter::once(game))
}

/// A spot in the tree, to which a [`Builder`] can return for the next variation.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    node: NodeId,
    moves: usize,
    turn: Colour,
    in_variation: bool,
    /// The line met something impossible, and the rest of it is ignored.
    is_cut: bool,
    trail_length: usize,
}

pub(super) struct Builder {
    pub record: Record,
    warnings: Vec<Problem>,
    cursor: Cursor,
    occupied: Vec<bool>,
    /// The points that were filled or cleared along the current line, for `rewind` to restore.
    trail: Vec<usize>,
}

impl Builder {
    pub fn new(size: Size) -> Self {
        let cursor = Cursor {
            node: NodeId::ROOT,
            moves: 0,
            turn: Colour::Black,
            in_variation: false,
            is_cut: false,
            trail_length: 0,
        };
        let occupied = vec![false; size.area()];
        Self { record: Record::new(size), warnings: Vec::new(), cursor, occupied, trail: Vec::new() }
    }

    pub fn finish(self) -> Game {
        Game { record: self.record, warnings: self.warnings }
    }

    pub fn turn(&self) -> Colour {
        self.cursor.turn
    }

    pub fn cursor(&self) -> Cursor {
        Cursor { trail_length: self.trail.len(), ..self.cursor }
    }

    /// Returns to a spot earlier on the current line.
    pub fn rewind(&mut self, cursor: Cursor) {
        for index in self.trail.drain(cursor.trail_length..) {
            self.occupied[index] ^= true;
        }
        self.cursor = cursor;
    }

    /// The details of the newest node, unless the line is cut.
    pub fn details(&mut self) -> Option<&mut Details> {
        (!self.cursor.is_cut).then(|| self.record.node_mut(self.cursor.node).details_mut())
    }

    pub fn add_empty(&mut self) {
        self.add(None);
    }

    pub fn pass(&mut self, colour: Colour) {
        self.add(Some(Move::Pass(colour)));
        self.cursor.turn = !colour;
    }

    /// Plays the move that a reader found, or cuts the line if there is no such move.
    pub fn play(&mut self, place: Place, point: Result<Point, impl Display>, colour: Colour) {
        let size = self.record.size();
        match point {
            _ if self.cursor.is_cut => {}
            Err(reason) => self.cut(place, reason),
            Ok(point) if self.occupied[size.index(point)] => {
                self.cut(place, format_args!("{} is occupied", size.name(point)));
            }
            Ok(point) => {
                self.flip(point);
                self.add(Some(Move::Stone(Stone { point, colour })));
                self.cursor.moves += 1;
                self.cursor.turn = !colour;
            }
        }
    }

    /// Plays the point that `name` names, as in `h8`.
    pub fn play_named(&mut self, place: Place, name: &str, colour: Colour) {
        let point = self.record.size().parse_point(name).map_err(|error| text::one_line(&error.to_string()));
        self.play(place, point, colour);
    }

    /// Notes how long the newest move took. Opening stones and untimed games have a time of 0.
    pub fn set_time(&mut self, milliseconds: i64) {
        if milliseconds > 0
            && let Some(details) = self.details()
        {
            details.notes.time = Some(Duration::from_millis(milliseconds.unsigned_abs()));
        }
    }

    /// Fills or clears a point in the newest node, which must hold no move.
    pub fn set_up(&mut self, point: Point, colour: Option<Colour>) {
        let Some(details) = self.details() else { return };
        details.setup.retain(|change| change.0 != point);
        details.setup.push((point, colour));
        if self.occupied[self.record.size().index(point)] != colour.is_some() {
            self.flip(point);
        }
    }

    /// Ends the current line before its next move.
    pub fn cut(&mut self, place: Place, reason: impl Display) {
        if self.cursor.is_cut {
            return;
        }
        let is_variation = self.cursor.in_variation || self.is_at_fork();
        let problem = Problem::new(place, format_args!("move {}: {reason}", self.cursor.moves + 1));
        self.report(problem.with_recovery(if is_variation { VARIATION_IS_KEPT } else { GAME_IS_KEPT }));
        self.cursor.is_cut = true;
    }

    /// Ends the current line at `text`, which stands where a move should.
    pub fn cut_at_non_move(&mut self, place: Place, text: &str) {
        self.cut(place, format_args!("'{}' is not a move", text::excerpt(text)));
    }

    /// Adds an empty node if a fork's first branch had no legal move, so that a variation does not become the main line.
    pub fn hold_place(&mut self) {
        if !self.cursor.is_cut && !self.is_at_fork() {
            self.record.add_node(self.cursor.node, None);
        }
    }

    pub fn warn(&mut self, place: Place, message: impl Display) {
        self.report(Problem::new(place, message));
    }

    pub fn report(&mut self, problem: Problem) {
        self.warnings.push(problem);
    }

    /// Notes something about the game as a whole, unless `value` is empty.
    pub fn describe(&mut self, property: &str, value: &str) {
        self.root_notes().properties.extend((!value.is_empty()).then(|| Property::new(property, value)));
    }

    pub fn root_notes(&mut self) -> &mut Notes {
        &mut self.record.node_mut(NodeId::ROOT).details_mut().notes
    }

    fn is_at_fork(&self) -> bool {
        self.record.node(self.cursor.node).first_child.is_some()
    }

    fn add(&mut self, played: Option<Move>) {
        if !self.cursor.is_cut {
            self.cursor.in_variation |= self.is_at_fork();
            self.cursor.node = self.record.add_node(self.cursor.node, played);
        }
    }

    fn flip(&mut self, point: Point) {
        let index = self.record.size().index(point);
        self.occupied[index] ^= true;
        self.trail.push(index);
    }
}

/// The point at `x,y`, which the file wrote as `text`.
pub(super) fn point_on(size: Size, x: i64, y: i64, text: &str) -> Result<Point, PointError> {
    let point = i32::try_from(x).ok().zip(i32::try_from(y).ok()).and_then(|(x, y)| size.point(x, y));
    point.ok_or_else(|| PointError::OffBoard(format!("'{}'", text::excerpt(text)), size))
}
