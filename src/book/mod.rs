//! Opening books: known moves for early positions, from games and from searches.
//!
//! An [engine](crate::engine::Engine::set_book) plays from a book, and [`preparation`](crate::preparation) grows one.
//!
//! ```
//! use fivefold::book::Book;
//! use fivefold::game::{Position, Rule};
//! use fivefold::grid::Size;
//! use fivefold::record::Record;
//!
//! let size = Size::square(15)?;
//! let game = Record::from_moves(size, &size.parse_points("h8h9i9g7")?)?;
//! let mut book = Book::default();
//! book.add_record(&game, 10);
//!
//! // The book knows the game's mirror images too.
//! let mirrored = Position::from_moves(size, Rule::Freestyle, &size.parse_points("h8h9g9")?)?;
//! let entry = Book::decode(&book.encode())?.probe(&mirrored).expect("the game went this way");
//! assert_eq!(size.name(entry.moves[0].point), "i7");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choice;
mod file;
pub(crate) mod games;
pub(crate) mod key;
mod proofs;

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use ahash::AHashMap;
use serde_json::{Value, json};

pub use crate::store::SealError;
pub use file::BookError;

use crate::eval::Score;
use crate::game::{Position, Rule};
use crate::grid::{Point, Size};
use key::{Key, View};
use proofs::Proofs;

/// Roughly what an entry takes in memory, with its key and moves.
const BYTES_PER_ENTRY: usize = 320;
/// The same for a step of a proof.
const BYTES_PER_STEP: usize = 100;

/// Known moves for positions of any rule and size. The default book is empty.
///
/// It holds one [`Entry`] for all the mirror images of a position. Points are turned on their way in and out, so
/// callers see only their own orientation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    entries: AHashMap<Key, Entry>,
    proofs: Proofs,
}

/// What a book knows of one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The budget of the search that scored the moves, if there was one.
    pub nodes: Option<u64>,
    /// Of moves that are mirror images of each other, only one is here.
    pub moves: Vec<BookMove>,
}

/// What a book knows of one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// Where it is played.
    pub point: Point,
    /// For the side that plays it, if it was among a search's best moves.
    pub score: Option<Score>,
    /// Its record in imported games.
    pub tally: Tally,
}

/// How often a move was seen in imported files, and how its player fared. The rest were drawn or have no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The games and variations that have the move.
    pub games: u32,
    /// Those that its player won.
    pub wins: u32,
    /// Those that its player lost.
    pub losses: u32,
}

/// What a book holds for one rule and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// The rule.
    pub rule: Rule,
    /// The board.
    pub size: Size,
    /// How many positions there are, counting mirror images once.
    pub positions: usize,
    /// How many of them have scores.
    pub searched: usize,
}

impl Book {
    /// The book that is built in, which covers the first moves of freestyle, standard and renju.
    ///
    /// Under the first two on 15x15, it also has the [proved moves](Self::proved_move) that win from the empty board.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Book>> = LazyLock::new(|| {
            let book =
                Book::decode(include_bytes!("../../assets/book.bin")).expect("the embedded book is intact");
            Arc::new(Book { proofs: Proofs::Embedded, ..book })
        });
        Arc::clone(&EMBEDDED)
    }

    /// The legal moves known for `position`, best first.
    pub fn probe(&self, position: &Position) -> Option<Entry> {
        let view = View::of(position)?;
        let mut entry = self.entries.get(view.stored())?.clone();
        entry.moves.iter_mut().for_each(|known| known.point = view.to_board(known.point));
        entry.moves.retain(|known| position.check(known.point).is_ok());
        entry.moves.sort_by_key(|known| Reverse((known.score, known.tally.games)));
        Some(entry)
    }

    /// What the book holds, by rule and size.
    pub fn sections(&self) -> Vec<Section> {
        let mut sections = AHashMap::new();
        for (&Key { rule, size, .. }, entry) in &self.entries {
            let section =
                sections.entry((rule, size)).or_insert(Section { rule, size, positions: 0, searched: 0 });
            section.positions += 1;
            section.searched += usize::from(entry.nodes.is_some());
        }
        let mut sections: Vec<_> = sections.into_values().collect();
        sections.sort_by_key(|section| {
            (section.rule.gomocup_code(), section.size.width(), section.size.height())
        });
        sections
    }

    /// An estimate of the memory that the book takes.
    pub(crate) fn memory_bytes(&self) -> usize {
        let steps = if let Proofs::Given(proof) = &self.proofs { proof.step_count() } else { 0 };
        self.entries.len() * BYTES_PER_ENTRY + steps * BYTES_PER_STEP
    }

    /// Replaces the scores of a position, unless they come from a longer search. Imported moves stay.
    pub(crate) fn add_scores(&mut self, position: &Position, nodes: u64, scores: &[(Point, Score)]) {
        let Some(view) = View::of(position) else { return };
        let entry = self.entries.entry(view.stored().clone()).or_default();
        if entry.nodes <= Some(nodes) {
            entry.nodes = Some(nodes);
            entry.moves.retain(|known| known.tally.games > 0);
            entry.moves.iter_mut().for_each(|known| known.score = None);
            for &(point, score) in scores {
                entry.move_at(view.stored_move(point)).score = Some(score);
            }
        }
    }
}

#[cfg(feature = "study")]
impl Book {
    /// Every position, with its legal moves.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Position, Entry)> {
        let positions = self.entries.keys().map(Key::position);
        positions.filter_map(|position| self.probe(&position).map(|entry| (position, entry)))
    }

    /// Replaces what is known of `position`. An entry with no moves is left out.
    pub(crate) fn insert(&mut self, position: &Position, mut entry: Entry) {
        let Some(view) = View::of(position).filter(|_| !entry.moves.is_empty()) else { return };
        entry.moves.iter_mut().for_each(|known| known.point = view.stored_move(known.point));
        entry.moves.sort_by_key(|known| known.point);
        self.entries.insert(view.stored().clone(), entry);
    }
}

impl Entry {
    #[doc(hidden)]
    pub fn to_json(&self, size: Size) -> Value {
        let playable = self.playable();
        let describe = |known @ BookMove { point, score, tally }: &BookMove| {
            json!({
                "move": size.name(*point),
                "score": score.map(Score::points),
                "games": tally.games,
                "wins": tally.wins,
                "losses": tally.losses,
                "playable": playable.contains(known),
            })
        };
        json!({ "nodes": self.nodes, "moves": self.moves.iter().map(describe).collect::<Value>() })
    }

    /// The move on `point`, which is added if it is new.
    fn move_at(&mut self, point: Point) -> &mut BookMove {
        let index = self.moves.binary_search_by_key(&point, |known| known.point).unwrap_or_else(|index| {
            self.moves.insert(index, BookMove { point, score: None, tally: Tally::default() });
            index
        });
        &mut self.moves[index]
    }
}
