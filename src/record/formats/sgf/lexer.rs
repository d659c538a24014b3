//! Splits SGF text into brackets, semicolons and properties.

use std::borrow::Cow;

use crate::record::Property;
use crate::record::node::FIFTH_MOVES;
use crate::record::text::Passage;

pub(super) enum Token<'a> {
    Open,
    Close,
    Node,
    Property(RawProperty<'a>),
    /// Text that is none of these.
    Stray(&'a str),
}

/// A property that borrows from the file. It has at least one value.
pub(super) struct RawProperty<'a> {
    pub line: usize,
    pub name: Cow<'a, str>,
    pub values: Vec<Cow<'a, str>>,
}

impl RawProperty<'_> {
    pub fn value(&self) -> &str {
        self.values[0].trim()
    }

    pub fn into_owned(self) -> Property {
        Property { name: self.name.into(), values: self.values.into_iter().map(String::from).collect() }
    }
}

pub(super) struct Lexer<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(passage: Passage<'a>) -> Self {
        Self { rest: passage.text, line: passage.line }
    }

    pub fn line(&self) -> usize {
        self.line
    }

    /// Skips to the next game, if there is one, and returns the text on the way with its line.
    pub fn skip_to_game(&mut self) -> (usize, &'a str) {
        self.skip_space();
        let opens_game = |&(index, _): &(usize, &str)| {
            let after = self.rest[index + 1..].trim_start();
            after.starts_with([';', '(']) || starts_with_property(after)
        };
        let start = self.rest.match_indices('(').find(opens_game).map_or(self.rest.len(), |(index, _)| index);
        (self.line, self.take(start))
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// How many bytes are left.
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    fn skip_space(&mut self) {
        self.take(self.rest.len() - self.rest.trim_start().len());
    }

    /// A value in square brackets. One that never closes takes the rest of the file with it.
    fn value(&mut self) -> Option<Cow<'a, str>> {
        self.skip_space();
        let mut is_escaped = false;
        let length = self.rest.strip_prefix('[')?.bytes().position(|byte| {
            let ends = byte == b']' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            ends
        });
        let taken = self.take(length.map_or(self.rest.len(), |length| length + 2));
        Some(unescape(&taken[1..=length?]))
    }

    fn property(&mut self) -> Token<'a> {
        let line = self.line;
        let length = name_length(self.rest);
        if length == 0 {
            let stray = self.rest.find(|c: char| c.is_ascii_alphabetic() || "();".contains(c));
            return Token::Stray(self.take(stray.unwrap_or(self.rest.len())));
        }
        let name = self.take(length);
        let values: Vec<_> = std::iter::from_fn(|| self.value()).collect();
        if values.is_empty() {
            Token::Stray(name)
        } else {
            Token::Property(RawProperty { line, name: short_name(name), values })
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_space();
        let token = match self.rest.bytes().next()? {
            b'(' => Token::Open,
            b')' => Token::Close,
            b';' => Token::Node,
            _ => return Some(self.property()),
        };
        self.take(1);
        Some(token)
    }
}

pub(super) fn starts_with_property(text: &str) -> bool {
    let length = name_length(text);
    length > 0 && text[length..].starts_with('[')
}

fn name_length(text: &str) -> usize {
    match text.get(..FIFTH_MOVES.len()) {
        Some(name) if name.eq_ignore_ascii_case(FIFTH_MOVES) => name.len(),
        _ => text.bytes().take_while(u8::is_ascii_alphabetic).count(),
    }
}

/// Old files spell `AB` as `AddBlack`, and hand-made ones as `ab`.
fn short_name(name: &str) -> Cow<'_, str> {
    let capitals = || name.chars().filter(char::is_ascii_uppercase);
    match capitals().count() {
        count if count == name.len() => name.into(),
        count if count == 0 || name.len() <= 2 => name.to_ascii_uppercase().into(),
        _ => capitals().collect(),
    }
}

fn unescape(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return value.into();
    }
    let mut text = String::with_capacity(value.len());
    let mut characters = value.chars();
    while let Some(character) = characters.next() {
        match character {
            // An escaped line end only wraps the file.
            '\\' => text.extend(characters.next().filter(|&escaped| escaped != '\n')),
            _ => text.push(character),
        }
    }
    text.into()
}
