//! Reading a proof or a maze.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

use crate::proof::Proof;
use crate::record::text;

const START_BYTES: u64 = 64 << 10;

/// The text of a file, or of standard input for `-`. If its start fails `check_start`, the rest is never read.
pub fn read_text(path: &Path, check_start: impl FnOnce(&str) -> Result<()>) -> Result<String> {
    let read = || -> Result<String> {
        let mut source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut start = Vec::new();
        source.by_ref().take(START_BYTES).read_to_end(&mut start)?;
        check_start(&text::decode(start.clone()))?;
        Ok(text::decode(text::read_all(start.as_slice().chain(source))?))
    };
    read().with_context(|| path.display().to_string())
}

pub fn read_proof(path: &Path) -> Result<Proof> {
    let text = read_text(path, |start| Ok(Proof::check_start(start)?))?;
    text.parse().with_context(|| path.display().to_string())
}
