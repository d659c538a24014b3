//! PUCT, with proved results and a backup that leans towards the best child.

use fivefold::grid::Cell;

use crate::answer::Answer;
use crate::inputs::encode;
use crate::tactics::{Kind, classify};
use crate::variant::{Bits, Board, Variant};

const EXPLORATION: f32 = 1.2;
const SEARCH_TEMPERATURE: f32 = 1.25;
/// An unvisited move is taken to be up to this much worse than its parent.
const FIRST_PLAY_REDUCTION: f32 = 0.25;
/// The best child is the one whose value is highest after losing this much, divided by the root of its visits.
const DOUBT: f32 = 0.3;
/// How fast a child's part in its parent's value falls as it trails the best.
const BACKUP_SHARPNESS: f32 = 4.0;

pub struct Edge {
    pub cell: Cell,
    /// The logarithm of the policy, and the flatter share that the search uses.
    pub log_policy: f32,
    pub prior: f32,
    pub child: Option<Box<Node>>,
}

/// Values run from -1 to 1, for the side to move.
#[derive(Default)]
pub struct Node {
    /// The network's own value, if it was asked.
    pub raw: Option<f32>,
    pub draw: f32,
    pub value: f32,
    pub visits: u32,
    pub is_proved: bool,
    pub edges: Vec<Edge>,
}

impl Edge {
    /// A move that the policy did not offer, and that is played anyway.
    fn certain(cell: Cell) -> Self {
        Self { cell, log_policy: 0.0, prior: 1.0, child: None }
    }

    pub fn is_lost(&self) -> bool {
        self.child.as_ref().is_some_and(|child| child.is_proved && child.value > 0.5)
    }

    pub fn is_won(&self) -> bool {
        self.child.as_ref().is_some_and(|child| child.is_proved && child.value < -0.5)
    }

    pub fn visits(&self) -> f32 {
        self.child.as_ref().map_or(0.0, |child| child.visits as f32)
    }

    /// The mover's value, drawn towards `guess` while there are few visits.
    fn shrunk(&self, guess: f32) -> f32 {
        self.child
            .as_ref()
            .map_or(guess, |child| (0.5 * guess - child.value * self.visits()) / (self.visits() + 0.5))
    }
}

fn highest(ranks: impl Iterator<Item = (usize, f32)>) -> usize {
    ranks.max_by(|a, b| a.1.total_cmp(&b.1)).expect("an open node has a move").0
}

impl Node {
    /// Walks to a leaf, through `first` if given. If the network must judge it, writes its `input` and returns its moves.
    fn descend(
        &mut self,
        board: &mut Board,
        first: Option<usize>,
        path: &mut Vec<u8>,
        side: usize,
        input: &mut [u8],
    ) -> Option<Bits> {
        if self.is_proved {
            return None;
        }
        if self.edges.is_empty() {
            match classify(board) {
                Kind::Over(value) => (self.value, self.is_proved) = (value, true),
                Kind::WonByFours(_) => (self.value, self.is_proved) = (1.0, true),
                Kind::Forced(cell) => self.edges.push(Edge::certain(cell)),
                Kind::Open(moves) => {
                    encode(board, side, moves, input);
                    return Some(moves);
                }
            }
            return self.descend(board, None, path, side, input);
        }
        let index = first.unwrap_or_else(|| self.select());
        path.push(index as u8);
        let edge = &mut self.edges[index];
        board.play(edge.cell);
        let moves = edge.child.get_or_insert_default().descend(board, None, path, side, input);
        board.undo();
        moves
    }

    /// Completes the playout along `path`, with the network's answer if it was asked.
    fn back_up(&mut self, path: &[u8], leaf: Option<(Variant, Bits, Answer)>) {
        self.visits += 1;
        if let Some((&index, rest)) = path.split_first() {
            self.edges[usize::from(index)].child.as_mut().expect("the playout made it").back_up(rest, leaf);
            self.refresh();
        } else if let Some((variant, moves, answer)) = leaf {
            (self.raw, self.value, self.draw) = (Some(answer.value()), answer.value(), answer.draw());
            let edge = |(cell, log_policy): (Cell, f32)| Edge {
                cell,
                log_policy,
                prior: (log_policy / SEARCH_TEMPERATURE).exp(),
                child: None,
            };
            self.edges = answer.policy(variant, moves).into_iter().map(edge).collect();
        }
    }

    fn select(&self) -> usize {
        let open = || self.edges.iter().enumerate().filter(|(_, edge)| !edge.is_lost());
        let total = open().map(|(_, edge)| edge.prior).sum::<f32>().max(1e-20);
        let seen =
            open().filter(|(_, edge)| edge.child.is_some()).map(|(_, edge)| edge.prior).sum::<f32>() / total;
        let (unseen, scale) = (
            self.value - FIRST_PLAY_REDUCTION * seen.sqrt(),
            EXPLORATION * (self.visits as f32).sqrt() / total,
        );
        let urgency = |edge: &Edge| {
            edge.child.as_ref().map_or(unseen, |child| -child.value)
                + scale * edge.prior / (1.0 + edge.visits())
        };
        highest(open().map(|(index, edge)| (index, urgency(edge))))
    }

