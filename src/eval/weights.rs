//! Everything that evaluation has learned.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use thiserror::Error;

use super::file::{self, DAMAGED, DecodeError, FORMAT};
use super::line_sums::LineSums;
use super::nnue::Network;
use super::tensors::{self, Tensors};
use crate::store::{Unsealed, unseal};

static EMBEDDED_FILE: &[u8] = include_bytes!("../../assets/default.weights");

/// Several times what the numbers can take. Reading stops here, and the checksum then fails.
const LARGEST_FILE: u64 = 8 << 20;
/// The same in every release, so that self-play with the embedded weights resumes after an upgrade.
const EMBEDDED_FINGERPRINT: u32 = 0x434a_2b2d;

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
    pub(super) model: Model,
    fingerprint: u32,
    revision: u32,
}

pub(super) enum Model {
    Nnue(Box<Network>),
    LineSums(Box<LineSums>),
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
            let weights = Weights::decode(EMBEDDED_FILE);
            let weights = weights.expect("the embedded weights are intact");
            Arc::new(Weights { fingerprint: EMBEDDED_FINGERPRINT, revision: weights.fingerprint, ..weights })
        });
        Arc::clone(&EMBEDDED)
    }

    #[doc(hidden)]
    pub fn untrained() -> Self {
        Self::of_line_sums(LineSums::untrained())
    }

    fn of_line_sums(network: LineSums) -> Self {
        Self { fingerprint: network.fingerprint, model: Model::LineSums(Box::new(network)), revision: 0 }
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
        Self::decode(&read(path)?).map_err(|error| WeightsError::Invalid(path.to_owned(), error))
    }

    /// The tensors of `embedded` or of a file, to train them further. Weights before format version 4 have none.
    #[doc(hidden)]
    pub fn tensors_named(name: &Path) -> Result<Option<Tensors>, WeightsError> {
        let bytes = match name.to_str() {
            Some("embedded") => EMBEDDED_FILE.to_vec(),
            Some("untrained") => return Ok(None),
            _ => read(name)?,
        };
        Self::decode(&bytes).map_err(|error| WeightsError::Invalid(name.to_owned(), error))?;
        Ok(unseal(FORMAT, &bytes).ok().and_then(|file| tensors::decode(file.body)))
    }

    /// Tells one choice of weights from another. For all but the embedded ones, it is a checksum of the numbers.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// Tells apart the embedded weights of different releases, which share a fingerprint. It is 0 for any file.
    #[doc(hidden)]
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The contents of a weights file with these tensors.
    #[doc(hidden)]
    pub fn encode(tensors: &Tensors) -> Vec<u8> {
        file::encode(tensors)
    }

    /// Reads the contents of a weights file.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let Unsealed { version, body } = unseal(FORMAT, bytes)?;
        if version < FORMAT.version {
            return LineSums::decode(version, body).map(Self::of_line_sums);
        }
        let network = Network::new(&tensors::decode(body).ok_or(DAMAGED)?)?;
        Ok(Self { model: Model::Nnue(Box::new(network)), fingerprint: crc32fast::hash(body), revision: 0 })
    }
}

fn read(path: &Path) -> Result<Vec<u8>, WeightsError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| WeightsError::Unreadable(path.to_owned(), error))
}
