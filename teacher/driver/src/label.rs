//! Labelled positions for a student: games drawn from the teacher's policy, and lines from the engine's searches in them.
//!
//! The output is whole games of [`Row`]s.

use fivefold::grid::Cell;
use fivefold::train::labels::Row;
use rand::Rng;

use crate::answer::Answer;
use crate::inputs::encode;
use crate::job::{Job, Random, Settings, gumbel};
use crate::opening::{
    is_cut_short, is_even_enough, longest_game, open_prefix, random_opening, random_variant,
};
use crate::tactics::{Kind, classify};
use crate::variant::{Bits, Variant, cells};

const TEMPERATURE: f32 = 0.7;
/// A line ends after a few positions in a row whose value is further than this from 0.
const LOPSIDED_VALUE: f32 = 0.97;
/// The most moves that are taken from one search.
const LONGEST_SEARCHED_LINE: usize = 20;
/// A side line that is shorter than this may go on with another search's.
const LONG_SIDE_LINE: usize = 25;
/// How often the loser of a game may go back, and how far.
const RETRIES: u32 = 2;
const RETRY_PLIES: usize = 40;
/// In a row's steps: a lead that decides a game, and a lag that does not.
const DECISIVE_STEPS: i8 = 40;
const PLAYABLE_STEPS: i8 = -16;

struct Label {
    value: i8,
    draw: f32,
    best: Cell,
}

/// What a retry needs to know of a position.
#[derive(Clone, Copy, Default)]
struct Ply {
    /// Its label, or else what its parent's implies.
    value: i8,
    /// The move that the policy's draw put second.
    runner_up: Option<Cell>,
}

/// A line from inside a search, which is followed before the game goes on.
struct SideLine {
    /// Where it left the game, and the game's move there.
    stones: usize,
    game_move: Cell,
    /// Its moves that are still to be played, last first.
    rest: Vec<Cell>,
}

enum Stage {
    Start,
    /// The network judges a new opening, which is dropped if it is too lopsided.
    Sieve(Bits),
    /// A move has been played.
    Move,
    /// The network labels a position with these legal moves.
    Waiting(Bits),
}

pub struct Labeller {
    nodes: u64,
    random: Random,
    variant: Variant,
    stage: Stage,
    moves: Vec<Cell>,
    /// For the empty board, and after each of the `moves` that has its row.
    plies: Vec<Ply>,
    rows: Vec<Row>,
    side_line: Option<SideLine>,
    /// How many of the latest positions were lopsided.
    lopsided: u32,
    retries: u32,
}

const UNLABELLED: Row = Row {
    stones: 0,
    is_played: 0,
    last_move: Row::NO_MOVE,
    value: Row::UNLABELLED,
    draw: 0,
    best_move: Row::NO_MOVE,
};

fn coordinates(cell: Cell) -> [u8; 2] {
    let point = Bits::point(cell);
    [point.x, point.y]
}

impl Labeller {
    pub fn new(Settings { variant, nodes, .. }: Settings, random: Random) -> Self {
        let (moves, plies, rows, side_line, lopsided, retries) = Default::default();
        Self { nodes, random, variant, stage: Stage::Start, moves, plies, rows, side_line, lopsided, retries }
    }

    /// Writes the empty board, and the opening up to its last move.
    fn begin_game(&mut self) {
        self.rows.push(Row {
            last_move: [self.variant.rule.gomocup_code(), self.variant.side as u8],
            ..UNLABELLED
        });
        (self.plies, self.lopsided, self.retries) = (vec![Ply::default()], 0, RETRIES);
        (1..self.moves.len()).for_each(|_| self.write(None));
    }

    /// Writes the row of the first move that has none.
    fn write(&mut self, label: Option<Label>) {
        let parent = self.plies.len() - 1;
        let row = Row {
            stones: self.plies.len() as u8,
            is_played: self.side_line.is_none().into(),
            last_move: coordinates(self.moves[parent]),
            ..UNLABELLED
        };
        let value = label.as_ref().map_or(-self.plies[parent].value, |label| label.value);
        self.plies.push(Ply { value, runner_up: None });
        self.rows.push(label.map_or(row, |Label { value, draw, best }| Row {
            value,
            draw: (255.0 * draw).round() as u8,
            best_move: coordinates(best),
            ..row
        }));
    }

    fn play(&mut self, cell: Cell) {
        self.moves.push(cell);
        self.stage = Stage::Move;
    }

    /// Where a short search from here happens to be when its nodes run out, last move first.
    fn searched_line(&mut self) -> Vec<Cell> {
        let nodes = (self.nodes as f32 * self.random.random_range(-2f32..2.0).exp2()) as u64;
        let mut line = cells(&self.variant.alpha_beta(&self.moves, nodes).interrupted_line);
        line.truncate(LONGEST_SEARCHED_LINE);
        open_prefix(self.variant, &self.moves, &line).iter().rev().copied().collect()
    }

