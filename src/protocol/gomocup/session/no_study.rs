//! A build without the `study` feature, whose database is always off and empty.

use super::Session;
use crate::engine::Limits;
use crate::grid::Point;
use crate::protocol::gomocup::board::Board;
use crate::protocol::gomocup::command::{EMPTY_DATABASE, Pair};
use crate::protocol::gomocup::database::{FileAction, Query};
use crate::protocol::player::Decision;
use crate::protocol::refusal::Refusal;

#[derive(Default)]
pub struct Database {}

impl Database {
    pub fn switch(&mut self, _: bool) {}

    pub fn set_read_only(&mut self, _: bool) {}
}

impl Session {
    pub(super) fn query_database(&mut self, query: Query, _: &[Pair]) -> Result<(), Refusal> {
        EMPTY_DATABASE.iter().filter(|_| query.lists_moves()).for_each(|line| self.say(line));
        Ok(())
    }

    pub(super) fn use_database_file(&mut self, _: FileAction, _: &str) {
        self.message("this build has no database");
    }

    pub(super) fn save_database(&mut self) {}

    pub(super) fn decide_with_study(
        &mut self,
        _: &Board,
        limits: Limits,
        think: impl FnOnce(&mut Self, Limits) -> Result<Decision, Refusal>,
    ) -> Result<Point, Refusal> {
        think(self, limits).map(|decision| decision.point)
    }
}
