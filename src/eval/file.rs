//! The weights file.
//!
//! It is [sealed](crate::store::seal). Its body is the table's numbers and then the network's, if there is one.
//! Each is a zigzag varint, and a zero is followed by the count of further zeros.

use super::network::{BANK, CHANNELS, FEATURES, HIDDEN, Network};
use super::table::Table;
use crate::store::{Format, SealError, Unsealed, seal, unseal};

const FORMAT: Format = Format { name: "weights file", magic: *b"5FOLDWTS", version: 2 };

pub struct Contents {
    pub table: Box<Table<i16>>,
    pub network: Option<Box<Network<i16>>>,
    /// Of the numbers as they were stored, so that no release changes it.
    pub fingerprint: u32,
}

pub fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a [i16]>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    parts.into_iter().for_each(|part| hasher.update(bytemuck::cast_slice(part)));
    hasher.finalize()
}

pub fn encode<'a>(parts: impl Iterator<Item = &'a [i16]>) -> Vec<u8> {
    let mut body = Vec::new();
    for run in parts.flat_map(|part| part.chunk_by(|&a, &b| a == 0 && b == 0)) {
        write_varint(&mut body, u32::from(((run[0] << 1) ^ (run[0] >> 15)) as u16));
        if run[0] == 0 {
            write_varint(&mut body, run.len() as u32 - 1);
        }
    }
    seal(FORMAT, &body)
}

pub fn decode(bytes: &[u8]) -> Result<Contents, SealError> {
    read_body(unseal(FORMAT, bytes)?).ok_or(SealError::Damaged(FORMAT.name))
}

fn read_body(Unsealed { version, mut body }: Unsealed<'_>) -> Option<Contents> {
    let (mut table, mut network): (Box<Table<i16>>, Option<Box<Network<i16>>>) =
        (bytemuck::zeroed_box(), None);
    let mut stored = Vec::new();
    for part in table.parts_mut() {
        stored.push(read_part(&mut body, part, WHOLE)?);
    }
    if !body.is_empty() {
        let parts = network.insert(bytemuck::zeroed_box()).parts_mut();
        for (part, corner) in parts.into_iter().zip(CORNERS_IN_VERSION_1) {
            stored.push(read_part(&mut body, part, if version < 2 { corner } else { WHOLE })?);
        }
    }
    body.is_empty().then(|| Contents {
        table,
        network,
        fingerprint: fingerprint(stored.iter().map(Vec::as_slice)),
    })
}

/// The rows and columns of each matrix in a part, and how many of the first of each a file holds. The rest are zeros.
#[derive(Clone, Copy)]
struct Corner {
    whole: [usize; 2],
    stored: [usize; 2],
}

const WHOLE: Corner = Corner { whole: [1, 1], stored: [1, 1] };

/// Version 1 had one bank of channels, no lines, and layers of 32. With zeros for the rest, it plays exactly as it did.
const CORNERS_IN_VERSION_1: [Corner; 12] = {
    const fn layer(inputs: usize, outputs: usize) -> [Corner; 2] {
        [
            Corner { whole: [inputs, outputs], stored: [32, 32] },
            Corner { whole: [1, outputs], stored: [1, 32] },
        ]
    }
    let channels = Corner { whole: [1, CHANNELS], stored: [1, BANK] };
    let ([hidden, units], [second, _]) = (layer(FEATURES, HIDDEN), layer(HIDDEN, HIDDEN));
    let [query, query_biases] = layer(HIDDEN, FEATURES);
    [channels, channels, hidden, units, units, units, second, units, units, query, query_biases, hidden]
};

/// Returns the numbers as they were stored.
fn read_part(bytes: &mut &[u8], part: &mut [i16], Corner { whole, stored }: Corner) -> Option<Vec<i16>> {
    let count = part.len() / (whole[0] * whole[1]) * stored[0] * stored[1];
    let (mut numbers, mut filled) = (vec![0; count], 0);
    while filled < count {
        let zigzag = u16::try_from(read_varint(bytes)?).ok()?;
        numbers[filled] = (zigzag >> 1) as i16 ^ -((zigzag & 1) as i16);
        filled += 1 + if zigzag == 0 { read_varint(bytes)? as usize } else { 0 };
    }
    let rows =
        part.chunks_mut(whole[0] * whole[1]).flat_map(|matrix| matrix.chunks_mut(whole[1]).take(stored[0]));
    rows.flat_map(|row| &mut row[..stored[1]]).zip(&numbers).for_each(|(place, &number)| *place = number);
    (filled == count).then_some(numbers)
}

/// Seven bits a byte, lowest first. The top bit says that more follow.
fn write_varint(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_varint(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in [0, 7, 14] {
        let byte = *bytes.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