    /// The policy alone loses early. So the loser may try another move where the game was still even, which reaches
    /// fuller boards.
    fn retry(&mut self) -> Option<(usize, Cell)> {
        let last = self.plies.len() - 1;
        let value = self.plies[last].value;
        self.retries = self.retries.checked_sub(1).filter(|_| value.abs() > DECISIVE_STEPS)?;
        let is_losers = |ply: &usize| (last - ply).is_multiple_of(2) == (value < 0);
        let has_hope =
            |&ply: &usize| self.plies[ply].value > PLAYABLE_STEPS && self.plies[ply].runner_up.is_some();
        let ply = (last.saturating_sub(RETRY_PLIES)..last).rev().filter(is_losers).find(has_hope)?;
        self.lopsided = 0;
        Some((ply, self.plies[ply].runner_up.take()?))
    }

    /// Returns from a side line to the game, or from the game's end to a retry. Failing both, the game is over.
    fn leave_line(&mut self) {
        match self.side_line.take().map(|line| (line.stones, line.game_move)).or_else(|| self.retry()) {
            Some((stones, next)) => {
                self.plies.truncate(stones + 1);
                self.moves.truncate(stones);
                self.play(next);
            }
            None => self.stage = Stage::Start,
        }
    }

    fn follow_side_line(&mut self, mut line: SideLine, value: f32) {
        let may_grow = value.abs() < 0.85 && self.moves.len() < line.stones + LONG_SIDE_LINE;
        if line.rest.is_empty() && may_grow && self.random.random_bool(0.45) {
            line.rest = self.searched_line();
        }
        let next = line.rest.pop().filter(|_| self.lopsided < 2);
        self.side_line = Some(line);
        match next {
            Some(cell) => self.play(cell),
            None => self.leave_line(),
        }
    }

    /// Draws the game's next move, and may first follow a search that starts with another.
    fn continue_game(&mut self, policy: &[(Cell, f32)], value: f32) {
        let stones = self.moves.len();
        let rank = |&(cell, logit): &(Cell, f32)| (cell, logit / TEMPERATURE + gumbel(&mut self.random));
        let mut ranks: Vec<_> = policy.iter().map(rank).collect();
        ranks.sort_by(|a, b| b.1.total_cmp(&a.1));
        let game_move = ranks[0].0;
        self.plies[stones].runner_up = ranks.get(1).map(|rank| rank.0);
        let side_line_chance = match stones {
            ..10 => 0.25,
            10..=60 => 0.4,
            _ => 0.2,
        };
        if value.abs() < 0.88 && self.random.random_bool(side_line_chance) {
            let rest = self.searched_line();
            if rest.last().is_some_and(|&first| first != game_move) {
                return self.follow_side_line(SideLine { stones, game_move, rest }, value);
            }
        }
        self.play(game_move);
    }

    fn receive(&mut self, legal: Bits, answer: Answer) {
        let (policy, value, draw) = (answer.policy(self.variant, legal), answer.value(), answer.draw());
        let (logit, limit) = (2.0 * value.clamp(-0.9999, 0.9999).atanh(), f32::from(Row::PROVED_WIN - 1));
        let steps = (logit * Row::STEPS_PER_LOGIT).round().clamp(-limit, limit);
        self.write(Some(Label { value: steps as i8, draw, best: policy[0].0 }));
        self.lopsided = if value.abs() > LOPSIDED_VALUE { self.lopsided + 1 } else { 0 };
        let stones = self.moves.len();
        if let Some(line) = self.side_line.take() {
            self.follow_side_line(line, value);
        } else if self.lopsided >= 3
            || stones >= longest_game(self.variant.side)
            || is_cut_short(stones, draw, &mut self.random)
        {
            self.leave_line();
        } else {
            self.continue_game(&policy, value);
        }
    }
}

impl Job for Labeller {
    fn step(&mut self, answer: Answer, input: &mut [u8], out: &mut Vec<u8>) -> bool {
        match self.stage {
            Stage::Sieve(legal) if is_even_enough(answer.value(), &mut self.random) => {
                self.begin_game();
                self.receive(legal, answer);
            }
            Stage::Sieve(_) => self.stage = Stage::Start,
            Stage::Waiting(legal) => self.receive(legal, answer),
            Stage::Start | Stage::Move => {}
        }
        loop {
            let is_new = matches!(self.stage, Stage::Start);
            if is_new {
                out.extend_from_slice(bytemuck::cast_slice(&self.rows));
                self.rows.clear();
                self.variant = random_variant(self.variant.side, &mut self.random);
                self.moves = random_opening(self.variant, &mut self.random);
            }
            match self.variant.with_board(&self.moves, classify) {
                // A row counts its stones in a byte.
                _ if self.moves.len() > u8::MAX.into() => self.leave_line(),
                Kind::Open(legal) => {
                    self.variant
                        .with_board(&self.moves, |board| encode(board, self.variant.side, legal, input));
                    self.stage = if is_new { Stage::Sieve(legal) } else { Stage::Waiting(legal) };
                    return true;
                }
                Kind::Forced(block) => {
                    self.write(None);
                    if let Some(line) = &mut self.side_line
                        && line.rest.pop() != Some(block)
                    {
                        line.rest.clear();
                    }
                    self.play(block);
                }
                Kind::WonByFours(first) => {
                    self.write(Some(Label { value: Row::PROVED_WIN, draw: 0.0, best: first }));
                    self.leave_line();
                }
                Kind::Over(_) => self.leave_line(),
            }
        }
    }
}
