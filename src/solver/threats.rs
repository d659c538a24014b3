//! A short best-first search for a win by threats, which the network guides.
//!
//! It is a proof-number search whose numbers estimate the [weight](super::strategies::Strategy::weight) of the proof.
//! The eval gives that of a position, and the policy that of each attack. Unlike the prover's df-pn, it tries only a few
//! attacks and gives up early, and it replays known strategies before it searches.

use std::cmp::Reverse;

use super::leaves::Leaves;
use super::strategies::answers;
use crate::eval::{LOGIT_UNITS_PER_BIT, Logit};
use crate::grid::{Bitboard, Cell};
use crate::proof::{Step, StepId};
use crate::prover::{Reach, Shortage, legal_blocks, strongest};
use crate::threats::{Pattern, Pressure};

const FOURS: Reach = Reach::Quick { fours: 8, jumps: 1 };
const MOST_ATTACKS: usize = 10;

/// The eval at which a position is expected to weigh 2, and the points by which the excess over 1 grows by a factor of e.
const EASY_EVAL: f32 = 2200.0;
const EVAL_SCALE: f32 = 300.0;
/// An attack's cost is the position's, times its odds against the likeliest move to this power.
const POLICY_POWER: f32 = 0.4;
/// A four is less work than a threat, and a four of the defender's is best left until its real defences are beaten.
const FOUR_COST: f32 = 0.3;
const DELAY_SHARE: f32 = 0.5;
/// An attack is searched until it costs this many times as much as the next best.
const PATIENCE: f32 = 1.3;
/// A known strategy is tried if it weighs at most this many times what a search is expected to find.
const REPLAY_SLACK: f32 = 8.0;

/// A search gives up at this cost, or after looking at this many positions.
const MOST_COST: f32 = 150.0;
const MOST_LOOKS: usize = 600;
/// The search for a lighter win looks at this many positions for each unit of weight, and trusts the eval this much.
const LOOKS_PER_WEIGHT: f32 = 100.0;
const OPTIMISM: f32 = 0.5;

/// A position with the attacker to move.
struct OrNode {
    cost: f32,
    win: Option<StepId>,
    attacks: Vec<AndNode>,
}

/// An attack, and the position after it.
struct AndNode {
    attack: Cell,
    cost: f32,
    win: Option<StepId>,
    is_expanded: bool,
    /// A four has none.
    fallback: Option<StepId>,
    /// The defences that have not been looked at.
    unseen: Vec<Cell>,
    defences: Vec<(Cell, OrNode)>,
}

struct Search<'s, 'a, const WORDS: usize> {
    leaves: &'s mut Leaves<'a, WORDS>,
    looks_left: usize,
    /// If so, a win still costs its weight, and the search goes on while a lighter one seems possible.
    is_thrifty: bool,
}

impl<const WORDS: usize> Leaves<'_, WORDS> {
    /// A win for the attacker, who is to move after `reply` or a pass. It may be one of the `hints`.
    pub fn win_by_threats(
        &mut self,
        reply: Option<Cell>,
        hints: &[StepId],
    ) -> Result<Option<StepId>, Shortage> {
        Search { leaves: self, looks_left: MOST_LOOKS, is_thrifty: false }.run(reply, hints, MOST_COST)
    }

    /// The `win` after a pass, or a lighter one. It is worth the search, since it will answer most replies.
    pub fn lightened(&mut self, win: StepId) -> Result<StepId, Shortage> {
        let weight = self.strategies.weight(win);
        let search =
            Search { leaves: self, looks_left: (LOOKS_PER_WEIGHT * weight) as usize, is_thrifty: true };
        let lighter = search.run(None, &[], weight - 1.0)?;
        Ok(lighter.filter(|&lighter| self.strategies.weight(lighter) < weight).unwrap_or(win))
    }
}

