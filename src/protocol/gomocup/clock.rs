//! The time limits that the manager has set, and the game clock as far as it can be known.
//!
//! A `time_left` from the manager always wins. Until the next one, the engine keeps the clock itself.

use std::time::Duration;

use crate::engine::{Clock, Limits};

/// The time for a move when the manager sets no limit of any kind.
const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// A `time_left` of this or more means that there is no game clock.
const ENDLESS_TIME_LEFT: Duration = Duration::from_millis(i32::MAX as u64);
/// Together, these are how Yixin-Board says "no limit".
const ENDLESS_TURN: Duration = Duration::from_secs(2000);
const ENDLESS_MATCH: Duration = Duration::from_secs(100_000);
/// What a manager's timer may count for a move beyond what the engine measures.
const UNSEEN_COST: Duration = Duration::from_millis(2);
/// If the manager is seen to count more than that, the excess is set aside for this many moves.
const RESERVED_MOVES: u32 = 100;
/// However large that reserve, the time left divided by this stays usable.
const FREE_PART: u32 = 8;

#[derive(Debug, Default)]
pub struct GameClock {
    pub turn: Option<Duration>,
    pub increment: Option<Duration>,
    /// Zero means no limit.
    whole_match: Option<Duration>,
    /// What the manager has said is left, since our last move.
    told: Option<Duration>,
    /// What our last move left, by our own count.
    counted: Option<Duration>,
    /// By how much the last two values of `time_left` exceeded our count. An increment may show in no other way.
    gains: [Duration; 2],
    /// By how much they fell short of it. A GUI may count its own drawing as our time.
    losses: [Duration; 2],
}

impl GameClock {
    pub fn set_match_time(&mut self, time: Duration) {
        if self.whole_match.replace(time) != Some(time) {
            self.new_game();
        }
    }

    pub fn set_time_left(&mut self, left: Duration) {
        if let Some(counted) = self.counted.take() {
            self.gains = [self.gains[1], left.saturating_sub(counted)];
            self.losses = [self.losses[1], counted.saturating_sub(left)];
        }
        self.told = Some(left);
    }

    /// What the manager has just told us stays, as Yixin-Board sends `time_left` before `START`.
    pub fn new_game(&mut self) {
        (self.counted, self.gains, self.losses) = Default::default();
    }

    pub fn charge(&mut self, spent: Duration) {
        let left = self.left().filter(|_| !self.is_untimed());
        let increment = self.increment.unwrap_or_default();
        self.counted = left.map(|left| left.saturating_sub(spent + UNSEEN_COST).saturating_add(increment));
        self.told = None;
    }

    /// Adds the limits on time to the others.
    pub fn apply_to(&self, limits: &mut Limits) {
        if self.turn >= Some(ENDLESS_TURN) && self.whole_match >= Some(ENDLESS_MATCH) {
            return;
        }
        let increment = self.increment.unwrap_or(self.gains[0].min(self.gains[1]));
        let left = self.left().filter(|&left| left < ENDLESS_TIME_LEFT);
        let overhead = self.losses[0].min(self.losses[1]).saturating_sub(increment);
        let reserve = overhead.saturating_mul(RESERVED_MOVES);
        limits.clock =
            left.map(|left| Clock::new(left.saturating_sub(reserve).max(left / FREE_PART), increment));
        let has_other_limit = limits.clock.is_some() || limits.depth.is_some() || limits.nodes.is_some();
        limits.move_time = self.turn.or((!has_other_limit).then_some(DEFAULT_TURN));
    }

    fn left(&self) -> Option<Duration> {
        if self.is_untimed() {
            // A manager may count down from its "no limit" of zero.
            self.told.filter(|left| !left.is_zero())
        } else {
            self.told.or(self.counted).or(self.whole_match)
        }
    }

    fn is_untimed(&self) -> bool {
        self.whole_match == Some(Duration::ZERO)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    /// The time for the move, the time left and the increment.
    fn reading(clock: &GameClock) -> (Option<Duration>, Option<(Duration, Duration)>) {
        let mut limits = Limits::default();
        clock.apply_to(&mut limits);
        (limits.move_time, limits.clock.map(|clock| (clock.left, clock.increment)))
    }

    #[test]
    fn it_keeps_the_clock_when_the_manager_does_not() {
        let mut clock = GameClock { increment: Some(ms(100)), ..GameClock::default() };
        clock.set_match_time(ms(1000));
        clock.charge(ms(398));
        clock.set_match_time(ms(1000));
        assert_eq!(reading(&clock), (None, Some((ms(700), ms(100)))));
        clock.new_game();
        assert_eq!(reading(&clock), (None, Some((ms(1000), ms(100)))));
    }

    #[test]
    fn an_unspoken_increment_is_believed_the_second_time() {
        let mut clock = GameClock::default();
        for increment in [0, 0, 500] {
            clock.set_time_left(ms(9000));
            assert_eq!(reading(&clock), (None, Some((ms(9000), ms(increment)))));
            clock.charge(ms(498));
        }
    }

    #[test]
    fn time_is_set_aside_for_a_cost_that_the_manager_counts_twice_running() {
        let mut clock = GameClock::default();
        for (told, usable) in
            [(9000, 9000), (8000, 8000), (7870, 4870), (7770, 7770), (4000, 4000), (3200, 400)]
        {
            clock.set_time_left(ms(told));
            assert_eq!(reading(&clock), (None, Some((ms(usable), ms(0)))));
            clock.charge(ms(98));
        }
    }

    #[test]
    fn the_time_left_survives_a_start() {
        let mut clock = GameClock::default();
        clock.set_match_time(ms(9000));
        clock.set_time_left(ms(40));
        clock.new_game();
        assert_eq!(reading(&clock), (None, Some((ms(40), ms(0)))));
    }

    #[test]
    fn every_way_of_saying_no_limit_is_understood() {
        for (whole_match, left) in [(0, 0), (0, 2_147_483_647), (9000, 2_147_483_647)] {
            let mut clock = GameClock::default();
            clock.set_match_time(ms(whole_match));
            clock.set_time_left(ms(left));
            assert_eq!(reading(&clock), (Some(DEFAULT_TURN), None));
        }
        let mut clock = GameClock { turn: Some(ms(2_000_000)), ..GameClock::default() };
        clock.set_match_time(ms(100_000_000));
        clock.set_time_left(ms(99_000_000));
        assert_eq!(reading(&clock), (None, None));
    }
}
