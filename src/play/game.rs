//! The game, its opening under a tournament rule, and who plays which side.

use std::time::Duration;

use super::{HumanSides, OpeningPlay, TurnError};
use crate::game::Colour;
use crate::game::opening::{Action, Opening};
use crate::grid::Point;
use crate::record::{LiveGame, Record};

pub struct HumanGame {
    live: LiveGame,
    /// Until it is finished, `live` is rebuilt from it after each action.
    opening: Option<OpeningPlay>,
    /// The sides that people chose, before any swap.
    chosen: HumanSides,
}

impl HumanGame {
    /// Starts with an opening rule, and plays the actions and moves in `words`.
    pub fn open(opening: Opening, words: &str, chosen: HumanSides) -> Result<Self, TurnError> {
        let mut play = OpeningPlay { opening, humans_at_start: chosen };
        Ok(Self { live: LiveGame::resume(&play.follow(words)?, usize::MAX), opening: Some(play), chosen })
    }

    /// Takes up `record` after `moves` moves, where people have the colours `chosen`. An unfinished opening goes on.
    pub fn resume(mut record: Record, moves: usize, chosen: HumanSides) -> Self {
        let is_unfinished =
            |opening: &Opening| opening.step().is_some() && opening.position().stones().len() == moves;
        let opening = record.opening().filter(is_unfinished).map(|opening| {
            // `chosen` are the colours after any swap. Applying the swap once more gives those at the start.
            let play = OpeningPlay { opening, humans_at_start: chosen };
            OpeningPlay { humans_at_start: play.humans(), ..play }
        });
        chosen.name_players(&mut record);
        Self { live: LiveGame::resume(&record, moves), opening, chosen }
    }

    /// Another game for the same players. A record that names no rule takes this game's.
    pub fn replaced_by(&self, mut record: Record, moves: usize) -> Self {
        record.rule.get_or_insert(self.live.rule());
        Self::resume(record, moves, self.chosen)
    }

    /// A new game with the same board, rules and players.
    pub fn restarted(&self) -> Self {
        let opening = self.opening.clone().map(|mut play| {
            play.rewind(0);
            play.record()
        });
        self.replaced_by(opening.unwrap_or_else(|| Record::new(self.live.size())), 0)
    }

    /// Gives the move to `colour`. If that is out of turn, any opening rule is dropped.
    pub fn set_turn(&mut self, colour: Colour) {
        self.opening.take_if(|_| colour != self.live.position().turn());
        self.live.set_turn(colour);
    }

    pub fn live(&self) -> &LiveGame {
        &self.live
    }

    pub fn unfinished_opening(&self) -> Option<&OpeningPlay> {
        self.opening.as_ref().filter(|play| !play.is_finished())
    }

    /// People's colours now.
    pub fn humans(&self) -> HumanSides {
        self.opening.as_ref().map_or(self.chosen, OpeningPlay::humans)
    }

    /// The colour of the player whose choice it is.
    pub fn colour(&self) -> Colour {
        self.unfinished_opening().map_or(self.live.position().turn(), |play| play.opening.colour())
    }

    pub fn is_engine_to_move(&self) -> bool {
        !self.humans().include(self.colour()) && self.live.outcome().is_none()
    }

    pub fn check_in_play(&self) -> Result<(), TurnError> {
        self.live.outcome().map_or(Ok(()), |_| Err(TurnError::GameOver))
    }

    pub fn play(&mut self, point: Point, time: Option<Duration>) -> Result<(), TurnError> {
        self.check_in_play()?;
        self.live.play(point)?.time = time;
        Ok(())
    }

    /// Takes one player's actions in the opening, and says what they did.
    pub fn act(&mut self, actions: &[Action]) -> Result<String, TurnError> {
        let play = self.opening.as_mut().ok_or(TurnError::NoOpening)?;
        let account = play.play(actions)?;
        self.live = LiveGame::resume(&play.record(), usize::MAX);
        Ok(account)
    }

    pub fn pass(&mut self) -> Result<(), TurnError> {
        self.check_after_opening()?;
        Ok(self.live.pass()?)
    }

    /// A person who plays the engine resigns for their own side, even on the engine's turn.
    pub fn resign(&mut self) -> Result<(), TurnError> {
        self.check_after_opening()?;
        let sides = [self.colour(), !self.colour()];
        let loser = sides.into_iter().find(|&side| self.humans().include(side)).unwrap_or(sides[0]);
        Ok(self.live.resign(loser)?)
    }

    /// Goes back to a person's last choice, which may lie in the opening.
    pub fn undo(&mut self) -> Result<(), TurnError> {
        let mut earlier = self.live.clone();
        let has_turn = self.humans().undo(&mut earlier);
        let is_after = |play: &OpeningPlay| {
            has_turn && play.is_finished() && earlier.moves_played() >= play.opening.position().stones().len()
        };
        let undone = match self.opening.as_mut().filter(|play| !is_after(play)) {
            Some(play) => play.undo().then(|| LiveGame::resume(&play.record(), usize::MAX)),
            None => has_turn.then_some(earlier),
        };
        self.live = undone.ok_or(TurnError::NothingTo("undo"))?;
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), TurnError> {
        self.humans().redo(&mut self.live).then_some(()).ok_or(TurnError::NothingTo("redo"))
    }

    fn check_after_opening(&self) -> Result<(), TurnError> {
        self.unfinished_opening().map_or_else(|| self.check_in_play(), |_| Err(TurnError::InOpening))
    }
}
