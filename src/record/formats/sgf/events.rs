//! The tokens of one game, with its brackets counted and each node's properties gathered.

use super::lexer::{Lexer, RawProperty, Token};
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

pub(super) struct Events<'a, 'l> {
    lexer: &'l mut Lexer<'a>,
    pending: Option<Token<'a>>,
    depth: usize,
    is_closed: bool,
    first_stray: Option<Problem>,
}

impl<'a, 'l> Events<'a, 'l> {
    /// The events of the game at whose opening bracket `lexer` stands.
    pub fn new(lexer: &'l mut Lexer<'a>) -> Self {
        Self { lexer, pending: None, depth: 0, is_closed: false, first_stray: None }
    }

    /// Skips the rest of the game, and returns the faults in its syntax. Past the limit on nesting, the file ends.
    pub fn finish(mut self) -> Result<Vec<Problem>, Problem> {
        self.by_ref().for_each(drop);
        let line = self.lexer.line();
        if self.depth > MAX_NESTING {
            *self.lexer = Lexer::new(Passage::whole(""));
            return Err(Problem::on_line(
                line,
                format_args!("variations are nested over {MAX_NESTING} deep"),
            ));
        }
        let unclosed = || Problem::cut_short(Place::Line(line));
        Ok(self.first_stray.into_iter().chain((!self.is_closed).then(unclosed)).collect())
    }

    fn token(&mut self) -> Option<Token<'a>> {
        loop {
            match self.pending.take().or_else(|| self.lexer.next())? {
                Token::Stray(stray) if self.first_stray.is_none() => {
                    let message = format!("'{}' is not SGF", text::excerpt(stray.trim()));
                    self.first_stray =
                        Some(Problem::on_line(self.lexer.line(), message).with_recovery("it is skipped"));
                }
                Token::Stray(_) => {}
                token => return Some(token),
            }
        }
    }

    fn node(&mut self, mut properties: Vec<RawProperty<'a>>) -> Event<'a> {
        loop {
            match self.token() {
                Some(Token::Property(property)) => properties.push(property),
                other => {
                    self.pending = other;
                    return Event::Node(properties);
                }
            }
        }
    }
}

impl<'a> Iterator for Events<'a, '_> {
    type Item = Event<'a>;

    fn next(&mut self) -> Option<Event<'a>> {
        if self.is_closed || self.depth > MAX_NESTING {
            return None;
        }
        Some(match self.token()? {
            Token::Open => {
                self.depth += 1;
                Event::Open
            }
            Token::Close => {
                self.depth -= 1;
                self.is_closed = self.depth == 0;
                Event::Close
            }
            Token::Property(property) => self.node(vec![property]),
            Token::Node | Token::Stray(_) => self.node(Vec::new()),
        })
    }
}
