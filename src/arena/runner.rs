//! Plays games on several boards at once, and hands each to the caller's thread as it ends.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use super::openings::Supply;
use super::player::Player;
use super::process::Transcript;
use super::seat::Seat;
use super::{ArenaError, Ending, Fixture, Game, Settings, referee};

pub struct Runner<'a> {
    pub settings: &'a Settings,
    pub names: &'a [String],
    /// How many games to play at once.
    pub boards: usize,
    /// Each game comes with its protocol log.
    pub log: bool,
    /// Setting it abandons the games in progress. The runner sets it too, when it ends early.
    pub stop: &'a AtomicBool,
}

type Played = Result<(Game, Option<String>), ArenaError>;

impl Runner<'_> {
    /// Plays `fixtures` until they run out, or `on_game` breaks or fails. No engine is running when this returns.
    pub fn run<E: From<ArenaError>>(
        &self,
        fixtures: impl Iterator<Item = Fixture> + Send,
        mut on_game: impl FnMut(Game, Option<String>) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let (fixtures, openings) = (Mutex::new(fixtures), Supply::new(self.settings));
        let next = || fixtures.lock().unwrap_or_else(PoisonError::into_inner).next();
        thread::scope(|scope| {
            let _stop_on_leaving = StopOnDrop(self.stop);
            let (sender, results) = mpsc::sync_channel(self.boards);
            for _ in 0..self.boards {
                let (sender, openings) = (sender.clone(), &openings);
                let board = move || self.run_board(next, openings, |played| sender.send(played).is_ok());
                thread::Builder::new().spawn_scoped(scope, board).map_err(ArenaError::Thread)?;
            }
            drop(sender);
            for played in results {
                let (game, log) = played?;
                if on_game(game, log)?.is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// At most two engines are running for a board, and they stay for the next game if they are in it.
    fn run_board(
        &self,
        next: impl Fn() -> Option<Fixture>,
        openings: &Supply,
        report: impl Fn(Played) -> bool,
    ) {
        let transcript = if self.log { Transcript::new(self.names.len()) } else { Transcript::default() };
        let seat = |(engine, entrant)| {
            Seat::new(entrant, self.settings, transcript.channel(engine, &self.names[engine]), self.stop)
        };
        let mut seats: Vec<_> = self.settings.engines.iter().enumerate().map(seat).collect();
        while let Some(fixture) = next() {
            let Some(played) = self.play(fixture, openings, &mut seats).transpose() else { return };
            if !report(played.map(|game| (game, transcript.turn_page()))) {
                return;
            }
        }
    }

    /// A game that is abandoned starts again, unless the match is stopping.
    fn play(
        &self,
        fixture: Fixture,
        openings: &Supply,
        seats: &mut [Seat],
    ) -> Result<Option<Game>, ArenaError> {
        let idle = seats.iter_mut().enumerate().filter(|(engine, _)| !fixture.engines.contains(engine));
        idle.for_each(|(_, seat)| seat.vacate());
        while !self.stop.load(Ordering::Relaxed) {
            let opening = openings.position(fixture.round)?;
            let players = seats.get_disjoint_mut(fixture.engines).expect("no engine meets itself");
            let players = players.map(|seat| seat as &mut dyn Player);
            let Some(game) = referee::play(self.settings, fixture, opening, players)? else {
                seats.iter_mut().for_each(Seat::vacate);
                continue;
            };
            if let Ending::Forfeit(_) = game.ending {
                let losers = fixture.engines.into_iter().filter(|&engine| Some(engine) != game.winner);
                losers.for_each(|engine| seats[engine].vacate());
            }
            return Ok(Some(game));
        }
        Ok(None)
    }
}

/// Lets the boards finish on every way out of the scope that waits for them, a panic included.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
