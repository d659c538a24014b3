//! Queries and edits of one position.

use std::collections::BTreeMap;

use super::Database;
use crate::game::Position;
use crate::grid::Point;
use crate::protocol::gomocup::board::{Board, Pair};
use crate::protocol::gomocup::query::{Query, ValueEdit, Victims};
use crate::protocol::refusal::Refusal;
use crate::study::view::View;
use crate::study::{Appraisal, KnownMove, Note, Study, StudyError, Tag, Value};

/// The GUI's room for a label.
const LABEL_BYTES: usize = 6;

/// What the GUI draws on one point.
#[derive(Default)]
struct Mark {
    note: Note,
    label: String,
}

impl Database {
    /// `board` gives the size and the rule. A database that is off needs none.
    pub fn answer(
        &mut self,
        query: Query,
        board: Result<Board, Refusal>,
        moves: &[Pair],
    ) -> Result<(), Refusal> {
        if !self.is_on {
            if query.lists_moves() {
                self.tell("REFRESH");
                self.tell("DONE");
            } else if query.is_edit() {
                self.warn("the edit is not kept: the database is off");
            }
            return Ok(());
        }
        self.catch_up();
        let empty = board?.emptied();
        let board = empty.after(&empty.points(moves)?)?;
        let position = &board.position;
        match query {
            Query::Moves => self.tell_moves(&board),
            Query::MovesAndComment => {
                self.tell_moves(&board);
                self.tell_comment(position);
            }
            Query::Value => self.tell_value(position),
            Query::Comment => self.tell_comment(position),
            Query::SetValue(fields) => {
                self.change_note("the result", position, |note| set_fields(note, fields));
                self.tell_value(position);
            }
            Query::SetComment(comment) => {
                self.change_note("the comment", position, |note| note.comment = comment)
            }
            Query::SetLabel(pair, label) => {
                let point = board.point(pair)?;
                let twins = View::of(position)?.twins(point);
                let relabel = |note: &mut Note| {
                    note.labels.retain(|labelled, _| !twins.contains(labelled));
                    note.labels.insert(point, label);
                };
                self.change_note("the label", position, relabel);
            }
            Query::Delete => {
                self.delete(|study| {
                    let mut edit = study.edit()?;
                    edit.remove(position)?;
                    Ok(edit.commit()?.updates)
                });
            }
            Query::DeleteBelow { victims, is_recursive } => {
                let count = self
                    .delete(|study| study.prune(position, |known| is_victim(known, victims), is_recursive));
                self.output.message(format_args!("deleted {count} positions"));
            }
        }
        Ok(())
    }

    fn change_note(&mut self, what: &str, position: &Position, change: impl FnOnce(&mut Note)) {
        let outcome = self.edit(position, |edit| edit.change(position, change));
        self.warn_unless_kept(what, outcome);
    }

    /// Returns how many notes went.
    fn delete(&mut self, delete: impl FnOnce(&Study) -> Result<u64, StudyError>) -> u64 {
        let outcome = if self.path.exists() { self.write(delete) } else { Ok(0) };
        self.warn_unless_kept("the deletion", outcome).unwrap_or(0)
    }

    fn tell_moves(&mut self, board: &Board) {
        let marks = self.read_study(|study| marks_in(study, &board.position)).unwrap_or_default();
        self.tell("REFRESH");
        for (point, Mark { note, label }) in marks {
            let ([a, b], Value { points, depth, bound, .. }) =
                (board.axes.pair(point), note.value.unwrap_or_default());
            let packed = sign(&note).bytes().map(i32::from).reduce(|packed, byte| packed << 8 | byte);
            let (sign, bound, has_comment) =
                (packed.unwrap_or(-1), bound.code(), u8::from(!note.comment.is_empty()));
            let word = label.replace(char::is_whitespace, "_");
            let word = &word[..word.floor_char_boundary(LABEL_BYTES)];
            let line =
                format!("MESSAGE DATABASE {a} {b} {sign} {points} {depth} {bound} {has_comment} {word}");
            self.output.text(line.trim_end());
        }
        self.tell("DONE");
    }

    fn tell_comment(&mut self, position: &Position) {
        let comment = self.read_study(|study| study.note(position)).flatten().unwrap_or_default().comment;
        let escaped = comment.replace('\\', r"\\").replace('"', r#"\""#);
        self.output.text(&format!("MESSAGE DATABASE TEXT \"{escaped}\""));
    }

    fn tell_value(&mut self, position: &Position) {
        let Some(note) = self.read_study(|study| study.note(position)).flatten() else {
            return self.tell("ONE 0 0 0 0");
        };
        let Value { points, depth, bound, .. } = note.value.unwrap_or_default();
        let tag = note.tag.map_or(-1, |tag| tag.character().into());
        self.tell(format!("ONE {tag} {points} {depth} {} {}", bound.code(), sign(&note)).trim_end());
    }
}

/// The known moves and the labels, each on all the points that are the same move.
fn marks_in(study: &Study, position: &Position) -> Result<BTreeMap<Point, Mark>, StudyError> {
    let (view, mut marks) = (View::of(position)?, BTreeMap::new());
    for known in study.moves(position)? {
        marks.extend(
            known.points().map(|point| (point, Mark { note: known.note.clone(), ..Mark::default() })),
        );
    }
    let labels = study.note(position)?.unwrap_or_default().labels;
    for (&point, label) in &labels {
        for twin in view.twins(point) {
            marks.entry(twin).or_default().label.clone_from(labels.get(&twin).unwrap_or(label));
        }
    }
    Ok(marks)
}

/// Up to four characters about the move that leads to the note's position, such as `w7`, `l*` or `46%`.
fn sign(note: &Note) -> String {
    let known = note.appraisal().map(Appraisal::for_last_move).filter(|known| known.is_two_sided());
    match (note.tag, known) {
        (Some(tag @ (Tag::Win | Tag::Loss)), Some(known)) => {
            let distance = known.distance().map_or("*".into(), |plies| plies.to_string());
            format!("{}{distance}", char::from(tag.character()))
        }
        (Some(tag), _) => char::from(tag.character()).into(),
        (None, Some(known)) => format!("{:.0}%", (100.0 * known.score.winning_chance()).clamp(1.0, 99.0)),
        (None, None) => String::new(),
    }
}

fn is_victim(known: &KnownMove, victims: Victims) -> bool {
    let decided = known.appraisal().filter(|known| known.score.is_decisive());
    match victims {
        Victims::All => true,
        Victims::Wins => decided.is_some_and(|known| known.score.is_win()),
        Victims::Losses => decided.is_some_and(|known| known.score.is_loss()),
        Victims::Decided => decided.is_some(),
        Victims::Undecided => decided.is_none(),
        Victims::DecidedWithoutDistance => decided.is_some_and(|known| known.distance().is_none()),
        Victims::DecidedWithin(most) => {
            decided.and_then(Appraisal::distance).is_some_and(|plies| plies <= most)
        }
    }
}

fn set_fields(note: &mut Note, ValueEdit { tag, points, depth }: ValueEdit) {
    if let Some(code) = tag {
        note.tag = u8::try_from(code).ok().and_then(Tag::from_character);
    }
    if points.or(depth).is_some() {
        let old = note.value.unwrap_or_default();
        let (points, depth) = (points.unwrap_or(old.points), depth.unwrap_or(old.depth));
        note.value = Some(Value { points, depth, grown_with: None, ..old });
    }
}
