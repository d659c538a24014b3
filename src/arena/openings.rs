//! The position from which each round starts.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::schedule::derive_seed;
use super::stored::{as_point_lists, as_text};
use super::{MatchSettings, SettingsError};
use crate::game::opening::{Opening, OpeningRule};
use crate::game::{Position, Rule};
use crate::grid::{Point, Size};
use crate::preparation::balanced_opening;

/// Games are handed out in order, so only the latest rounds are asked for again.
const ROUNDS_KEPT: usize = 16;

/// How the games of a match begin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Openings {
    /// From roughly even positions, which follow from the seed and the release of Fivefold.
    Balanced,
    /// From each of these lists of moves in turn, starting again after the last.
    Listed(#[serde(with = "as_point_lists")] Vec<Vec<Point>>),
    /// The engines place the first stones and choose their colours, by this rule.
    #[serde(untagged)]
    Rule(#[serde(with = "as_text")] OpeningRule),
}

impl Openings {
    /// As many from `list` as `games` games need, shuffled first if there is a seed.
    pub fn from_list(mut list: Vec<Vec<Point>>, games: u64, shuffle_seed: Option<u64>) -> Self {
        if let Some(seed) = shuffle_seed {
            list.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
        list.truncate(usize::try_from(games.div_ceil(2)).unwrap_or(usize::MAX));
        Self::Listed(list)
    }

    /// The opening rule, if the engines open by one.
    pub fn rule(&self) -> Option<OpeningRule> {
        if let Self::Rule(rule) = *self { Some(rule) } else { None }
    }

    /// Gomocup has words for swap2, and Yixin-Board for Soosyrv-8. The other opening rules need UCI.
    pub fn suit_gomocup(&self) -> bool {
        self.rule().is_none_or(|rule| matches!(rule, OpeningRule::Swap2 | OpeningRule::Soosyrv))
    }

    /// How many games two engines can play before an opening comes round again.
    pub(super) fn distinct_games(&self) -> Option<u64> {
        if let Self::Listed(list) = self { Some(2 * list.len() as u64) } else { None }
    }

    pub(super) fn check(&self, size: Size, rule: Rule) -> Result<(), SettingsError> {
        self.rule().map(|opening_rule| Opening::new(opening_rule, size, rule)).transpose()?;
        let Self::Listed(list) = self else { return Ok(()) };
        let is_playable = |moves: &[Point]| {
            Position::from_moves(size, rule, moves).is_ok_and(|start| start.outcome().is_none())
        };
        match list.iter().position(|moves| !is_playable(moves)) {
            Some(index) => Err(SettingsError::Opening(index + 1)),
            None if list.is_empty() => Err(SettingsError::NoOpenings),
            None => Ok(()),
        }
    }
}

/// By round, the balanced openings of the games that a match had when it was resumed. Another release would make other
/// openings from the same seed, and all the games of a round must start alike.
pub(super) type SavedOpenings = BTreeMap<u64, Vec<Point>>;

/// Makes each balanced opening when it is first needed, and once for all the games of its round.
pub(super) struct OpeningSource<'a> {
    settings: &'a MatchSettings,
    saved: &'a SavedOpenings,
    recent: Mutex<BTreeMap<u64, Arc<OnceLock<Vec<Point>>>>>,
}

impl<'a> OpeningSource<'a> {
    pub fn new(settings: &'a MatchSettings, saved: &'a SavedOpenings) -> Self {
        Self { settings, saved, recent: Mutex::default() }
    }

    pub fn position(&self, round: u64) -> Position {
        let moves = match &self.settings.openings {
            Openings::Balanced => self.saved.get(&round).cloned().unwrap_or_else(|| self.balanced(round)),
            Openings::Listed(list) => list[(round % list.len() as u64) as usize].clone(),
            Openings::Rule(_) => Vec::new(),
        };
        Position::from_moves(self.settings.size, self.settings.rule, &moves)
            .expect("the settings were checked")
    }

    fn balanced(&self, round: u64) -> Vec<Point> {
        let slot = {
            let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
            if recent.len() > ROUNDS_KEPT {
                recent.pop_first();
            }
            Arc::clone(recent.entry(round).or_default())
        };
        let MatchSettings { size, rule, seed, .. } = *self.settings;
        slot.get_or_init(|| balanced_opening(size, rule, derive_seed(seed, round))).clone()
    }
}
