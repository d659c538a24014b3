//! An engine's place at one board. It outlasts the engine's process, and starts a new one whenever that is needed.

use super::complaints::SentSetting;
use super::launch::Launch;
use super::played_game::Failure;
use super::player::gomocup::GomocupClient;
use super::player::random::RandomMover;
use super::player::uci::UciClient;
use super::player::{About, Answer, MoveRequest, Player};
use super::{MatchError, Protocol};

/// How often in a row a new process may fail to get ready, for an engine that has started before.
const START_ATTEMPTS: u32 = 3;

pub struct EngineSlot<'a> {
    launch: Launch<'a>,
    player: Option<Box<dyn Player + 'a>>,
    start_attempts: u32,
    /// How often in a row a process has failed to begin another game.
    failed_restarts: u32,
    /// How many games get a new process before an old one is asked again.
    games_without_restart: u64,
}

impl<'a> EngineSlot<'a> {
    /// A slot for an engine that has yet to show that it can start.
    pub fn new(launch: Launch<'a>) -> Self {
        Self { launch, player: None, start_attempts: 1, failed_restarts: 0, games_without_restart: 0 }
    }

    /// A slot in which one bad start, as on a busy machine, does not end a long match.
    pub fn retrying(launch: Launch<'a>) -> Self {
        Self { start_attempts: START_ATTEMPTS, ..Self::new(launch) }
    }

    /// Ends the engine's process, if it has one.
    pub fn quit(&mut self) {
        self.player = None;
    }

    /// The number of complaints since the last call, and their distinct texts.
    pub fn take_complaints(&self) -> (u64, Vec<String>) {
        self.launch.complaints.take()
    }

    /// Asks the running process for another game, and returns whether it is ready. Asking an engine that never answers
    /// takes time, so each failure in a row doubles the games until the next try.
    fn restart(&mut self, seed: u64) -> Result<bool, Failure> {
        let Some(player) = self.player.as_mut().filter(|_| !self.launch.settings.restart) else {
            return Ok(false);
        };
        if self.games_without_restart > 0 {
            self.games_without_restart -= 1;
            return Ok(false);
        }
        match player.new_game(seed) {
            Ok(()) => self.failed_restarts = 0,
            Err(Failure::Forfeit(..)) => {
                self.games_without_restart = 2_u64.saturating_pow(self.failed_restarts) - 1;
                self.failed_restarts += 1;
            }
            Err(failure) => return Err(failure),
        }
        Ok(self.failed_restarts == 0)
    }

    fn start(&self) -> Result<Box<dyn Player + 'a>, Failure> {
        Ok(match self.launch.config.protocol {
            Protocol::Gomocup => Box::new(GomocupClient::start(&self.launch)?),
            Protocol::Uci => Box::new(UciClient::start(&self.launch)?),
            Protocol::BuiltIn => Box::new(RandomMover::new(0)),
        })
    }

    fn player(&mut self) -> &mut dyn Player {
        self.player.as_deref_mut().expect("a game has been started")
    }
}

impl Player for EngineSlot<'_> {
    /// No game is forfeited here: an engine that cannot get ready says nothing of its opponent's strength.
    fn new_game(&mut self, seed: u64) -> Result<(), Failure> {
        if self.restart(seed)? {
            return Ok(());
        }
        let mut attempts = 1;
        loop {
            self.quit();
            match self.player.insert(self.start()?).new_game(seed) {
                Err(Failure::Forfeit(..)) if attempts < self.start_attempts => attempts += 1,
                Err(Failure::Forfeit(cause, detail)) => {
                    return Err(Failure::Fatal(MatchError::cannot_start(self.launch.config, cause, &detail)));
                }
                result => return result,
            }
        }
    }

    fn about(&mut self) -> Result<Option<About>, Failure> {
        self.player().about()
    }

    fn set_option(&mut self, setting: &SentSetting) {
        self.player().set_option(setting);
    }

    fn answer(&mut self, request: MoveRequest) -> Result<Answer, Failure> {
        self.player().answer(request)
    }
}
