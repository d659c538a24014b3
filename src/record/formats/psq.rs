//! Piskvork's .psq: a header, `x,y,milliseconds` for each move counted from 1, then names and a status.

use std::iter;
use std::time::Duration;

use crate::game::{Colour, Outcome, Rule, Stone};
use crate::grid::{Size, fields};
use crate::record::builder::{Builder, Games, point_on};
use crate::record::problem::Place;
use crate::record::text::{self, NumberedLine, Passage};
use crate::record::{Game, Problem, Record};

const SIGNATURE: &str = "piskvorky";
/// The status of a game that was saved by hand, or by Gomocup's judge.
const SAVED_STATUS: i64 = -1;
const TIMEOUT_STATUS: i64 = 15;
/// A game that is saved while it is played has a status from 1 to this.
const MAX_LIVE_STATUS: i64 = 16;
const UNKNOWN_PLAYER: &str = "?";

pub(super) fn starts(passage: Passage) -> bool {
    is_header(passage.first_line())
}

fn is_header(line: &str) -> bool {
    after_signature(line).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn after_signature(line: &str) -> Option<&str> {
    let (start, rest) = line.trim_start_matches('"').split_at_checked(SIGNATURE.len())?;
    start.eq_ignore_ascii_case(SIGNATURE).then(|| rest.trim_start())
}

pub(super) fn games(passage: Passage<'_>, _: Size) -> Games<'_> {
    let mut lines = passage.lines().peekable();
    Box::new(iter::from_fn(move || {
        let header = lines.next()?;
        let body: Vec<_> = iter::from_fn(|| lines.next_if(|(_, line)| !is_header(line))).collect();
        Some(read(header, &body))
    }))
}

fn read((header_line, header): NumberedLine, body: &[NumberedLine]) -> Result<Game, Problem> {
    let settings: Vec<&str> = after_signature(header).unwrap_or_default().split([',', ';', '\t']).collect();
    let size = settings[0].trim_matches('"').parse().map_err(|error| Problem::on_line(header_line, error))?;
    let mut builder = Builder::new(size);
    let mut trailer = body;
    while let Some((&(number, line), rest)) = trailer.split_first()
        && let Some([x, y, milliseconds]) = parse_move(line)
    {
        let point = point_on(size, x.saturating_sub(1), y.saturating_sub(1), line);
        builder.play(Place::Line(number), point, builder.turn());
        builder.set_time(milliseconds);
        trailer = rest;
    }
    let move_lines = body.len() - trailer.len();
    if let Some(verdict) = read_trailer(&mut builder, trailer) {
        builder.record.rule = rule_of_league(verdict.line);
        builder.record.result = result(&verdict, &builder.record, move_lines);
    }
    if settings.get(2).is_some_and(|first_player| first_player.trim() == "1") {
        builder.record.players.0.reverse();
    }
    Ok(builder.finish())
}

/// `x,y,milliseconds`, or just `x,y`.
pub(super) fn parse_move(line: &str) -> Option<[i64; 3]> {
    text::numbers(line).or_else(|| text::numbers(line).map(|[x, y]| [x, y, 0]))
}

/// A game in play has its status after the two names. Any other lone number is a move that was cut short.
fn is_status(line: &str, lines_above: usize) -> bool {
    match text::numbers(line) {
        Some([..=0 | TIMEOUT_STATUS]) => true,
        Some([..=MAX_LIVE_STATUS]) => lines_above >= 2,
        _ => false,
    }
}

/// The last line of a game in Gomocup's archives.
struct Verdict<'a> {
    line: &'a str,
    /// No unreadable line stands between the moves and the names.
    follows_moves: bool,
}

/// The trailer is two names, a status, and in Gomocup's archives a verdict like `1,Renju`. Any may be missing.
fn read_trailer<'a>(builder: &mut Builder, trailer: &[NumberedLine<'a>]) -> Option<Verdict<'a>> {
    let unplayed =
        trailer.iter().rposition(|(_, line)| parse_move(line).is_some()).map_or(0, |last| last + 1);
    let rest = &trailer[unplayed..];
    // -1 is looked for first, since a verdict that names no league is a lone number too.
    let status = (rest.iter().rposition(|(_, line)| text::numbers(line) == Some([SAVED_STATUS])))
        .or_else(|| (0..rest.len()).rfind(|&index| is_status(rest[index].1, index)));
    let (names, ending) = rest.split_at(status.unwrap_or(rest.len()));
    let is_name =
        |(_, line): &NumberedLine| !line.starts_with(|c: char| c.is_ascii_digit()) || !line.contains(',');
    let players = names.last_chunk::<2>().filter(|names| names.iter().all(is_name));
    if let Some(players) = players {
        builder.record.players.0 = players.map(|(_, name)| read_name(name));
    }
    let is_damaged = unplayed > 0 || names.len() > players.map_or(0, |players| players.len());
    let verdict = ending.get(1).map(|&(_, line)| line);
    if is_damaged {
        let (number, line) = trailer[0];
        builder.cut_at_non_move(Place::Line(number), line);
    }
    if let Some(&(number, line)) = ending.get(2) {
        builder.report(Problem::outside_games(number, line));
    }
    verdict.map(|line| Verdict { line, follows_moves: !is_damaged })
}

/// A verdict starts with 0 for a draw. With 1 or 2, which is no colour, whoever made the last legal move has won.
fn result(verdict: &Verdict, record: &Record, move_lines: usize) -> Option<Outcome> {
    let stones = record.moves().count();
    // The judge records a last move onto an occupied point. A bad move any earlier is damage, and hides the end.
    let has_end = verdict.follows_moves && stones + 1 >= move_lines;
    match fields(verdict.line).next()? {
        "0" => Some(Outcome::Draw),
        "1" | "2" if has_end => {
            let mut position = record.final_position();
            let ends_in_foul = position.undo().is_some_and(|last| position.check(last.point).is_err());
            let next = Colour::after(stones);
            Some(Outcome::Win(if ends_in_foul && stones == move_lines { next } else { !next }))
        }
        _ => None,
    }
}

fn rule_of_league(line: &str) -> Option<Rule> {
    let league = fields(line).nth(1)?.to_ascii_lowercase();
    let named = Rule::ALL.into_iter().find(|rule| league.starts_with(rule.name()));
    named.or(league.starts_with("fast").then_some(Rule::Freestyle))
}

fn read_name(line: &str) -> Option<String> {
    let line = text::lone_field(line);
    let name = line.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(line);
    (line != UNKNOWN_PLAYER).then(|| name.to_owned())
}

/// A name that could pass for any other kind of line goes in quotes.
fn write_name(name: Option<&str>) -> String {
    let Some(name) = name.map(text::one_line) else { return UNKNOWN_PLAYER.to_owned() };
    let is_plain =
        name.starts_with(char::is_alphabetic) && !is_header(&name) && text::lone_field(&name) == name;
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
