//! The files that games were loaded from and saved to, and how to save without losing what they hold.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::record::{Format, GameFile, LiveGame, Record, Written, text};
use crate::store::{has_contents, is_same_file};

#[derive(Debug, Default)]
pub struct GameFiles {
    /// Every file that has been loaded, with the index of the present game in it.
    loaded: Vec<(PathBuf, Option<usize>)>,
    /// The files that hold only an earlier save of the present game.
    saved: Vec<PathBuf>,
}

/// How a game can be saved to a file.
#[derive(Debug)]
pub enum Saving {
    /// The file's game of this index has all the moves.
    Needless(usize),
    /// The new text keeps all the old, and has the game at this index.
    Addition(Written, usize),
    /// The new text is the game alone.
    Replacement(Written, AtStake),
}

/// What a replacement would destroy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtStake {
    Nothing,
    LoadedFile,
    OtherFile,
}

impl GameFiles {
    /// Notes that another game has begun: a new one, or game `number` of the file at `path`.
    pub fn start_game(&mut self, path: Option<&Path>, number: Option<NonZeroUsize>) {
        self.saved.clear();
        self.loaded.iter_mut().for_each(|(_, index)| *index = None);
        if let Some(path) = path {
            self.note_game(path, Some(number.map_or(0, |number| number.get() - 1)));
        }
    }

    /// Notes that the present game is at `index` in the file, or with `None` that it has replaced the file.
    pub fn note_game(&mut self, path: &Path, index: Option<usize>) {
        self.loaded.retain(|(other, _)| !is_same_file(other, path));
        match index {
            Some(_) => self.loaded.push((path.to_owned(), index)),
            None => self.saved.push(path.to_owned()),
        }
    }

    /// A file that was loaded is added to, if that loses nothing. Nothing is written yet.
    pub fn plan(&self, game: &LiveGame, path: &Path, format: Format) -> Saving {
        let replacement = |at_stake| Saving::Replacement(format.write(&game.record()), at_stake);
        match self.loaded.iter().find(|(other, _)| is_same_file(other, path)) {
            _ if !has_contents(path) => replacement(AtStake::Nothing),
            Some(&(_, index)) => add_without_loss(game, path, index, format)
                .unwrap_or_else(|| replacement(AtStake::LoadedFile)),
            None if self.saved.iter().any(|other| is_same_file(other, path)) => replacement(AtStake::Nothing),
            None => replacement(AtStake::OtherFile),
        }
    }
}

/// Continues the file's game at `place` or, failing that, adds one at its end.
///
/// It is `None` if the new text, in `format`, would lose any of the old.
fn add_without_loss(game: &LiveGame, path: &Path, place: Option<usize>, format: Format) -> Option<Saving> {
    let bytes = text::read_file(path).ok()?;
    let file = GameFile::decode(bytes.clone(), path, None).ok()?;
    let whole =
        file.games(game.size()).map(|game| Some(game.ok().filter(|game| game.warnings.is_empty())?.record));
    let mut games: Vec<Record> = whole.collect::<Option<_>>()?;
    let text_of = |games: &[Record]| games.iter().map(|game| format.write(game).text).collect::<String>();
    let (old_text, original) = (text_of(&games), String::from_utf8_lossy(&bytes));
    let is_rewritable = old_text.split_whitespace().eq(original.split_whitespace());

    let continued = place.filter(|&index| games.get_mut(index).is_some_and(|record| game.extend(record)));
    if let Some(index) = continued.filter(|_| text_of(&games) == old_text) {
        return Some(Saving::Needless(index));
    }
    let index = continued.or(format.holds_many_games().then_some(games.len()))?;
    games.extend(continued.is_none().then(|| game.record()));
    let Written { text: added, losses } = format.write(&games[index]);
    let text = match (format, continued) {
        (Format::Sgf, Some(_)) => {
            file.with_games_replaced(|number| (number == index + 1).then(|| &games[index]))?
        }
        (Format::Sgf, None) => format!("{}\n{added}", file.with_games_replaced(|_| None)?.trim_end()),
        _ => is_rewritable.then(|| text_of(&games))?,
    };
    Some(Saving::Addition(Written { text, losses }, index))
}