impl<const WORDS: usize> Search<'_, '_, WORDS> {
    fn run(
        mut self,
        reply: Option<Cell>,
        hints: &[StepId],
        most_cost: f32,
    ) -> Result<Option<StepId>, Shortage> {
        let mut root = self.look(reply, hints)?;
        self.search_or(&mut root, most_cost)?;
        let wins = root.attacks.iter().filter_map(|attack| attack.win).chain(root.win);
        let win = wins.min_by_key(|&win| self.leaves.strategies.weight(win) as u64);
        win.inspect(|&win| self.leaves.killers.of(reply).put_first(win));
        Ok(win)
    }

    /// A new position, after `reply`.
    fn look(&mut self, reply: Option<Cell>, hints: &[StepId]) -> Result<OrNode, Shortage> {
        self.looks_left = self.looks_left.saturating_sub(1);
        if let Some(win) = self.win_by_fours()? {
            return Ok(self.won(win));
        }
        let leaves = &mut *self.leaves;
        let excess = ((EASY_EVAL - leaves.eval() as f32) / EVAL_SCALE).exp();
        let cost = 1.0 + if self.is_thrifty { OPTIMISM * excess } else { excess };
        let most_weight = if self.is_thrifty { cost } else { REPLAY_SLACK * cost.min(MOST_COST) };
        let killers = leaves.killers.of(reply).clone();
        for known in [hints, &killers.0] {
            if let Some(win) = leaves.first_to_win(known, most_weight)? {
                return Ok(self.won(win));
            }
        }
        let attacks = self.attacks(cost);
        Ok(OrNode { cost: attacks.first().map_or(f32::INFINITY, |attack| attack.cost), win: None, attacks })
    }

    fn win_by_fours(&mut self) -> Result<Option<StepId>, Shortage> {
        let Leaves { prover, strategies, .. } = self.leaves;
        Ok(prover.find_vcf(FOURS)?.map(|win| strategies.add_fours(&win.trimmed(&mut prover.board))))
    }

    fn won(&self, win: StepId) -> OrNode {
        OrNode { cost: self.cost_of(win), win: Some(win), attacks: Vec::new() }
    }

    fn cost_of(&self, win: StepId) -> f32 {
        if self.is_thrifty { self.leaves.strategies.weight(win) } else { 0.0 }
    }

    /// The likeliest moves that may be threats, the best first, just after a search by fours has failed.
    fn attacks(&mut self, cost: f32) -> Vec<AndNode> {
        let Leaves { prover, evaluator, .. } = self.leaves;
        let (pressure, sensible) = prover.board.sensible_moves();
        let cells: Vec<Cell> = prover.board.legal(sensible).into_iter().collect();
        if pressure == Pressure::Five {
            return cells.into_iter().map(|block| AndNode::new(block, DELAY_SHARE * cost)).collect();
        }
        let mut logits = vec![0; cells.len()];
        evaluator.policy(&prover.board, &cells, &mut logits);
        let best = logits.iter().copied().max().unwrap_or(0);
        let may_threaten = |&(cell, _): &(Cell, Logit)| {
            prover.helpers.contains(cell)
                || strongest(prover.board.shape(cell).combo(prover.attacker)) >= Pattern::Three
        };
        let mut ranked: Vec<_> = cells.into_iter().zip(logits).filter(may_threaten).collect();
        ranked.sort_by_key(|&(_, logit)| Reverse(logit));
        let odds = |logit: Logit| (POLICY_POWER * (best - logit) as f32 / LOGIT_UNITS_PER_BIT as f32).exp2();
        let attack = |(cell, logit)| AndNode::new(cell, 1.0 + (cost - 1.0) * odds(logit));
        ranked.into_iter().take(MOST_ATTACKS).map(attack).collect()
    }

