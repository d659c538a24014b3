//! What a job scheduler needs to know of a match's shards, without playing them.

use std::path::Path;

use ahash::AHashSet;

use super::folder::SavedMatch;
use super::schedule::Schedule;
use super::{MatchError, MatchSettings, Shard};

/// Shards are dealt pairs. Each has a first game, and all but those of an odd last round have a second.
pub fn scheduled_games(settings: &MatchSettings, shard: Shard) -> u64 {
    let (games, pairings) = (settings.games, Schedule::new(settings).pairings().len() as u64);
    [games.div_ceil(2), games / 2].iter().map(|rounds| shard.items(rounds * pairings).count() as u64).sum()
}

/// How many of the shard's games a folder holds. It fails if the folder has other settings.
pub fn saved_games(settings: &MatchSettings, shard: Shard, folder: &Path) -> Result<u64, MatchError> {
    let saved = SavedMatch::read(folder)?;
    saved.check_settings(settings, folder)?;
    let games = saved.games.iter().filter_map(|game| saved.schedule.find(game));
    let numbers: AHashSet<_> =
        games.filter(|game| shard.contains(game.pair)).map(|game| game.number).collect();
    Ok(numbers.len() as u64)
}
