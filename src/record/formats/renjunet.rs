//! RenjuNet's XML database: tables of rules, players and tournaments, then games that refer to them by number.
//!
//! Only XML's own five entities and character references are resolved. Any other stays as it is written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::iter;

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{sgf, terms};
use crate::game::{Colour, Outcome, Rule};
use crate::grid::{Size, Token, tokens};
use crate::record::builder::{Builder, Games};
use crate::record::node::FIFTH_MOVES;
use crate::record::problem::Place;
use crate::record::text::{self, Passage};
use crate::record::{Game, Problem, Property};

const OPENINGS: [&str; 4] = ["<?xml", "<!--", "<!DOCTYPE database", "<database"];
const RENJU_CATEGORY: &str = "1";

pub(super) fn starts(passage: Passage) -> bool {
    OPENINGS.iter().any(|opening| passage.first_line().starts_with(opening))
}

pub(super) fn games(passage: Passage<'_>, size: Size) -> Games<'_> {
    let mut reader = Reader::from_str(passage.text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let (text, counted, tables) = (passage.text, (0, passage.line), Tables::default());
    let mut database = Database { reader, text, size, counted, tables, depth: 0, games: 0 };
    let mut is_done = false;
    Box::new(iter::from_fn(move || {
        let game = if is_done { None } else { database.next_game().transpose() };
        // A syntax error ends the file, since nothing after it can be trusted.
        is_done = !matches!(game, Some(Ok(_)));
        game
    }))
}

struct Database<'a> {
    reader: Reader<&'a [u8]>,
    text: &'a str,
    size: Size,
    /// An offset, and the number of its line.
    counted: (usize, usize),
    tables: Tables,
    /// How many elements are open.
    depth: usize,
    games: usize,
}

/// What games refer to, by its id.
#[derive(Default)]
struct Tables {
    players: BTreeMap<String, String>,
    /// Each opening rule's name, and the rule of the game that goes with it.
    rules: BTreeMap<String, (String, Option<Rule>)>,
    tournaments: BTreeMap<String, Tournament>,
}

#[derive(Default)]
struct Tournament {
    name: String,
    start: String,
    rule: String,
}

impl<'a> Database<'a> {
    fn next_game(&mut self) -> Result<Option<Game>, Problem> {
        loop {
            match self.event()? {
                Event::Start(element) if element.name().0 == "game" => return self.game(&element).map(Some),
                Event::Start(element) => self.tables.add(&element),
                Event::Eof if self.games > 0 => return Ok(None),
                Event::Eof => return Err(Problem::on_line(self.line(), "the XML holds no RenjuNet game")),
                _ => {}
            }
        }
    }

    fn game(&mut self, element: &BytesStart) -> Result<Game, Problem> {
        let (line, depth) = (self.line(), self.depth);
        if attribute(element, "black").is_empty() && attribute(element, "id").is_empty() {
            return Err(Problem::on_line(line, "this <game> has no id and no players, so is not RenjuNet's"));
        }
        let mut builder = Builder::new(self.size);
        self.tables.describe(&mut builder, element);
        let mut content = String::new();
        while self.depth >= depth {
            match self.event()? {
                Event::Start(_) => content.clear(),
                Event::Text(text) => content += &text,
                Event::CData(text) => content += &text,
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", &*name);
                    content += &unescape(&reference).unwrap_or(Cow::Borrowed(&reference));
                }
                Event::End(end) if end.name().0 == "move" => {
                    let place = Place::Line(self.line());
                    for name in tokens(&content).filter_map(Token::text) {
                        builder.play_named(place, name, builder.turn());
                    }
                }
                Event::End(end) if end.name().0 == "info" => {
                    content.trim().clone_into(&mut builder.root_notes().comment);
                }
                _ => {}
            }
        }
        self.games += 1;
        Ok(builder.finish())
    }

    fn event(&mut self) -> Result<Event<'a>, Problem> {
        let event = self.reader.read_event();
        match &event {
            Ok(Event::Start(_)) => self.depth += 1,
            Ok(Event::End(_)) => self.depth = self.depth.saturating_sub(1),
            Ok(Event::Eof) if self.depth > 0 => {
                return Err(Problem::on_line(self.line(), "the file is cut short"));
            }
            _ => {}
        }
        event.map_err(|error| Problem::on_line(self.line(), text::one_line(&error.to_string())))
    }

    /// The line that the reader has reached.
    fn line(&mut self) -> usize {
        let (start, line) = self.counted;
        let end = (self.reader.buffer_position() as usize).clamp(start, self.text.len());
        self.counted =
            (end, line + self.text.as_bytes()[start..end].iter().filter(|&&byte| byte == b'\n').count());
        self.counted.1
    }
}

impl Tables {
    fn add(&mut self, element: &BytesStart) {
        let get = |name| attribute(element, name);
        match element.name().0 {
            "player" => {
                self.players.insert(get("id"), format!("{} {}", get("name"), get("surname")).trim().into());
            }
            "rule" => {
                self.rules.insert(get("id"), (get("name"), rule_of(&get("name"), &get("category"))));
            }
            "tournament" => {
                let tournament = Tournament { name: get("name"), start: get("start"), rule: get("rule") };
                self.tournaments.insert(get("id"), tournament);
            }
            _ => {}
        }
    }

    /// Notes what a game's attributes say.
    fn describe(&self, builder: &mut Builder, game: &BytesStart) {
        let get = |name| attribute(game, name);
        let record = &mut builder.record;
        let player = |colour: Colour| self.players.get(&get(colour.name())).filter(|name| !name.is_empty());
        record.players.0 = Colour::ALL.map(|colour| player(colour).cloned());
        record.result = match get("bresult").parse() {
            Ok(1.0) => Some(Outcome::Win(Colour::Black)),
            Ok(0.5) => Some(Outcome::Draw),
            Ok(0.0_f32) => Some(Outcome::Win(Colour::White)),
            _ => None,
        };
        let unknown = Tournament::default();
        let tournament = self.tournaments.get(&get("tournament")).unwrap_or(&unknown);
        let rule = [&get("rule"), &tournament.rule].into_iter().find_map(|id| self.rules.get(id));
        record.rule = rule.and_then(|&(_, rule)| rule);
        let size = record.size();
        builder.describe("RU", rule.map_or("", |(name, _)| name));
        builder.describe("EV", &tournament.name);
        builder.describe("DT", &tournament.start);
        builder.describe("RO", &get("round"));
        let offers = size.parse_points(&get("alt")).unwrap_or_default();
        if !offers.is_empty() {
            let values = offers.into_iter().map(sgf::point_name).collect();
            builder.root_notes().properties.push(Property { name: FIFTH_MOVES.into(), values });
        }
    }
}

/// The table lists opening rules. Gomoku's have that word in their names, and go with exactly five.
fn rule_of(name: &str, category: &str) -> Option<Rule> {
    if category == RENJU_CATEGORY {
        return Some(Rule::Renju);
    }
    terms::rule_named(name).or_else(|| name.to_lowercase().contains("gomoku").then_some(Rule::Standard))
}

/// Any attribute may be missing, and is then empty.
fn attribute(element: &BytesStart, name: &str) -> String {
    let Ok(Some(attribute)) = element.try_get_attribute(name) else { return String::new() };
    let value = attribute.normalized_value(XmlVersion::Implicit1_0);
    value.as_deref().unwrap_or(&attribute.value).trim().to_owned()
}
