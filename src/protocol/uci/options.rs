//! The options that `uci` lists and `setoption` sets.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::engine::{Engine, Strength};
use crate::game::Rule;
use crate::game::opening::OpeningRule;
use crate::grid::Size;
use crate::protocol::lines::split_word;
use crate::protocol::refusal::{Refusal, number, switch};
use crate::protocol::setting::Setting;
use crate::search::Knob;

const HASH_MIB: RangeInclusive<usize> = 1..=1 << 20;
const THREADS: RangeInclusive<usize> = 1..=Engine::MAX_THREADS;
const LINES: RangeInclusive<usize> = 1..=Size::MAX_SIDE as usize * Size::MAX_SIDE as usize;

#[derive(Debug)]
pub enum Change {
    Rule(Rule),
    Size(Size),
    OpeningRule(Option<OpeningRule>),
    Lines(usize),
    Analysing(bool),
    ShowsWdl(bool),
    ClearTable,
    /// `Ponder` only announces that `go ponder` may come.
    Nothing,
    Player(Setting),
}

/// Each option's name and type, as they follow `option name`.
pub fn descriptions() -> Vec<String> {
    let knobs = Knob::offered().iter().map(|knob| spin(&knob.name(), knob.default, knob.range()));
    let usual = [
        format!(
            "Rule type combo default {} var {}",
            Rule::default(),
            Rule::ALL.map(Rule::name).join(" var ")
        ),
        format!("BoardSize type string default {}", Size::default()),
        spin("Hash", Engine::DEFAULT_TABLE_LIMIT >> 20, HASH_MIB),
        "Clear Hash type button".to_owned(),
        spin("Threads", 1, THREADS),
        spin("MultiPV", 1, LINES),
        "Ponder type check default false".to_owned(),
        format!("Strength type spin default {0} min 1 max {0}", Strength::FULL),
        "OwnBook type check default true".to_owned(),
        "BookFile type string default embedded".to_owned(),
        "Seed type string default <empty>".to_owned(),
        "Weights type string default embedded".to_owned(),
        "UCI_AnalyseMode type check default false".to_owned(),
        format!(
            "OpeningRule type combo default none var none var {}",
            OpeningRule::ALL.map(OpeningRule::name).join(" var ")
        ),
        "UCI_ShowWDL type check default false".to_owned(),
    ];
    usual.into_iter().chain(knobs).collect()
}

fn spin<N: Display>(name: &str, default: N, range: RangeInclusive<N>) -> String {
    format!("{name} type spin default {default} min {} max {}", range.start(), range.end())
}

/// What it means to give `value` to the option with this `name`, which is in lower case.
pub fn parse(name: &str, value: &str) -> Result<Change, Refusal> {
    Ok(match name {
        "rule" => Change::Rule(value.parse()?),
        "boardsize" => Change::Size(value.parse()?),
        "openingrule" if value.eq_ignore_ascii_case("none") => Change::OpeningRule(None),
        "openingrule" => Change::OpeningRule(Some(value.parse()?)),
        "hash" => Change::Player(Setting::Table(Some((within(HASH_MIB, value)? as u64) << 20))),
        "clear hash" => Change::ClearTable,
        "threads" => Change::Player(Setting::Threads(within(THREADS, value)?)),
        "multipv" => Change::Lines(within(LINES, value)?),
        "uci_analysemode" => Change::Analysing(switch(value)?),
        "uci_showwdl" => Change::ShowsWdl(switch(value)?),
        "ponder" => switch(value).map(|_| Change::Nothing)?,
        "strength" => Change::Player(Setting::Strength(value.parse()?)),
        "seed" if value.is_empty() => Change::Nothing,
        "seed" => Change::Player(Setting::Seed(number(value)?)),
        "ownbook" => Change::Player(Setting::UsesBook(switch(value)?)),
        "bookfile" => Change::Player(Setting::Book(file_or_embedded(value))),
        "weights" => Change::Player(Setting::Weights(file_or_embedded(value))),
        _ => {
            let knob = Knob::named(name).ok_or_else(|| Refusal::error("there is no such option"))?;
            Change::Player(Setting::Knob(knob, number(value)?))
        }
    })
}

/// Reads `name NAME [value VALUE]`, as the name in lower case with single spaces, and the value as it is.
pub fn split(text: &str) -> Result<(String, &str), Refusal> {
    let (keyword, mut rest) = split_word(text);
    if keyword != "name" {
        return Err(Refusal::expected("name NAME value VALUE", text));
    }
    let mut name = Vec::new();
    while !rest.is_empty() {
        let word;
        (word, rest) = split_word(rest);
        if word == "value" {
            break;
        }
        name.push(word);
    }
    Ok((name.join(" "), if rest == "<empty>" { "" } else { rest }))
}

fn file_or_embedded(value: &str) -> String {
    if value.is_empty() { "embedded" } else { value }.to_owned()
}

fn within(range: RangeInclusive<usize>, text: &str) -> Result<usize, Refusal> {
    let wanted = format!("a number from {} to {}", range.start(), range.end());
    number(text).ok().filter(|number| range.contains(number)).ok_or_else(|| Refusal::expected(&wanted, text))
}
