//! Plays one game between two engines, by the plain rules of [`crate::game`].
//!
//! An engine keeps its side of the table, 0 or 1, and with it its clock. Side 0 has Black unless an opening rule changes that.

use std::time::{Duration, Instant, UNIX_EPOCH};

use super::clock::Clock;
use super::complaints::SentSetting;
use super::played_game::{Failure, GameEnd, Lapses};
use super::player::random::RandomMover;
use super::player::{Answer, MoveRequest, Player};
use super::schedule::ScheduledGame;
use super::{Ending, ForfeitCause, MatchError, MatchSettings, PlayedGame};
use crate::game::opening::{Action, Opening, Seat};
use crate::game::{ByColour, Colour, IllegalMove, Position};
use crate::record::SearchNote;
use crate::stop::Stop;

/// A game to be played.
pub struct Assignment {
    pub scheduled: ScheduledGame,
    /// What each side's engine is sent for this game alone.
    pub options: [Vec<SentSetting>; 2],
}

impl From<ScheduledGame> for Assignment {
    fn from(scheduled: ScheduledGame) -> Self {
        Self { scheduled, options: Default::default() }
    }
}

/// The finished game, or `None` if it was abandoned. The `start` must be legal and undecided.
pub fn play(
    settings: &MatchSettings,
    Assignment { scheduled, options }: &Assignment,
    start: Position,
    players: [&mut dyn Player; 2],
    stop: &Stop,
) -> Result<Option<PlayedGame>, MatchError> {
    let clocks =
        scheduled.engines.map(|engine| Clock::new(settings.engines[engine].time_control, settings.tolerance));
    let mut referee = Referee {
        settings,
        players,
        clocks,
        sides: ByColour([0, 1]),
        position: start,
        opening: settings
            .openings
            .rule()
            .and_then(|rule| Opening::new(rule, settings.size, settings.rule).ok()),
        times: vec![],
        searches: vec![],
        late_moves: [0; 2],
    };
    let end = match referee.play(scheduled, options, stop) {
        Ok(end) => end,
        Err(SideFailure { side, failure: Failure::Forfeit(cause, detail) }) => {
            let colour = if referee.sides[Colour::Black] == side { Colour::Black } else { Colour::White };
            let reason = format!("{colour} forfeits by {cause}: {detail}");
            GameEnd { winner: Some(!colour), ending: Ending::Forfeit(cause), reason }
        }
        Err(SideFailure { failure: Failure::Abandoned, .. }) => return Ok(None),
        Err(SideFailure { failure: Failure::Fatal(error), .. }) => return Err(error),
    };
    let engine = |colour| scheduled.engines[referee.sides[colour]];
    Ok(Some(PlayedGame {
        number: scheduled.number,
        black: engine(Colour::Black),
        white: engine(Colour::White),
        moves: referee.position.stones().iter().map(|stone| stone.point).collect(),
        opening: referee.opening.as_ref().map(|opening| Action::names(opening.actions(), settings.size)),
        micros: referee.times.iter().map(|time| time.as_micros() as u64).collect(),
        searches: referee.searches,
        winner: end.winner.map(engine),
        ending: end.ending,
        reason: end.reason,
        ended: UNIX_EPOCH.elapsed().ok().and_then(|time| time.as_secs().try_into().ok()),
        lapses: referee
            .sides
            .0
            .map(|side| Lapses { late_moves: referee.late_moves[side], ..Lapses::default() }),
    }))
}

/// A failure, and the side on which it happened.
struct SideFailure {
    side: usize,
    failure: Failure,
}

impl SideFailure {
    fn illegal(side: usize, detail: impl ToString) -> Self {
        Self { side, failure: Failure::Forfeit(ForfeitCause::IllegalMove, detail.to_string()) }
    }
}

