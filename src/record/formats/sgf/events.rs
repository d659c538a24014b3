//! One game as a series of brackets and nodes.

use super::lexer::{self, RawProperty};
use crate::record::Problem;
use crate::record::problem::Place;
use crate::record::text::{self, Passage};

/// Some programs open a variation at every move, but no board has anything like this many points.
const MAX_NESTING: usize = 10_000;

pub(super) enum Event<'a> {
    Open,
    Close,
    Node(Vec<RawProperty<'a>>),
}

pub(super) struct Events<'a, 'p> {
    rest: &'p mut Passage<'a>,
    depth: usize,
    is_closed: bool,
    first_stray: Option<Problem>,
}

impl<'a, 'p> Events<'a, 'p> {
    /// The events of the game with whose opening bracket `rest` starts.
    pub fn new(rest: &'p mut Passage<'a>) -> Self {
        Self { rest, depth: 0, is_closed: false, first_stray: None }
    }

    /// Skips the rest of the game, and returns the faults in its syntax. Past the limit on nesting, the file ends.
    pub fn finish(mut self) -> Result<Vec<Problem>, Problem> {
        self.by_ref().for_each(drop);
        let line = self.rest.line;
        if self.depth > MAX_NESTING {
            self.rest.text = "";
            return Err(Problem::on_line(line, format!("variations are nested over {MAX_NESTING} deep")));
        }
        let unclosed = || Problem::cut_short(Place::Line(line));
        Ok(self.first_stray.into_iter().chain((!self.is_closed).then(unclosed)).collect())
    }

    /// The properties up to the next bracket or semicolon.
    fn properties(&mut self) -> Vec<RawProperty<'a>> {
        let mut properties = Vec::new();
        while !matches!(self.rest.peek(), None | Some('(' | ')' | ';')) {
            match lexer::property(self.rest) {
                Ok(property) => properties.push(property),
                Err(stray) if self.first_stray.is_none() => {
                    let message = format!("'{}' is not SGF", text::excerpt(stray.trim()));
                    self.first_stray =
                        Some(Problem::on_line(self.rest.line, message).with_recovery("it is skipped"));
                }
                Err(_) => {}
            }
        }
        properties
    }
}

impl<'a> Iterator for Events<'a, '_> {
    type Item = Event<'a>;

    fn next(&mut self) -> Option<Event<'a>> {
        if self.is_closed || self.depth > MAX_NESTING {
            return None;
        }
        // Properties with no semicolon before them are a node all the same.
        let properties = self.properties();
        if !properties.is_empty() {
            Some(Event::Node(properties))
        } else if self.rest.skip('(') {
            self.depth += 1;
            Some(Event::Open)
        } else if self.rest.skip(')') {
            self.depth -= 1;
            self.is_closed = self.depth == 0;
            Some(Event::Close)
        } else {
            self.rest.skip(';').then(|| Event::Node(self.properties()))
        }
    }
}
