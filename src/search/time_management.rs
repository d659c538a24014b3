//! Time management: a soft limit that ends the deepening, and a hard limit that stops the search.

use std::time::Duration;

use super::{Clock, Limits};

/// The move overhead: held back from every limit, for the pipe, the scheduler and the manager's own timer.
const FIXED_RESERVE: Duration = Duration::from_millis(7);
/// Managers forgive a move that is a little late, though not a clock that runs out. So that overhead takes at most one
/// part in this many of a move's own limit.
const OVERHEAD_SHARE_OF_MOVE: u32 = 10;
/// A further share is held back, up to a cap, as long searches meet longer hiccups.
const RESERVE_SHARE: u32 = 25;
const LARGEST_RESERVE: Duration = Duration::from_millis(250);
/// The game clock is spread as if this many of our moves were left. Most games are decided by then.
const EXPECTED_MOVES: u32 = 18;
/// What each of those moves may lose to the manager, however quickly it is played.
const OVERHEAD_PER_MOVE: Duration = Duration::from_millis(4);
/// A drawn game can go on far longer than expected, so that loss is set aside for this many moves.
const RESERVED_MOVES: u32 = 150;
/// A hard move may take this many times its share.
const LONGEST_OVERRUN: u32 = 3;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// The hard limit: the search stops here.
    pub deadline: Duration,
    /// The soft limit: what an ordinary move should take. `None` if saving time gains nothing.
    target: Option<Duration>,
}

impl Budget {
    /// `None` if time is no limit.
    pub fn of(limits: &Limits) -> Option<Self> {
        let per_move =
            limits.move_time.map(|time| less_reserve(time, FIXED_RESERVE.min(time / OVERHEAD_SHARE_OF_MOVE)));
        let Some(clock) = limits.clock else {
            return per_move.map(|deadline| Self { deadline, target: None });
        };
        let share = share_of(clock);
        let usable = if clock.moves_to_go == Some(1) { clock.left } else { clock.left / 2 };
        let safe = less_reserve(usable, FIXED_RESERVE);
        let deadline = share.saturating_mul(LONGEST_OVERRUN).min(safe).min(per_move.unwrap_or(Duration::MAX));
        Some(Self { deadline, target: (share < deadline).then_some(share) })
    }

    /// The time for work that has no iterations to end early: the soft limit, or else the hard one.
    pub fn for_one_answer(self) -> Duration {
        self.target.unwrap_or(self.deadline)
    }

    /// Is another iteration worth starting? `instability` runs from 0 for a stable best move and score, to 1.
    pub(super) fn allows_iteration(self, elapsed: Duration, instability: f64) -> bool {
        elapsed < self.deadline
            && self
                .target
                .is_none_or(|target| elapsed.as_secs_f64() < target.as_secs_f64() * (0.55 + instability))
    }
}

fn share_of(clock: Clock) -> Duration {
    let moves = clock.moves_to_go.map_or(EXPECTED_MOVES, |moves| moves.clamp(1, EXPECTED_MOVES));
    let reserved_moves = clock.moves_to_go.map_or(RESERVED_MOVES, |moves| moves.min(RESERVED_MOVES));
    let reserve = OVERHEAD_PER_MOVE.saturating_sub(clock.increment) * reserved_moves;
    // Even a very short clock keeps a part to think with.
    let free = clock.left.saturating_sub(reserve).max(clock.left / 8);
    (free / moves).saturating_add(clock.increment.saturating_sub(OVERHEAD_PER_MOVE))
}

fn less_reserve(time: Duration, overhead: Duration) -> Duration {
    time.saturating_sub(overhead + (time / RESERVE_SHARE).min(LARGEST_RESERVE))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn on_clock(left: Duration, increment: Duration, move_time: Option<Duration>) -> Budget {
        Budget::of(&Limits { clock: Some(Clock::new(left, increment)), move_time, ..Limits::default() })
            .unwrap()
    }

    #[test]
    fn a_fixed_time_is_mostly_used() {
        for (time, deadline) in [(5, 4300), (25, 21_500), (250, 233_000), (300_000, 299_743_000)] {
            let time = ms(time);
            for budget in
                [Budget::of(&Limits::move_time(time)).unwrap(), on_clock(time * 1000, ms(0), Some(time))]
            {
                assert_eq!(budget.deadline, Duration::from_micros(deadline));
                assert!(budget.allows_iteration(budget.deadline - ms(1), 0.0));
            }
        }
    }

    #[test]
    fn a_game_of_hard_moves_never_runs_out() {
        for (mut left, increment) in
            [(1000, 0), (1_000_000, 0), (100, 50), (2000, 5000)].map(|(a, b)| (ms(a), ms(b)))
        {
            for _ in 0..60 {
                let spent = on_clock(left, increment, None).deadline + ms(1);
                left = left.checked_sub(spent).expect("the clock ran out") + increment;
            }
        }
    }

    #[test]
    fn a_game_that_fills_the_board_never_runs_out() {
        for (mut left, moves) in [(ms(2000), 113), (ms(120_000), 200)] {
            for _ in 0..moves {
                let budget = on_clock(left, ms(0), None);
                let spent = budget.target.map_or(budget.deadline, |target| target * 3 / 2) + ms(2);
                left = left.checked_sub(spent).expect("the clock ran out");
            }
        }
    }

    #[test]
    fn extreme_clocks_are_safe() {
        assert_eq!(on_clock(ms(0), ms(1000), None).deadline, ms(0));
        assert!(on_clock(Duration::MAX, Duration::MAX, None).allows_iteration(ms(1_000_000), 1.0));
    }
}
