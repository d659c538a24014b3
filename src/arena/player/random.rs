//! The baseline: any legal move, each as likely as the next.

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{About, Answer, MoveRequest, Player};
use crate::arena::complaints::SentSetting;
use crate::arena::played_game::Failure;
use crate::game::opening::{Action, Opening};
use crate::record::SearchNote;

pub struct RandomMover(Xoshiro256PlusPlus);

impl RandomMover {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn choose(&mut self, opening: &Opening) -> Action {
        *opening.legal_actions().choose(&mut self.0).expect("there is always a choice")
    }
}

impl Player for RandomMover {
    fn new_game(&mut self, seed: u64) -> Result<(), Failure> {
        *self = Self::new(seed);
        Ok(())
    }

    fn about(&mut self) -> Result<Option<About>, Failure> {
        Ok(None)
    }

    fn set_option(&mut self, _: &SentSetting) {}

    fn answer(&mut self, request: MoveRequest) -> Result<Answer, Failure> {
        let action = match request.unfinished_opening() {
            Some(opening) => self.choose(opening),
            None => {
                let mut points: Vec<_> = request.position.empty_points().collect();
                points.shuffle(&mut self.0);
                // In renju every point may be forbidden, and then one of them must still be played.
                let first_legal = points.iter().find(|&&point| request.position.check(point).is_ok());
                Action::Place(*first_legal.unwrap_or(&points[0]))
            }
        };
        Ok(Answer { actions: vec![action], search: SearchNote::default() })
    }
}
