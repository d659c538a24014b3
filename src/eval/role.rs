//! What a network is told about the game as a whole: the rule, and the threats on the board.

use crate::game::{Colour, Rule};
use crate::threats::{Board, Threat};

/// The number of values of [`threat_bucket`].
pub const THREAT_BUCKETS: usize = 16;

/// A side under a rule. The same patterns are worth more in some roles than in others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Freestyle,
    Standard,
    RenjuBlack,
    RenjuWhite,
    Caro,
}

impl Role {
    pub const COUNT: usize = 5;

    pub fn of(rule: Rule, colour: Colour) -> Self {
        match (rule, colour) {
            (Rule::Freestyle, _) => Self::Freestyle,
            (Rule::Standard, _) => Self::Standard,
            (Rule::Renju, Colour::Black) => Self::RenjuBlack,
            (Rule::Renju, Colour::White) => Self::RenjuWhite,
            (Rule::Caro | Rule::CaroOverline, _) => Self::Caro,
        }
    }
}

/// Which kinds of threat are on the board. A sum over cells shows that only faintly, and it changes everything.
#[inline(always)]
pub fn threat_bucket<const WORDS: usize>(board: &Board<WORDS>) -> usize {
    let us = board.turn();
    let kinds = [
        (!us, Threat::WinningFour),
        (!us, Threat::FourThree),
        (!us, Threat::DoubleThree),
        (us, Threat::FourPlus),
    ];
    kinds
        .into_iter()
        .fold(0, |bits, (colour, threat)| 2 * bits + usize::from(!board.cells(colour, threat).is_empty()))
}
