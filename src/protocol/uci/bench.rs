//! `bench`: the build's signature and speed, for a host that has no command line.

use std::time::Duration;

use super::Session;
use crate::engine::{Engine, Stop, Stopwatch};
use crate::protocol::link::Ending;
use crate::protocol::refusal::Refusal;

impl Session {
    pub(super) fn bench(&self, depth: u8, clock: &Stopwatch) -> Result<(), Refusal> {
        let totals = self.link.think(Ending::Limited, |stop| measure(depth, clock, stop));
        match totals.map_err(|reason| Refusal::error(format!("the bench failed: {reason}")))? {
            Some((nodes, time)) => self.say(format_args!("bench nodes {nodes} time {}", time.as_millis())),
            None => self.say("bench stopped"),
        }
        Ok(())
    }
}

/// The nodes and the time of all searches, unless they are stopped.
fn measure(depth: u8, clock: &Stopwatch, stop: &Stop) -> Option<(u64, Duration)> {
    Engine::new().bench(depth, clock, stop).try_fold((0, Duration::ZERO), |(nodes, time), (_, report)| {
        (!stop.is_requested()).then_some((nodes + report.nodes, time + report.elapsed))
    })
}
