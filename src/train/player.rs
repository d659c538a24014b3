//! Plays one node-limited game. It depends only on the settings and its number, so it is the same on any
//! machine, in any shard and after any interruption.
//!
//! A search evaluates mostly positions that follow a mistake, and games between good players have few of those.
//! So a game may take detours, each of which plays a few moves from a position inside one of its searches.

use std::sync::Arc;

use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::game::{Detour, ScoredMove, SelfPlayGame};
use super::selfplay::SelfPlaySettings;
use super::wander::wander;
use crate::engine::{Engine, Limits};
use crate::game::{Outcome, Position};
use crate::grid::Point;
use crate::preparation::varied_opening;

/// A game this long is called a draw. It would cost as much as many decisive games, and teach less.
const LONGEST_GAME: usize = 140;
/// A game ends once the side to move sees a win this near, as the board's verdicts need no evaluation.
const OBVIOUS_WIN_PLIES: usize = 5;
/// The moves of a detour, not counting blocks. TD(λ) carries the later scores back to the first.
const DETOUR_MOVES: usize = 3;
/// A search whose score is this far from even starts no detour.
const LOPSIDED_POINTS: i32 = 500;
/// The chance that a search starts a detour. It is less on a crowded board, or drawn games would supply most.
const DETOUR_CHANCE: f64 = 0.75;
const CROWDED_DETOUR_CHANCE: f64 = 0.25;
const CROWDED_STONES: usize = 60;
/// The chance that a detour starts another. Those reach the far ends of a longer search's lines.
const FURTHER_DETOUR_CHANCE: f64 = 0.5;

pub fn play_game(settings: &SelfPlaySettings, number: u64) -> SelfPlayGame {
    let &SelfPlaySettings { rule, size, seed, .. } = settings;
    // The seed is scrambled first, so that runs with neighbouring seeds share no games.
    let seed = SplitMix64::seed_from_u64(seed).next_u64().wrapping_add(number);
    let mut player = Player { settings, engine: Engine::new(), random: SplitMix64::seed_from_u64(!seed) };
    player.engine.set_weights(Arc::clone(&settings.weights));
    let opening = player.opening(seed);
    let start = Position::from_moves(size, rule, &opening).expect("an opening is legal");
    let Stretch { moves, outcome, leaves } = player.play(start, Length::ToTheEnd);
    let detours =
        leaves.into_iter().filter(|_| settings.detours).flat_map(|leaf| player.detours(leaf)).collect();
    SelfPlayGame { number, rule, size, outcome: outcome.unwrap_or(Outcome::Draw), opening, moves, detours }
}

struct Player<'a> {
    settings: &'a SelfPlaySettings,
    engine: Engine,
    random: SplitMix64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Length {
    ToTheEnd,
    Detour,
}

/// Moves that were searched one after another.
#[derive(Default)]
struct Stretch {
    moves: Vec<ScoredMove>,
    outcome: Option<Outcome>,
    leaves: Vec<Leaf>,
}

/// Where a search happened to be when its nodes ran out.
struct Leaf {
    root_stones: usize,
    position: Position,
}

impl Player<'_> {
    fn opening(&mut self, seed: u64) -> Vec<Point> {
        let &SelfPlaySettings { rule, size, nodes, .. } = self.settings;
        let mut opening = varied_opening(&mut self.engine, size, rule, seed, nodes);
        let position = Position::from_moves(size, rule, &opening).expect("an opening is legal");
        opening.extend(wander(&position, &self.settings.weights, self.settings.wander, &mut self.random));
        opening.truncate(LONGEST_GAME);
        opening
    }

    fn play(&mut self, mut position: Position, length: Length) -> Stretch {
        let (mut stretch, mut choices) = (Stretch::default(), 0);
        while position.stones().len() < LONGEST_GAME && (length == Length::ToTheEnd || choices < DETOUR_MOVES)
        {
            let us = position.turn();
            let is_blocking = position.empty_points().any(|point| position.would_win(point, !us));
            // A block teaches nothing, so it gets no more search than it takes to find it.
            // The node limit stays, since it also keeps the table small.
            let limits = Limits { depth: is_blocking.then_some(1), ..Limits::nodes(self.settings.nodes) };
            let Some(report) = self.engine.label(&position, &limits) else { break };
            let score = report.score();
            stretch.moves.push((report.best(), score.points() as i16));
            if score
                .plies_to_end()
                .is_some_and(|plies| plies <= OBVIOUS_WIN_PLIES || length == Length::Detour)
            {
                stretch.outcome = Some(Outcome::Win(if score.is_win() { us } else { !us }));
                break;
            }
            if !report.interrupted_line.is_empty() && score.points().abs() < LOPSIDED_POINTS {
                stretch.leaves.push(Leaf::new(&position, &report.interrupted_line));
            }
            choices += usize::from(!is_blocking);
            position.place(report.best(), us).expect("the search plays on empty points");
        }
        stretch
    }

    /// Perhaps a detour from a leaf of the game, and those that it leads to.
    fn detours(&mut self, leaf: Leaf) -> Vec<Detour> {
        let is_crowded = leaf.position.stones().len() > CROWDED_STONES;
        let mut chance = if is_crowded { CROWDED_DETOUR_CHANCE } else { DETOUR_CHANCE };
        let (fork, mut next, mut detours) = (leaf.root_stones, Some(leaf), Vec::new());
        while let Some(Leaf { position, .. }) = next.filter(|_| self.random.random_bool(chance)) {
            let lead = position.stones()[fork..].iter().map(|stone| stone.point).collect();
            let Stretch { moves, leaves, .. } = self.play(position, Length::Detour);
            if !moves.is_empty() {
                detours.push(Detour { fork: fork as u8, lead, moves });
            }
            (next, chance) = (leaves.into_iter().next(), FURTHER_DETOUR_CHANCE);
        }
        detours
    }
}

impl Leaf {
    fn new(root: &Position, line: &[Point]) -> Self {
        let mut position = root.clone();
        for &point in line {
            position.place(point, position.turn()).expect("the search plays on empty points");
        }
        Self { root_stones: root.stones().len(), position }
    }
}
