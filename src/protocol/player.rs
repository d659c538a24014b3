//! The engine with its options, as both dialects use it.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::link::{Command, Ending, Link};
use super::refusal::Refusal;
use crate::book::Book;
use crate::engine::{Engine, Limits, Progress, Report, Score, Weights};
use crate::game::Position;
use crate::game::opening::{Action, Opening, Step};
use crate::grid::Point;
use crate::preparation::{Leveller, OpeningChoice, decide, opening_choices};
use crate::prover::{self, Answer};
use crate::search::Budget;
use crate::solver::{self, Method};
use crate::stopwatch::Stopwatch;

/// What the process needs beside its table and threads: code, weights, pattern tables and buffers.
const FIXED_BYTES: u64 = 20 << 20;
/// A search thread's stack, board and history.
const BYTES_PER_THREAD: u64 = 1 << 20;

/// A move, with the grounds for it.
pub struct Decision {
    pub point: Point,
    pub grounds: Grounds,
}

pub enum Grounds {
    Search(Report),
    /// The book has it, perhaps with a score.
    Book(Option<Score>),
    /// The search failed, for this reason.
    Failure(String),
}

/// The options that both dialects have, each under its own names.
pub enum Setting<'a> {
    Threads(usize),
    /// The most bytes for the transposition table.
    Table(Option<u64>),
    /// The most bytes for the whole process.
    Memory(Option<u64>),
    Seed(u64),
    /// A path, `embedded` or `untrained`.
    Weights(&'a str),
    UsesBook(bool),
    /// A path, or `embedded`.
    Book(&'a str),
}

pub struct Player {
    pub engine: Engine,
    /// `None` after a book has failed to load.
    book: Option<Arc<Book>>,
    uses_book: bool,
    threads: usize,
    table_bytes: Option<u64>,
    memory_bytes: Option<u64>,
    /// What each game's random choices start from, if the client has fixed that.
    seed: Option<u64>,
    random: Xoshiro256PlusPlus,
    /// Started when the last search ended.
    free_since: Option<Stopwatch>,
}

impl Player {
    pub fn new() -> Self {
        let mut engine = Engine::new();
        engine.set_book(Some(Book::embedded()));
        Self {
            engine,
            book: Some(Book::embedded()),
            uses_book: true,
            threads: 1,
            table_bytes: None,
            memory_bytes: None,
            seed: None,
            random: Xoshiro256PlusPlus::seed_from_u64(RandomState::new().hash_one(())),
            free_since: None,
        }
    }

    pub fn set(&mut self, setting: Setting<'_>) -> Result<(), Refusal> {
        match setting {
            Setting::Threads(threads) => self.threads = threads.clamp(1, Engine::MAX_THREADS),
            Setting::Table(bytes) => self.table_bytes = bytes,
            Setting::Memory(bytes) => self.memory_bytes = bytes,
            Setting::Seed(seed) => {
                (self.seed, self.random) = (Some(seed), Xoshiro256PlusPlus::seed_from_u64(seed))
            }
            Setting::Weights(name) => self.engine.set_weights(Weights::named(Path::new(name))?),
            Setting::UsesBook(uses_book) => {
                self.uses_book = uses_book;
                self.set_book(self.book.clone());
            }
            Setting::Book("embedded") => self.set_book(Some(Book::embedded())),
            Setting::Book(path) => {
                self.set_book(None);
                self.set_book(Some(Arc::new(Book::load(Path::new(path))?)));
            }
        }
        let (threads, table_bytes) = self.shares();
        self.engine.set_threads(threads);
        self.engine.set_table_limit(table_bytes);
        Ok(())
    }

    fn set_book(&mut self, book: Option<Arc<Book>>) {
        self.engine.set_book(book.clone().filter(|_| self.uses_book));
        self.book = book;
    }

    /// Keeps only the settings, so that a game does not depend on those before it.
    pub fn new_game(&mut self) {
        self.engine.clear();
        if let Some(seed) = self.seed {
            self.random = Xoshiro256PlusPlus::seed_from_u64(seed);
        }
    }

    /// When the time for a request began to run. One that queued behind a search is not charged for the wait.
    pub fn start_of(&self, arrived: Stopwatch) -> Stopwatch {
        self.free_since.iter().cloned().fold(arrived, Stopwatch::later)
    }

    pub fn book_move(&mut self, position: &Position, limits: &Limits) -> Option<Decision> {
        self.engine.set_seed(self.random.next_u64());
        let known = self.engine.book_move(position, limits)?;
        Some(Decision { point: known.point, grounds: Grounds::Book(known.score) })
    }

    /// Searches for a move, and has one even if the search fails. There is none only if the board is full.
    pub fn search(
        &mut self,
        link: &Link<impl Command>,
        position: &Position,
        limits: &Limits,
        ending: Ending,
        mut progress: impl FnMut(Progress<'_>) + Send,
    ) -> Option<Decision> {
        self.engine.set_seed(self.random.next_u64());
        let mut best_so_far = None;
        let outcome = link.think(ending, |stop| {
            self.engine.search_with(position, limits, stop, |news| {
                if let Progress::Iteration(report) = news {
                    best_so_far = Some(report.best());
                }
                progress(news);
            })
        });
        if ending != Ending::Idle {
            self.note_end_of_search(limits);
        }
        match outcome {
            Ok(report) => {
                report.map(|report| Decision { point: report.best(), grounds: Grounds::Search(report) })
            }
            Err(reason) => {
                let point = best_so_far.or_else(|| plain_move(position))?;
                Some(Decision { point, grounds: Grounds::Failure(reason) })
            }
        }
    }

    /// So many stones as bring the score for the side to move nearest to `lead`.
    pub fn level(
        &mut self,
        link: &Link<impl Command>,
        position: &Position,
        limits: &Limits,
        stones: usize,
        lead: i32,
    ) -> Result<Vec<Point>, Refusal> {
        let Some(mut leveller) = Leveller::new(position, stones, lead, &limits.excluded, &mut self.random)
        else {
            return self.play_on(link, position, limits, stones);
        };
        // If the search fails, the best candidate so far is still legal.
        let _ = link.think(ending_of(limits), |stop| leveller.run(&mut self.engine, limits, stop));
        self.note_end_of_search(limits);
        Ok(leveller.stones())
    }

    /// The next decision under an opening rule, which must have a step left.
    pub fn decide(&mut self, link: &Link<impl Command>, opening: &Opening, limits: &Limits) -> Vec<Action> {
        self.engine.set_seed(self.random.next_u64());
        let decided = link.think(ending_of(limits), |stop| decide(&mut self.engine, opening, limits, stop));
        self.note_end_of_search(limits);
        decided.unwrap_or_else(|_| plain_decision(opening))
    }

    /// The choices under an opening rule, best first.
    pub fn choices(
        &mut self,
        link: &Link<impl Command>,
        opening: &Opening,
        limits: &Limits,
    ) -> Result<Vec<OpeningChoice>, Refusal> {
        let choices =
            link.think(ending_of(limits), |stop| opening_choices(&mut self.engine, opening, limits, stop));
        self.note_end_of_search(limits);
        choices.map_err(|reason| Refusal::error(format!("the search failed: {reason}")))
    }

    /// Up to so many of the best moves in turn, for a game that is too near its end to be levelled.
    fn play_on(
        &mut self,
        link: &Link<impl Command>,
        position: &Position,
        limits: &Limits,
        stones: usize,
    ) -> Result<Vec<Point>, Refusal> {
        let (mut position, mut moves) = (position.clone(), Vec::new());
        while moves.is_empty() || moves.len() < stones && position.outcome().is_none() {
            let decision = self.search(link, &position, limits, ending_of(limits), |_| {});
            let Decision { point, .. } = decision.ok_or_else(Refusal::full_board)?;
            position.place(point, position.turn())?;
            moves.push(point);
        }
        Ok(moves)
    }

    /// Looks for a forced win within the limits on time and nodes.
    pub fn prove(
        &mut self,
        link: &Link<impl Command>,
        position: &Position,
        limits: &Limits,
        method: Method,
    ) -> Result<Answer, Refusal> {
        // The prover takes the table's place in memory.
        self.engine.clear();
        let (time, stopwatch) = (Budget::of(limits).map(|budget| budget.deadline), limits.stopwatch.clone());
        let (threads, memory) = self.shares();
        let allowance = prover::Limits { time, stopwatch, nodes: limits.nodes, memory };
        let options = solver::Options { limits: allowance, threads, ..solver::Options::default() };
        let ending = ending_of(&Limits { depth: None, ..limits.clone() });
        let solution = link.think(ending, |stop| method.solve(position, &options, stop, |_| {}));
        let solution = solution.and_then(|solved| solved.map_err(|error| error.to_string()));
        self.note_end_of_search(limits);
        Ok(solution.map_err(|reason| Refusal::error(format!("the prover failed: {reason}")))?.answer)
    }

    fn note_end_of_search(&mut self, limits: &Limits) {
        self.free_since = limits.stopwatch.as_ref().map(Stopwatch::restarted);
    }

    /// The threads and the bytes of table that the limit on memory leaves room for.
    fn shares(&self) -> (usize, usize) {
        let book_bytes = self.book.as_ref().map_or(0, |book| book.memory_bytes() as u64);
        let spare = self.memory_bytes.map(|bytes| bytes.saturating_sub(FIXED_BYTES + book_bytes));
        let threads = spare.map_or(u64::MAX, |spare| spare / BYTES_PER_THREAD).clamp(1, self.threads as u64);
        let spare = spare.map(|spare| spare.saturating_sub(threads * BYTES_PER_THREAD));
        let table = spare.into_iter().chain(self.table_bytes).min();
        let table = table.map_or(Engine::DEFAULT_TABLE_LIMIT, |bytes| bytes.try_into().unwrap_or(usize::MAX));
        (threads as usize, table)
    }
}

/// How a search with these limits ends.
pub fn ending_of(limits: &Limits) -> Ending {
    match limits {
        Limits { move_time: None, clock: None, depth: None, nodes: None, .. } => Ending::Unlimited,
        _ => Ending::Limited,
    }
}

/// A move by the plain rules alone: a legal one that wins, or blocks a five, or is near the newest stone.
pub fn plain_move(position: &Position) -> Option<Point> {
    let us = position.turn();
    let focus = position.stones().last().map_or(position.size().centre(), |stone| stone.point);
    position.empty_points().min_by_key(|&point| {
        (
            position.check(point).is_err(),
            !position.would_win(point, us),
            !position.would_win(point, !us),
            point.distance(focus),
        )
    })
}

/// A decision by the plain rules alone: the first legal actions, up to the next choice of colour or player.
fn plain_decision(opening: &Opening) -> Vec<Action> {
    let (mut after, is_swap) =
        (opening.clone(), |opening: &Opening| matches!(opening.step(), Some(Step::Swap(_))));
    while let Some(&action) = after.legal_actions().first()
        && after.play(action).is_ok()
        && after.step().is_some()
        && after.turn() == opening.turn()
        && !is_swap(opening)
    {}
    after.actions()[opening.actions().len()..].to_vec()
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;
    use crate::game::Rule;
    use crate::grid::Size;
    use crate::protocol::link::Urgency;
    use crate::protocol::output::Output;

    impl Command for () {
        fn urgency(&self) -> Urgency {
            Urgency::None
        }
    }

    #[test]
    fn a_panic_in_the_search_still_gives_a_sound_move() {
        let link = Link::<()>::reading(iter::empty(), Output::new(|_| Ok(()))).unwrap();
        let (size, mut player) = (Size::default(), Player::new());
        for (moves, wanted) in [("h8g8i8a1j8a3k8", "l8"), ("h8a1i8a2j8a3k8a4g7g8", "l8")] {
            let position =
                Position::from_moves(size, Rule::Renju, &size.parse_points(moves).unwrap()).unwrap();
            let decision =
                player.search(&link, &position, &Limits::depth(3), Ending::Limited, |_| panic!("a bug"));
            let Decision { point, grounds } = decision.unwrap();
            assert_eq!(size.name(point), wanted);
            assert!(matches!(grounds, Grounds::Failure(reason) if reason == "a bug"));
        }
    }
}
