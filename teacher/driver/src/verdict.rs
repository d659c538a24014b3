//! What the teacher's search makes of an opening.

use fivefold::grid::Cell;

use crate::answer::Answer;
use crate::job::{Job, Random, Settings};
use crate::opening::random_opening;
use crate::tree::Search;
use crate::variant::{Variant, points};

/// A drawn opening is searched only if the network's value is within this of 0.
const EVEN_VALUE: f32 = 0.25;

/// Writes a line with an opening, its raw value, its searched value and its chance of a draw. Given none, it finds an even one.
pub struct Verdict {
    variant: Variant,
    playouts: u32,
    /// Only for drawing an opening.
    random: Option<Random>,
    moves: Vec<Cell>,
    search: Search,
    is_over: bool,
}

impl Verdict {
    pub fn new(settings: Settings, given: Option<Vec<Cell>>, random: Random) -> Self {
        let (variant, playouts, random) =
            (settings.variant, settings.playouts, given.is_none().then_some(random));
        let search = Search::new(playouts);
        Self { variant, playouts, random, moves: given.unwrap_or_default(), search, is_over: false }
    }
}

impl Job for Verdict {
    fn step(&mut self, answer: Answer, input: &mut [u8], out: &mut Vec<u8>) -> bool {
        self.search.receive(self.variant, answer);
        if let Some(random) = &mut self.random
            && (self.moves.is_empty()
                || self.search.root.visits == 1 && self.search.root.value.abs() > EVEN_VALUE)
        {
            (self.moves, self.search) = (random_opening(self.variant, random), Search::new(self.playouts));
        }
        if !self.is_over && !self.search.ask(self.variant, &self.moves, input) {
            let name = self.variant.size().names(&points(&self.moves)).concat();
            let root = &self.search.root;
            out.extend(
                format!("{name} {:.3} {:.3} {:.3}\n", root.raw.unwrap_or(root.value), root.value, root.draw)
                    .bytes(),
            );
            self.is_over = true;
        }
        !self.is_over
    }
}
