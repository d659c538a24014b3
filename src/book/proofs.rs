//! Moves that are proved to win, which come before all others.

use super::Book;
use crate::game::Position;
use crate::grid::Point;
use crate::proof::Proof;

/// Where a book's proved moves come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Proofs {
    #[default]
    None,
    Given(Box<Proof>),
}

impl Book {
    /// The move with which the side to move keeps to a proof of its win, if the book has one.
    pub fn proved_move(&self, position: &Position) -> Option<Point> {
        let Proofs::Given(proof) = &self.proofs else { return None };
        proof.attack_in(position)
    }
}

/// A book that plays the proof's moves. It trusts the proof, and a book's file cannot hold it.
impl From<Proof> for Book {
    fn from(proof: Proof) -> Self {
        Self { proofs: Proofs::Given(Box::new(proof)), ..Self::default() }
    }
}
