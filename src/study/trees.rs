//! Between a study's positions and the trees of SGF and RenLib.
//!
//! A tree has no place for a score, so it is the first line of the move's comment.

use ahash::{AHashMap, AHashSet};

use super::appraisal::for_other_side;
use super::stored::{self, NoteRow};
use super::view::{Key, View, after, customary_order};
use super::{Appraisal, Note, StudyError, Tag};
use crate::eval::Score;
use crate::game::{Colour, Position};
use crate::grid::Point;
use crate::record::{Notes, Property, Record, ReportedScore, SearchNote, Visit};

/// The name by which a tree of ours is known from a game, even if it has only one line.
const TREE_NAME: &str = "Fivefold study";
/// For results whose distance is not known.
const PROOF_LINES: [(Tag, &str); 3] =
    [(Tag::Win, "proved: win"), (Tag::Loss, "proved: loss"), (Tag::Draw, "proved: draw")];

pub fn is_library(record: &Record) -> bool {
    let is_anonymous = record.result.is_none() && record.players.0.iter().all(Option::is_none);
    is_anonymous && record.has_variations()
        || record.notes().properties.contains(&Property::new("GN", TREE_NAME))
}

/// What a node says about the position after it.
///
/// A game's first comment is about the game, and its scores are on some other engine's scale. They stay with the game.
pub fn read_note(step: &Visit, is_in_game: bool) -> Note {
    let (notes, mut note, mut lines) = (step.node.notes(), Note::default(), Vec::new());
    for line in notes.comment.lines() {
        match result_in(line) {
            Some(_) if is_in_game => {}
            Some(result) => note.merge(result),
            None => lines.push(line),
        }
    }
    if !is_in_game || step.node.stone().is_some() || !step.position.stones().is_empty() {
        note.comment = lines.join("\n");
    }
    note.labels =
        notes.labels(step.position.size()).map(|(point, label)| (point, label.to_owned())).collect();
    note
}

fn result_in(line: &str) -> Option<Note> {
    if let Some(&(tag, _)) = PROOF_LINES.iter().find(|proof| proof.1 == line) {
        return Some(Note { tag: Some(tag), ..Note::default() });
    }
    let SearchNote { score, depth, .. } = line.parse().ok()?;
    let plies = |plies: u32| u8::try_from(plies).unwrap_or(u8::MAX).into();
    let score = match score? {
        ReportedScore::Points(points) => Score::estimate(points),
        ReportedScore::Win(distance) => Score::win_in(plies(distance)),
        ReportedScore::Loss(distance) => Score::loss_in(plies(distance)),
    };
    Some(Note::scored(for_other_side(score, -1), depth.map_or(0, plies).saturating_sub(1)))
}

fn result_line(note: &Note) -> Option<String> {
    let known = note.appraisal().map(Appraisal::for_last_move).filter(|known| known.is_two_sided())?;
    if let Some((_, line)) = PROOF_LINES.iter().find(|proof| Some(proof.0) == note.tag)
        && known.distance().is_none()
    {
        return Some((*line).into());
    }
    let (score, depth) =
        (known.score.to_string().parse().ok(), (known.depth > 0).then_some(known.depth as u32));
    Some(SearchNote { score, depth, nodes: None }.to_string())
}

fn write_note(note: Note, notes: &mut Notes) {
    let comment = Some(note.comment.clone()).filter(|comment| !comment.is_empty());
    notes.comment = result_line(&note).into_iter().chain(comment).collect::<Vec<_>>().join("\n");
    note.labels.iter().for_each(|(&point, label)| notes.add_label(point, label));
}

/// Positions that are waiting to be joined into trees.
#[derive(Default)]
pub struct Forest {
    /// As they are stored, which is far smaller than a position and a note.
    rows: AHashMap<Key, Box<[u8]>>,
    /// Each key, after the number of its stones.
    order: Vec<(usize, Key)>,
    placed: AHashSet<Key>,
}

impl Forest {
    pub fn add(&mut self, position: &Position, note: Note) -> Result<(), StudyError> {
        let view = View::of(position)?;
        self.rows.insert(view.key(), stored::encode(&NoteRow::new(position, &view, note)).into());
        self.order.push((position.stones().len(), view.key()));
        Ok(())
    }

    /// A tree for each rule and size, and one with a set-up for each position that no game could reach.
    pub fn into_records(mut self) -> Vec<Record> {
        let (mut trees, mut by_board) = (Vec::new(), AHashMap::new());
        self.order.sort_unstable();
        for (_, key) in std::mem::take(&mut self.order) {
            if self.placed.contains(&key) {
                continue;
            }
            let position = self.row(key).position().expect("the row was made from a position");
            let mut add_tree = |mut tree: Record| {
                tree.rule = Some(position.rule());
                tree.notes_mut(0).expect("there is a root").properties.push(Property::new("GN", TREE_NAME));
                trees.push(tree);
                trees.len() - 1
            };
            let colours = position.stones().iter().map(|stone| stone.colour).chain([position.turn()]);
            if colours.enumerate().all(|(ply, colour)| colour == Colour::after(ply)) {
                let board = (position.rule(), position.size());
                let index = *by_board.entry(board).or_insert_with(|| add_tree(Record::new(position.size())));
                self.plant(&mut trees[index], position, 0);
            } else {
                let (index, set_up) = (add_tree(Record::from_setup(&position)), position.stones().len());
                self.plant(&mut trees[index], position, set_up);
            }
        }
        trees
    }

    /// Adds `start` and all that follows from it. Where a position comes up again, its line ends.
    fn plant(&mut self, tree: &mut Record, start: Position, set_up: usize) {
        let mut pending = vec![start];
        while let Some(position) = pending.pop() {
            let view = View::of(&position).expect("a stored position has no dead points");
            let (mut note, mut next) = (Note::default(), Vec::new());
            if self.placed.insert(view.key()) {
                note = self.row(view.key()).note(&view);
                next.extend(
                    position.empty_points().filter(|&point| self.rows.contains_key(&view.key_after(point))),
                );
                next.retain(|&point| view.twins(point)[0] == point);
                next.sort_by_key(|&point| customary_order(point));
            }
            if next.is_empty() || note != Note::default() {
                let line: Vec<Point> = position.stones()[set_up..].iter().map(|stone| stone.point).collect();
                let notes = tree.add_line(0, &line).expect("the points are empty");
                if note != Note::default() {
                    write_note(note, notes);
                }
            }
            pending.extend(next.iter().rev().map(|&point| after(&position, point)));
        }
    }

    fn row(&self, key: Key) -> NoteRow {
        stored::decode(&self.rows[&key]).expect("the row was encoded here")
    }
}
