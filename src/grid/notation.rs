//! Splits lists of points such as `h8i9`, `h8, i9` and `1. h8 i9 2. j7`.

use std::iter;

/// Stands for a pass in a list of moves.
pub const PASS: &str = "--";

/// A piece of a list of points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A move number, written `3.` or `3)`.
    Number(u32),
    /// A letter and digits, which may or may not be on the board.
    Name(&'a str),
    /// Anything else, up to the end of its field.
    Word(&'a str),
}

impl<'a> Token<'a> {
    /// The text that stands where a point should.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Number(_) => None,
            Self::Name(text) | Self::Word(text) => Some(text),
        }
    }
}

/// The fields of `text`, whatever a person or a spreadsheet has put between and around them.
pub fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    let separates = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '，');
    text.split(separates).filter(|field| !field.is_empty())
}

/// The tokens of `text`. Names need nothing between them.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    fields(text).flat_map(|field| {
        let (number, mut rest) = split_number(field).map_or((None, field), |(n, rest)| (Some(n), rest));
        number.map(Token::Number).into_iter().chain(iter::from_fn(move || {
            let token;
            (token, rest) = split_name(rest)?;
            Some(token)
        }))
    })
}

fn split_number(field: &str) -> Option<(u32, &str)> {
    let (number, rest) = field.split_once(['.', ')'])?;
    Some((number.parse().ok()?, rest.trim_start_matches('.')))
}

fn split_name(field: &str) -> Option<(Token<'_>, &str)> {
    let (letter, row) = field.as_bytes().split_first()?;
    let digits = row.iter().take_while(|byte| byte.is_ascii_digit()).count();
    Some(if letter.is_ascii_alphabetic() && digits > 0 {
        (Token::Name(&field[..=digits]), &field[digits + 1..])
    } else {
        // In `h8--i9`, a pass stands between two names. A longer run of dashes is only a divider.
        let after_pass = field.strip_prefix(PASS).filter(|rest| rest.starts_with(char::is_alphabetic));
        after_pass.map_or((Token::Word(field), ""), |rest| (Token::Word(PASS), rest))
    })
}
