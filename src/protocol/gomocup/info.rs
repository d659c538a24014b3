//! The keys of `INFO`.

use crate::engine::Strength;
use crate::protocol::refusal::{Refusal, number, switch};
use crate::protocol::setting::Setting;
use crate::search::Knob;

/// Yixin-Board says "no limit" with a depth that no search reaches.
const UNREACHABLE_DEPTH: u64 = 100;

/// Times are in milliseconds, as they were sent.
#[derive(Debug)]
pub enum Info {
    TurnTime(u64),
    MatchTime(u64),
    TimeLeft(u64),
    Increment(u64),
    Depth(Option<usize>),
    Nodes(Option<u64>),
    RuleCode(u8),
    Detail(u8),
    Pondering(bool),
    UsesDatabase(bool),
    DatabaseIsReadOnly(bool),
    Player(Setting),
}

impl Info {
    /// `None` for a key that means nothing to this engine.
    pub fn parse(key: &str, value: &str) -> Option<Result<Self, Refusal>> {
        let amount = || number::<i128>(value).map(|amount| amount.clamp(0, u64::MAX.into()) as u64);
        let limit = || amount().map(|amount| (amount > 0).then_some(amount));
        Some(match key {
            "timeout_turn" => amount().map(Self::TurnTime),
            "timeout_match" => amount().map(Self::MatchTime),
            "time_left" => amount().map(Self::TimeLeft),
            "time_increment" => amount().map(Self::Increment),
            "max_depth" => limit().map(|depth| {
                Self::Depth(depth.filter(|&depth| depth < UNREACHABLE_DEPTH).map(|depth| depth as usize))
            }),
            "max_node" => limit().map(Self::Nodes),
            "rule" => number(value).map(Self::RuleCode),
            "show_detail" => number(value).map(Self::Detail),
            "pondering" => switch(value).map(Self::Pondering),
            "usedatabase" => switch(value).map(Self::UsesDatabase),
            "database_readonly" => switch(value).map(Self::DatabaseIsReadOnly),
            "max_memory" => limit().map(Setting::Memory).map(Self::Player),
            "hash_size" => {
                limit().map(|kib| Self::Player(Setting::Table(kib.map(|kib| kib.saturating_mul(1024)))))
            }
            "thread_num" => number(value).map(Setting::Threads).map(Self::Player),
            "strength" => parse_percentage(value).map(Setting::Strength).map(Self::Player),
            "seed" => number(value).map(Setting::Seed).map(Self::Player),
            "weights" => Ok(Self::Player(Setting::Weights(value.to_owned()))),
            "use_book" => switch(value).map(Setting::UsesBook).map(Self::Player),
            "book" => Ok(Self::Player(Setting::Book(value.to_owned()))),
            _ => {
                let knob = Knob::named(key)?;
                number(value).map(|value| Self::Player(Setting::Knob(knob, value)))
            }
        })
    }
}

/// Clients of this protocol give a strength from 0 to 100.
fn parse_percentage(text: &str) -> Result<Strength, Refusal> {
    match number::<u8>(text) {
        Ok(percentage @ 0..=100) => Ok(Strength::new((percentage / 10).max(1))?),
        _ => Err(Refusal::expected("a number from 0 to 100", text)),
    }
}
