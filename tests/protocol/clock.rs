//! The engine's use of time, on a clock that moves only with its work.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use fivefold::engine::Stopwatch;

use crate::conversation::InProcess;

/// The time that passes with each look at the clock, of which a search takes one every few hundred nodes.
const TICK: Duration = Duration::from_millis(1);
const QUIET: &str = "BOARD\n1,13,1\n3,12,2\n2,10,1\n4,13,2\nDONE";

struct Timed {
    engine: InProcess,
    stopwatch: Stopwatch,
}

impl Timed {
    fn new(set_up: &str) -> Self {
        let ticks = AtomicU32::new(0);
        let stopwatch = Stopwatch::with_clock(move || TICK * ticks.fetch_add(1, Ordering::Relaxed));
        let mut engine = InProcess::new(stopwatch.clone());
        engine.ask(set_up);
        Self { engine, stopwatch }
    }

    /// The milliseconds that the one answer to `request` takes.
    fn time_of(&mut self, request: &str) -> u128 {
        let stopwatch = self.stopwatch.restarted();
        let replies = self.engine.ask(request);
        assert!(matches!(&replies[..], [reply] if !reply.starts_with("ERROR")), "{replies:?}");
        stopwatch.elapsed().as_millis()
    }
}

#[track_caller]
fn assert_takes(set_up: &str, request: &str, milliseconds: Range<u128>) {
    let time = Timed::new(set_up).time_of(request);
    assert!(milliseconds.contains(&time), "{time} ms for {set_up}\n{request}");
}

#[test]
fn the_time_for_a_move_is_used_and_never_passed() {
    for request in [QUIET, "SWAP2BOARD\nDONE", "PLAY 7,7\nYXBALANCETWO", "PLAY 7,7\nYXNBEST 3"] {
        let (before, request) = request.split_at(request.find("YX").unwrap_or(0));
        assert_takes(&format!("START 15\nINFO timeout_turn 400\n{before}"), request, 250..400);
    }
    assert_takes("uci\nposition startpos moves b2 d3 c5 e2", "go movetime 400", 350..400);
}

#[test]
fn the_game_clock_binds_with_or_without_time_left() {
    for (clock, milliseconds) in [
        ("INFO timeout_match 5000", 100..800),
        ("INFO timeout_match 3600000\nINFO time_left 5000", 100..800),
        ("INFO timeout_match 3600000\nINFO time_left 90", 0..20),
        ("INFO time_left -20", 0..20),
    ] {
        assert_takes(&format!("START 15\nINFO timeout_turn 10000\n{clock}"), QUIET, milliseconds);
    }
}

#[test]
fn each_side_uses_its_own_clock() {
    let black_to_move = "uci\nposition startpos moves b2 d3 c5 e2";
    assert_takes(black_to_move, "go btime 100 wtime 20000 winc 1000", 0..20);
    assert_takes(&format!("{black_to_move} h8"), "go wtime 100 btime 20000 binc 1000", 0..20);
    assert_takes(black_to_move, "go btime 5000 wtime 100", 100..800);
}

#[test]
fn a_clock_that_the_engine_keeps_lasts_the_game_and_is_refilled_for_the_next() {
    let mut timed = Timed::new("START 15\nINFO timeout_match 3000");
    let times: Vec<u128> = (0..40).map(|_| timed.time_of(QUIET)).collect();
    assert!(times.iter().sum::<u128>() < 3000 && times[39] < times[0] / 2, "{times:?}");
    timed.engine.ask("RESTART");
    assert!(timed.time_of(QUIET).abs_diff(times[0]) < 10);
}