struct Referee<'a, 'p> {
    settings: &'a MatchSettings,
    players: [&'p mut dyn Player; 2],
    clocks: [Clock; 2],
    sides: ByColour<usize>,
    position: Position,
    /// Under an opening rule, the game as far as the end of its opening.
    opening: Option<Opening>,
    times: Vec<Duration>,
    searches: Vec<SearchNote>,
    late_moves: [u64; 2],
}

impl Referee<'_, '_> {
    fn play(
        &mut self,
        scheduled: &ScheduledGame,
        options: &[Vec<SentSetting>; 2],
        stop: &Stop,
    ) -> Result<GameEnd, SideFailure> {
        for (side, player) in self.players.iter_mut().enumerate() {
            player.new_game(scheduled.seed ^ side as u64).map_err(|failure| SideFailure { side, failure })?;
            options[side].iter().for_each(|option| player.set_option(option));
        }
        self.open(scheduled)?;
        loop {
            if let Some(draw) = self.draw() {
                return Ok(draw);
            }
            if self.position.is_forced_to_foul() {
                let reason = "every empty point is forbidden to Black".into();
                return Ok(GameEnd { winner: Some(Colour::White), ending: Ending::Foul, reason });
            }
            let most_stones = self.settings.draw_after.unwrap_or(usize::MAX);
            if let Some(end) =
                self.settings.adjudication.judge(&self.position, &self.searches, most_stones, stop)
            {
                return Ok(end);
            }
            if let Some(win) = self.next_move()? {
                return Ok(win);
            }
        }
    }

    /// Side 0 is the first player. An answer may end with the first ordinary move, as in swap2.
    fn open(&mut self, scheduled: &ScheduledGame) -> Result<(), SideFailure> {
        let (mut random, side_of) =
            (RandomMover::new(!scheduled.seed), |seat| usize::from(seat == Seat::Second));
        while let Some(mut opening) = self.opening.clone().filter(|opening| opening.step().is_some()) {
            let (seat, side) = (opening.turn(), side_of(opening.turn()));
            let actions = if self.settings.engines[scheduled.engines[side]].opens_at_random {
                vec![random.choose(&opening)]
            } else {
                self.ask(side)?.0.actions
            };
            if actions.is_empty() {
                return Err(SideFailure::illegal(side, "the answer has no action"));
            }
            for action in actions {
                if opening.turn() != seat {
                    let name = action.name(self.settings.size);
                    return Err(SideFailure::illegal(side, format!("{name} is the other player's choice")));
                }
                opening.play(action).map_err(|error| SideFailure::illegal(side, error))?;
                (self.position, self.sides) =
                    (opening.position().clone(), ByColour(opening.seats().0.map(side_of)));
                self.opening = Some(opening.clone());
            }
        }
        Ok(())
    }

    fn next_move(&mut self) -> Result<Option<GameEnd>, SideFailure> {
        let colour = self.position.turn();
        let side = self.sides[colour];
        let (Answer { actions, search }, time) = self.ask(side)?;
        let [Action::Place(point)] = actions[..] else {
            return Err(SideFailure::illegal(side, "one stone is due"));
        };
        let wins = self.position.would_win(point, colour);
        match self.position.play(point) {
            Ok(()) => {
                self.times.push(time);
                self.searches.push(search);
                let reason = "five in a row";
                Ok(wins.then(|| GameEnd {
                    winner: Some(colour),
                    ending: Ending::Five,
                    reason: reason.into(),
                }))
            }
            Err(foul @ IllegalMove::Forbidden(..)) => {
                Ok(Some(GameEnd { winner: Some(!colour), ending: Ending::Foul, reason: foul.to_string() }))
            }
            Err(error) => Err(SideFailure::illegal(side, error)),
        }
    }

    fn draw(&self) -> Option<GameEnd> {
        let stones = self.position.stones().len();
        let (ending, reason) = if stones == self.settings.size.area() {
            (Ending::FullBoard, "the board is full".into())
        } else if self.settings.draw_after.is_some_and(|limit| stones >= limit) {
            (Ending::MoveLimit, format!("drawn after {stones} moves"))
        } else {
            return None;
        };
        Some(GameEnd { winner: None, ending, reason })
    }

    /// The answer, and the time that it took.
    fn ask(&mut self, side: usize) -> Result<(Answer, Duration), SideFailure> {
        let (clock, opponents_clock) = (&self.clocks[side], &self.clocks[1 - side]);
        let request =
            MoveRequest { position: &self.position, opening: self.opening.as_ref(), clock, opponents_clock };
        let start = Instant::now();
        let answer = self.players[side].answer(request).map_err(|failure| SideFailure { side, failure })?;
        let time = start.elapsed();
        self.late_moves[side] += u64::from(self.clocks[side].charge(time));
        Ok((answer, time))
    }
}
