//! Whole binary files that say what they are and show damage.
//!
//! The layout is an 8-byte magic, a version, the body, and a CRC-32 of all that. Numbers are little-endian `u32`.

use thiserror::Error;

/// One of our binary formats.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// What messages call such a file, such as "opening book".
    pub name: &'static str,
    pub magic: [u8; 8],
    /// The version that is written, and the newest that is read.
    pub version: u32,
}

/// The contents of an intact file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsealed<'a> {
    pub version: u32,
    pub body: &'a [u8],
}

/// Why bytes are not the file that they should be. Each variant names that kind of file.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum SealError {
    /// They are some other kind of file.
    #[error("this is not a Fivefold {0}")]
    Foreign(&'static str),
    /// They are damaged or cut short.
    #[error("this {0} is damaged or cut short")]
    Damaged(&'static str),
    /// A later release wrote them.
    #[error("this {name} has format version {version}, which needs a newer Fivefold")]
    TooNew {
        /// The kind of file.
        name: &'static str,
        /// The version of its format.
        version: u32,
    },
}

/// Wraps `body` as a file of `format`.
pub fn seal(format: Format, body: &[u8]) -> Vec<u8> {
    let mut bytes = [&format.magic[..], &format.version.to_le_bytes(), body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Checks a file that [`seal`] made, in this version of `format` or an older one.
pub fn unseal(format: Format, bytes: &[u8]) -> Result<Unsealed<'_>, SealError> {
    let name = format.name;
    let rest = bytes.strip_prefix(&format.magic).ok_or(SealError::Foreign(name))?;
    let (&version, rest) = rest.split_first_chunk().ok_or(SealError::Damaged(name))?;
    let (body, checksum) = rest.split_last_chunk::<4>().ok_or(SealError::Damaged(name))?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() != *checksum {
        return Err(SealError::Damaged(name));
    }
    match u32::from_le_bytes(version) {
        version if version > format.version => Err(SealError::TooNew { name, version }),
        version => Ok(Unsealed { version, body }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: Format = Format { name: "book", magic: *b"TESTBOOK", version: 1 };
    const NEW: Format = Format { version: 2, ..OLD };

    #[test]
    fn older_versions_open_and_newer_do_not() {
        assert_eq!(unseal(NEW, &seal(OLD, b"body")), Ok(Unsealed { version: 1, body: b"body" }));
        assert_eq!(unseal(OLD, &seal(NEW, b"body")), Err(SealError::TooNew { name: "book", version: 2 }));
    }

    #[test]
    fn every_cut_and_flip_is_noticed() {
        let bytes = seal(OLD, b"body");
        for at in 0..bytes.len() {
            let expected = Err(if at < 8 { SealError::Foreign("book") } else { SealError::Damaged("book") });
            let mut flipped = bytes.clone();
            flipped[at] ^= 4;
            assert_eq!(unseal(OLD, &flipped), expected);
            assert_eq!(unseal(OLD, &bytes[..at]), expected);
        }
    }
}
