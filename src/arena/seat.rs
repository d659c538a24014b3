//! An engine's place at one board. It outlasts the engine's process, and starts a new one whenever that is needed.

use std::sync::atomic::AtomicBool;

use super::game::Failure;
use super::player::{self, Player, Question};
use super::process::Channel;
use super::{Entrant, Settings};
use crate::grid::Point;

pub struct Seat<'a> {
    entrant: &'a Entrant,
    settings: &'a Settings,
    channel: Channel,
    stop: &'a AtomicBool,
    player: Option<Box<dyn Player + 'a>>,
    /// Cleared once a process has failed to begin a second game, so that no more time goes on asking.
    may_reuse: bool,
}

impl<'a> Seat<'a> {
    pub fn new(entrant: &'a Entrant, settings: &'a Settings, channel: Channel, stop: &'a AtomicBool) -> Self {
        Self { entrant, settings, channel, stop, player: None, may_reuse: !settings.restart }
    }

    /// Ends the engine's process, if it has one.
    pub fn vacate(&mut self) {
        self.player = None;
    }
}

impl Player for Seat<'_> {
    /// What an old process does is never held against the next game: only a new one can forfeit here.
    fn new_game(&mut self, seed: u64) -> Result<(), Failure> {
        if let Some(player) = self.player.as_mut().filter(|_| self.may_reuse) {
            match player.new_game(seed) {
                Err(Failure::Forfeit(..)) => self.may_reuse = false,
                result => return result,
            }
        }
        self.vacate();
        let player = player::launch(self.entrant, self.settings, self.channel.clone(), self.stop)?;
        self.player.insert(player).new_game(seed)
    }

    fn name(&mut self) -> Option<String> {
        self.player.as_mut()?.name()
    }

    fn answer(&mut self, question: Question) -> Result<Vec<Point>, Failure> {
        self.player.as_mut().expect("a game has been started").answer(question)
    }
}
