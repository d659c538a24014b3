//! How a record's moves and result are counted, in books and in studies.

use std::cmp::Reverse;

use super::key::View;
use super::{Book, Entry};
use crate::game::{Outcome, Position, Rule};
use crate::grid::{Point, Size};
use crate::proof::PROVED;
use crate::record::Record;

/// A position of a record, and how a line went on from there.
pub struct Turn<'a> {
    pub position: &'a Position,
    /// `None` for a pass, a move out of turn, or a set-up after the first move.
    pub point: Option<Point>,
    pub is_main_line: bool,
}

/// Visits the turns of each line, for as long as `visit` says to go on.
pub fn for_each_turn(record: &Record, mut visit: impl FnMut(Turn) -> bool) {
    record.walk(|step| {
        let (stone, position) = (step.node.stone(), step.position);
        let is_turn =
            stone.is_some() || step.node.pass().is_some() || step.ply > 0 && !step.node.setup().is_empty();
        let point = stone.filter(|stone| stone.colour == position.turn()).map(|stone| stone.point);
        !is_turn || visit(Turn { position, point, is_main_line: step.is_main_line })
    });
}

/// Is it what a proof unfolds to? That has a result, though nobody played it.
pub fn is_proof(record: &Record) -> bool {
    record.reason.as_deref() == Some(PROVED) && record.players.0.iter().all(Option::is_none)
}

/// The result that counts for the main line.
pub fn result_of(record: &Record) -> Option<Outcome> {
    record.result.or_else(|| record.final_position().outcome()).filter(|_| !is_proof(record))
}

impl Book {
    /// Counts the first `plies` moves of each line of `record`, and returns how many that makes.
    ///
    /// The game's result counts for the main line alone.
    pub fn add_record(&mut self, record: &Record, plies: usize) -> usize {
        let (result, mut added) = (result_of(record), 0);
        for_each_turn(record, |Turn { position, point, is_main_line }| {
            let point =
                point.filter(|&point| position.stones().len() < plies && position.check(point).is_ok());
            let Some((point, view)) = point.zip(View::of(position)) else { return false };
            let tally = &mut self
                .entries
                .entry(view.stored().clone())
                .or_default()
                .move_at(view.stored_move(point))
                .tally;
            tally.games = tally.games.saturating_add(1);
            if let (true, Some(Outcome::Win(winner))) = (is_main_line, result) {
                let count = if winner == position.turn() { &mut tally.wins } else { &mut tally.losses };
                *count = count.saturating_add(1);
            }
            added += 1;
            true
        });
        added
    }

    /// The positions that came from records, the most often seen first.
    pub(crate) fn imported(&self, size: Size, rule: Rule) -> impl Iterator<Item = Position> {
        let games = |entry: &Entry| entry.moves.iter().map(|known| u64::from(known.tally.games)).sum::<u64>();
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.retain(|(key, entry)| (key.size, key.rule) == (size, rule) && games(entry) > 0);
        entries.sort_by_cached_key(|(key, entry)| (Reverse(games(entry)), key.rank()));
        entries.into_iter().map(|(key, _)| key.position())
    }
}
