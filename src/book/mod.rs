//! Openings: the book, balanced starts for matches, and the stones that swap2 asks for.
//!
//! A book holds one [`Entry`] for all the mirror images of a position, in the orientation that [`key`] picks.
//! Points are turned on their way in and out, so callers see only their own orientation.

mod balance;
mod choice;
mod file;
mod growth;
mod import;
mod key;
mod levelling;

use std::cmp::Reverse;
use std::hash::Hash;
use std::sync::{Arc, LazyLock};

use ahash::AHashMap;

pub use balance::{balanced_opening, balanced_opening_by};
pub use file::BookError;
pub use growth::{Finding, Plan};
pub use levelling::Leveller;

use crate::engine::Score;
use crate::game::{Position, Rule};
use crate::grid::{Point, Size};
use key::{Key, View};

/// Roughly what an entry takes in memory, with its key and moves.
const BYTES_PER_ENTRY: usize = 320;

/// Known moves for positions of any rule and size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Book {
    entries: AHashMap<Key, Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The budget of the search that scored the moves, if there was one.
    pub nodes: Option<u64>,
    /// Of moves that are mirror images of each other, only one is here.
    pub moves: Vec<BookMove>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub point: Point,
    /// For the side that plays it, if it was among a search's best moves.
    pub score: Option<Score>,
    pub tally: Tally,
}

/// How often a move was seen in imported files, and how its player fared. The rest were drawn or have no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub games: u32,
    pub wins: u32,
    pub losses: u32,
}

/// What a book holds for one rule and size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    pub rule: Rule,
    pub size: Size,
    pub positions: usize,
    pub searched: usize,
}

impl Book {
    /// The book that the engine plays with unless it is given another.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Book>> = LazyLock::new(|| {
            Arc::new(
                Book::decode(include_bytes!("../../assets/book.bin")).expect("the embedded book is intact"),
            )
        });
        Arc::clone(&EMBEDDED)
    }

    /// The legal moves known for `position`, best first.
    pub fn probe(&self, position: &Position) -> Option<Entry> {
        let view = View::of(position)?;
        let mut entry = self.entries.get(&view.key)?.clone();
        entry.moves.iter_mut().for_each(|known| known.point = view.to_board(known.point));
        entry.moves.retain(|known| position.check(known.point).is_ok());
        entry.moves.sort_by_key(|known| Reverse((known.score, known.tally.games)));
        Some(entry)
    }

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
    pub fn memory_bytes(&self) -> usize {
        self.entries.len() * BYTES_PER_ENTRY
    }
}

/// A value that is the same for a position and its mirror images, and for no other position without walls.
pub fn shape_of(position: &Position) -> impl Eq + Hash + use<> {
    View::of(position).map(|view| view.key)
}

impl Entry {
    /// The move on `point`, which is added if it is new.
    fn move_at(&mut self, point: Point) -> &mut BookMove {
        let index = self.moves.binary_search_by_key(&point, |known| known.point).unwrap_or_else(|index| {
            self.moves.insert(index, BookMove { point, score: None, tally: Tally::default() });
            index
        });
        &mut self.moves[index]
    }
}
