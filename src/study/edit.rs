//! Changes to a study, which are kept all together or not at all.

use std::cmp::Ordering;

use ahash::AHashMap;
use redb::{ReadableTable, WriteTransaction};

use super::appraisal::for_other_side;
use super::archive::Archive;
use super::stored::{self, NoteRow};
use super::tables::{Board, Key, NOTES, SECTIONS};
use super::view::{View, after, earlier_positions};
use super::{Note, Study, StudyError};
use crate::eval::Score;
use crate::game::Position;
use crate::grid::Point;
use crate::record::{MergedComment, Record};

/// A longer comment stays in memory while more is merged into it, so that it is not read and written each time.
const LONG_COMMENT_BYTES: usize = 2048;

/// Changes in the making. Dropping it undoes them.
pub struct Edit {
    pub(super) tables: WriteTransaction,
    archive: Archive,
    /// While a comment is here, its note's row holds none.
    long_comments: AHashMap<Key, MergedComment>,
    changes: Changes,
    /// Something was written that `changes` does not count.
    pub(super) has_other_changes: bool,
    /// How the numbers of notes and of games have changed.
    growth: AHashMap<Board, (i64, i64)>,
}

/// What an [`Edit`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The games that were new.
    pub games: u64,
    /// The games that the study had already.
    pub known_games: u64,
    /// The positions that got their first note.
    pub positions: u64,
    /// How often a note or a game that was there was changed or removed.
    pub updates: u64,
}

impl Study {
    /// Begins a set of changes, of which none is kept until it is [committed](Edit::commit).
    pub fn edit(&self) -> Result<Edit, StudyError> {
        let (archive, long_comments, changes, growth) = Default::default();
        Ok(Edit {
            tables: self.tables_to_write()?,
            archive,
            long_comments,
            changes,
            has_other_changes: false,
            growth,
        })
    }
}

impl Edit {
    /// Once this returns, the changes are on the disk.
    pub fn commit(mut self) -> Result<Changes, StudyError> {
        self.changes.updates += self.archive.merge_copies(&self.tables)?;
        let Changes { games, positions, updates, .. } = self.changes;
        if games + positions + updates == 0 && !self.has_other_changes {
            self.tables.abort()?;
            return Ok(self.changes);
        }
        for (key, comment) in std::mem::take(&mut self.long_comments) {
            self.swap_comment(key, comment.into_text())?;
        }
        self.archive.write_indexes(&self.tables)?;
        let mut sections = self.tables.open_table(SECTIONS)?;
        for (board, (more_notes, more_games)) in self.growth {
            let (notes, games) = sections.get(board)?.map(|counts| counts.value()).unwrap_or_default();
            let counts = (notes.saturating_add_signed(more_notes), games.saturating_add_signed(more_games));
            sections.insert(board, counts)?;
        }
        drop(sections);
        self.tables.commit()?;
        Ok(self.changes)
    }

    /// Changes the note on `position`, which starts empty if there is none.
    pub fn change(&mut self, position: &Position, change: impl FnOnce(&mut Note)) -> Result<(), StudyError> {
        let view = View::of(position)?;
        if let Some(comment) = self.long_comments.remove(&view.key()) {
            self.swap_comment(view.key(), comment.into_text())?;
        }
        self.change_row(position, &view, change)
    }

    fn change_row(
        &mut self,
        position: &Position,
        view: &View,
        change: impl FnOnce(&mut Note),
    ) -> Result<(), StudyError> {
        let mut notes = self.tables.open_table(NOTES)?;
        let old = NoteRow::find(&notes, view.key())?.map(|row| row.into_note(view));
        let mut note = old.clone().unwrap_or_default();
        change(&mut note);
        note.labels.retain(|&point, label| position.size().contains(point) && !label.is_empty());
        match old {
            Some(old) if old == note => return Ok(()),
            Some(_) => self.changes.updates += 1,
            None => {
                self.changes.positions += 1;
                self.growth.entry(stored::pack_board(position.rule(), position.size())).or_default().0 += 1;
            }
        }
        notes.insert(view.key(), &*NoteRow::encode(position, view, note))?;
        Ok(())
    }

