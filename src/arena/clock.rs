//! Time controls, and one engine's clock in one game.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use thiserror::Error;

/// Engines keep milliseconds in 32 bits, which hold 24 days.
const LONGEST_SECONDS: f64 = 1_000_000.0;

/// A limit for the game, for each move, or for both. It is written `MATCH/TURN+INC` in seconds, where 0 is no limit.
///
/// ```
/// use std::time::Duration;
///
/// use fivefold::arena::TimeControl;
///
/// let control: TimeControl = "60+0.5".parse()?;
/// assert_eq!((control.game(), control.turn()), (Some(Duration::from_secs(60)), None));
/// assert_eq!(TimeControl::per_move(Duration::from_millis(250)).to_string(), "0/0.25");
/// # Ok::<(), fivefold::arena::TimeControlError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    game: Option<Duration>,
    turn: Option<Duration>,
    increment: Duration,
}

/// Text that is no [`TimeControl`].
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeControlError {
    /// It does not have the form, or a time is out of range.
    #[error("'{0}' is not a time control: write MATCH/TURN+INC in seconds, like 0/0.25, 180/30 or 10+0.1")]
    Unreadable(String),
    /// Both of its limits are 0.
    #[error("'{0}' sets no limit: give a time for the game or for each move")]
    Unlimited(String),
    /// It has an increment, but no limit for the game.
    #[error("'{0}' has an increment, but no time for the game to add it to")]
    IdleIncrement(String),
}

impl TimeControl {
    /// A limit for each move, which is kept between a millisecond and a million seconds.
    pub fn per_move(turn: Duration) -> Self {
        let turn = turn.clamp(Duration::from_millis(1), Duration::from_secs_f64(LONGEST_SECONDS));
        Self { game: None, turn: Some(turn), increment: Duration::ZERO }
    }

    /// The time for all of one side's moves.
    pub fn game(self) -> Option<Duration> {
        self.game
    }

    /// The time for one move.
    pub fn turn(self) -> Option<Duration> {
        self.turn
    }

    /// What each move adds to the time for the game.
    pub fn increment(self) -> Duration {
        self.increment
    }
}

impl FromStr for TimeControl {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<Self, TimeControlError> {
        let (limits, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (game, turn) = limits.split_once('/').unwrap_or((limits, "0"));
        let [Some(game), Some(turn), Some(increment)] = [game, turn, increment].map(parse_seconds) else {
            return Err(TimeControlError::Unreadable(text.into()));
        };
        match [game, turn].map(|limit| (!limit.is_zero()).then_some(limit)) {
            [None, None] => Err(TimeControlError::Unlimited(text.into())),
            [None, _] if !increment.is_zero() => Err(TimeControlError::IdleIncrement(text.into())),
            [game, turn] => Ok(Self { game, turn, increment }),
        }
    }
}

/// Rounds to the milliseconds that the protocols carry, but never down to "no limit".
fn parse_seconds(text: &str) -> Option<Duration> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds))?;
    let millis = (seconds * 1000.0).round() as u64;
    Some(Duration::from_millis(millis.max(u64::from(seconds > 0.0))))
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Option<Duration>| time.unwrap_or_default().as_millis() as f64 / 1000.0;
        write!(f, "{}/{}", seconds(self.game), seconds(self.turn))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(Some(self.increment))) }
    }
}

/// The tolerance is granted anew on each move's limit, but only once on the game's.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    control: TimeControl,
    tolerance: Duration,
    used: Duration,
    earned: Duration,
}

impl Clock {
    pub fn new(control: TimeControl, tolerance: Duration) -> Self {
        Self { control, tolerance, used: Duration::ZERO, earned: Duration::ZERO }
    }

    pub fn control(&self) -> TimeControl {
        self.control
    }

    /// What the engine is told that it has left, if the game has a limit.
    pub fn left(&self) -> Option<Duration> {
        self.control.game.map(|game| (game + self.earned).saturating_sub(self.used))
    }

    /// How long the referee waits for the next move.
    pub fn timeout(&self) -> Duration {
        let game =
            self.control.game.map(|game| (game + self.earned + self.tolerance).saturating_sub(self.used));
        let turn = self.control.turn.map(|turn| turn + self.tolerance);
        game.into_iter().chain(turn).min().expect("a time control has a limit")
    }

    /// Returns whether the move needed the tolerance.
    pub fn charge(&mut self, thinking: Duration) -> bool {
        let is_late = self.left().into_iter().chain(self.control.turn).any(|limit| thinking > limit);
        self.used += thinking;
        self.earned += self.control.increment;
        is_late
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn every_form_is_read() {
        let forms =
            [("0/0.25", "0/0.25"), ("60", "60/0"), ("10+0.1", "10/0+0.1"), ("180 / 30 + 1", "180/30+1")];
        for (text, full) in forms {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), full);
        }
        assert_eq!("0/0.0001".parse(), Ok(TimeControl::per_move(ms(1))));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "quickly", "-1", "1/2/3", "1+", "nan", "inf", "1e30", "0", "0/0+1", "0/1+1"] {
            assert!(text.parse::<TimeControl>().unwrap_err().to_string().starts_with(&format!("'{text}'")));
        }
    }

    #[test]
    fn a_move_within_both_limits_is_not_late() {
        assert!(!Clock::new("1/0.6".parse().unwrap(), ms(100)).charge(ms(600)));
    }

    #[test]
    fn the_game_clock_has_its_tolerance_once() {
        let mut clock = Clock::new("1/0.6+0.01".parse().unwrap(), ms(100));
        assert_eq!((clock.left(), clock.timeout()), (Some(ms(1000)), ms(700)));
        assert!(clock.charge(ms(690)));
        assert_eq!((clock.left(), clock.timeout()), (Some(ms(320)), ms(420)));
        assert!(clock.charge(ms(400)));
        assert_eq!((clock.left(), clock.timeout()), (Some(ms(0)), ms(30)));
    }
}
