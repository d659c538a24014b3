//! Options that mean the same in every command.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crate::eval::{Weights, WeightsError};
use crate::game::Rule;
use crate::grid::Size;
use crate::record::Encoding;
use crate::search::threads_that_fit;

/// The address space that a pool's thread should find, for its stack and an engine of its own.
const BYTES_PER_WORKER: usize = 32 << 20;

/// The game to play. Each is optional so that a game file can supply it.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct BoardOptions {
    /// freestyle, standard, renju, caro or caro-overline [default: freestyle]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// A side from 5 to 22, or WIDTHxHEIGHT [default: 15]
    #[arg(long)]
    pub size: Option<Size>,
}

impl BoardOptions {
    pub fn rule(self) -> Rule {
        self.rule.unwrap_or_default()
    }

    pub fn size(self) -> Size {
        self.size.unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct ThreadOptions {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadOptions {
    /// With another default.
    pub fn or(self, threads: Option<u16>) -> Self {
        Self { threads: self.threads.or(threads) }
    }

    pub fn count(self) -> usize {
        self.threads.map_or_else(|| thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }

    pub fn pool(self) -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
        rayon::ThreadPoolBuilder::new().num_threads(threads_that_fit(self.count(), BYTES_PER_WORKER)).build()
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct WeightsOptions {
    /// A file made by `fivefold train`, or the word `untrained` [default: the embedded weights]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl WeightsOptions {
    pub fn file(&self) -> Option<&Path> {
        self.weights.as_deref()
    }

    pub fn load(&self) -> Result<Arc<Weights>, WeightsError> {
        self.weights.as_deref().map_or_else(|| Ok(Weights::embedded()), Weights::named)
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct LibraryOptions {
    /// The encoding of a .lib file's text. RenLib expects that of its Windows, like gbk or windows-1251 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    lib_encoding: Option<Encoding>,
}

impl LibraryOptions {
    pub fn encoding(self) -> Encoding {
        self.lib_encoding.unwrap_or(Encoding::UTF_8)
    }
}

/// Reads a time such as `500ms`, `2s` or `1h`.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text).map_err(|_| "write a time with its unit, like 500ms, 2s or 1h".to_owned())
}

/// Reads an amount of memory such as `64MiB`, `2G` or `350MB`, as bytes.
pub fn parse_bytes(text: &str) -> Result<u64, String> {
    let bytes = text.parse::<bytesize::ByteSize>();
    bytes.map(|bytes| bytes.as_u64()).map_err(|_| "write an amount of memory like 64MiB or 2GiB".to_owned())
}