    /// Searches the cheapest attack, until the position is won or costs more than `bound`.
    fn search_or(&mut self, node: &mut OrNode, bound: f32) -> Result<(), Shortage> {
        while let [best, others @ ..] = &mut node.attacks[..] {
            (node.cost, node.win) = (best.cost, best.win);
            if best.win.is_some() || best.cost > bound || self.looks_left == 0 {
                break;
            }
            let bound = others.first().map_or(bound, |second| bound.min(PATIENCE * second.cost));
            self.leaves.prover.budget.spend()?;
            self.leaves.prover.board.play(best.attack);
            self.search_and(best, bound)?;
            self.leaves.prover.board.undo();
            node.attacks.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        Ok(())
    }

    /// Looks at each defence, and then searches the dearest, until all are beaten or they cost more than `bound`.
    fn search_and(&mut self, node: &mut AndNode, bound: f32) -> Result<(), Shortage> {
        if !node.is_expanded && !self.expand(node)? {
            node.cost = f32::INFINITY;
            return Ok(());
        }
        let own_cost = if node.fallback.is_some() { 1.0 } else { FOUR_COST };
        // The first round goes ahead whatever the cost, so that every visit gets somewhere.
        let mut is_first = true;
        loop {
            node.cost = own_cost + node.defences.iter().map(|(_, child)| child.cost).sum::<f32>();
            let open = node.defences.iter().enumerate().filter(|(_, (_, child))| child.win.is_none());
            let dearest = open.max_by(|(_, a), (_, b)| a.1.cost.total_cmp(&b.1.cost)).map(|(index, _)| index);
            if dearest.is_none() && node.unseen.is_empty() {
                self.conclude(node);
                return Ok(());
            }
            if !std::mem::take(&mut is_first) && (node.cost > bound || self.looks_left == 0) {
                return Ok(());
            }
            if let Some(reply) = node.unseen.pop() {
                let sibling = node.defences.iter().rev().find_map(|(_, child)| child.win);
                self.leaves.prover.board.play(reply);
                node.defences.push((reply, self.look(Some(reply), sibling.as_slice())?));
                self.leaves.prover.board.undo();
            } else if let Some(index) = dearest {
                self.search_defence(node, index, (bound - node.cost).max(0.0))?;
            }
        }
    }

    /// Searches one defence until it costs `slack` more. A win against it is tried against the others.
    fn search_defence(&mut self, node: &mut AndNode, index: usize, slack: f32) -> Result<(), Shortage> {
        let (reply, child) = &mut node.defences[index];
        self.leaves.prover.board.play(*reply);
        self.search_or(child, child.cost + slack)?;
        self.leaves.prover.board.undo();
        let Some(win) = child.win else { return Ok(()) };
        self.leaves.killers.of(Some(*reply)).put_first(win);
        for (reply, sibling) in &mut node.defences {
            let is_worth_it = sibling.win.is_none() && self.cost_of(win) <= sibling.cost;
            if is_worth_it && self.leaves.beats(*reply, win)? {
                *sibling = self.won(win);
            }
        }
        Ok(())
    }

    /// Lists the defences to the attack just played. Is it a threat?
    fn expand(&mut self, node: &mut AndNode) -> Result<bool, Shortage> {
        node.is_expanded = true;
        if let Some(blocks) = legal_blocks(&mut self.leaves.prover.board) {
            node.unseen.extend(blocks);
            return Ok(true);
        }
        self.leaves.prover.board.pass();
        node.fallback = self.win_by_fours()?;
        self.leaves.prover.board.undo();
        let threat = node.fallback.and_then(|id| self.leaves.strategies.get(id).fours.as_ref());
        node.unseen
            .extend(threat.into_iter().flat_map(|threat| threat.defences(&mut self.leaves.prover.board)));
        Ok(threat.is_some())
    }

    fn conclude(&mut self, node: &mut AndNode) {
        let point = Bitboard::<WORDS>::point;
        let beaten = node.defences.drain(..).filter_map(|(reply, child)| Some((point(reply), child.win?)));
        let step = Step { attack: point(node.attack), answers: answers(beaten.collect(), node.fallback) };
        let win = self.leaves.strategies.add(step);
        (node.cost, node.win) = (self.cost_of(win), Some(win));
    }
}

impl AndNode {
    fn new(attack: Cell, cost: f32) -> Self {
        Self {
            attack,
            cost,
            win: None,
            is_expanded: false,
            fallback: None,
            unseen: Vec::new(),
            defences: Vec::new(),
        }
    }
}
