//! All that a thread learns as it searches, and hands on to the next move of the game.

use std::sync::Mutex;

use super::correction::CorrectionHistory;
use super::history::MoveHistory;

#[derive(Clone)]
pub struct Experience {
    pub moves: MoveHistory,
    pub corrections: CorrectionHistory,
}

#[derive(Default)]
pub struct SavedExperience(Mutex<Option<Experience>>);

impl SavedExperience {
    /// What the last search has left, a little faded.
    pub fn take_aged(&self) -> Experience {
        let Some(mut experience) = self.replace(None) else {
            return Experience { moves: MoveHistory::new(), corrections: CorrectionHistory::new() };
        };
        experience.moves.age();
        experience.corrections.age();
        experience
    }

    pub fn save(&self, experience: Experience) {
        self.replace(Some(experience));
    }

    fn replace(&self, experience: Option<Experience>) -> Option<Experience> {
        std::mem::replace(&mut self.0.lock().expect("a swap cannot panic"), experience)
    }
}
