//! The keys of `INFO`.

use std::time::Duration;

use super::Session;
use crate::engine::Strength;
use crate::game::Rule;
use crate::protocol::player::Setting;
use crate::protocol::refusal::{Refusal, number, switch};
use crate::search::Knob;

/// Yixin-Board says "no limit" with a depth that no search reaches.
const UNREACHABLE_DEPTH: u64 = 100;
/// Renju to Yixin-Board, and a continuous game to everyone else.
const YIXIN_RENJU: u8 = 2;

impl Session {
    /// A key that means nothing to this engine is ignored.
    pub(super) fn set_info(&mut self, key: &str, value: &str) -> Result<(), Refusal> {
        let amount = || number::<i128>(value).map(|amount| amount.clamp(0, u64::MAX.into()) as u64);
        let limit = || amount().map(|amount| (amount > 0).then_some(amount));
        let time = || amount().map(Duration::from_millis);
        match key {
            "timeout_turn" => self.clock.turn = Some(time()?),
            "timeout_match" => self.clock.set_match_time(time()?),
            "time_left" => self.clock.set_time_left(time()?),
            "time_increment" => self.clock.increment = Some(time()?),
            "max_depth" => {
                self.limits.depth =
                    limit()?.filter(|&depth| depth < UNREACHABLE_DEPTH).map(|depth| depth as usize)
            }
            "max_node" => self.limits.nodes = limit()?,
            "rule" => self.set_rule(number(value)?)?,
            "show_detail" => self.detail = number(value)?,
            "pondering" => self.may_ponder = switch(value)?,
            "usedatabase" => self.database.switch(switch(value)?),
            "database_readonly" => self.database.set_read_only(switch(value)?),
            "max_memory" => self.player.set(Setting::Memory(limit()?))?,
            "hash_size" => self.player.set(Setting::Table(limit()?.map(|kib| kib.saturating_mul(1024))))?,
            "thread_num" => self.player.set(Setting::Threads(number(value)?))?,
            "strength" => self.player.engine.set_strength(parse_percentage(value)?),
            "seed" => self.player.set(Setting::Seed(number(value)?))?,
            "weights" => self.player.set(Setting::Weights(value))?,
            "use_book" => self.player.set(Setting::UsesBook(switch(value)?))?,
            "book" => self.player.set(Setting::Book(value))?,
            _ if let Some(knob) = Knob::named(key) => knob.set(number(value)?)?,
            _ => {}
        }
        Ok(())
    }

    fn set_rule(&mut self, code: u8) -> Result<(), Refusal> {
        let is_renju = self.is_yixin_board && code == YIXIN_RENJU;
        let rule = if is_renju { Some(Rule::Renju) } else { Rule::from_gomocup_code(code) };
        self.rule = rule.ok_or_else(|| Refusal::error(format!("{code} is not a supported rule")))?;
        if let Some(board) = &mut self.board {
            board.position.set_rule(self.rule);
        }
        Ok(())
    }
}

/// Clients of this protocol give a strength from 0 to 100.
fn parse_percentage(text: &str) -> Result<Strength, Refusal> {
    match number::<u8>(text) {
        Ok(percentage @ 0..=100) => Ok(Strength::new((percentage / 10).max(1))?),
        _ => Err(Refusal::expected("a number from 0 to 100", text)),
    }
}
