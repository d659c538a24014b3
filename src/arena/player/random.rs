//! The baseline: any legal move, each as likely as the next.

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{About, Answer, MoveRequest, Player};
use crate::arena::complaints::SentSetting;
use crate::arena::played_game::Failure;
use crate::arena::referee::swap2_choices;
use crate::record::SearchNote;

pub struct RandomMover(Xoshiro256PlusPlus);

impl RandomMover {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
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

    fn answer(&mut self, MoveRequest { position, is_swap2, .. }: MoveRequest) -> Result<Answer, Failure> {
        let choices = if is_swap2 { swap2_choices(position.stones().len()) } else { &[1] };
        let count = *choices.choose(&mut self.0).expect("there is always a choice");
        let mut points: Vec<_> = position.empty_points().collect();
        points.shuffle(&mut self.0);
        // In renju every point may be forbidden, and then one of them must still be played.
        let first_legal = points.iter().position(|&point| position.check(point).is_ok()).unwrap_or(0);
        Ok(Answer {
            points: points.into_iter().skip(first_legal).take(count).collect(),
            search: SearchNote::default(),
        })
    }
}
