//! The options that `uci` lists and `setoption` sets.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::Session;
use super::position::GameState;
use crate::engine::{Engine, Strength};
use crate::game::Rule;
use crate::game::opening::OpeningRule;
use crate::grid::Size;
use crate::protocol::player::Setting;
use crate::protocol::refusal::{Refusal, number, switch};
use crate::search::Knob;

const HASH_MIB: RangeInclusive<usize> = 1..=1 << 20;
const THREADS: RangeInclusive<usize> = 1..=Engine::MAX_THREADS;
const LINES: RangeInclusive<usize> = 1..=Size::MAX_SIDE as usize * Size::MAX_SIDE as usize;

/// Each option's name and type, as they follow `option name`.
fn descriptions() -> Vec<String> {
    let knobs = Knob::offered().iter().map(|knob| spin(&knob.name(), knob.default, knob.range()));
    let usual = [
        combo("Rule", Rule::default().name(), &Rule::ALL.map(Rule::name)),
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
        combo("OpeningRule", "none", &[&["none"], &OpeningRule::ALL.map(OpeningRule::name)[..]].concat()),
        "UCI_ShowWDL type check default false".to_owned(),
    ];
    usual.into_iter().chain(knobs).collect()
}

fn combo(name: &str, default: &str, choices: &[&str]) -> String {
    format!("{name} type combo default {default} var {}", choices.join(" var "))
}

fn spin<N: Display>(name: &str, default: N, range: RangeInclusive<N>) -> String {
    format!("{name} type spin default {default} min {} max {}", range.start(), range.end())
}

impl Session {
    /// The answer to `uci`.
    pub(super) fn identify(&self) {
        self.say(concat!("id name Fivefold ", env!("CARGO_PKG_VERSION")));
        self.say("id author The Fivefold developers");
        descriptions().iter().for_each(|option| self.say(format_args!("option name {option}")));
        self.say("uciok");
    }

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
            "clear hash" => self.player.engine.clear(),
            "threads" => self.player.set(Setting::Threads(within(THREADS, value)?))?,
            "multipv" => self.lines = within(LINES, value)?,
            "uci_analysemode" => self.is_analysing = switch(value)?,
            "uci_showwdl" => self.shows_wdl = switch(value)?,
            // It only announces that `go ponder` may come.
            "ponder" => _ = switch(value)?,
            "strength" => self.player.engine.set_strength(value.parse()?),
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

fn within(range: RangeInclusive<usize>, text: &str) -> Result<usize, Refusal> {
    let wanted = format!("a number from {} to {}", range.start(), range.end());
    number(text).ok().filter(|number| range.contains(number)).ok_or_else(|| Refusal::expected(&wanted, text))
}
