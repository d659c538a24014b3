//! Shares the limits of one move among many searches.

use std::time::Duration;

use crate::engine::{Engine, Limits, Line, Stop, Stopwatch};
use crate::game::Position;
use crate::grid::Point;
use crate::search::Budget;

/// A shorter search says too little, so a small allowance is spent on fewer candidates.
pub const FEWEST_NODES: u64 = 300;
/// The allowance when neither time nor nodes are limited.
const DEFAULT_NODES: u64 = 4_000_000;
/// A cautious speed, as so many nodes in so many seconds. It counts for less as the real one is measured.
const GUESSED_SPEED: (f64, f64) = (2000.0, 0.004);

pub struct Allowance<'a> {
    engine: &'a mut Engine,
    limits: &'a Limits,
    stop: &'a Stop,
    /// Started when the time for the move began to run, and when the first search did.
    since_request: Stopwatch,
    since_start: Stopwatch,
    spent: u64,
}

impl<'a> Allowance<'a> {
    pub fn new(engine: &'a mut Engine, limits: &'a Limits, stop: &'a Stop) -> Self {
        let since_request = limits.running_stopwatch();
        Self { engine, limits, stop, since_start: since_request.restarted(), since_request, spent: 0 }
    }

    /// As far as the speed so far can tell.
    pub fn nodes_left(&self) -> u64 {
        let (nodes, seconds) = GUESSED_SPEED;
        let speed = (self.spent as f64 + nodes) / (self.since_start.elapsed().as_secs_f64() + seconds);
        let in_time = self.time_left().map(|left| (left.as_secs_f64() * speed) as u64);
        let all = self.limits.nodes.unwrap_or(if in_time.is_some() { u64::MAX } else { DEFAULT_NODES });
        if self.is_out_of_time() {
            0
        } else {
            all.saturating_sub(self.spent).min(in_time.unwrap_or(u64::MAX))
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.stop.is_requested() || self.time_left() == Some(Duration::ZERO)
    }

    fn time_left(&self) -> Option<Duration> {
        Budget::of(self.limits)
            .map(|budget| budget.for_one_answer().saturating_sub(self.since_request.elapsed()))
    }

    /// The best `lines` of a position that has a move, from a search of about so many `nodes`.
    pub fn search(&mut self, position: &Position, nodes: u64, lines: usize, excluded: &[Point]) -> Vec<Line> {
        let limits = Limits {
            move_time: self.time_left(),
            stopwatch: Some(self.since_request.restarted()),
            depth: self.limits.depth,
            analysing: self.limits.analysing,
            excluded: excluded.to_vec(),
            lines,
            ..Limits::nodes(nodes.max(FEWEST_NODES))
        };
        let report = self.engine.search_with(position, &limits, self.stop, |_| {}).expect("there is a move");
        self.spent += report.nodes;
        report.lines
    }

    /// The best `wanted` of the `candidates`, best first. `merit` is given the nodes that it may spend on one.
    ///
    /// They compete in rounds. Each round has an equal share of what is left and drops the worse half, so the last few
    /// are searched deeply. Those for which a round has no room drop out, so the likeliest should come first. The
    /// shares of `spare_rounds` more are left for the caller.
    pub fn select<T>(
        &mut self,
        mut candidates: Vec<T>,
        wanted: usize,
        spare_rounds: u32,
        mut merit: impl FnMut(&mut Self, &T, u64) -> i32,
    ) -> Vec<T> {
        while candidates.len() > wanted && self.nodes_left() > 0 {
            let rounds = candidates.len().div_ceil(wanted).next_power_of_two().ilog2();
            let share = self.nodes_left() / u64::from(rounds + spare_rounds);
            let (nodes, end) = (share / candidates.len() as u64, self.spent + share);
            let mut ranked = Vec::new();
            for candidate in candidates {
                if ranked.len() > wanted && (self.spent >= end || self.is_out_of_time()) {
                    break;
                }
                ranked.push((
                    if self.is_out_of_time() { i32::MIN } else { merit(self, &candidate, nodes) },
                    candidate,
                ));
            }
            ranked.sort_by_key(|&(merit, _)| std::cmp::Reverse(merit));
            let kept = ranked.len().div_ceil(2).max(wanted);
            candidates = ranked.into_iter().take(kept).map(|(_, candidate)| candidate).collect();
        }
        candidates.truncate(wanted);
        candidates
    }
}
