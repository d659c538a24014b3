//! Weights of format versions 1 to 3, and the `untrained` table.
//!
//! The eval and each logit are the sum of a linear table and, if there is one, a network. Both are computed afresh for
//! each position, in plain code that gives exactly the numbers that these weights were trained to give.

mod file;
mod network;
mod segments;
mod table;

use super::{Logit, Outputs, Score};
use crate::grid::Cell;
use crate::threats::Board;
use network::Network;
use table::Table;

pub struct LineSums {
    table: Table,
    network: Option<Network>,
    /// Of the numbers as they were stored. Self-play journals name their weights by it.
    pub fingerprint: u32,
}

impl LineSums {
    pub fn untrained() -> Self {
        let table = Table::untrained();
        let numbers = [&table.entries[..], &table.tempo, &table.nearness].concat();
        Self { table, network: None, fingerprint: crc32fast::hash(bytemuck::cast_slice(&numbers)) }
    }

    pub(super) fn decode(version: u32, body: &[u8]) -> Result<Self, super::DecodeError> {
        let (table, network, fingerprint) = file::decode(version, body)?;
        Ok(Self { table, network, fingerprint })
    }

    pub(super) fn outputs<const WORDS: usize>(&self, board: &Board<WORDS>) -> Outputs {
        let (points, uncertainty, draw_logit) =
            self.network.as_ref().map(|network| network.outputs(board)).unwrap_or_default();
        Outputs { eval: Score::estimate(self.table.points(board) + points), uncertainty, draw_logit }
    }

    pub fn policy<const WORDS: usize>(&self, board: &Board<WORDS>, cells: &[Cell], logits: &mut [Logit]) {
        let of_network = self.network.as_ref().map(|network| network.policy(board));
        for (&cell, logit) in cells.iter().zip(logits) {
            *logit = self.table.logit(board, cell) + of_network.as_ref().map_or(0, |logit| logit(cell));
        }
    }
}
