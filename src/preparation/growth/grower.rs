//! Grows a tree of scored positions, in rounds of searches on all threads.
//!
//! The order is drop-out expansion: a line costs what each of its moves gives away against the best, and a little for
//! each ply. The cheapest lines are searched next, so good ones go deep and doubtful ones get their turn later.
//! Each position is searched by a fresh engine on one thread, to a number of nodes, so its result is repeatable.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex, PoisonError};

use ahash::AHashSet;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::book::key::View;
use crate::engine::{Engine, Limits, Progress, Score, Weights};
use crate::game::Position;
use crate::grid::Point;
use crate::stop::Stop;

/// In points of score.
pub const COST_OF_A_PLY: i32 = 20;

/// How far a growth has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrowthProgress {
    /// The searches that this run has finished.
    pub searched: usize,
    /// Those, and the ones that it knows are still to come. More turn up as it goes deeper.
    pub planned: usize,
}

/// What a tree knows of a position.
#[derive(Default)]
pub struct Known {
    /// The budget with which it has been searched, or 0.
    pub nodes: u64,
    pub is_proved: bool,
    /// The moves to follow.
    pub scores: Vec<(Point, Score)>,
    /// The moves that a search need not try.
    pub refuted: Vec<Point>,
}

/// A position that the tree's lines reach.
pub struct Node {
    pub position: Position,
    pub known: Known,
    pub cost: i32,
    pub is_searched: bool,
    /// It has been searched, and every known move has turned out to lose, though others may not.
    #[cfg_attr(not(feature = "study"), expect(dead_code, reason = "only a study backs its scores up"))]
    pub is_undefended: bool,
}

/// The result of one position's search.
#[derive(Default)]
pub struct Finding {
    pub nodes: u64,
    pub depth: usize,
    pub scores: Vec<(Point, Score)>,
}

/// What is being grown.
pub trait Tree: Send {
    type Error: Send;

    /// Settles what was kept, and picks the positions to search next. There are none when it is fully grown.
    fn next_round(&mut self, grower: &Grower) -> Result<Vec<Node>, Self::Error>;

    fn keep(&mut self, position: &Position, finding: Finding) -> Result<(), Self::Error>;
}

pub struct Grower<'a> {
    /// Only positions with fewer stones than this are searched.
    pub stones: usize,
    pub nodes: u64,
    pub lines: usize,
    pub weights: &'a Arc<Weights>,
}

impl Grower<'_> {
    /// Returns the number of searches.
    pub fn grow<T: Tree>(
        &self,
        tree: &mut T,
        stop: &Stop,
        mut progress: impl FnMut(GrowthProgress) + Send,
    ) -> Result<usize, T::Error> {
        let mut count = GrowthProgress::default();
        loop {
            let round = tree.next_round(self)?;
            if round.is_empty() || stop.is_requested() {
                return Ok(count.searched);
            }
            count.planned += round.len();
            progress(count);
            let keep = Mutex::new(|(position, finding)| {
                count.searched += 1;
                progress(count);
                tree.keep(position, finding)
            });
            let findings =
                round.iter().par_bridge().filter_map(|node| Some((&node.position, self.search(node, stop)?)));
            findings.try_for_each(|finding| keep.lock().unwrap_or_else(PoisonError::into_inner)(finding))?;
        }
    }

    /// The first `most` positions that follow from `roots`, the cheapest first.
    pub fn survey<Error>(
        &self,
        roots: &[Position],
        most: usize,
        look_up: impl Fn(&Position) -> Result<Known, Error>,
    ) -> Result<Vec<Node>, Error> {
        let (mut nodes, mut seen) = (Vec::new(), AHashSet::new());
        // Each line has whether a proof has made it needless, its cost, its root, and its moves.
        let mut lines: BinaryHeap<_> =
            (0..roots.len()).map(|root| Reverse((false, 0, root, Vec::new()))).collect();
        while let Some(Reverse((is_needless, cost, root, line))) = lines.pop().filter(|_| nodes.len() < most)
        {
            let mut position = roots[root].clone();
            let is_open = line.iter().all(|&point| position.place(point, position.turn()).is_ok())
                && position.stones().len() < self.stones;
            if !is_open || !View::of(&position).is_some_and(|view| seen.insert(view.stored().clone())) {
                continue;
            }
            let known = look_up(&position)?;
            let is_needless = is_needless || known.is_proved && (known.nodes > 0 || !line.is_empty());
            let is_searched = known.nodes >= self.budget();
            if !is_searched && (is_needless || position.outcome().is_some()) {
                continue;
            }
            let best = known.scores.iter().map(|&(_, score)| score).max().filter(|_| is_searched);
            if let Some(best) = best {
                lines.extend(known.scores.iter().map(|&(point, score)| {
                    let cost = cost + best.points() - score.points() + COST_OF_A_PLY;
                    Reverse((is_needless, cost, root, [&line[..], &[point]].concat()))
                }));
            }
            let is_undefended = !is_needless && best.is_some_and(Score::is_loss);
            nodes.push(Node { position, known, cost, is_searched, is_undefended });
        }
        Ok(nodes)
    }

    /// A file takes no nodes to mean no search, and the position would then come up for ever.
    fn budget(&self) -> u64 {
        self.nodes.max(1)
    }

    /// The position is searched in one orientation, whichever line led to it. A search that is stopped finds nothing.
    fn search(&self, node: &Node, stop: &Stop) -> Option<Finding> {
        let view = View::of(&node.position)?;
        let (position, size) = (view.stored().position(), node.position.size());
        // Renju requires the centre as the first move, and no other rule has a better one.
        let moves = size.points().filter(|&point| !position.stones().is_empty() || point == size.centre());
        let moves = moves.filter(|point| !node.known.refuted.contains(point));
        let wanted: AHashSet<Point> = moves.map(|point| view.stored_move(point)).collect();
        let excluded = size.points().filter(|point| !wanted.contains(point)).collect();
        let limits = Limits { lines: self.lines, excluded, ..Limits::nodes(self.nodes) };

        let (mut engine, mut finding) =
            (Engine::new(), Finding { nodes: self.budget(), ..Finding::default() });
        engine.set_weights(Arc::clone(self.weights));
        // Only the scores of one whole iteration can be compared with each other.
        engine.search_with(&position, &limits, stop, |progress| {
            if let Progress::Iteration(report) = progress {
                finding.scores =
                    report.lines.iter().map(|line| (view.to_board(line.moves[0]), line.score)).collect();
                finding.depth = report.depth;
            }
        });
        (!stop.is_requested()).then_some(finding)
    }
}
