//! PGN: tags in brackets, then moves and a score.
//!
//! It comes in two kinds that give `1-0` opposite meanings. [PlayOK's records](super::playok) hold gomoku's moves, and
//! put Black's score first. Lists of results, written for chess's rating programs, put White's first.

use std::iter;

use super::{Games, playok, terms};
use crate::game::{Outcome, Rule};
use crate::grid::{Size, Token, tokens};
use crate::record::builder::Builder;
use crate::record::text::{NumberedLine, Passage};
use crate::record::{Game, Problem};

const UNKNOWN_VALUES: [&str; 3] = ["", "?", "-"];
/// The tags that are kept, and their SGF properties.
const DETAILS: [(&str, &str); 4] = [("Event", "EV"), ("Site", "PC"), ("Round", "RO"), ("Date", "DT")];
/// What Gomocup's judge writes in place of each game's moves.
const JUDGES_MOVES: &str = "d4 d5";
/// Likewise for c-gomoku-cli, which adds the last move if a game's length is odd.
const C_GOMOKU_CLI_MOVES: [&str; 2] = ["d4 Nf6 c4 e6 Nf3 d5 Nc3 Bb4", "d4 Nf6 c4 e6 Nf3 d5 Nc3 Bb4 Bg5"];
/// The `Event` of our own lists goes on with the rule and the board.
const OWN_EVENT: &str = "Fivefold rating list,";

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

pub(super) fn starts(passage: Passage) -> bool {
    tags((passage.line, passage.first_line())).is_some()
}

pub(super) fn games(passage: Passage<'_>, size: Size) -> Games<'_> {
    let mut all_moves = entries(passage).map(|entry| entry.moves());
    let (first, mut others) = (all_moves.next().unwrap_or_default(), all_moves.peekable());
    let all_have_same_moves = others.peek().is_some() && others.all(|moves| moves == first);
    Box::new(entries(passage).map(move |entry| read(&entry, all_have_same_moves, size)))
}

/// The tags of a line, which has several if the record was copied from a web page.
fn tags((number, line): NumberedLine<'_>) -> Option<Vec<Tag<'_>>> {
    (line.strip_suffix("\"]")?.split("\"]"))
        .map(|tag| {
            let (name, value) = tag.trim_start().strip_prefix('[')?.split_once('"')?;
            Some(Tag { line: number, name: name.trim(), value: value.trim() })
        })
        .collect()
}

fn entries(passage: Passage<'_>) -> impl Iterator<Item = Entry<'_>> {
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

fn read(entry: &Entry, all_have_same_moves: bool, size: Size) -> Result<Game, Problem> {
    if entry.tag("GameType").is_some() {
        return playok::read(entry, size);
    }
    let (moves, is_in_playoks_order) = (entry.moves(), entry.names_black_first());
    let is_placeholder = moves == JUDGES_MOVES
        || C_GOMOKU_CLI_MOVES.contains(&moves.as_str())
        || (all_have_same_moves && !is_in_playoks_order);
    if moves.is_empty() || is_placeholder {
        return Ok(read_result(entry, moves == JUDGES_MOVES, size));
    }
    // Chess has the same tags in another order, and moves such as e4.
    let game = playok::read(entry, size).ok().filter(|game| game.warnings.is_empty());
    let message = match game {
        Some(game) if is_in_playoks_order => return Ok(game),
        Some(_) => {
            "this PGN has moves but no GameType, so it may be chess: for gomoku add [GameType \"61,15\"]"
        }
        None => "this PGN has no GameType, and its moves are not gomoku's",
    };
    Err(Problem::on_line(entry.first_line(), message))
}

/// A game of which only the players and the result are known.
fn read_result(entry: &Entry, is_from_judge: bool, size: Size) -> Game {
    let own_event = entry.value("Event").and_then(|event| event.strip_prefix(OWN_EVENT)?.rsplit_once(' '));
    let mut builder = entry.builder(own_event.and_then(|(_, size)| size.parse().ok()).unwrap_or(size));
    let record = &mut builder.record;
    record.rule = own_event.and_then(|(rule, _)| rule.trim().parse::<Rule>().ok());
    let score = || entry.words().into_iter().find_map(terms::result);
    record.result = record.result.or_else(score).map(|result| match result {
        Outcome::Win(winner) => Outcome::Win(!winner),
        Outcome::Draw => Outcome::Draw,
    });
    // The judge numbers the engines anew in each tournament, as in `0#NAME`.
    for name in record.players.0.iter_mut().flatten().filter(|_| is_from_judge) {
        if let Some((_, bare)) = name.split_once('#').filter(|(number, _)| number.parse::<u32>().is_ok()) {
            *name = bare.to_owned();
        }
    }
    builder.finish()
}

/// A game's players and result, with no moves. The names are Black's and White's.
#[cfg(any(unix, windows))]
pub(crate) fn write_result(rule: Option<Rule>, size: Size, names: [&str; 2], result: Outcome) -> String {
    // Not every reader knows PGN's escapes.
    let [black, white] =
        names.map(|name| name.replace('"', "'").replace('\\', "/").replace(char::is_control, " "));
    let score = match result {
        Outcome::Win(winner) => ["0-1", "1-0"][winner as usize],
        Outcome::Draw => "1/2-1/2",
    };
    let event = format!("{OWN_EVENT} {} {size}", rule.map_or("no rule", Rule::name));
    format!(
        "[Event \"{event}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{score}\"]\n\n{score}\n\n"
    )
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

    fn value(&self, name: &str) -> Option<&'a str> {
        self.tag(name).map(|tag| tag.value)
    }

    fn names_black_first(&self) -> bool {
        let is = |tag: &Tag, name| tag.name.eq_ignore_ascii_case(name);
        self.tags.iter().take_while(|tag| !is(tag, "White")).any(|tag| is(tag, "Black"))
    }

    /// The moves and the score, without numbers or `{comments}`.
    fn words(&self) -> Vec<&'a str> {
        let (mut words, mut in_comment) = (Vec::new(), false);
        for piece in self.body.iter().flat_map(|(_, line)| line.split_inclusive(['{', '}'])) {
            if !in_comment {
                words.extend(tokens(piece.trim_end_matches('{')).filter_map(Token::text));
            }
            in_comment = piece.ends_with('{') || (in_comment && !piece.ends_with('}'));
        }
        words
    }

    fn moves(&self) -> String {
        self.words().into_iter().filter(|word| !terms::is_score(word)).collect::<Vec<_>>().join(" ")
    }
}
