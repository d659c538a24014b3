//! Everything that evaluation has learned.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use thiserror::Error;

use super::file::{self, Contents, DecodeError};
use super::network::{Network, Prepared};
use super::table::{NearnessMap, Table, Worth};
use crate::threats::Combo;

/// Several times what the numbers can take. Reading stops here, and the checksum then fails.
const LARGEST_FILE: u64 = 8 << 20;
/// The same in every release, so that self-play with the embedded weights resumes after an upgrade.
const EMBEDDED_FINGERPRINT: u32 = 0x434a_2b2d;
/// The checksum of the first embedded weights to be released. Self-play that names no revision was played by them.
const RELEASED_CHECKSUM: u32 = 0x9757_f3b0;

/// What the engine's network has learned: the embedded weights, or those from `fivefold train`.
///
/// ```
/// use std::sync::Arc;
///
/// use fivefold::engine::{Engine, Weights};
///
/// let bytes = std::fs::read("assets/default.weights")?;
/// Engine::new().set_weights(Arc::new(Weights::decode(&bytes)?));
/// assert!(Weights::decode(&bytes[..1000]).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Weights {
    pub(super) table: Box<Table<i16>>,
    network: Option<Box<Network<i16>>>,
    /// The same numbers again, in the forms that are quickest to read.
    pub(super) worths: Vec<[Worth; Combo::INDEX_LIMIT]>,
    pub(super) nearness: [NearnessMap; 2],
    pub(super) prepared: Option<Box<Prepared>>,
    fingerprint: u32,
    revision: u32,
}

/// Why a file of weights cannot be used.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// It cannot be read.
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    /// It holds no intact weights.
    #[error("{0}: {1}")]
    Invalid(PathBuf, DecodeError),
}

impl Weights {
    /// The weights that the engine plays with unless it is given others.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
            let weights = Weights::decode(include_bytes!("../../assets/default.weights"));
            let weights = weights.expect("the embedded weights are intact");
            let revision = if weights.fingerprint == RELEASED_CHECKSUM { 0 } else { weights.fingerprint };
            Arc::new(Weights { fingerprint: EMBEDDED_FINGERPRINT, revision, ..weights })
        });
        Arc::clone(&EMBEDDED)
    }

    #[doc(hidden)]
    pub fn untrained() -> Self {
        Self::new(Table::untrained(), None)
    }

    #[doc(hidden)]
    pub fn new(table: Box<Table<i16>>, network: Option<Box<Network<i16>>>) -> Self {
        let fingerprint = file::fingerprint(parts(&table, network.as_deref()));
        Self::prepare(Contents { table, network, fingerprint })
    }

    fn prepare(Contents { table, network, fingerprint }: Contents) -> Self {
        Self {
            worths: table.entries.iter().map(|entries| entries.map(Worth::of)).collect(),
            nearness: table.nearness.each_ref().map(NearnessMap::new),
            prepared: network.as_deref().map(Prepared::new).map(Box::new),
            table,
            network,
            fingerprint,
            revision: 0,
        }
    }

    /// The weights that a user asks for: `embedded`, `untrained`, or else a file.
    #[doc(hidden)]
    pub fn named(name: &Path) -> Result<Arc<Self>, WeightsError> {
        match name.to_str() {
            Some("embedded") => Ok(Self::embedded()),
            Some("untrained") => Ok(Arc::new(Self::untrained())),
            _ => Self::load(name).map(Arc::new),
        }
    }

    /// Reads a weights file.
    pub fn load(path: &Path) -> Result<Self, WeightsError> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes));
        read.map_err(|error| WeightsError::Unreadable(path.to_owned(), error))?;
        Self::decode(&bytes).map_err(|error| WeightsError::Invalid(path.to_owned(), error))
    }

    /// Tells one choice of weights from another. For all but the embedded ones, it is a checksum of the numbers.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// Tells apart the embedded weights of different releases, which share a fingerprint. It is 0 for the first of them,
    /// and for any file.
    #[doc(hidden)]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    #[doc(hidden)]
    pub fn has_network(&self) -> bool {
        self.network.is_some()
    }

    /// Every number, in the order of the file.
    #[doc(hidden)]
    pub fn parts(&self) -> impl Iterator<Item = &[i16]> {
        parts(&self.table, self.network.as_deref())
    }

    /// The contents of a weights file.
    #[doc(hidden)]
    pub fn encode(&self) -> Vec<u8> {
        file::encode(self.has_network(), self.parts())
    }

    /// Reads the contents of a weights file.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        file::decode(bytes).map(Self::prepare)
    }
}

fn parts<'a>(table: &'a Table<i16>, network: Option<&'a Network<i16>>) -> impl Iterator<Item = &'a [i16]> {
    table.parts().into_iter().chain(network.into_iter().flat_map(Network::parts))
}
