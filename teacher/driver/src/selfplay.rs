//! Games for the teacher to learn from. With no playouts, alpha-beta alone plays them, which gives the teacher its start.
//!
//! The output is a row for each sample, which `replay.py` reads: the input, the root of each point's share of the policy
//! in 255ths, and the other targets.

use fivefold::engine::Report;
use fivefold::grid::Cell;
use rand::Rng;

use crate::answer::Answer;
use crate::inputs::{CELL_BYTES, encode};
use crate::job::{Job, Random, Settings, gumbel};
use crate::opening::{
    is_cut_short, is_even_enough, longest_game, open_prefix, random_opening, random_variant,
};
use crate::tactics::{Kind, classify};
use crate::tree::{Edge, Node, Search};
use crate::variant::{Bits, Variant, cells};

/// The λ of TD(λ): the share of a value's target that comes from the next position's.
const HINDSIGHT: f32 = 0.78;
/// The value as a `u16`, the chance of a draw, and the policy's weight in 255ths.
const TARGET_BYTES: usize = 4;
const CERTAIN_DRAW: f32 = 250.0;
const UNKNOWN_DRAW: u8 = u8::MAX;
/// The root moves that get a visit whatever their prior.
const ROOT_TRIES: usize = 6;
const DETOUR_MOVES: usize = 3;
/// A move is taken back when the next searches lower its value by this much. Values then come nearer to those of good play.
const BLUNDER: f32 = 0.5;

struct Sample {
    /// The input, a byte of policy for each point, and room for the targets.
    row: Vec<u8>,
    stones: usize,
    legal: Bits,
    value: f32,
    is_proved: bool,
    policy_weight: f32,
}

#[derive(Clone, Copy)]
enum Stage {
    Start,
    /// The network judges a new opening, which is dropped if it is too lopsided.
    Sieve,
    /// A move has been played.
    Move,
    /// The root is being expanded. It holds the legal moves, and the choice of alpha-beta.
    Root(Bits, Cell),
    /// The playouts are running.
    Tree(Bits),
}

pub struct SelfPlay {
    settings: Settings,
    random: Random,
    variant: Variant,
    moves: Vec<Cell>,
    stage: Stage,
    search: Search,
    samples: Vec<Sample>,
    /// Positions from inside the alpha-beta searches, each to be played on for a few moves.
    detours: Vec<Vec<Cell>>,
    is_detour: bool,
    draw: Option<f32>,
    /// The move and the value that alpha-beta gave this position.
    opinion: Option<(Cell, f32)>,
    /// The earlier roots of this game or detour.
    trail: Vec<Node>,
    /// How many more blunders may be taken back.
    take_backs: u32,
}

/// Turns the mover's value into Black's, or back.
fn sign(stones: usize) -> f32 {
    if stones.is_multiple_of(2) { 1.0 } else { -1.0 }
}

impl SelfPlay {
    pub fn new(settings: Settings, random: Random) -> Self {
        let variant = settings.variant;
        let (moves, search, samples, detours, opinion, trail, take_backs) = Default::default();
        Self {
            settings,
            random,
            variant,
            moves,
            stage: Stage::Start,
            search,
            samples,
            detours,
            is_detour: false,
            draw: None,
            opinion,
            trail,
            take_backs,
        }
    }

    /// Takes up a detour, or else a new game.
    fn start(&mut self) {
        let has_playouts = self.settings.playouts > 0;
        (self.search, self.draw, self.is_detour) = (Search::new(1), None, !self.detours.is_empty());
        self.moves = self.detours.pop().unwrap_or_else(|| {
            self.variant = random_variant(self.variant.side, &mut self.random);
            random_opening(self.variant, &mut self.random)
        });
        self.trail.clear();
        (self.take_backs, self.stage) = match (has_playouts, self.is_detour) {
            (false, _) => (0, Stage::Move),
            (true, true) => (2, Stage::Move),
            (true, false) => (5, Stage::Sieve),
        };
    }

    fn play(&mut self, cell: Cell) {
        self.trail.push(self.search.play(cell));
        self.moves.push(cell);
        self.stage = Stage::Move;
    }

