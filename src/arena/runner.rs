//! Plays games on several boards at once, and hands each to the caller's thread as it ends.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use super::identity::EngineIdentity;
use super::launch::Launch;
use super::log::ProtocolLog;
use super::openings::{OpeningSource, SavedOpenings};
use super::player::Player;
use super::referee::{self, Assignment};
use super::slot::EngineSlot;
use super::{Ending, ForfeitCause, MatchError, MatchSettings, PlayedGame, RunOptions};
use crate::stop::Stop;

/// How often the caller's thread looks for a request to stop.
const STOP_INTERVAL: Duration = Duration::from_millis(20);

pub struct Runner<'a> {
    pub settings: &'a MatchSettings,
    pub options: &'a RunOptions,
    pub identities: &'a [EngineIdentity],
    pub saved_openings: &'a SavedOpenings,
    /// How many games to play at once.
    pub boards: usize,
}

/// A game with its protocol log, if that is kept.
type BoardResult = Result<(PlayedGame, Option<String>), MatchError>;

impl Runner<'_> {
    /// Plays `games` until they run out, a stop is requested, or `on_game` breaks or fails. No engine is running when
    /// this returns.
    pub fn run(
        &self,
        games: impl Iterator<Item = Assignment> + Send,
        mut on_game: impl FnMut(PlayedGame, Option<String>) -> Result<ControlFlow<()>, MatchError>,
    ) -> Result<(), MatchError> {
        let (games, openings) = (Mutex::new(games), OpeningSource::new(self.settings, self.saved_openings));
        let next = || games.lock().unwrap_or_else(PoisonError::into_inner).next();
        // The boards have a flag of their own, since the caller's may serve for further matches.
        let boards_stop = Stop::new();
        thread::scope(|scope| {
            let _stop_on_leaving = boards_stop.on_drop();
            let (sender, results) = mpsc::sync_channel(self.boards);
            for _ in 0..self.boards {
                let (sender, openings, stop) = (sender.clone(), &openings, &boards_stop);
                // A board waits until its result has been dealt with, since the next game may depend on that.
                let report = move |result| {
                    let (receipt, dealt_with) = mpsc::channel::<Infallible>();
                    sender.send((result, receipt)).inspect(|()| _ = dealt_with.recv()).is_ok()
                };
                let board = move || self.run_board(next, openings, stop, report);
                thread::Builder::new().spawn_scoped(scope, board).map_err(MatchError::Thread)?;
            }
            drop(sender);
            while !self.options.stop.is_requested() {
                let (result, _receipt) = match results.recv_timeout(STOP_INTERVAL) {
                    Ok(message) => message,
                    Err(RecvTimeoutError::Timeout) => continue,
                    Err(RecvTimeoutError::Disconnected) => break,
                };
                if self.was_killed_with_runner(&result) {
                    break;
                }
                let (game, log) = result?;
                if on_game(game, log)?.is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// The signal that stops the match may have reached an engine first.
    fn was_killed_with_runner(&self, result: &BoardResult) -> bool {
        let has_died = match result {
            Ok((game, _)) => game.ending == Ending::Forfeit(ForfeitCause::Crash),
            Err(error) => matches!(error, MatchError::CannotStart { .. }),
        };
        if has_died {
            thread::sleep(self.options.signal_delay);
        }
        has_died && self.options.stop.is_requested()
    }

    /// At most two engines are running for a board, and they stay for the next game if they are in it.
    fn run_board(
        &self,
        next: impl Fn() -> Option<Assignment>,
        openings: &OpeningSource,
        stop: &Stop,
        report: impl Fn(BoardResult) -> bool,
    ) {
        let log =
            if self.options.log { ProtocolLog::new(self.identities.len()) } else { ProtocolLog::default() };
        let slot = |(engine, identity): (usize, &EngineIdentity)| {
            let launch = Launch::new(self.settings, self.options, engine, log.writer(engine, &identity.name));
            EngineSlot::retrying(Launch { sends_seed: identity.is_fivefold(), stop, ..launch })
        };
        let mut slots: Vec<_> = self.identities.iter().enumerate().map(slot).collect();
        while let Some(assignment) = next() {
            let Some(result) = self.play(&assignment, openings, stop, &mut slots).transpose() else { return };
            let has_failed = result.is_err();
            if !report(result.map(|game| (game, log.take()))) || has_failed {
                return;
            }
        }
    }

    /// A game that is abandoned starts again, unless the match is stopping.
    fn play(
        &self,
        assignment: &Assignment,
        openings: &OpeningSource,
        stop: &Stop,
        slots: &mut [EngineSlot],
    ) -> Result<Option<PlayedGame>, MatchError> {
        let scheduled = assignment.scheduled;
        let idle = slots.iter_mut().enumerate().filter(|(engine, _)| !scheduled.engines.contains(engine));
        idle.for_each(|(_, slot)| slot.quit());
        while !stop.is_requested() {
            let opening = openings.position(scheduled.round);
            let players = slots.get_disjoint_mut(scheduled.engines).expect("no engine meets itself");
            let players = players.map(|slot| slot as &mut dyn Player);
            let Some(mut game) = referee::play(self.settings, assignment, opening, players, stop)? else {
                slots.iter_mut().for_each(EngineSlot::quit);
                continue;
            };
            let loser = game.loser();
            for (engine, lapses) in [game.black, game.white].into_iter().zip(&mut game.lapses) {
                if matches!(game.ending, Ending::Forfeit(_)) && loser == Some(engine) {
                    slots[engine].quit();
                }
                (lapses.complaints, lapses.complaint_texts) = slots[engine].take_complaints();
            }
            return Ok(Some(game));
        }
        Ok(None)
    }
}
