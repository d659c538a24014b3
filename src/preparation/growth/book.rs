//! Grows a book by search.
//!
//! The order of positions depends only on the results of their searches, which are repeatable. So the book comes out the
//! same however the work is divided or interrupted.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::grower::{COST_OF_A_PLY, Finding, Grower, GrowthProgress, Known, Node, Tree};
use crate::book::{Book, BookError};
use crate::engine::Weights;
use crate::game::{Position, Rule};
use crate::grid::Size;
use crate::stop::Stop;
use crate::stopwatch::Stopwatch;

/// A crash loses only the searches that ended within this time of the last save.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// Scores a book's positions by search, and follows the best moves to new ones.
///
/// The positions are the usual starts, then those from [imported games](Book::add_record), and then those that
/// the book's own moves lead to, the best and shortest lines first.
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

    /// The boards and rules of the [embedded book](Book::embedded).
    pub fn main_games() -> Vec<(Size, Rule)> {
        let games = [(15, Rule::Freestyle), (20, Rule::Freestyle), (15, Rule::Standard), (15, Rule::Renju)];
        games.map(|(side, rule)| (Size::square(side).expect("these are sizes"), rule)).into()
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
        let mut tree = BookFile { growth: self, path, unsaved: Vec::new(), since_save: Stopwatch::start() };
        Grower { stones: self.plies, nodes: self.nodes, lines: self.lines, weights: &self.weights }
            .grow(&mut tree, stop, progress)
    }
}

/// Puts findings in a book's file, at most once in a [`SAVE_INTERVAL`].
struct BookFile<'a> {
    growth: &'a BookGrowth,
    path: &'a Path,
    unsaved: Vec<(Position, Finding)>,
    since_save: Stopwatch,
}

impl Tree for BookFile<'_> {
    type Error = BookError;

    fn next_round(&mut self, grower: &Grower) -> Result<Vec<Node>, BookError> {
        // The first time, this shows before any search that the file cannot be written.
        let (book, mut round, most) = (self.save()?, Vec::new(), self.growth.positions);
        for &(size, rule) in &self.growth.games {
            let imported =
                book.imported(size, rule).filter(|position| position.stones().len() < grower.stones);
            let roots: Vec<_> = starts(size, rule).into_iter().chain(imported.take(most)).collect();
            let Ok(mut nodes) =
                grower.survey(&roots, most, |position| Ok::<_, Infallible>(look_up(&book, position)));
            nodes.retain(|node| !node.is_searched);
            // A dearer line may lose its place to one that the first search is about to find.
            let too_dear = nodes.first().map(|node| node.cost + COST_OF_A_PLY);
            round.extend(nodes.into_iter().filter(|node| Some(node.cost) < too_dear));
        }
        Ok(round)
    }

    fn keep(&mut self, position: &Position, finding: Finding) -> Result<(), BookError> {
        self.unsaved.push((position.clone(), finding));
        if self.since_save.elapsed() >= SAVE_INTERVAL { self.save().map(drop) } else { Ok(()) }
    }
}

impl BookFile<'_> {
    /// The file is read anew, to keep what another command has added to it during a long run.
    fn save(&mut self) -> Result<Book, BookError> {
        let mut book = Book::load_or_new(self.path)?;
        self.unsaved
            .drain(..)
            .for_each(|(position, found)| book.add_scores(&position, found.nodes, &found.scores));
        book.save(self.path)?;
        self.since_save = self.since_save.restarted();
        Ok(book)
    }
}

fn look_up(book: &Book, position: &Position) -> Known {
    let entry = book.probe(position).unwrap_or_default();
    let scores = entry.playable().iter().filter_map(|known| Some((known.point, known.score?))).collect();
    Known { nodes: entry.nodes.unwrap_or(0), scores, ..Known::default() }
}

/// The empty board, the centre, each second move within two points of it, and renju's 26 openings, with repeats.
fn starts(size: Size, rule: Rule) -> Vec<Position> {
    let centre = size.centre();
    let within = |reach: u8| size.points().filter(move |point| point.distance(centre) <= reach);
    let mut openings = vec![vec![], vec![centre]];
    openings.extend(within(2).map(|second| vec![centre, second]));
    // Without a true centre, the same shapes would make over a hundred positions.
    if size.width() == size.height() && size.width() % 2 == 1 {
        openings.extend(within(1).flat_map(|second| within(2).map(move |third| vec![centre, second, third])));
    }
    openings.iter().filter_map(|moves| Position::from_moves(size, rule, moves).ok()).collect()
}

#[cfg(test)]
mod tests {
    use ahash::AHashSet;

    use super::*;
    use crate::book::key::{Key, View};

    #[test]
    fn the_embedded_book_has_the_first_moves_and_all_26_openings() {
        let book = Book::embedded();
        for ((size, rule), openings) in BookGrowth::main_games().into_iter().zip([26, 0, 26, 26]) {
            let starts = starts(size, rule);
            assert!(
                starts.iter().all(|start| book.probe(start).is_some_and(|entry| !entry.moves.is_empty()))
            );
            let keys: AHashSet<Key> =
                starts.iter().map(|start| View::of(start).unwrap().stored().clone()).collect();
            assert_eq!(keys.iter().filter(|key| key.stones.len() == 3).count(), openings);
        }
    }
}
