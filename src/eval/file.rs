//! The weights file.
//!
//! It is [sealed](crate::store::seal). Its body names the architecture and lists its dimensions, each after a varint
//! for its length. The table's numbers follow, and then the network's. Each is a zigzag varint, and a zero is followed by
//! the count of further zeros. Versions 1 and 2 start with the numbers.

use thiserror::Error;

use super::network::{ARCHITECTURE, Corner, Dimensions, Network};
use super::table::Table;
use crate::store::{Format, SealError, Unsealed, seal, unseal};

const FORMAT: Format = Format { name: "weights file", magic: *b"5FOLDWTS", version: 3 };
const DAMAGED: DecodeError = DecodeError::File(SealError::Damaged(FORMAT.name));
/// The architecture of weights without a network. It has no dimensions.
const TABLE_ALONE: &str = "table";

/// Why bytes are no weights that this release can use.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeError {
    /// They are another kind of file, are damaged, or have a newer format.
    #[error(transparent)]
    File(#[from] SealError),
    /// They are for a network that this release does not have.
    #[error(
        "these weights are for a {architecture:?} network of dimensions {dimensions:?}, which needs another Fivefold"
    )]
    Unsupported {
        /// The name that the file gives.
        architecture: String,
        /// The sizes that it gives.
        dimensions: Vec<usize>,
    },
}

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

pub fn encode<'a>(has_network: bool, parts: impl Iterator<Item = &'a [i16]>) -> Vec<u8> {
    let mut body = if has_network {
        header(ARCHITECTURE, &Dimensions::ENGINE.to_list())
    } else {
        header(TABLE_ALONE, &[])
    };
    for run in parts.flat_map(|part| part.chunk_by(|&a, &b| a == 0 && b == 0)) {
        write_varint(&mut body, u32::from(((run[0] << 1) ^ (run[0] >> 15)) as u16));
        if run[0] == 0 {
            write_varint(&mut body, run.len() as u32 - 1);
        }
    }
    seal(FORMAT, &body)
}

fn header(architecture: &str, dimensions: &[usize]) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_varint(&mut bytes, architecture.len() as u32);
    bytes.extend(architecture.as_bytes());
    write_varint(&mut bytes, dimensions.len() as u32);
    dimensions.iter().for_each(|&dimension| write_varint(&mut bytes, dimension as u32));
    bytes
}

pub fn decode(bytes: &[u8]) -> Result<Contents, DecodeError> {
    let Unsealed { version, mut body } = unseal(FORMAT, bytes)?;
    let named = if version >= 3 { Some(read_dimensions(&mut body)?) } else { None };
    let (mut table, mut network): (Box<Table<i16>>, Option<Box<Network<i16>>>) =
        (bytemuck::zeroed_box(), None);
    let mut stored = Vec::new();
    for part in table.parts_mut() {
        stored.push(read_part(&mut body, part, Corner::WHOLE).ok_or(DAMAGED)?);
    }
    let implied = if version < 2 { Dimensions::VERSION_1 } else { Dimensions::VERSION_2 };
    if let Some(dimensions) = named.unwrap_or((!body.is_empty()).then_some(implied)) {
        let parts = network.insert(bytemuck::zeroed_box()).parts_mut();
        for (part, corner) in parts.into_iter().zip(dimensions.corners()) {
            stored.push(read_part(&mut body, part, corner).ok_or(DAMAGED)?);
        }
    }
    let fingerprint = fingerprint(stored.iter().map(Vec::as_slice));
    body.is_empty().then_some(Contents { table, network, fingerprint }).ok_or(DAMAGED)
}

/// Those of the network, if the header names one.
fn read_dimensions(bytes: &mut &[u8]) -> Result<Option<Dimensions>, DecodeError> {
    let (architecture, dimensions) = read_header(bytes).ok_or(DAMAGED)?;
    match (architecture.as_str(), Dimensions::from_list(&dimensions)) {
        (TABLE_ALONE, _) if dimensions.is_empty() => Ok(None),
        (ARCHITECTURE, Some(dimensions)) => Ok(Some(dimensions)),
        _ => Err(DecodeError::Unsupported { architecture, dimensions }),
    }
}