    /// [Merges](Note::merge) `note` into the one on `position`.
    pub fn merge(&mut self, position: &Position, mut note: Note) -> Result<(), StudyError> {
        let (view, mut is_long) = (View::of(position)?, false);
        if let Some(comment) = self.long_comments.get_mut(&view.key()) {
            self.changes.updates += u64::from(comment.merge(&std::mem::take(&mut note.comment)));
        }
        self.change_row(position, &view, |known| {
            known.merge(note);
            is_long = known.comment.len() > LONG_COMMENT_BYTES;
        })?;
        if is_long {
            let comment = self.swap_comment(view.key(), String::new())?;
            self.long_comments.insert(view.key(), MergedComment::new(comment));
        }
        Ok(())
    }

    /// Puts `comment` in a row that exists, and returns the one that was there.
    fn swap_comment(&self, key: Key, comment: String) -> Result<String, StudyError> {
        let mut notes = self.tables.open_table(NOTES)?;
        let mut row = NoteRow::find(&notes, key)?.ok_or(StudyError::Damaged)?;
        let old = std::mem::replace(&mut row.note.comment, comment);
        notes.insert(key, &*stored::encode(&row))?;
        Ok(old)
    }

    /// Keeps a game, and counts its main line.
    pub(super) fn add_game(&mut self, record: &Record) -> Result<(), StudyError> {
        if self.archive.add(&self.tables, record)? {
            self.changes.games += 1;
            self.growth
                .entry(stored::pack_board(record.rule.unwrap_or_default(), record.size()))
                .or_default()
                .1 += 1;
        } else {
            self.changes.known_games += 1;
        }
        Ok(())
    }

    /// Makes `position` known, and the moves that led to it, so that it can be found from the empty board.
    pub fn add_path(&mut self, position: &Position) -> Result<(), StudyError> {
        self.change(position, |_| {})?;
        earlier_positions(position).try_for_each(|earlier| self.change(&earlier, |_| {}))
    }

    /// Removes the note on `position`. The games through it stay.
    pub fn remove(&mut self, position: &Position) -> Result<(), StudyError> {
        let key = View::of(position)?.key();
        self.long_comments.remove(&key);
        if self.tables.open_table(NOTES)?.remove(key)?.is_some() {
            self.changes.updates += 1;
            self.growth.entry(stored::pack_board(position.rule(), position.size())).or_default().0 -= 1;
        }
        Ok(())
    }

    /// Keeps a search's score for the side to move, unless a better result is known. `nodes` marks a growth's.
    pub(crate) fn add_score(
        &mut self,
        position: &Position,
        score: Score,
        depth: usize,
        nodes: Option<u64>,
    ) -> Result<(), StudyError> {
        self.change(position, |note| note.merge_result(&grown(score, depth, nodes), Ordering::is_ge))
    }

    /// The same for some of its moves, each with its score for the side that makes it.
    pub(crate) fn add_move_scores(
        &mut self,
        position: &Position,
        scores: &[(Point, Score)],
        depth: usize,
        nodes: Option<u64>,
    ) -> Result<(), StudyError> {
        scores.iter().try_for_each(|&(point, score)| {
            let (score, depth) = (for_other_side(score, -1), depth.saturating_sub(1));
            self.add_score(&after(position, point), score, depth, nodes.map(share_of_one_move))
        })
    }
}

/// A note with only a score, which a growth has found if there are `nodes`.
pub(super) fn grown(score: Score, depth: usize, nodes: Option<u64>) -> Note {
    let mut note = Note::scored(score, depth);
    note.value.iter_mut().for_each(|value| value.grown_with = nodes);
    note
}

/// A position's own search outranks what a search of the same size found for the move that leads to it.
pub(super) fn share_of_one_move(nodes: u64) -> u64 {
    nodes / 2
}
