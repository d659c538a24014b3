//! Adding a game in play to the file that it came from.

use std::path::Path;

use super::{Format, GameFile, LiveGame, Loss, Record, Written, text};

/// A file with the game added to it.
#[derive(Debug)]
pub struct Addition {
    /// `None` if it needs no change.
    pub text: Option<String>,
    /// Where the game is, from 0.
    pub index: usize,
    /// What the format drops of that game.
    pub losses: Vec<Loss>,
}

/// Continues the file's game at `place` or, failing that, adds one at its end. All else stays as it is.
///
/// It is `None` if the new text, in `format`, would lose any of the old. The file itself is not changed.
pub fn add_without_loss(
    game: &LiveGame,
    path: &Path,
    place: Option<usize>,
    format: Format,
) -> Option<Addition> {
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
        return Some(Addition { text: None, index, losses: Vec::new() });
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
    Some(Addition { text: Some(text), index, losses })
}