    /// Takes the value, or a proof, from the children.
    fn refresh(&mut self) {
        let children =
            || self.edges.iter().filter(|edge| !edge.is_lost()).filter_map(|edge| edge.child.as_deref());
        if self.edges.iter().any(Edge::is_won) {
            (self.value, self.is_proved) = (1.0, true);
        } else if self.edges.iter().all(Edge::is_lost) {
            (self.value, self.is_proved) = (-1.0, true);
        } else {
            let floor = |child: &Node| -child.value - DOUBT / (child.visits as f32).sqrt();
            let best =
                children().max_by(|a, b| floor(a).total_cmp(&floor(b))).map_or(0.0, |child| -child.value);
            let (mut sum, mut weight) = self.raw.map_or((0.0, 1e-9), |raw| (raw, 1.0));
            for child in children() {
                let share = child.visits as f32 * (-BACKUP_SHARPNESS * (best + child.value).max(0.0)).exp();
                (sum, weight) = (sum - share * child.value, weight + share);
            }
            self.value = sum / weight;
        }
    }

    /// The move to play. `noise` is added to each move's rank.
    pub fn choose(&self, mut noise: impl FnMut() -> f32) -> Cell {
        let mut rank = |edge: &Edge| match &edge.child {
            None => -100.0 + edge.log_policy,
            Some(_) if edge.is_lost() => -1000.0 + edge.visits().ln(),
            Some(_) if edge.is_won() => 1000.0,
            Some(_) => edge.visits().ln() + 7.0 * edge.shrunk(self.value - 0.1) + noise(),
        };
        self.edges[highest(self.edges.iter().map(&mut rank).enumerate())].cell
    }

    /// The policy, made a little flatter and then tilted towards the moves that the search found better.
    pub fn improved_policy(&self) -> Vec<f32> {
        let logit = |edge: &Edge| {
            if edge.is_lost() { -1e4 } else { 0.85 * edge.log_policy + 12.0 * edge.shrunk(self.value - 0.15) }
        };
        let top = self.edges.iter().map(logit).fold(f32::MIN, f32::max);
        let odds: Vec<f32> = self.edges.iter().map(|edge| (logit(edge) - top).exp()).collect();
        let total: f32 = odds.iter().sum();
        odds.iter().map(|odds| odds / total).collect()
    }
}

/// A tree, and the playout that is waiting for the network.
#[derive(Default)]
pub struct Search {
    pub root: Node,
    /// Root moves that get one visit whatever their prior.
    pub tries: Vec<usize>,
    pub playouts_left: u32,
    path: Vec<u8>,
    waiting: Option<Bits>,
}

impl Search {
    pub fn new(playouts: u32) -> Self {
        Self { playouts_left: playouts, ..Self::default() }
    }

    /// Completes the playout that was waiting, if any.
    pub fn receive(&mut self, variant: Variant, answer: Answer) {
        if let Some(moves) = self.waiting.take() {
            self.root.back_up(&self.path, Some((variant, moves, answer)));
        }
    }

    /// Runs playouts until the network is needed, and says whether it is. `moves` lead to the root.
    pub fn ask(&mut self, variant: Variant, moves: &[Cell], input: &mut [u8]) -> bool {
        while self.playouts_left > 0 && !self.root.is_proved {
            self.playouts_left -= 1;
            self.path.clear();
            self.waiting = variant.with_board(moves, |board| {
                self.root.descend(board, self.tries.pop(), &mut self.path, variant.side, input)
            });
            if self.waiting.is_some() {
                return true;
            }
            self.root.back_up(&self.path, None);
        }
        false
    }

    /// Keeps what is known below the move, and returns the rest.
    pub fn play(&mut self, cell: Cell) -> Node {
        let child =
            self.root.edges.iter_mut().find(|edge| edge.cell == cell).and_then(|edge| edge.child.take());
        self.tries.clear();
        std::mem::replace(&mut self.root, child.map(|child| *child).unwrap_or_default())
    }

    /// Undoes `play`, and keeps what was learned since.
    pub fn take_back(&mut self, cell: Cell, parent: Node) {
        let mut child = std::mem::replace(&mut self.root, parent);
        child.visits = child.visits.max(1);
        self.tries.clear();
        let edges = &mut self.root.edges;
        let index = edges.iter().position(|edge| edge.cell == cell).unwrap_or_else(|| {
            edges.push(Edge::certain(cell));
            edges.len() - 1
        });
        edges[index].child = Some(Box::new(child));
        self.root.visits = 1 + edges.iter().map(Edge::visits).sum::<f32>() as u32;
        if !self.root.is_proved {
            self.root.refresh();
        }
    }
}
