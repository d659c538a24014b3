//! Moves that are proved to win, which come before all others.

use std::sync::LazyLock;

use super::Book;
use crate::game::{Colour, Position, Rule};
use crate::grid::{Point, Size};
use crate::proof::Proof;

/// The outlines of Black's wins from the empty 15x15 board. Each is read when a game first needs it.
static FREESTYLE: LazyLock<Proof> = LazyLock::new(|| outline(include_str!("../../assets/freestyle.outline")));
static STANDARD: LazyLock<Proof> = LazyLock::new(|| outline(include_str!("../../assets/standard.outline")));

fn outline(text: &str) -> Proof {
    text.parse().expect("the embedded outline is intact")
}

/// Where a book's proved moves come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Proofs {
    #[default]
    None,
    Embedded,
    Given(Box<Proof>),
}

impl Book {
    /// The move with which the side to move keeps to a proof of its win, if the book has one.
    pub fn proved_move(&self, position: &Position) -> Option<Point> {
        let proof: &Proof = match (&self.proofs, position.rule()) {
            (Proofs::Given(proof), _) => proof,
            _ if (position.size(), position.turn()) != (Size::default(), Colour::Black) => return None,
            (Proofs::Embedded, Rule::Freestyle) => &FREESTYLE,
            (Proofs::Embedded, Rule::Standard) => &STANDARD,
            _ => return None,
        };
        proof.attack_in(position)
    }
}

/// A book that plays the proof's moves. It trusts the proof, and a book's file cannot hold it.
impl From<Proof> for Book {
    fn from(proof: Proof) -> Self {
        Self { proofs: Proofs::Given(Box::new(proof)), ..Self::default() }
    }
}
