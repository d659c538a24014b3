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
    /// The game at its start, and after each move, pass or resignation.
    moments: Vec<Moment>,
    now: usize,
    /// The record that was taken up, if it has variations or comments to keep.
    annotated: Option<Record>,
}

#[derive(Clone, Debug)]
struct Moment {
    /// It has no variations.
    record: Record,
    /// Was the game ended here by a resignation or two passes? A result that was only loaded does not stop play.
    is_agreed_end: bool,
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
        Self::resume(&record, 0)
    }

    /// Takes up the main line of `record` after `moves` moves, or at its end if it has fewer.
    pub fn resume(record: &Record, moves: usize) -> Self {
        let mut record = record.clone();
        record.rule.get_or_insert_default();
        let moment = |moves| Moment { record: record.up_to(moves), is_agreed_end: false };
        let moments: Vec<_> = (0..=record.moves().count()).map(moment).collect();
        let is_annotated =
            record.has_variations() || record.moves().any(|(_, notes)| !notes.comment.is_empty());
        Self { now: moves.min(moments.len() - 1), moments, annotated: is_annotated.then_some(record) }
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.line().size()
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.line().rule.unwrap_or_default()
    }

    /// How many moves are on the board. Set-up stones are not among them.
    pub fn moves_played(&self) -> usize {
        self.line().moves().count()
    }

    /// The board as it stands.
    pub fn position(&self) -> Position {
        self.line().final_position()
    }

    /// The game up to here, without the moves that were undone.
    ///
    /// If it was taken up from a record with variations or comments, all other lines of that are its variations.
    pub fn record(&self) -> Record {
        self.annotated.as_ref().map_or_else(|| self.line().clone(), |tree| tree.with_main_line(self.line()))
    }

    /// How the game has ended, if it has: on the board, by resignation, or by two passes.
    pub fn outcome(&self) -> Option<Outcome> {
        let Moment { record, is_agreed_end } = &self.moments[self.now];
        if *is_agreed_end { record.result } else { self.position().outcome() }
    }

    /// Plays for the side to move, and returns the move's notes. On an error, nothing changes.
    pub fn play(&mut self, point: Point) -> Result<&mut Notes, PlayError> {
        let (mut record, mut position) = (self.line_in_play()?, self.position());
        position.play(point)?;
        record.result = position.outcome();
        Ok(self.advance(record, false).push(point)?)
    }

    /// Gives the move to the other side. If that side has just passed too, the game is drawn.
    pub fn pass(&mut self) -> Result<(), PlayError> {
        let mut record = self.line_in_play()?;
        let is_drawn = record.ends_with_pass();
        record.push_pass();
        if is_drawn {
            (record.result, record.reason) = (Some(Outcome::Draw), Some("both sides passed".into()));
        }
        self.advance(record, is_drawn);
        Ok(())
    }

    /// Ends the game as a loss for `colour`.
    pub fn resign(&mut self, colour: Colour) -> Result<(), PlayError> {
        let mut record = self.line_in_play()?;
        (record.result, record.reason) = (Some(Outcome::Win(!colour)), Some("resignation".into()));
        self.advance(record, true);
        Ok(())
    }

    /// Takes back a move, a pass or a resignation, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.now.checked_sub(1).map(|earlier| self.now = earlier).is_some()
    }

    /// Does again what was taken back last, and returns whether there was anything.
    pub fn redo(&mut self) -> bool {
        let has_next = self.now + 1 < self.moments.len();
        self.now += usize::from(has_next);
        has_next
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
        let (line, played) = (self.line(), self.moves_played());
        let shared = played.min(original.moves().count());
        let (ours, theirs) = (line.position(shared), original.position(shared));
        if (ours.size(), ours.stones(), ours.turn()) != (theirs.size(), theirs.stones(), theirs.turn()) {
            return false;
        }
        if shared == played && (!self.moments[self.now].is_agreed_end || line.result == original.result) {
            return true;
        }
        let mut longer = original.clone();
        for (stone, notes) in line.moves().skip(shared) {
            let Ok(added) = longer.push(stone.point) else { return false };
            added.clone_from(notes);
        }
        longer.rule.get_or_insert(self.rule());
        let fits = original.result.is_none() && longer.final_position() == line.final_position();
        if fits {
            (longer.result, longer.reason) = (line.result, line.reason.clone());
            *original = longer;
        }
        fits
    }

    fn line(&self) -> &Record {
        &self.moments[self.now].record
    }

    /// The line so far with no result, if the game can go on.
    fn line_in_play(&self) -> Result<Record, PlayError> {
        let mut record = self.line().clone();
        (record.result, record.reason) = (None, None);
        if self.outcome().is_none() { Ok(record) } else { Err(PlayError::GameOver) }
    }

    fn advance(&mut self, record: Record, is_agreed_end: bool) -> &mut Record {
        self.now += 1;
        self.moments.splice(self.now.., [Moment { record, is_agreed_end }]);
        &mut self.moments[self.now].record
    }
}
