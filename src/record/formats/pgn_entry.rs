//! Splits PGN into its games, each with tags and a body, without saying what they mean.

use std::iter;

use super::terms;
use crate::grid::{Size, Token, tokens};
use crate::record::builder::Builder;
use crate::record::text::{NumberedLine, Passage};

const UNKNOWN_VALUES: [&str; 3] = ["", "?", "-"];
/// The tags that are kept, and their SGF properties.
const DETAILS: [(&str, &str); 4] = [("Event", "EV"), ("Site", "PC"), ("Round", "RO"), ("Date", "DT")];

pub(super) struct Tag<'a> {
    pub line: usize,
    name: &'a str,
    pub value: &'a str,
}

/// One game's part of a file.
pub(super) struct Entry<'a> {
    tags: Vec<Tag<'a>>,
    pub body: Vec<NumberedLine<'a>>,
}

/// The tags of a line, which has several if the record was copied from a web page.
pub(super) fn tags((number, line): NumberedLine<'_>) -> Option<Vec<Tag<'_>>> {
    (line.strip_suffix("\"]")?.split("\"]"))
        .map(|tag| {
            let (name, value) = tag.trim_start().strip_prefix('[')?.split_once('"')?;
            Some(Tag { line: number, name: name.trim(), value: value.trim() })
        })
        .collect()
}

pub(super) fn entries(passage: Passage<'_>) -> impl Iterator<Item = Entry<'_>> {
    let mut lines = passage.lines().peekable();
    iter::from_fn(move || {
        let mut header = tags(lines.next()?)?;
        // A tag that comes again starts the next game, in a list that has nothing but tags.
        let is_new = |tag: &Tag, header: &[Tag]| header.iter().all(|other| other.name != tag.name);
        while let Some(more) =
            lines.next_if_map(|line| tags(line).filter(|more| is_new(&more[0], &header)).ok_or(line))
        {
            header.extend(more);
        }
        let body = iter::from_fn(|| lines.next_if(|&line| tags(line).is_none())).collect();
        Some(Entry { tags: header, body })
    })
}

impl<'a> Entry<'a> {
    pub fn first_line(&self) -> usize {
        self.tags[0].line
    }

    pub fn tag(&self, name: &str) -> Option<&Tag<'a>> {
        self.tags
            .iter()
            .find(|tag| tag.name.eq_ignore_ascii_case(name) && !UNKNOWN_VALUES.contains(&tag.value))
    }

    /// A record with what the tags say. It takes the first figure of the score for Black's.
    pub fn builder(&self, size: Size) -> Builder {
        let mut builder = Builder::new(size);
        for (name, property) in DETAILS {
            // SGF writes a date with hyphens.
            let value = self.value(name).unwrap_or_default();
            builder
                .describe(property, &if property == "DT" { value.replace('.', "-") } else { value.into() });
        }
        let unescape = |name: &str| name.replace("\\\"", "\"").replace("\\\\", "\\");
        builder.record.players.0 = ["Black", "White"].map(|seat| self.value(seat).map(unescape));
        builder.record.result = self.value("Result").and_then(terms::result);
        builder
    }

    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.tag(name).map(|tag| tag.value)
    }

    pub fn names_black_first(&self) -> bool {
        let is = |tag: &Tag, name| tag.name.eq_ignore_ascii_case(name);
        self.tags.iter().take_while(|tag| !is(tag, "White")).any(|tag| is(tag, "Black"))
    }

    /// The moves and the score, without numbers or `{comments}`.
    pub fn words(&self) -> Vec<&'a str> {
        let (mut words, mut in_comment) = (Vec::new(), false);
        for piece in self.body.iter().flat_map(|(_, line)| line.split_inclusive(['{', '}'])) {
            if !in_comment {
                words.extend(tokens(piece.trim_end_matches('{')).filter_map(Token::text));
            }
            in_comment = piece.ends_with('{') || (in_comment && !piece.ends_with('}'));
        }
        words
    }

    pub fn moves(&self) -> String {
        self.words().into_iter().filter(|word| !terms::is_score(word)).collect::<Vec<_>>().join(" ")
    }
}
