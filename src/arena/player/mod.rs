//! What the referee asks of an engine, whatever protocol it speaks.

mod gomocup;
mod random;
mod uci;

use std::sync::atomic::AtomicBool;

use super::clock::Clock;
use super::game::Failure;
use super::process::{Channel, Process};
use super::{Entrant, Protocol, Settings};
use crate::game::Position;
use crate::grid::Point;

/// A request to move, or to take a step of swap2.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub position: &'a Position,
    pub is_swap2: bool,
    pub clock: &'a Clock,
    pub opponents_clock: &'a Clock,
}

/// After a failure, a player is of no more use.
pub trait Player {
    /// Gets ready for a game. It is called again for each later game, and may fail if the engine cannot play another.
    fn new_game(&mut self, seed: u64) -> Result<(), Failure>;

    /// What the engine calls itself, if it will say. A game must have been started.
    fn name(&mut self) -> Option<String>;

    /// The points that the engine gives before its time is up, all on the board. A swap gives none.
    fn answer(&mut self, question: Question) -> Result<Vec<Point>, Failure>;
}

pub fn launch<'a>(
    entrant: &'a Entrant,
    settings: &'a Settings,
    channel: Channel,
    stop: &'a AtomicBool,
) -> Result<Box<dyn Player + 'a>, Failure> {
    Ok(match entrant.protocol {
        Protocol::Gomocup => {
            Box::new(gomocup::Client::new(Process::spawn(entrant, channel, stop)?, entrant, settings))
        }
        Protocol::Uci => {
            Box::new(uci::Client::new(Process::spawn(entrant, channel, stop)?, entrant, settings))
        }
        Protocol::BuiltIn => Box::new(random::Mover::new(0)),
    })
}
