//! The prover's transposition table, within a fixed amount of memory.
//!
//! When it is full, garbage collection drops the half with the smallest subtrees. A dropped node is searched again.

use ahash::AHashMap;

use super::budget::Shortage;
use super::numbers::ProofNumbers;
use crate::game::zobrist::Key;
use crate::grid::Cell;

/// A move, with the initial proof number of the position after it.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub cell: Cell,
    /// Is it a four of the defender's that only puts the threat off?
    pub is_delay: bool,
    pub difficulty: f32,
}

/// The result of searching one node.
#[derive(Clone, Copy, Debug)]
pub struct NodeResult {
    pub numbers: ProofNumbers,
    /// The attacker's winning move, unless the win is a VCF.
    pub winning_move: Option<Cell>,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub numbers: ProofNumbers,
    pub winning_move: Option<Cell>,
    /// The nodes spent here and below.
    work: u32,
    first_edge: u32,
    edge_count: u16,
}

pub struct TranspositionTable {
    nodes: AHashMap<Key, Node>,
    edges: Vec<Edge>,
    most_nodes: usize,
    most_edges: usize,
}

impl TranspositionTable {
    /// A table with less room than this would drop the start of a line before the search reached its end.
    const FEWEST_NODES: usize = 200;

    /// Half of `bytes` goes to the edges. The map may hold its old buckets beside twice as many while it grows.
    pub fn new(bytes: usize) -> Self {
        let buckets = (bytes / 3 / (size_of::<(Key, Node)>() + 1) + 1).next_power_of_two() / 2;
        let most_edges = (bytes / 2 / size_of::<Edge>()).min(u32::MAX as usize);
        Self { nodes: AHashMap::new(), edges: Vec::new(), most_nodes: buckets / 8 * 7, most_edges }
    }

    pub fn get(&self, key: Key) -> Option<&Node> {
        self.nodes.get(&key)
    }

    pub fn edges(&self, node: &Node) -> &[Edge] {
        &self.edges[node.first_edge as usize..][..usize::from(node.edge_count)]
    }

    /// Records what `work` more nodes have found. The `edges` are stored if the position is new and still open.
    pub fn store(&mut self, key: Key, result: NodeResult, work: u64, edges: &[Edge]) -> Result<(), Shortage> {
        let NodeResult { numbers, winning_move } = result;
        let work = u32::try_from(work).unwrap_or(u32::MAX);
        if let Some(node) = self.nodes.get_mut(&key) {
            *node = Node { numbers, winning_move, work: node.work.saturating_add(work), ..*node };
            return Ok(());
        }
        let edges = if numbers.is_solved() { &[] } else { edges };
        while self.nodes.len() >= self.most_nodes || self.edges.len() + edges.len() > self.most_edges {
            self.collect_garbage()?;
        }
        let (first_edge, edge_count) = (self.edges.len() as u32, edges.len() as u16);
        self.nodes.insert(key, Node { numbers, work, winning_move, first_edge, edge_count });
        if self.edges.len() + edges.len() > self.edges.capacity() {
            // Left to itself, the vector would double past the limit.
            self.edges
                .reserve_exact((self.edges.len() + edges.len()).min(self.most_edges - self.edges.len()));
        }
        self.edges.extend_from_slice(edges);
        Ok(())
    }

    /// Forgets all but the wins, which hold however wide the search becomes.
    pub fn keep_wins(&mut self) {
        self.keep(|node| node.numbers.is_proven());
    }

    fn collect_garbage(&mut self) -> Result<(), Shortage> {
        if self.nodes.len() < Self::FEWEST_NODES {
            return Err(Shortage::Memory);
        }
        let mut works: Vec<u32> = self.nodes.values().map(|node| node.work).collect();
        let median = *works.select_nth_unstable(self.nodes.len() / 2).1;
        drop(works);
        self.keep(|node| node.work > median);
        Ok(())
    }

    /// The map is emptied and refilled, since removing from it in place would make it grow.
    fn keep(&mut self, is_wanted: impl Fn(&Node) -> bool) {
        let mut kept = Vec::with_capacity(self.nodes.values().filter(|node| is_wanted(node)).count());
        kept.extend(self.nodes.drain().filter(|(_, node)| is_wanted(node)));
        kept.sort_unstable_by_key(|(_, node)| node.first_edge);
        let mut end = 0;
        for (key, node) in kept {
            let edge_count = if node.numbers.is_solved() { 0 } else { node.edge_count };
            let (start, count) = (node.first_edge as usize, usize::from(edge_count));
            self.edges.copy_within(start..start + count, end);
            self.nodes.insert(key, Node { first_edge: end as u32, edge_count, ..node });
            end += count;
        }
        self.edges.truncate(end);
    }
}
