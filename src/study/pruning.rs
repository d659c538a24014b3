//! Deletes the notes that follow from some moves. Games are never deleted.

use std::collections::BTreeMap;

use ahash::AHashSet;
use redb::ReadableTable;

use super::games::for_each_visit;
use super::tables::NOTES;
use super::view::{Key, View, after};
use super::{KnownMove, Study, StudyError};
use crate::game::Position;

impl Study {
    /// Cuts off the moves at `start` for which `is_cut` holds, and returns how many notes went with them.
    ///
    /// A position stays while any other still leads to it. If it `is_recursive`, moves are also cut after those
    /// that stay.
    pub(crate) fn prune(
        &self,
        start: &Position,
        is_cut: impl Fn(&KnownMove) -> bool,
        is_recursive: bool,
    ) -> Result<u64, StudyError> {
        let mut edit = self.edit()?;
        let (mut cut_at, mut removed) = (AHashSet::from([View::of(start)?.key()]), AHashSet::new());
        // It goes a move at a time, so that the fate of all a position's parents is known before its own.
        let mut generation = vec![start.clone()];
        while !generation.is_empty() {
            let mut children = BTreeMap::new();
            for position in generation {
                let view = View::of(&position)?;
                for known in self.moves(&position)? {
                    let child = (after(&position, known.point), is_cut(&known));
                    children.insert(view.key_after(known.point), child);
                }
            }
            generation = Vec::new();
            for (key, (child, is_cut)) in children {
                // Without this, the walk would follow every game to its end.
                if self.note(&child)?.is_none() {
                    continue;
                }
                let parents = self.parents(&child)?;
                if parents.iter().all(|parent| removed.contains(parent) || is_cut && cut_at.contains(parent))
                {
                    edit.remove(&child)?;
                    removed.insert(key);
                    generation.push(child);
                } else if is_recursive && !is_cut && parents.iter().any(|parent| cut_at.contains(parent)) {
                    cut_at.insert(key);
                    generation.push(child);
                }
            }
        }
        Ok(edit.commit()?.updates)
    }

    /// The positions one move earlier that have a note, or a game with that move.
    fn parents(&self, position: &Position) -> Result<Vec<Key>, StudyError> {
        let (own_key, tables) = (View::of(position)?.key(), self.tables()?);
        let (notes, mut parents) = (tables.open_table(NOTES)?, Vec::new());
        for stone in position.stones().iter().filter(|stone| stone.colour != position.turn()) {
            let mut parent = position.clone();
            parent.remove(stone.point);
            let view = View::of(&parent)?;
            let mut leads_here = notes.get(view.key())?.is_some();
            if !leads_here {
                for_each_visit(&tables, view.key(), |visit| {
                    let next = visit.next_point(position.size());
                    leads_here |= next.is_some_and(|next| view.key_after(view.to_board(next)) == own_key);
                })?;
            }
            parents.extend(leads_here.then_some(view.key()));
        }
        Ok(parents)
    }
}
