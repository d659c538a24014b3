//! The options that `uci` lists and `setoption` sets.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::Session;
use super::position::GameState;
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

impl Session {
    /// `name` is in lower case.
    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        let file = if value.is_empty() { "embedded" } else { value };
        let size = self.game.position.size();
        match name {
            "rule" => self.game.set_rule(value.parse()?),
            "boardsize" => self.set_board(value.parse()?, self.opening_rule)?,
            "openingrule" if value.eq_ignore_ascii_case("none") => self.set_board(size, None)?,
            "openingrule" => self.set_board(size, Some(value.parse()?))?,
            "hash" => self.player.set(Setting::Table(Some((within(HASH_MIB, value)? as u64) << 20)))?,
            "clear hash" => self.player.clear(),
            "threads" => self.player.set(Setting::Threads(within(THREADS, value)?))?,
            "multipv" => self.lines = within(LINES, value)?,
            "uci_analysemode" => self.is_analysing = switch(value)?,
            "uci_showwdl" => self.shows_wdl = switch(value)?,
            // It only announces that `go ponder` may come.
            "ponder" => _ = switch(value)?,
            "strength" => self.player.set(Setting::Strength(value.parse()?))?,
            "seed" if value.is_empty() => {}
            "seed" => self.player.set(Setting::Seed(number(value)?))?,
            "ownbook" => self.player.set(Setting::UsesBook(switch(value)?))?,
            "bookfile" => self.player.set(Setting::Book(file))?,
            "weights" => self.player.set(Setting::Weights(file))?,
            _ if let Some(knob) = Knob::named(name) => knob.set(number(value)?)?,
            _ => return Err(Refusal::error("there is no such option")),
        }
        Ok(())
    }

    /// A change of either empties the board.
    fn set_board(&mut self, size: Size, opening_rule: Option<OpeningRule>) -> Result<(), Refusal> {
        if (size, opening_rule) != (self.game.position.size(), self.opening_rule) {
            self.game = GameState::start(size, self.game.position.rule(), opening_rule)?;
            self.opening_rule = opening_rule;
        }
        Ok(())
    }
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

fn within(range: RangeInclusive<usize>, text: &str) -> Result<usize, Refusal> {
    let wanted = format!("a number from {} to {}", range.start(), range.end());
    number(text).ok().filter(|number| range.contains(number)).ok_or_else(|| Refusal::expected(&wanted, text))
}
