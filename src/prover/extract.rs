//! Runs the searches, and extracts the proof tree from their results.

use ahash::AHashMap;

use super::budget::Shortage;
use super::dfpn::{Breadth, Prover};
use super::vcf::Reach;
use super::vcf_line::{VcfLine, legal_blocks};
use crate::game::zobrist::Key;
use crate::grid::{Bitboard, Cell};
use crate::proof::{Answers, Builder, Step, StepId};

/// A generous guess at what a position of the proof takes, with its share of the steps.
const BYTES_PER_POSITION: usize = 200;

/// A proof in the making.
#[derive(Default)]
struct Draft {
    steps: Builder,
    /// The step for each position that is done.
    done: AHashMap<Key, StepId>,
}

impl<const WORDS: usize> Prover<'_, WORDS> {
    /// The steps of a win, and the first of them.
    pub fn prove_vcf(&mut self) -> Result<Option<(Builder, StepId)>, Shortage> {
        let Some(win) = self.short_vcf()? else { return Ok(None) };
        let mut steps = Builder::default();
        let first = Self::add_vcf(&win, &mut steps);
        Ok(Some((steps, first)))
    }

    pub fn prove_vct(&mut self) -> Result<Option<(Builder, StepId)>, Shortage> {
        for breadth in Breadth::ALL {
            self.breadth = breadth;
            self.tt.keep_wins();
            if self.prove()? {
                let mut draft = Draft::default();
                let first = self.add_win(&mut draft)?;
                return Ok(Some((draft.steps, first)));
            }
        }
        Ok(None)
    }

    /// A VCF, if there is any. The cheap searches go first, and find the shorter wins.
    fn short_vcf(&mut self) -> Result<Option<VcfLine>, Shortage> {
        let shortest = (1..=3).map(|fours| Reach::Quick { fours, jumps: 0 });
        for reach in shortest.chain(Breadth::ALL.map(Breadth::reach)) {
            if let Some(win) = self.find_vcf(reach)? {
                return Ok(Some(win.trimmed(&mut self.board)));
            }
        }
        Ok(None)
    }

    /// Adds the steps from a won position with the attacker to move.
    fn add_win(&mut self, draft: &mut Draft) -> Result<StepId, Shortage> {
        let key = self.board.key();
        if let Some(&id) = draft.done.get(&key) {
            return Ok(id);
        }
        if draft.done.len() * BYTES_PER_POSITION > self.budget.proof_bytes() {
            return Err(Shortage::Memory);
        }
        let id = match self.winning_threat()? {
            Some(attack) => self.add_threat(attack, draft)?,
            None => Self::add_vcf(&self.short_vcf()?.expect("the win is by fours"), &mut draft.steps),
        };
        draft.done.insert(key, id);
        Ok(id)
    }

    /// The winning move of a proven position, or `None` for a VCF. What the TT has dropped is searched again.
    fn winning_threat(&mut self) -> Result<Option<Cell>, Shortage> {
        while !self.prove()? {
            self.breadth =
                *Breadth::ALL.get(self.breadth as usize + 1).expect("a full search finds every win");
            self.tt.keep_wins();
        }
        Ok(self.tt.get(self.board.key()).and_then(|node| node.winning_move))
    }

    fn add_threat(&mut self, attack: Cell, draft: &mut Draft) -> Result<StepId, Shortage> {
        self.board.play(attack);
        let (replies, fallback) = match legal_blocks(&mut self.board) {
            Some(blocks) => (blocks, None),
            None => {
                let threat = self.threat()?.expect("the winning move is a threat");
                (threat.defences(&mut self.board), Some(Self::add_vcf(&threat, &mut draft.steps)))
            }
        };
        let mut branches = Vec::with_capacity(replies.len());
        for reply in replies {
            self.board.play(reply);
            branches.push((Bitboard::<WORDS>::point(reply), self.add_win(draft)?));
            self.board.undo();
        }
        self.board.undo();
        let answers = Answers { branches: branches.into(), fallback, ..Answers::default() };
        Ok(draft.steps.add(Step { attack: Bitboard::<WORDS>::point(attack), answers }))
    }

    fn add_vcf(win: &VcfLine, steps: &mut Builder) -> StepId {
        win.to_steps::<WORDS>(&mut |step| steps.add(step))
    }
}
