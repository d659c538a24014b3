//! Everything that evaluation has learned, and its file.
//!
//! The file is [sealed](crate::store::seal). Its body is the table's numbers and then the network's, if there is
//! one. Each is a zigzag varint, and a zero is followed by the count of further zeros.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use thiserror::Error;

use super::accumulator::Embedding;
use super::head::Head;
use super::network::Network;
use super::table::{NearnessMap, Table, Worth};
use crate::store::{Format, SealError, seal, unseal};
use crate::threats::Combo;

const FORMAT: Format = Format { name: "weights file", magic: *b"5FOLDWTS", version: 1 };
/// Several times what the numbers can take. Reading stops here, and the checksum then fails.
const LARGEST_FILE: u64 = 8 << 20;

pub struct Weights {
    pub(super) table: Box<Table<i16>>,
    network: Option<Box<Network<i16>>>,
    /// The same numbers again, in the forms that are quickest to read.
    pub(super) worths: Vec<[Worth; Combo::INDEX_LIMIT]>,
    pub(super) nearness: [NearnessMap; 2],
    pub(super) stages: Option<Box<(Embedding, Head)>>,
    fingerprint: u32,
}

#[derive(Debug, Error)]
pub enum WeightsError {
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("{0}: {1}")]
    Invalid(PathBuf, SealError),
}

impl Weights {
    /// The weights that the engine plays with unless it is given others.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            let weights = Weights::decode(include_bytes!("../../assets/default.weights"));
            Arc::new(weights.expect("the embedded weights are intact"))
        });
        Arc::clone(&EMBEDDED)
    }

    pub fn untrained() -> Self {
        Self::new(Table::untrained(), None)
    }

    pub fn new(table: Box<Table<i16>>, network: Option<Box<Network<i16>>>) -> Self {
        let mut hasher = crc32fast::Hasher::new();
        parts(&table, network.as_deref()).for_each(|part| hasher.update(bytemuck::cast_slice(part)));
        Self {
            worths: table.entries.iter().map(|entries| entries.map(Worth::of)).collect(),
            nearness: table.nearness.each_ref().map(NearnessMap::new),
            stages: network.as_deref().map(|network| Box::new((Embedding::new(network), Head::new(network)))),
            table,
            network,
            fingerprint: hasher.finalize(),
        }
    }

    /// The weights that a user asks for: `embedded`, `untrained`, or else a file.
    pub fn named(name: &Path) -> Result<Arc<Self>, WeightsError> {
        match name.to_str() {
            Some("embedded") => Ok(Self::embedded()),
            Some("untrained") => Ok(Arc::new(Self::untrained())),
            _ => Self::load(name).map(Arc::new),
        }
    }

    pub fn load(path: &Path) -> Result<Self, WeightsError> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes));
        read.map_err(|error| WeightsError::Unreadable(path.to_owned(), error))?;
        Self::decode(&bytes).map_err(|error| WeightsError::Invalid(path.to_owned(), error))
    }

    /// A checksum of the numbers, which tells one set of weights from another.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    pub fn has_network(&self) -> bool {
        self.network.is_some()
    }

    /// Every number, in the order of the file.
    pub fn parts(&self) -> impl Iterator<Item = &[i16]> {
        parts(&self.table, self.network.as_deref())
    }

    /// The contents of a weights file.
    pub fn encode(&self) -> Vec<u8> {
        let mut body = Vec::new();
        for run in self.parts().flat_map(|part| part.chunk_by(|&a, &b| a == 0 && b == 0)) {
            write_varint(&mut body, u32::from(((run[0] << 1) ^ (run[0] >> 15)) as u16));
            if run[0] == 0 {
                write_varint(&mut body, run.len() as u32 - 1);
            }
        }
        seal(FORMAT, &body)
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, SealError> {
        let mut body = unseal(FORMAT, bytes)?.body;
        let damaged = SealError::Damaged(FORMAT.name);
        let mut table: Box<Table<i16>> = bytemuck::zeroed_box();
        table
            .parts_mut()
            .into_iter()
            .try_for_each(|part| read_part(&mut body, part))
            .ok_or(damaged.clone())?;
        if body.is_empty() {
            return Ok(Self::new(table, None));
        }
        let mut network: Box<Network<i16>> = bytemuck::zeroed_box();
        let read = network.parts_mut().into_iter().try_for_each(|part| read_part(&mut body, part));
        read.filter(|()| body.is_empty()).ok_or(damaged)?;
        Ok(Self::new(table, Some(network)))
    }
}

fn parts<'a>(table: &'a Table<i16>, network: Option<&'a Network<i16>>) -> impl Iterator<Item = &'a [i16]> {
    table.parts().into_iter().chain(network.into_iter().flat_map(Network::parts))
}

/// `part` starts as zeros.
fn read_part(bytes: &mut &[u8], part: &mut [i16]) -> Option<()> {
    let mut filled = 0;
    while filled < part.len() {
        let zigzag = u16::try_from(read_varint(bytes)?).ok()?;
        part[filled] = (zigzag >> 1) as i16 ^ -((zigzag & 1) as i16);
        filled += 1 + if zigzag == 0 { read_varint(bytes)? as usize } else { 0 };
    }
    (filled == part.len()).then_some(())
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
