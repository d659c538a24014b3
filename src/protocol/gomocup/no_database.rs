//! The database of a build without the `study` feature, which is always off and empty.

use super::board::{Board, Pair};
use super::command::EMPTY_DATABASE;
use super::query::{FileAction, Query};
use crate::engine::Limits;
use crate::game::Position;
use crate::grid::Point;
use crate::protocol::output::Output;
use crate::protocol::player::Decision;
use crate::protocol::refusal::Refusal;

pub struct Database(Output);

impl Database {
    pub fn new(output: Output) -> Self {
        Self(output)
    }

    pub fn switch(&mut self, _: bool) {}

    pub fn set_read_only(&mut self, _: bool) {}

    pub fn save(&mut self) {}

    pub fn answer(&mut self, query: Query, _: Result<Board, Refusal>, _: &[Pair]) -> Result<(), Refusal> {
        EMPTY_DATABASE.iter().filter(|_| query.lists_moves()).for_each(|line| self.0.line(line));
        Ok(())
    }

    pub fn use_file(&mut self, _: FileAction, _: &str, _: Result<Board, Refusal>) {
        self.0.message("this build has no database");
    }

    pub fn decide(
        &mut self,
        _: &Position,
        limits: Limits,
        think: impl FnOnce(Limits) -> Result<Decision, Refusal>,
    ) -> Result<Point, Refusal> {
        Ok(think(limits)?.point)
    }
}
