//! A book entry by entry, for a study to read and to fill.

use super::key::View;
use super::{Book, BookMove, Entry};
use crate::game::Position;

impl Book {
    /// Every position, with its legal moves.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Position, Entry)> {
        let positions = self.entries.keys().map(|key| key.position());
        positions.filter_map(|position| self.probe(&position).map(|entry| (position, entry)))
    }

    /// Replaces what is known of `position`. An entry with no moves is left out.
    pub(crate) fn insert(&mut self, position: &Position, Entry { nodes, moves }: Entry) {
        let Some(view) = View::of(position).filter(|_| !moves.is_empty()) else { return };
        let mut entry = Entry { nodes, moves: Vec::new() };
        for known in moves {
            let point = view.to_key(known.point);
            *entry.move_at(point) = BookMove { point, ..known };
        }
        self.entries.insert(view.key, entry);
    }
}