fn read_header(bytes: &mut &[u8]) -> Option<(String, Vec<usize>)> {
    const LONGEST: usize = 64;
    let read_length =
        |bytes: &mut &[u8]| Some(read_varint(bytes)? as usize).filter(|&length| length <= LONGEST);
    let length = read_length(bytes)?;
    let architecture = str::from_utf8(bytes.split_off(..length)?).ok()?.to_owned();
    let dimensions = (0..read_length(bytes)?).map(|_| Some(read_varint(bytes)? as usize));
    Some((architecture, dimensions.collect::<Option<_>>()?))
}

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

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, any, prop_assert, prop_assert_eq, proptest};
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::eval::Weights;
    use crate::eval::network::HIDDEN;

    /// Zeros, with these numbers in these places of these parts.
    fn sparse(numbers: &[(Index, Index, i16)]) -> Weights {
        let (mut table, mut network): (Box<Table<i16>>, Box<Network<i16>>) =
            (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        let mut parts: Vec<_> = table.parts_mut().into_iter().chain(network.parts_mut()).collect();
        for (part, place, number) in numbers {
            let part = part.index(parts.len());
            let place = place.index(parts[part].len());
            parts[part][place] = *number;
        }
        Weights::new(table, Some(network))
    }

    fn numbers(contents: &Contents) -> impl Iterator<Item = &[i16]> {
        contents
            .table
            .parts()
            .into_iter()
            .chain(contents.network.as_deref().into_iter().flat_map(Network::parts))
    }

    fn table_and(header: Vec<u8>, rest: &[u8]) -> Vec<u8> {
        let table = Weights::untrained().encode();
        let numbers = &unseal(FORMAT, &table).unwrap().body[super::header(TABLE_ALONE, &[]).len()..];
        seal(FORMAT, &[&header, numbers, rest].concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_number_is_kept_and_every_cut_or_flip_is_refused(
            written in any::<Vec<(Index, Index, i16)>>(),
            at in any::<Index>(),
            bit in 0..8_u8,
        ) {
            let weights = sparse(&written);
            let mut bytes = weights.encode();
            let contents = decode(&bytes).unwrap();
            prop_assert!(numbers(&contents).eq(weights.parts()));
            prop_assert_eq!(contents.fingerprint, weights.fingerprint());

            // A checksum that fits does not excuse numbers that are missing.
            let body = unseal(FORMAT, &bytes).unwrap().body;
            prop_assert_eq!(decode(&seal(FORMAT, &body[..at.index(body.len())])).err(), Some(DAMAGED));
            *at.get_mut(&mut bytes[..]) ^= 1_u8 << bit;
            prop_assert!(decode(&bytes).is_err());
        }
    }

    #[test]
    fn a_narrower_network_is_widened_with_zeros() {
        let list = [16, 0, 3, 1];
        let network: Box<Network<i16>> = bytemuck::zeroed_box();
        let stored = |(part, Corner { whole, stored }): (&[i16], Corner)| {
            part.len() / (whole[0] * whole[1]) * stored[0] * stored[1]
        };
        let count =
            network.parts().into_iter().zip(Dimensions::from_list(&list).unwrap().corners()).map(stored);
        let ones = vec![2; count.sum()];
        let network = decode(&table_and(header(ARCHITECTURE, &list), &ones)).unwrap().network.unwrap();
        let first_three: [i16; HIDDEN] = std::array::from_fn(|unit| i16::from(unit < 3));
        assert_eq!([network.draw, network.hidden.weights[31]], [first_three; 2]);
        assert_eq!((network.hidden.weights[32], network.draw_bias), ([0; HIDDEN], [1]));
    }

    #[test]
    fn an_unknown_network_is_refused_by_name() {
        for (architecture, list) in [("resnet", [32, 16, 64, 1]), (ARCHITECTURE, [64, 16, 64, 1])] {
            let message = decode(&table_and(header(architecture, &list), &[])).err().unwrap().to_string();
            assert!(message.contains(architecture) && message.contains(&format!("{list:?}")), "{message}");
        }
    }
}
