//! A game between the teacher's search and the engine.

use std::sync::Arc;

use fivefold::engine::{Engine, Limits, Weights};
use fivefold::grid::Cell;

use crate::answer::Answer;
use crate::job::{Job, Settings};
use crate::tactics::{Kind, classify};
use crate::tree::Search;
use crate::variant::Bits;

/// A game that is still open with this many stones is a draw.
const DRAWN_STONES: usize = 130;

/// Writes the teacher's result, from -1 to 1, as a line of text.
pub struct Duel {
    settings: Settings,
    moves: Vec<Cell>,
    /// The teacher moves when the stones on the board, modulo 2, are this many.
    teacher: usize,
    search: Search,
    is_searching: bool,
    is_over: bool,
    engine: Engine,
}

impl Duel {
    pub fn new(settings: Settings, moves: Vec<Cell>, teacher: usize, weights: Arc<Weights>) -> Self {
        let mut engine = Engine::new();
        engine.set_weights(weights);
        Self {
            settings,
            moves,
            teacher,
            search: Search::default(),
            is_searching: false,
            is_over: false,
            engine,
        }
    }

    fn play(&mut self, cell: Cell) {
        self.search.play(cell);
        self.moves.push(cell);
    }
}

impl Job for Duel {
    fn step(&mut self, answer: Answer, input: &mut [u8], out: &mut Vec<u8>) -> bool {
        let variant = self.settings.variant;
        self.search.receive(variant, answer);
        while !self.is_over {
            let is_teachers = self.moves.len() % 2 == self.teacher;
            if self.is_searching {
                if self.search.ask(variant, &self.moves, input) {
                    return true;
                }
                self.is_searching = false;
                self.play(self.search.root.choose(|| 0.0));
                continue;
            }
            let result = match variant.with_board(&self.moves, classify) {
                Kind::Over(result) => result,
                Kind::WonByFours(_) => 1.0,
                Kind::Open(_) if self.moves.len() >= DRAWN_STONES => 0.0,
                Kind::Forced(cell) => {
                    self.play(cell);
                    continue;
                }
                Kind::Open(_) if is_teachers => {
                    (self.search.playouts_left, self.is_searching) = (self.settings.playouts, true);
                    continue;
                }
                Kind::Open(_) => return false,
            };
            out.extend(format!("{}\n", if is_teachers { result } else { -result }).bytes());
            self.is_over = true;
        }
        false
    }

    fn idle(&mut self) -> bool {
        if !self.is_over {
            let position = self.settings.variant.position(&self.moves);
            let report = self.engine.search(&position, &Limits::nodes(self.settings.nodes));
            self.play(Bits::cell(report.expect("the game is open").best()));
        }
        !self.is_over
    }
}
