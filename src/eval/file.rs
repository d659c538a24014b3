//! The weights file: [sealed](crate::store::seal) [tensors](super::tensors). Versions 1 to 3 hold a `line-sums` network.

use thiserror::Error;

use super::tensors::{self, Tensors};
use crate::store::{Format, SealError, seal};

pub const FORMAT: Format = Format { name: "weights file", magic: *b"5FOLDWTS", version: 4 };
pub const DAMAGED: DecodeError = DecodeError::File(SealError::Damaged(FORMAT.name));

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
    /// The tensor of this name is missing, is unknown, or has another shape than this release's network needs.
    #[error("these weights are for another network than this Fivefold's: the tensor {0:?} does not fit")]
    Tensor(String),
}

pub fn encode(tensors: &Tensors) -> Vec<u8> {
    seal(FORMAT, &tensors::encode(tensors))
}
