//! Grows a book by search.
//!
//! Each position is searched by a fresh engine on one thread, to a number of nodes, and the order of positions
//! depends only on those results. So the book comes out the same however the work is divided or interrupted.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

use ahash::AHashSet;

use super::key::{Key, View};
use super::{Book, Entry};
use crate::engine::{Engine, Limits, Line, Progress, Stop};
use crate::eval::Weights;
use crate::game::{Position, Rule};
use crate::grid::{Point, Size};

/// What to grow.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub rule: Rule,
    pub size: Size,
    /// How many positions should have scores in the end.
    pub positions: usize,
    /// Only positions with fewer stones than this are searched.
    pub plies: usize,
    pub nodes: u64,
    /// How many of a position's best moves get a score.
    pub lines: usize,
}

/// The result of one position's search.
#[derive(Clone, Debug)]
pub struct Finding {
    key: Key,
    nodes: u64,
    lines: Vec<Line>,
}

impl Book {
    /// The positions to search next. There are none when the plan is fulfilled.
    ///
    /// The plan's positions are the usual starts, then the imported positions, then breadth first those that the
    /// book's own moves lead to.
    pub fn frontier(&self, plan: &Plan) -> Vec<Position> {
        let mut queue: VecDeque<Position> =
            starts(plan.size, plan.rule).into_iter().chain(self.imported(plan)).collect();
        let (mut seen, mut frontier) = (AHashSet::new(), Vec::new());
        while let Some(position) = queue.pop_front().filter(|_| seen.len() < plan.positions) {
            let is_open = position.stones().len() < plan.plies && position.outcome().is_none();
            if !is_open || !View::of(&position).is_some_and(|view| seen.insert(view.key)) {
                continue;
            }
            match self.probe(&position).filter(|entry| entry.nodes >= Some(plan.nodes)) {
                None => frontier.push(position),
                // Behind an unsearched position, the order is not yet known.
                Some(_) if !frontier.is_empty() => {}
                Some(entry) => {
                    queue.extend(entry.playable().iter().filter_map(|known| after(&position, known.point)))
                }
            }
        }
        frontier
    }

    /// Replaces the scores of a position, unless they come from a longer search. Imported moves stay.
    pub fn add_finding(&mut self, Finding { key, nodes, lines }: Finding) {
        let entry = self.entries.entry(key).or_default();
        if entry.nodes <= Some(nodes) {
            entry.nodes = Some(nodes);
            entry.moves.retain(|known| known.tally.games > 0);
            entry.moves.iter_mut().for_each(|known| known.score = None);
            lines.iter().for_each(|line| entry.move_at(line.moves[0]).score = Some(line.score));
        }
    }

    /// The positions that came from files, the most often seen first.
    fn imported(&self, plan: &Plan) -> Vec<Position> {
        let games = |entry: &Entry| entry.moves.iter().map(|known| u64::from(known.tally.games)).sum::<u64>();
        let is_wanted =
            |key: &Key| (key.rule, key.size) == (plan.rule, plan.size) && key.stones.len() < plan.plies;
        let mut entries: Vec<_> =
            self.entries.iter().filter(|(key, entry)| is_wanted(key) && games(entry) > 0).collect();
        entries.sort_by_cached_key(|(key, entry)| (Reverse(games(entry)), key.rank()));
        entries.iter().take(plan.positions).map(|(key, _)| key.position()).collect()
    }
}

impl Plan {
    /// Searches a position of the [frontier](Book::frontier). A search that is stopped finds nothing.
    pub fn examine(&self, position: &Position, weights: &Arc<Weights>, stop: &Stop) -> Option<Finding> {
        let key = View::of(position)?.key;
        let position = key.position();
        let view = View::of(&position)?;
        let is_first_move = key.stones.is_empty();
        let is_twin = |point: Point| view.to_key(point) != point;
        let is_off_centre = |point: Point| point != view.to_key(self.size.centre());
        // Renju requires the centre as the first move, and no other rule has a better one.
        let excluded =
            self.size.points().filter(|&point| is_twin(point) || is_first_move && is_off_centre(point));
        let limits = Limits { lines: self.lines, excluded: excluded.collect(), ..Limits::nodes(self.nodes) };

        let mut engine = Engine::new();
        engine.set_weights(Arc::clone(weights));
        // Only the scores of one whole iteration can be compared with each other.
        let mut lines = Vec::new();
        engine.search_with(&position, &limits, stop, |progress| {
            if let Progress::Iteration(report) = progress {
                lines.clone_from(&report.lines);
            }
        });
        (!stop.is_requested()).then_some(Finding { key, nodes: self.nodes, lines })
    }
}

/// The empty board, the centre, each second move within two points of it, and renju's 26 openings, with repeats.
fn starts(size: Size, rule: Rule) -> Vec<Position> {
    let centre = size.centre();
    let within = |reach: u8| {
        size.points().filter(move |point| point.x.abs_diff(centre.x).max(point.y.abs_diff(centre.y)) <= reach)
    };
    let mut openings = vec![vec![], vec![centre]];
    openings.extend(within(2).map(|second| vec![centre, second]));
    // Without a true centre, the same shapes would make over a hundred positions.
    if size.width() == size.height() && size.width() % 2 == 1 {
        openings.extend(within(1).flat_map(|second| within(2).map(move |third| vec![centre, second, third])));
    }
    openings.iter().filter_map(|moves| Position::from_moves(size, rule, moves).ok()).collect()
}

fn after(position: &Position, point: Point) -> Option<Position> {
    let mut position = position.clone();
    position.play(point).ok().map(|()| position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_embedded_book_has_the_first_moves_and_all_26_openings() {
        let book = Book::embedded();
        for (rule, side, openings) in [
            (Rule::Freestyle, 15, 26),
            (Rule::Standard, 15, 26),
            (Rule::Renju, 15, 26),
            (Rule::Freestyle, 20, 0),
        ] {
            let starts = starts(Size::square(side).unwrap(), rule);
            assert!(
                starts.iter().all(|start| book.probe(start).is_some_and(|entry| !entry.moves.is_empty()))
            );
            let keys: AHashSet<Key> = starts.iter().map(|start| View::of(start).unwrap().key).collect();
            assert_eq!(keys.iter().filter(|key| key.stones.len() == 3).count(), openings);
        }
    }
}
