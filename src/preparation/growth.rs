//! Grows a book by search.
//!
//! The order of positions depends only on the results of their searches, which are repeatable. So the book comes out the
//! same however the work is divided or interrupted.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ahash::AHashSet;

use super::rounds::{Examiner, GrowthProgress, Plot, Task};
use crate::book::key::View;
use crate::book::{Book, BookError, Finding};
use crate::engine::Weights;
use crate::game::{Position, Rule};
use crate::grid::{Point, Size};
use crate::stop::Stop;
use crate::stopwatch::Stopwatch;

/// A crash loses only the searches that ended within this time of the last save.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// Scores a book's positions by search, and follows the best moves to new ones.
///
/// The positions are the usual starts, then those from [imported games](Book::add_record), and then breadth first
/// those that the book's own moves lead to.
///
/// ```
/// use fivefold::book::Book;
/// use fivefold::game::Rule;
/// use fivefold::grid::Size;
/// use fivefold::preparation::BookGrowth;
/// use fivefold::stop::Stop;
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("my.book");
/// let mut growth = BookGrowth::new(Size::square(15)?, Rule::Renju);
/// (growth.positions, growth.nodes) = (5, 2000);
/// assert_eq!(growth.run(&path, &Stop::new(), |_| {})?, 5);
/// assert_eq!(Book::load(&path)?.sections()[0].searched, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct BookGrowth {
    /// The boards and rules to grow the book for.
    pub games: Vec<(Size, Rule)>,
    /// How many positions of each should have scores in the end.
    pub positions: usize,
    /// Only positions with fewer stones than this are searched.
    pub plies: usize,
    /// The nodes to search in each position. One that has had fewer is searched again.
    pub nodes: u64,
    /// How many of a position's best moves get a score.
    pub lines: usize,
    /// The weights to search with.
    pub weights: Arc<Weights>,
}

impl BookGrowth {
    /// The positions, unless another number is set.
    pub const DEFAULT_POSITIONS: usize = 100;
    /// The plies, unless another number is set.
    pub const DEFAULT_PLIES: usize = 12;
    /// The nodes, unless another number is set.
    pub const DEFAULT_NODES: u64 = 2_000_000;
    /// The lines, unless another number is set.
    pub const DEFAULT_LINES: usize = 3;

    /// Growth for one board and rule, with the embedded weights.
    pub fn new(size: Size, rule: Rule) -> Self {
        Self {
            games: vec![(size, rule)],
            positions: Self::DEFAULT_POSITIONS,
            plies: Self::DEFAULT_PLIES,
            nodes: Self::DEFAULT_NODES,
            lines: Self::DEFAULT_LINES,
            weights: Weights::embedded(),
        }
    }

    /// Grows the book at `path`, which is created if need be, and returns the number of searches that this took.
    ///
    /// The file is saved as the searches end. So after a `stop` or a crash, the same call goes on from there.
    pub fn run(
        &self,
        path: &Path,
        stop: &Stop,
        progress: impl FnMut(GrowthProgress) + Send,
    ) -> Result<usize, BookError> {
        let mut saver = Saver { growth: self, path, unsaved: Vec::new(), since_save: Stopwatch::start() };
        Examiner { nodes: self.nodes, lines: self.lines, weights: &self.weights }
            .grow(&mut saver, stop, progress)
    }

    /// The positions to search next. There are none when the book is fully grown.
    fn frontier(&self, book: &Book, size: Size, rule: Rule) -> Vec<Position> {
        let is_early = |position: &Position| position.stones().len() < self.plies;
        let imported = book.imported(size, rule).filter(is_early).take(self.positions);
        let mut queue: VecDeque<Position> = starts(size, rule).into_iter().chain(imported).collect();
        let (mut seen, mut frontier) = (AHashSet::new(), Vec::new());
        while let Some(position) = queue.pop_front().filter(|_| seen.len() < self.positions) {
            let is_open = is_early(&position) && position.outcome().is_none();
            if !is_open || !View::of(&position).is_some_and(|view| seen.insert(view.key)) {
                continue;
            }
            match book.probe(&position).filter(|entry| entry.nodes >= Some(self.nodes)) {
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
}

/// Puts findings in a book's file, at most once in a [`SAVE_INTERVAL`].
struct Saver<'a> {
    growth: &'a BookGrowth,
    path: &'a Path,
    unsaved: Vec<Finding>,
    since_save: Stopwatch,
}

impl Plot for Saver<'_> {
    type Error = BookError;

    fn next_round(&mut self) -> Result<Vec<Task>, BookError> {
        // The first time, this shows before any search that the file cannot be written.
        let book = self.save()?;
        let frontier =
            self.growth.games.iter().flat_map(|&(size, rule)| self.growth.frontier(&book, size, rule));
        Ok(frontier.map(|position| Task { position, refuted: Vec::new() }).collect())
    }

    fn keep(&mut self, finding: Finding, _depth: usize) -> Result<(), BookError> {
        self.unsaved.push(finding);
        if self.since_save.elapsed() >= SAVE_INTERVAL { self.save().map(drop) } else { Ok(()) }
    }
}

impl Saver<'_> {
    /// The file is read anew, to keep what another command has added to it during a long run.
    fn save(&mut self) -> Result<Book, BookError> {
        let mut book = Book::load_or_new(self.path)?;
        self.unsaved.drain(..).for_each(|finding| book.add_finding(finding));
        book.save(self.path)?;
        self.since_save = self.since_save.restarted();
        Ok(book)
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
    use crate::book::key::Key;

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
