//! Writes a RenLib library.

use std::collections::BTreeSet;

use thiserror::Error;

use super::{
    HAS_COMMENT, HAS_LABEL, HAS_MORE_FLAGS, HAS_SIBLING, HEADER_BYTES, IS_LEAF, IS_MARKED, IS_NO_MOVE, MAGIC,
    TITLE_END,
};
use crate::game::Colour;
use crate::grid::{Point, Size};
use crate::record::node::stones_in_turn;
use crate::record::text::one_line;
use crate::record::{Encoding, Loss, MergedComment, Node, Record};

/// The first version with a root, which can have a comment and need not be followed by h8.
const VERSION: [u8; 2] = [3, 4];
const ROOT: usize = 0;

/// Games and trees, merged into one tree for RenLib.
///
/// ```
/// use fivefold::grid::Size;
/// use fivefold::record::{Encoding, GameFile, Library, Record};
///
/// let (size, mut library) = (Size::square(15)?, Library::default());
/// for moves in ["h8i9", "h8h9"] {
///     library.add(&Record::from_moves(size, &size.parse_points(moves)?)?)?;
/// }
/// let (bytes, losses) = library.write(Encoding::UTF_8);
/// let tree = GameFile::from_bytes(bytes)?.games(size).next().expect("a file has a game")?.record;
/// assert!(tree.has_variations() && losses.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Library {
    entries: Vec<Entry>,
    losses: BTreeSet<Loss>,
}

/// A game on a board that a [`Library`] cannot hold.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("a RenLib library is for the board of 15, and not {0}")]
pub struct LibrarySizeError(Size);

#[derive(Clone, Debug, Default)]
struct Entry {
    /// `None` for the root or a pass.
    point: Option<Point>,
    /// Otherwise it is there only for its label.
    is_move: bool,
    is_marked: bool,
    comment: MergedComment,
    label: String,
    children: Vec<usize>,
}

impl Default for Library {
    fn default() -> Self {
        Self { entries: vec![Entry { is_move: true, ..Entry::default() }], losses: BTreeSet::new() }
    }
}

impl Library {
    /// Adds every line of `record`. Moves that are there already are shared, and keep both comments.
    pub fn add(&mut self, record: &Record) -> Result<(), LibrarySizeError> {
        if record.size() != Size::default() {
            return Err(LibrarySizeError(record.size()));
        }
        self.note_losses([
            (Loss::Players, record.players.0.iter().any(Option::is_some)),
            (Loss::Rule, record.rule.is_some()),
            (Loss::Result, record.result.is_some() || record.reason.is_some()),
        ]);
        let mut pending = vec![(record.root(), ROOT, Colour::Black)];
        while let Some((node, mut entry, mut turn)) = pending.pop() {
            let Some(moves) = self.moves_of(node, entry) else { continue };
            for (point, colour) in moves {
                // Colours alternate, so a side that moves twice has the other pass in between.
                if colour != turn {
                    entry = self.play(entry, None);
                }
                (entry, turn) = (self.play(entry, point), !colour);
            }
            self.annotate(entry, node);
            let first = pending.len();
            pending.extend(node.children().map(|child| (child, entry, turn)));
            pending[first..].reverse();
        }
        Ok(())
    }

    /// The file, and what it drops. RenLib takes text to be in the code page of the machine that it runs on.
    pub fn write(mut self, encoding: Encoding) -> (Vec<u8>, Vec<Loss>) {
        let mut bytes = [MAGIC, &VERSION].concat();
        bytes.resize(HEADER_BYTES, 0xff);
        let mut pending = vec![(ROOT, false)];
        while let Some((index, has_sibling)) = pending.pop() {
            let Entry { point, is_move, is_marked, comment, label, mut children } =
                std::mem::take(&mut self.entries[index]);
            let comment = comment.into_text();
            let flags = [
                (HAS_SIBLING, has_sibling),
                (IS_LEAF, children.is_empty()),
                (IS_MARKED, is_marked),
                (HAS_COMMENT, !comment.is_empty()),
                (IS_NO_MOVE, !is_move),
                (HAS_MORE_FLAGS, !label.is_empty()),
            ];
            bytes.push(point.map_or(0, |Point { x, y }| 16 * y + x + 1));
            bytes.push(flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).sum());
            if !label.is_empty() {
                bytes.extend([0, HAS_LABEL]);
            }
            // The first line is the title.
            let comment =
                comment.trim().replace(['\0', TITLE_END], " ").replacen('\n', &TITLE_END.to_string(), 1);
            let comment = comment.replace('\n', "\r\n");
            for text in [comment, one_line(&label)].iter().filter(|text| !text.is_empty()) {
                let (encoded, is_whole) = encoding.encode(text);
                self.note_losses([(Loss::Characters, !is_whole)]);
                bytes.extend(encoded);
                bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
            }
            // The first child carries on the line, so a bare label must not be it.
            children.sort_by_key(|&child| !self.entries[child].is_move);
            pending.extend(children.iter().rev().enumerate().map(|(later, &child)| (child, later > 0)));
        }
        (bytes, self.losses.into_iter().collect())
    }

    /// A set-up becomes moves, but only on the empty board.
    fn moves_of(&mut self, node: Node, entry: usize) -> Option<Vec<(Option<Point>, Colour)>> {
        let (setup, is_late) = (node.setup(), entry != ROOT && !node.setup().is_empty());
        self.note_losses([(Loss::Setup, !setup.is_empty() && !is_late), (Loss::MovesOutOfTurn, is_late)]);
        let stones = stones_in_turn(setup).chain(node.stone()).map(|stone| (Some(stone.point), stone.colour));
        (!is_late).then(|| stones.chain(node.pass().map(|colour| (None, colour))).collect())
    }

    fn annotate(&mut self, entry: usize, node: Node) {
        let notes = node.notes();
        let has_others = notes.properties.iter().any(|property| !["LB", "HO"].contains(&&*property.name));
        self.note_losses([(Loss::Times, notes.time.is_some()), (Loss::OtherProperties, has_others)]);
        self.entries[entry].comment.merge(&notes.comment);
        self.entries[entry].is_marked |= notes.properties.iter().any(|property| property.name == "HO");
        for (point, label) in notes.labels(Size::default()).filter(|label| !label.1.is_empty()) {
            let child = self.child(entry, Some(point));
            if self.entries[child].label.is_empty() {
                label.clone_into(&mut self.entries[child].label);
            }
        }
    }

    /// A label that becomes a move takes its place after the moves that came before it.
    fn play(&mut self, parent: usize, point: Option<Point>) -> usize {
        let child = self.child(parent, point);
        if !std::mem::replace(&mut self.entries[child].is_move, true) {
            self.entries[parent].children.retain(|&other| other != child);
            self.entries[parent].children.push(child);
        }
        child
    }

    fn child(&mut self, parent: usize, point: Option<Point>) -> usize {
        let known =
            self.entries[parent].children.iter().copied().find(|&child| self.entries[child].point == point);
        known.unwrap_or_else(|| {
            let child = self.entries.len();
            self.entries.push(Entry { point, ..Entry::default() });
            self.entries[parent].children.push(child);
            child
        })
    }

    fn note_losses<const COUNT: usize>(&mut self, losses: [(Loss, bool); COUNT]) {
        self.losses.extend(losses.into_iter().filter_map(|(loss, is_lost)| is_lost.then_some(loss)));
    }
}
