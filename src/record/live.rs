//! A game that is being played, with undo and redo.

use thiserror::Error;

use super::{Notes, Record};
use crate::game::{Colour, IllegalMove, Outcome, Position, Rule};
use crate::grid::{Point, Size};

/// A record, and a place in its main line. The moves after that place can be redone, until another is played.
///
/// ```
/// use fivefold::game::Rule;
/// use fivefold::grid::Size;
/// use fivefold::record::{Format, LiveGame};
///
/// let size = Size::default();
/// let mut game = LiveGame::new(size, Rule::Renju);
/// for point in size.parse_points("h8 i9 j7")? {
///     game.play(point)?;
/// }
/// assert!(game.undo() && game.undo() && game.redo());
///
/// game.play(size.parse_point("g9")?)?.comment = "Better than j7".into();
/// assert!(!game.redo());
/// assert_eq!(Format::Moves.write(&game.record()).text, "h8i9g9\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LiveGame {
    record: Record,
    played: usize,
}

/// Why a [`LiveGame`] does not take a move.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayError {
    /// It has an [outcome](LiveGame::outcome).
    #[error("the game is over")]
    GameOver,
    /// The rules do not allow the move.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

impl LiveGame {
    /// An empty board with Black to move.
    pub fn new(size: Size, rule: Rule) -> Self {
        let mut record = Record::new(size);
        record.rule = Some(rule);
        Self { record, played: 0 }
    }

    /// Takes up the main line of `record` after `moves` moves, or at its end if it has fewer.
    pub fn resume(record: &Record, moves: usize) -> Self {
        let mut record = record.up_to(usize::MAX);
        record.rule.get_or_insert_default();
        Self { played: moves.min(record.moves().count()), record }
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.record.size()
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.record.rule.unwrap_or_default()
    }

    /// How many moves are on the board. Set-up stones are not among them.
    pub fn moves_played(&self) -> usize {
        self.played
    }

    /// The board as it stands.
    pub fn position(&self) -> Position {
        self.record.position(self.played)
    }

    /// The game up to here, without the moves that were undone.
    pub fn record(&self) -> Record {
        self.record.up_to(self.played)
    }

    /// How the game has ended on the board, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position().outcome()
    }

    /// Plays for the side to move, and returns the move's notes. On an error, nothing changes.
    pub fn play(&mut self, point: Point) -> Result<&mut Notes, PlayError> {
        let mut position = self.position();
        if position.outcome().is_some() {
            return Err(PlayError::GameOver);
        }
        position.play(point)?;
        self.record = self.record();
        (self.record.result, self.record.reason) = (position.outcome(), None);
        self.played += 1;
        Ok(self.record.push(point)?)
    }

    /// Takes back a move, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.played.checked_sub(1).map(|earlier| self.played = earlier).is_some()
    }

    /// Plays the move that was taken back last, and returns whether there was one.
    pub fn redo(&mut self) -> bool {
        let has_move = self.record.moves().nth(self.played).is_some();
        self.played += usize::from(has_move);
        has_move
    }

    /// Gives the move to `colour`. If that is out of turn, the stones so far become a set-up, which cannot be undone.
    pub fn set_turn(&mut self, colour: Colour) {
        let mut position = self.position();
        if position.turn() != colour {
            position.set_turn(colour);
            *self = Self::resume(&Record::from_setup(&position), 0);
        }
    }

    /// Adds the moves played to `original`, whose notes and variations stay, and returns whether it now holds them.
    ///
    /// It is left as it was if this game has left its main line, or has gone on past its result.
    pub fn extend(&self, original: &mut Record) -> bool {
        let shared = self.played.min(original.moves().count());
        let (ours, theirs) = (self.record.position(shared), original.position(shared));
        if (ours.size(), ours.stones(), ours.turn()) != (theirs.size(), theirs.stones(), theirs.turn()) {
            return false;
        }
        if shared == self.played {
            return true;
        }
        let mut longer = original.clone();
        for (stone, notes) in self.record.moves().take(self.played).skip(shared) {
            let Ok(added) = longer.push(stone.point) else { return false };
            added.clone_from(notes);
        }
        let record = self.record();
        let fits = original.result.is_none()
            && original.rule.is_none_or(|rule| rule == self.rule())
            && longer.final_position().stones() == record.final_position().stones();
        if fits {
            (longer.rule, longer.result) = (record.rule, record.result);
            *original = longer;
        }
        fits
    }
}