    fn record(&mut self, legal: Bits, value: f32, is_proved: bool, policy: &[(Cell, f32)]) {
        let (side, area) = (self.variant.side, self.variant.area());
        let mut row = vec![0; area * (CELL_BYTES + 1) + TARGET_BYTES];
        self.variant
            .with_board(&self.moves, |board| encode(board, side, legal, &mut row[..area * CELL_BYTES]));
        for &(cell, share) in policy.iter().filter(|entry| legal.contains(entry.0)) {
            row[area * CELL_BYTES + self.variant.index(cell)] = (255.0 * share.sqrt()).round() as u8;
        }
        // In a lost position, one move is much like another.
        let policy_weight = if is_proved && value < 0.0 {
            0.05
        } else if value < -0.9 {
            0.3
        } else {
            1.0
        };
        self.samples.push(Sample { row, stones: self.moves.len(), legal, value, is_proved, policy_weight });
    }

    fn finish(&mut self, result: Option<f32>, out: &mut Vec<u8>) {
        self.emit(0, result, out);
        self.stage = Stage::Start;
    }

    /// Plays `best`, unless the latest search has shown an earlier move to be a blunder.
    fn go_on(&mut self, best: Cell, out: &mut Vec<u8>) {
        let latest = self.samples.len() - 1;
        let blacks = self.samples[latest].value * sign(self.moves.len());
        let is_blunder = |&index: &usize| {
            let Sample { value, stones, is_proved, .. } = self.samples[index];
            !is_proved && blacks * sign(stones) < value - BLUNDER
        };
        let Some(index) =
            (latest.saturating_sub(3)..latest).rev().find(is_blunder).filter(|_| self.take_backs > 0)
        else {
            return self.play(best);
        };
        self.emit(index + 1, None, out);
        let Sample { stones, legal, .. } = self.samples.remove(index);
        for cell in self.moves.drain(stones..).rev() {
            self.search.take_back(cell, self.trail.pop().expect("each move has left its root"));
        }
        (self.take_backs, self.opinion) = (self.take_backs - 1, None);
        (self.search.playouts_left, self.stage) = (self.settings.playouts, Stage::Tree(legal));
    }

    /// Writes the samples from `first` on. `result` is for the side to move. Without one, hindsight starts from the last search.
    fn emit(&mut self, first: usize, result: Option<f32>, out: &mut Vec<u8>) {
        let draw = result.map(|result| f32::from(result == 0.0)).or(self.draw);
        let mut blacks = result.map(|result| result * sign(self.moves.len()));
        while self.samples.len() > first
            && let Some(sample) = self.samples.pop()
        {
            let Sample { mut row, stones, value, is_proved, policy_weight, .. } = sample;
            let later = blacks.filter(|_| !is_proved).map_or(value, |blacks| blacks * sign(stones));
            let target = value + HINDSIGHT * (later - value);
            blacks = Some(target * sign(stones));
            let [low, high] = (((target + 1.0) * 32767.5) as u16).to_le_bytes();
            let draw = if is_proved { Some(0.0) } else { draw }
                .map_or(UNKNOWN_DRAW, |draw| (CERTAIN_DRAW * draw).round() as u8);
            let end = row.len() - TARGET_BYTES;
            row[end..].copy_from_slice(&[low, high, draw, (255.0 * policy_weight) as u8]);
            // The later moves of a proved win would otherwise be half of all samples.
            if !(is_proved
                && self.samples.last().is_some_and(|earlier| earlier.is_proved)
                && self.random.random_bool(0.6))
            {
                out.extend(row);
            }
        }
    }

    /// The engine must judge the odd positions inside its searches too, and good games never reach them.
    fn note_detour(&mut self, report: &Report) {
        let chance = if self.is_detour {
            0.14
        } else if self.moves.len() > 60 {
            0.08
        } else {
            0.2
        };
        if report.score().points().abs() < 600 && self.random.random_bool(chance) {
            let line = cells(&report.interrupted_line);
            let line = open_prefix(self.variant, &self.moves, &line);
            self.detours.extend((!line.is_empty()).then(|| [&self.moves, line].concat()));
        }
    }

    /// Asks alpha-beta first. Its proofs need no playouts.
    fn begin_move(&mut self, legal: Bits, out: &mut Vec<u8>) {
        let report = self.variant.alpha_beta(&self.moves, self.settings.nodes);
        let (best, score) = (Bits::cell(report.best()), report.score());
        self.note_detour(&report);
        let value = 2.0 * score.winning_chance() as f32 - 1.0;
        self.opinion = Some((best, value));
        if score.is_decisive() || self.settings.playouts == 0 {
            self.record(legal, value, score.is_decisive(), &[(best, 1.0)]);
            self.draw = score.is_decisive().then_some(0.0);
            (self.search.root.value, self.search.root.is_proved) = (value, score.is_decisive());
            self.go_on(
                if legal.contains(best) { best } else { legal.first().expect("the position is open") },
                out,
            );
        } else {
            // An earlier alpha-beta search may have proved this root, and left no move to show for it.
            let root = &mut self.search.root;
            if root.is_proved
                && !root
                    .edges
                    .iter()
                    .filter_map(|edge| edge.child.as_ref())
                    .any(|child| child.is_proved && child.value == -root.value)
            {
                *root = Node::default();
            }
            self.search.playouts_left = u32::from(self.search.root.edges.is_empty());
            self.stage = Stage::Root(legal, best);
        }
    }

