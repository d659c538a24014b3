//! The root's properties that describe the game: its size, rule, players and result.

use super::lexer::RawProperty;
use crate::game::{Colour, Outcome, Rule};
use crate::grid::Size;
use crate::record::formats::terms;
use crate::record::{Problem, Record, text};

/// Gomoku is `GM[4]`, but programs also save it as 1 and 5.
const GAME_TYPES: [&str; 4] = ["1", "4", "5", ""];
/// The letters after the `+` of a result.
const REASONS: [(&str, &str); 3] = [("R", "resignation"), ("T", "time"), ("F", "forfeit")];

/// The size of the board, for a game that is gomoku.
pub(super) fn size(root: &[RawProperty], default: Size) -> Result<Size, Problem> {
    let find = |name| root.iter().find(|property| property.name == name);
    if let Some(game) = find("GM").filter(|game| !GAME_TYPES.contains(&game.value())) {
        let message = format!("GM[{}] is another game than gomoku", text::excerpt(game.value()));
        return Err(Problem::on_line(game.line, message));
    }
    let Some(size) = find("SZ").filter(|size| !size.value().is_empty()) else { return Ok(default) };
    parse_size(size.value()).map_err(|error| Problem::on_line(size.line, error))
}

pub(super) fn parse_size(value: &str) -> Result<Size, crate::grid::SizeError> {
    text::one_line(value).replace(':', "x").parse()
}

/// Copies what `property` says into the record's fields. It returns false if the raw property must be kept too.
pub(super) fn absorb(record: &mut Record, property: &RawProperty) -> bool {
    let value = property.value();
    let text = || (!value.is_empty()).then(|| value.to_owned());
    match &*property.name {
        "FF" | "GM" | "CA" | "AP" | "SZ" => {}
        "PB" => record.players[Colour::Black] = text(),
        "PW" => record.players[Colour::White] = text(),
        "TE" => record.reason = text(),
        "RU" => {
            record.rule = parse_rule(value);
            return value.parse::<Rule>().is_ok() || value.parse::<u8>().is_ok() && record.rule.is_some();
        }
        "RE" => {
            let Some((result, reason)) = parse_result(value) else { return value.is_empty() };
            record.result = Some(result);
            record.reason = record.reason.take().or(reason.map(str::to_owned));
        }
        _ => return false,
    }
    true
}

pub(super) fn parse_rule(value: &str) -> Option<Rule> {
    let by_code = || Rule::from_gomocup_code(value.trim().parse().ok()?);
    terms::rule_named(value).or_else(by_code)
}

fn parse_result(value: &str) -> Option<(Outcome, Option<&'static str>)> {
    let value = value.to_lowercase();
    let Some((winner, margin)) = value.split_once('+') else {
        return Some((if value == "0" { Outcome::Draw } else { terms::result(&value)? }, None));
    };
    let (winner, margin) = (winner.parse().ok()?, margin.trim());
    if terms::result(margin) == Some(Outcome::Draw) {
        return Some((Outcome::Draw, None));
    }
    // `F` and `Forfeit` are a forfeit, but `Five` is not.
    let is_meant = |reason: &&str| {
        let stem = reason.trim_end_matches("ation");
        !margin.is_empty() && (stem.starts_with(margin) || margin.starts_with(stem))
    };
    Some((Outcome::Win(winner), REASONS.into_iter().map(|(_, reason)| reason).find(is_meant)))
}

pub(super) fn write_result(result: Outcome, reason: Option<&str>) -> String {
    let letter = REASONS.iter().find(|&&(_, name)| Some(name) == reason).map_or("", |(letter, _)| letter);
    match result {
        Outcome::Win(Colour::Black) => format!("B+{letter}"),
        Outcome::Win(Colour::White) => format!("W+{letter}"),
        Outcome::Draw => "0".to_owned(),
    }
}
