//! Takes SGF's properties off a passage, and finds where its games start.

use std::borrow::Cow;

use crate::record::Property;
use crate::record::node::FIFTH_MOVES;
use crate::record::text::Passage;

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

/// Skips to the next game, if there is one, and returns the text on the way with its line.
pub(super) fn skip_to_game<'a>(rest: &mut Passage<'a>) -> (usize, &'a str) {
    rest.peek();
    let text = rest.text;
    let opens_game = |&(index, _): &(usize, &str)| {
        let after = text[index + 1..].trim_start();
        after.starts_with([';', '(']) || starts_with_property(after)
    };
    let start = text.match_indices('(').find(opens_game).map_or(text.len(), |(index, _)| index);
    (rest.line, rest.take(start))
}

/// Takes a property, or else the stray text that stands in its place.
pub(super) fn property<'a>(rest: &mut Passage<'a>) -> Result<RawProperty<'a>, &'a str> {
    let (line, name) = (rest.line, rest.take(name_length(rest.text)));
    if name.is_empty() {
        return Err(rest.take_until(|c| c.is_ascii_alphabetic() || "();".contains(c)));
    }
    let values: Vec<_> = std::iter::from_fn(|| value(rest)).collect();
    if values.is_empty() { Err(name) } else { Ok(RawProperty { line, name: short_name(name), values }) }
}

/// A value in square brackets. One that never closes takes the rest of the file with it.
fn value<'a>(rest: &mut Passage<'a>) -> Option<Cow<'a, str>> {
    let mut is_escaped = false;
    let length = rest.skip('[').then_some(rest.text)?.bytes().position(|byte| {
        let ends = byte == b']' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    let taken = rest.take(length.map_or(rest.text.len(), |length| length + 1));
    Some(unescape(&taken[..length?]))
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
