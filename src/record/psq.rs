//! Piskvork's .psq: a header, `x,y,milliseconds` for each move counted from 1, then names and a status.

use std::iter;
use std::time::Duration;

use super::builder::{Builder, point_on};
use super::problem::Place;
use super::text::{self, Line};
use super::{Game, Problem, Record};
use crate::game::{Colour, Rule, Stone};

const SIGNATURE: &str = "piskvorky";
const TIMEOUT_STATUS: i8 = 15;
const UNKNOWN_PLAYER: &str = "?";

pub(super) fn is_header(line: &str) -> bool {
    after_signature(line).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn after_signature(line: &str) -> Option<&str> {
    let (start, rest) = line.trim_start_matches('"').split_at_checked(SIGNATURE.len())?;
    start.eq_ignore_ascii_case(SIGNATURE).then(|| rest.trim_start())
}

pub(super) fn games(text: &str) -> impl Iterator<Item = Result<Game, Problem>> {
    let mut lines = text::content_lines(text).skip_while(|(_, line)| !is_header(line)).peekable();
    iter::from_fn(move || {
        let header = lines.next()?;
        let body: Vec<Line> = iter::from_fn(|| lines.next_if(|(_, line)| !is_header(line))).collect();
        Some(read(header, &body))
    })
}

fn read((header_line, header): Line, body: &[Line]) -> Result<Game, Problem> {
    let settings: Vec<&str> = after_signature(header).unwrap_or_default().split([',', ';', '\t']).collect();
    let size = settings[0].trim_matches('"').parse().map_err(|error| Problem::on_line(header_line, error))?;
    let mut builder = Builder::new(size);
    let mut trailer = body;
    while let Some((&(number, line), rest)) = trailer.split_first()
        && let Some((x, y, milliseconds)) = parse_move(line)
    {
        let point = point_on(size, x.saturating_sub(1), y.saturating_sub(1), line);
        builder.play(Place::Line(number), point, builder.turn());
        // Opening stones and untimed games have a time of 0.
        if milliseconds > 0
            && let Some(details) = builder.details()
        {
            details.notes.time = Some(Duration::from_millis(milliseconds.unsigned_abs()));
        }
        trailer = rest;
    }
    read_trailer(&mut builder, trailer);
    if settings.get(2).is_some_and(|first_player| first_player.trim() == "1") {
        builder.record.players.0.reverse();
    }
    Ok(builder.finish())
}

fn parse_move(line: &str) -> Option<(i64, i64, i64)> {
    let mut numbers = text::fields(line).map(|field| field.parse().ok());
    let found = (numbers.next()??, numbers.next()??, numbers.next().unwrap_or(Some(0))?);
    numbers.next().is_none().then_some(found)
}

/// Any other lone number is the stump of a move.
fn is_status(line: &str) -> bool {
    matches!(text::fields(line).collect::<Vec<_>>()[..], [field] if matches!(field.parse::<i8>(), Ok(..=0 | TIMEOUT_STATUS)))
}

/// The trailer is two names, a status, and in Gomocup's archives a line like `1,Renju`. Any may be missing.
fn read_trailer(builder: &mut Builder, trailer: &[Line]) {
    let unplayed =
        trailer.iter().rposition(|(_, line)| parse_move(line).is_some()).map_or(0, |last| last + 1);
    let rest = &trailer[unplayed..];
    let (names, ending) =
        rest.split_at(rest.iter().rposition(|(_, line)| is_status(line)).unwrap_or(rest.len()));
    let is_name = |(_, line): &Line| !line.starts_with(|c: char| c.is_ascii_digit()) || !line.contains(',');
    let players = names.last_chunk::<2>().filter(|names| names.iter().all(is_name));
    if let Some(players) = players {
        builder.record.players.0 = players.map(|(_, name)| read_name(name));
    }
    if unplayed > 0 || names.len() > players.map_or(0, |players| players.len()) {
        let (number, line) = trailer[0];
        builder.cut(Place::Line(number), format_args!("'{}' is not a move", text::excerpt(line)));
    }
    builder.record.rule = ending.get(1).and_then(|(_, league)| rule_of_league(league));
    if let Some(&(number, line)) = ending.get(2) {
        builder.warn(Place::Line(number), format_args!("'{}' stands outside any game", text::excerpt(line)));
    }
}

fn rule_of_league(line: &str) -> Option<Rule> {
    let league = text::fields(line).nth(1)?.to_ascii_lowercase();
    let named = Rule::ALL.into_iter().find(|rule| league.starts_with(rule.name()));
    named.or(league.starts_with("fast").then_some(Rule::Freestyle))
}

fn read_name(line: &str) -> Option<String> {
    let name = line.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(line);
    (line != UNKNOWN_PLAYER).then(|| name.to_owned())
}

/// A name that could pass for any other kind of line goes in quotes.
fn write_name(name: Option<&str>) -> String {
    let Some(name) = name.map(text::one_line) else { return UNKNOWN_PLAYER.to_owned() };
    let is_plain = name.starts_with(char::is_alphabetic) && !is_header(&name);
    if is_plain { name } else { format!("'{name}'") }
}

/// Writes `stones`, whose colours alternate, with the times and names in `record`.
pub(super) fn write(record: &Record, stones: &[Stone]) -> String {
    let size = record.size();
    let mut times = vec![Duration::ZERO; size.area()];
    for (stone, notes) in record.moves() {
        times[size.index(stone.point)] = notes.time.unwrap_or_default();
    }
    let mut lines = vec![format!("Piskvorky {}x{}, 11:11, 0", size.width(), size.height())];
    lines.extend(stones.iter().map(|&Stone { point, .. }| {
        format!("{},{},{}", point.x + 1, point.y + 1, times[size.index(point)].as_millis())
    }));
    if record.players.0.iter().any(Option::is_some) {
        lines.extend(Colour::ALL.map(|colour| write_name(record.players[colour].as_deref())));
    }
    // Piskvork is a Windows program.
    lines.join("\r\n") + "\r\n-1\r\n"
}
