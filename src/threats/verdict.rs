//! Wins and losses that the threats show without any search.

use super::{Board, Threat};
use crate::grid::Cell;

/// A certain result for the side to move, with the most plies that it can take to reach the five.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win { plies: usize, first_move: Cell },
    Loss { plies: usize },
}

impl<const WORDS: usize> Board<WORDS> {
    /// A result that is plain to see, if there is one.
    #[inline]
    pub fn verdict(&mut self) -> Option<Verdict> {
        let (us, them) = (self.turn(), !self.turn());
        let win = |plies| move |first_move| Verdict::Win { plies, first_move };
        if let Some(five) = self.cells(us, Threat::Five).first() {
            return Some(win(1)(five));
        }
        if let Some(blocks) = self.blocks() {
            return self.legal(blocks).is_empty().then_some(Verdict::Loss { plies: 2 });
        }
        if let Some(four) =
            self.cells(us, Threat::WinningFour).into_iter().find(|&cell| !self.is_forbidden(cell, us))
        {
            return Some(win(3)(four));
        }
        let mut four_threes = self.cells(us, Threat::FourThree).into_iter();
        let four_three = four_threes.find(|&cell| self.blocks_of_winning_four_three(cell, us).is_some());
        // With no four to play, the opponent can stop only one three. A foul of theirs may become a legal four.
        let is_helpless = || (self.fours(them) | self.cells(them, Threat::Foul)).is_empty();
        let double_three = || self.cells(us, Threat::DoubleThree).first().filter(|_| is_helpless());
        four_three.or_else(|| double_three().filter(|_| !self.rule().has_fouls(us))).map(win(5))
    }
}
