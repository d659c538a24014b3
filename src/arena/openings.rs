//! The position from which each round starts.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{ArenaError, Openings, Schedule, Settings};
use crate::book::balanced_opening;
use crate::game::Position;
use crate::grid::Point;

/// Games are handed out in order, so only the latest rounds are asked for again.
const ROUNDS_KEPT: usize = 16;

/// Makes each balanced opening when it is first needed, and once for all the games of its round.
pub struct Supply<'a> {
    settings: &'a Settings,
    schedule: Schedule,
    recent: Mutex<BTreeMap<u64, Arc<OnceLock<Vec<Point>>>>>,
}

impl<'a> Supply<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, schedule: Schedule::new(settings), recent: Mutex::default() }
    }

    pub fn position(&self, round: u64) -> Result<Position, ArenaError> {
        let moves = match &self.settings.openings {
            Openings::Balanced => self.balanced(round),
            Openings::Listed(list) => list[(round % list.len() as u64) as usize].0.clone(),
            Openings::Swap2 => Vec::new(),
        };
        Position::from_moves(self.settings.size, self.settings.rule, &moves)
            .map_err(|error| ArenaError::Opening { number: round + 1, detail: error.to_string() })
    }

    fn balanced(&self, round: u64) -> Vec<Point> {
        let slot = {
            let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
            if recent.len() > ROUNDS_KEPT {
                recent.pop_first();
            }
            Arc::clone(recent.entry(round).or_default())
        };
        let seed = self.schedule.seed_for(round);
        slot.get_or_init(|| balanced_opening(self.settings.size, self.settings.rule, seed)).clone()
    }
}
