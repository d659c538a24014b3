//! Between a study's positions and the trees of SGF and RenLib.
//!
//! A tree has no place for a score, so it is the first line of the move's comment.

use ahash::AHashMap;

use super::appraisal::for_other_side;
use super::stored::{self, NoteRow};
use super::view::{Key, View};
use super::{Appraisal, Note, Tag};
use crate::book::games::is_proof;
use crate::eval::Score;
use crate::game::Position;
use crate::grid::Point;
use crate::grid::view::customary_order;
use crate::proof::{LOSING_MOVE, WINNING_MOVE};
use crate::record::{Notes, Property, Record, ReportedScore, SearchNote, Tip, Visit};

/// The name by which a tree of ours is known from a game, even if it has only one line.
const TREE_NAME: &str = "Fivefold study";
/// For results whose distance is not known.
const PROOF_LINES: [(Tag, &str); 3] =
    [(Tag::Win, WINNING_MOVE), (Tag::Loss, LOSING_MOVE), (Tag::Draw, "proved: draw")];

pub fn is_library(record: &Record) -> bool {
    let is_anonymous = record.result.is_none() && record.players.0.iter().all(Option::is_none);
    let is_no_line = || record.has_variations() || record.final_position().stones().is_empty();
    is_anonymous && is_no_line()
        || is_proof(record)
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
    /// In the order in which they came, so that those of one line lie together in memory.
    entries: Vec<Entry>,
    /// The indices of those that no tree has yet.
    waiting: AHashMap<Key, usize>,
    /// Each key, after the number of its stones and whether only a pass or a set-up can lead to it.
    order: Vec<(usize, bool, Key)>,
}

struct Entry {
    /// As it is stored, which is far smaller than a position and a note.
    row: Box<[u8]>,
    /// The moves to other positions of the forest, in the orientation of its key.
    moves: Vec<Point>,
}

impl Entry {
    fn row(&self) -> NoteRow {
        stored::decode(&self.row).expect("the row was encoded here")
    }

    fn position(&self) -> Position {
        self.row().position().expect("the row was made from a position")
    }
}

impl Forest {
    pub fn add(&mut self, position: &Position, view: &View, note: Note) {
        let row = NoteRow::encode(position, view, note).into();
        self.waiting.insert(view.key(), self.entries.len());
        self.entries.push(Entry { row, moves: Vec::new() });
        self.order.push((position.stones().len(), position.turn() != position.turn_by_count(), view.key()));
    }

    /// A tree for each rule and size, and one with a set-up for each position that no line reaches.
    pub fn into_records(mut self) -> Vec<Record> {
        let (mut trees, mut by_board) = (Vec::new(), AHashMap::new());
        self.find_moves();
        self.order.sort_unstable();
        for (.., key) in std::mem::take(&mut self.order) {
            let Some(position) = self.waiting.get(&key).map(|&index| self.entries[index].position()) else {
                continue;
            };
            let mut add_tree = |mut tree: Record| {
                tree.rule = Some(position.rule());
                tree.notes_mut(0).expect("there is a root").properties.push(Property::new("GN", TREE_NAME));
                trees.push(tree);
                trees.len() - 1
            };
            if position.has_alternated() {
                let board = (position.rule(), position.size());
                let index = *by_board.entry(board).or_insert_with(|| add_tree(Record::new(position.size())));
                let tip = trees[index].grow_line(position.stones());
                self.plant(&mut trees[index], tip, position);
            } else {
                let index = add_tree(Record::from_setup(&position));
                self.plant(&mut trees[index], Tip::ROOT, position);
            }
        }
        trees
    }

    /// It looks back from each position, which has far fewer stones to take back than points to play on.
    fn find_moves(&mut self) {
        for index in 0..self.entries.len() {
            let position = self.entries[index].position();
            let view = View::of(&position).expect("a stored position has no dead points");
            for stone in position.stones().iter().filter(|stone| stone.colour != position.turn()) {
                let (earlier, point) = view.before(stone.point);
                if let Some(&earlier) = self.waiting.get(&earlier) {
                    self.entries[earlier].moves.push(point);
                }
            }
        }
    }

    /// Adds all that follows from `start`, which is the position at `tip`. Where one comes up again, its line ends.
    fn plant(&mut self, tree: &mut Record, tip: Tip, start: Position) {
        let mut pending = vec![(tip, start)];
        while let Some((tip, position)) = pending.pop() {
            let view = View::of(&position).expect("a stored position has no dead points");
            let Some(index) = self.waiting.remove(&view.key()) else { continue };
            let note = self.entries[index].row().into_note(&view);
            if note != Note::default() {
                write_note(note, tree.notes_at(tip));
            }
            let mut moves = std::mem::take(&mut self.entries[index].moves);
            moves.iter_mut().for_each(|point| *point = view.twins(view.to_board(*point))[0]);
            moves.sort_by_key(|&point| customary_order(point));
            moves.dedup();
            let may_pass = self.waiting.contains_key(&view.key_after_pass());
            let (first, mover) = (pending.len(), position.turn());
            // The last of these is no copy, and most positions have one move.
            let positions = std::iter::repeat_n(position, moves.len() + usize::from(may_pass));
            for (point, mut position) in moves.into_iter().map(Some).chain([None]).zip(positions) {
                match point {
                    Some(point) => position.place(point, mover).expect("the point is empty"),
                    None => position.set_turn(!mover),
                }
                pending.push((tree.grow(tip, mover, point), position));
            }
            pending[first..].reverse();
        }
    }
}