    /// A few moves drawn from a flattened policy get a visit, and so does the choice of alpha-beta.
    fn widen_root(&mut self, legal: Bits, hint: Cell) {
        let edges = &mut self.search.root.edges;
        if legal.contains(hint) && edges.iter().all(|edge| edge.cell != hint) {
            edges.push(Edge { cell: hint, log_policy: -7.0, prior: 0.0, child: None });
        }
        let mut ranks = Vec::new();
        for (index, edge) in edges.iter_mut().enumerate() {
            if edge.cell == hint {
                (edge.prior, edge.log_policy) = (edge.prior.max(0.08), edge.log_policy.max(-5.0));
            }
            ranks.push((
                index,
                if edge.cell == hint { 99.0 } else { edge.log_policy / 1.6 + gumbel(&mut self.random) },
            ));
        }
        ranks.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.search.tries = ranks
            .iter()
            .take(ROOT_TRIES)
            .map(|rank| rank.0)
            .filter(|&index| edges[index].child.is_none())
            .collect();
        let is_plain = self.search.root.value.abs() > 0.92 || self.search.root.draw > 0.9;
        self.search.playouts_left =
            if is_plain { self.settings.playouts / 2 } else { self.settings.playouts };
        self.stage = Stage::Tree(legal);
    }

    /// Records the playouts' result, blended with the opinion of alpha-beta, and moves.
    fn end_move(&mut self, legal: Bits, out: &mut Vec<u8>) {
        let root = &self.search.root;
        let best = root.choose(|| 0.3 * gumbel(&mut self.random));
        let trust = if root.is_proved || self.opinion.is_none() { 0.0 } else { self.settings.trust };
        let opinion = self.opinion.unwrap_or_default();
        let policy: Vec<_> = if root.is_proved {
            vec![(best, 1.0)]
        } else {
            let blend = |(edge, share): (&Edge, f32)| {
                (edge.cell, share + trust * (f32::from(edge.cell == opinion.0 && !edge.is_lost()) - share))
            };
            root.edges.iter().zip(root.improved_policy()).map(blend).collect()
        };
        self.draw = Some(if root.is_proved { 0.0 } else { root.draw });
        self.record(legal, root.value + trust * (opinion.1 - root.value), root.is_proved, &policy);
        self.go_on(best, out);
    }
}

impl Job for SelfPlay {
    fn step(&mut self, answer: Answer, input: &mut [u8], out: &mut Vec<u8>) -> bool {
        self.search.receive(self.variant, answer);
        loop {
            if matches!(self.stage, Stage::Sieve | Stage::Root(..) | Stage::Tree(_))
                && self.search.playouts_left > 0
                && self.search.ask(self.variant, &self.moves, input)
            {
                return true;
            }
            match self.stage {
                // Such games never ask the network, so they pause here to hand over their samples.
                Stage::Start if self.settings.playouts == 0 && !out.is_empty() => return false,
                Stage::Start => self.start(),
                Stage::Sieve => {
                    self.stage = if is_even_enough(self.search.root.value, &mut self.random) {
                        Stage::Move
                    } else {
                        Stage::Start
                    };
                }
                Stage::Move => match self.variant.with_board(&self.moves, classify) {
                    Kind::Over(result) => self.finish(Some(result), out),
                    Kind::WonByFours(_) => self.finish(Some(1.0), out),
                    Kind::Forced(cell) => self.play(cell),
                    Kind::Open(_) if self.moves.len() >= longest_game(self.variant.side) => {
                        self.finish(Some(0.0), out)
                    }
                    Kind::Open(_) if self.is_detour && self.samples.len() >= DETOUR_MOVES => {
                        self.finish(None, out)
                    }
                    Kind::Open(_)
                        if is_cut_short(self.moves.len(), self.draw.unwrap_or(0.0), &mut self.random) =>
                    {
                        self.finish(None, out)
                    }
                    Kind::Open(legal) => self.begin_move(legal, out),
                },
                Stage::Root(legal, hint) => self.widen_root(legal, hint),
                Stage::Tree(legal) => self.end_move(legal, out),
            }
        }
    }
}
