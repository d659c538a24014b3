//! Whatever holds games: a game file, a match's folder, or a self-play journal.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::claims::Claims;
use super::output;
use super::position::{self, ReadOptions};
use crate::arena::{FOLDER_ENTRIES, Match, Notice, RunOptions};
use crate::record::Record;
use crate::store::Journal;
use crate::train::journals;

/// Claims them for reading. An output may lie beside a match's own files.
pub fn claim(claims: &mut Claims, paths: &[PathBuf]) -> Result<()> {
    paths.iter().try_for_each(|path| {
        if path.is_dir() {
            claims.read(FOLDER_ENTRIES.map(|entry| path.join(entry)))
        } else {
            claims.read([path])
        }
    })
}

/// Hands `visit` each game, or `only` one. It prints the warnings, and returns their number.
pub fn for_each_game(
    path: &Path,
    options: ReadOptions,
    only: Option<NonZeroUsize>,
    mut visit: impl FnMut(Record),
) -> Result<usize> {
    let mut hand_over = |games: &mut dyn Iterator<Item = Record>| {
        let (skipped, most) = only.map_or((0, usize::MAX), |only| (only.get() - 1, 1));
        let visited = games.skip(skipped).take(most).map(&mut visit).count();
        ensure!(only.is_none() || visited > 0, "{}: there is no game {}", path.display(), skipped + 1);
        Ok(())
    };
    let is_damaged = if path.is_dir() {
        let (contest, is_damaged) = read_match(path)?;
        hand_over(&mut contest.games().map(|game| contest.record(game)))?;
        is_damaged
    } else if Journal::is_journal(path) {
        let (games, is_damaged) = journals::read_games(path)?;
        hand_over(&mut games.iter().map(|game| game.record()))?;
        is_damaged
    } else {
        return position::for_each_game(path, options, only, |_, record| {
            visit(record);
            Ok(())
        });
    };
    if is_damaged {
        output::warn(format_args!("{} has damaged games, which are left out", path.display()));
    }
    Ok(is_damaged.into())
}

fn read_match(path: &Path) -> Result<(Match, bool)> {
    ensure!(
        path.join(FOLDER_ENTRIES[0]).exists(),
        "{} is not the folder of a match: to read the game files in it, name them",
        path.display()
    );
    let (options, mut is_damaged) = (RunOptions { keep_games: true, ..RunOptions::default() }, false);
    let contest =
        Match::merge(&[path], options, |notice| is_damaged |= matches!(notice, Notice::DamagedJournal(_)))?;
    Ok((contest, is_damaged))
}
