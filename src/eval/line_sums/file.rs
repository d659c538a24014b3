//! The body of a weights file of versions 1 to 3.
//!
//! Version 3 starts with the architecture's name and its dimensions, each after a varint for its length. The table's
//! numbers follow, and then the network's. Each is a zigzag varint, and a zero is followed by the count of further zeros.

use super::network::{BANK, Dimensions, Network};
use super::segments::SEGMENT_ROWS;
use super::table::Table;
use crate::eval::file::{DAMAGED, DecodeError};
use crate::eval::role::{Role, THREAT_BUCKETS};
use crate::eval::window::WINDOWS;

/// The dimensions that each version has.
const VERSIONS: [[usize; 6]; 3] = [[16, 0, 32, 0, 0, 0], [32, 16, 64, 0, 0, 0], [32, 16, 64, 1, 2, 32]];

/// The table, the network if there is one, and a checksum of their numbers.
pub fn decode(version: u32, body: &[u8]) -> Result<(Table, Option<Network>, u32), DecodeError> {
    let dimensions = *VERSIONS.get((version as usize).wrapping_sub(1)).ok_or(DAMAGED)?;
    let mut reader = Reader { bytes: body, hasher: crc32fast::Hasher::new() };
    if version == 3 {
        let (architecture, named) = reader.header().ok_or(DAMAGED)?;
        if !(architecture == "line-sums" && named == dimensions
            || architecture == "table" && named.is_empty())
        {
            return Err(DecodeError::Unsupported { architecture, dimensions: named });
        }
    }
    let [Some(entries), Some(tempo), Some(nearness)] = Table::LENGTHS.map(|length| reader.numbers(length))
    else {
        return Err(DAMAGED);
    };
    let network =
        (!reader.bytes.is_empty()).then(|| reader.network(dimensions).ok_or(DAMAGED)).transpose()?;
    let contents = (Table { entries, tempo, nearness }, network, reader.hasher.finalize());
    reader.bytes.is_empty().then_some(contents).ok_or(DAMAGED)
}

struct Reader<'a> {
    bytes: &'a [u8],
    hasher: crc32fast::Hasher,
}

impl Reader<'_> {
    fn header(&mut self) -> Option<(String, Vec<usize>)> {
        let length = self.varint()?;
        let architecture = str::from_utf8(self.bytes.split_off(..length)?).ok()?.to_owned();
        Some((architecture, (0..self.varint()?).map(|_| self.varint()).collect::<Option<_>>()?))
    }

    fn network(
        &mut self,
        [channels, line_channels, units, draws, swings, segment_channels]: [usize; 6],
    ) -> Option<Network> {
        let features = 2 * (channels + line_channels);
        let inputs = features + 2 * segment_channels;
        Some(Network {
            dimensions: Dimensions { banks: channels / BANK, has_lines: line_channels > 0, units },
            windows: self.numbers(WINDOWS * channels)?,
            thresholds: self.numbers(channels)?,
            hidden: self.numbers(inputs * units)?,
            hidden_biases: self.numbers(units)?,
            role_biases: self.numbers(Role::COUNT * units)?,
            threat_biases: self.numbers(THREAT_BUCKETS * units)?,
            second: self.numbers(units * units)?,
            second_biases: self.numbers(units)?,
            eval: self.numbers(units)?,
            query: self.numbers(units * features)?,
            query_biases: self.numbers(features)?,
            role_hidden: self.numbers(Role::COUNT * inputs * units)?,
            draw: self.numbers(draws * units)?,
            draw_bias: self.numbers(draws)?,
            swings: self.numbers(swings * units)?,
            swing_biases: self.numbers(swings)?,
            segments: self.numbers(2 * SEGMENT_ROWS * segment_channels)?,
        })
    }

    fn numbers(&mut self, count: usize) -> Option<Vec<i16>> {
        let (mut numbers, mut filled) = (vec![0; count], 0);
        while filled < count {
            let zigzag = u16::try_from(self.varint()?).ok()?;
            numbers[filled] = (zigzag >> 1) as i16 ^ -((zigzag & 1) as i16);
            filled += 1 + if zigzag == 0 { self.varint()? } else { 0 };
        }
        self.hasher.update(bytemuck::cast_slice(&numbers));
        (filled == count).then_some(numbers)
    }

    /// Seven bits a byte, lowest first. The top bit says that more follow.
    fn varint(&mut self) -> Option<usize> {
        let mut number = 0;
        for shift in [0, 7, 14] {
            let byte = *self.bytes.split_off_first()?;
            number |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}
