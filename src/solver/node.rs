//! A position of the upper tree, and the terms on which it is searched.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

use super::advice::Advice;
use crate::game::zobrist::Key;
use crate::game::{Colour, Position};
use crate::grid::Point;
use crate::grid::view::customary_order;
use crate::stop::Stop;
use crate::store::Shard;

/// Shards part at this move of the defender's.
const SHARDED_REPLY: usize = 2;

#[derive(Clone)]
pub struct Node {
    pub position: Position,
    pub line: Vec<Option<Point>>,
    /// How often the defender has moved or passed.
    pub replies: usize,
    /// No move with a lower score is tried here.
    pub floor: i32,
    /// Each unit doubles the engine's searches.
    pub effort: u32,
    /// One for each attack of the line.
    pub attempts: Vec<Arc<Attempt>>,
    /// One for each reply of the line, which is set when another reply has refuted the attack.
    pub refutations: Vec<Stop>,
    attacker: Colour,
}

/// An attack that is being proved.
pub struct Attempt {
    /// Where it was chosen, from the moves that were not `excluded`.
    pub position: Position,
    pub excluded: Vec<Point>,
    pub advice: Advice,
    /// The moves that the engine has chosen below it.
    pub decisions: AtomicU64,
    /// A move that a second opinion prefers, which ends the attempt.
    pub better: OnceLock<Advice>,
}

impl Node {
    pub fn root(position: &Position, attacker: Colour, floor: i32, effort: u32) -> Self {
        let (line, attempts, refutations) = Default::default();
        Self { position: position.clone(), line, replies: 0, floor, effort, attempts, refutations, attacker }
    }

    /// The node after a legal move, or a pass.
    pub fn after(&self, point: Option<Point>) -> Self {
        let mut next = self.clone();
        match point {
            Some(point) => next.position.play(point).expect("only legal moves are tried"),
            None => next.position.set_turn(!self.position.turn()),
        }
        next.line.push(point);
        next.replies += usize::from(self.position.turn() != self.attacker);
        next
    }

    /// Has any attack of the line been given up?
    pub fn is_abandoned(&self) -> bool {
        self.refutations.iter().any(Stop::is_requested)
            || self.attempts.iter().any(|attempt| attempt.better.get().is_some())
    }

    /// Do all shards come by here? They must then choose the same move.
    pub fn is_common_to_shards(&self) -> bool {
        self.replies < SHARDED_REPLY
    }

    /// Every shard needs the wins against passes, as its fallbacks.
    pub fn is_in(&self, shard: Shard) -> bool {
        self.replies != SHARDED_REPLY
            || self.line.contains(&None)
            || shard.contains(Key::of(&self.position).0)
    }

    /// The replies that are mirror images of others, each with the one that players would name.
    ///
    /// There are none after a pass, since that strategy must also serve where a reply has broken the symmetry.
    pub fn mirrors(&self) -> Vec<(Point, Point)> {
        let (size, symmetries): (_, Vec<_>) = (self.position.size(), self.position.symmetries().collect());
        if symmetries.len() == 1 || self.line.contains(&None) {
            return Vec::new();
        }
        let mirror = |reply: Point| {
            let images = symmetries.iter().map(|symmetry| symmetry.apply(reply, size));
            images
                .min_by_key(|&image| customary_order(image))
                .filter(|&image| image != reply)
                .map(|image| (reply, image))
        };
        self.position.legal_moves().filter_map(mirror).collect()
    }
}
