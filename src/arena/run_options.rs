//! How one run of a match goes about its games.

use std::path::PathBuf;
use std::time::Duration;

use crate::stop::Stop;
use crate::store::Shard;

/// What may differ between the runs of one match.
///
/// ```
/// use fivefold::arena::RunOptions;
///
/// let mut options = RunOptions::default();
/// options.folder = Some("part1".into());
/// options.shard = "1/2".parse()?;
/// options.concurrency = 4;
/// let stop = options.stop.clone(); // for a Ctrl-C handler, or the callback of `Match::play`
/// # Ok::<(), fivefold::arena::ShardError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunOptions {
    /// Where to keep the games, and resume from. It is made if it is missing.
    pub folder: Option<PathBuf>,
    /// How many games to play at once, at first 1.
    pub concurrency: usize,
    /// The share of the games that this run plays, at first all.
    pub shard: Shard,
    /// Each game's protocol log goes in the folder.
    pub log: bool,
    /// Games stay in memory, for [`Match::games`](super::Match::games).
    pub keep_games: bool,
    /// The match goes on although an engine seems to refuse a setting.
    pub allow_refusals: bool,
    /// Abandons the games in progress. The match never sets it.
    pub stop: Stop,
    /// How long after an engine's death the signal that caused it may still reach this process and set `stop`.
    #[doc(hidden)]
    pub signal_delay: Duration,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            folder: None,
            concurrency: 1,
            shard: Shard::WHOLE,
            log: false,
            keep_games: false,
            allow_refusals: false,
            stop: Stop::new(),
            signal_delay: Duration::ZERO,
        }
    }
}
