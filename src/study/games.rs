//! Finds a study's games, by position and by player.

use redb::{ReadTransaction, ReadableTable};

use super::stored::{self, GameRow, Visit};
use super::tables::{GAMES, Key, PLAYERS, VISITS};
use super::view::View;
use super::{Results, Study, StudyError};
use crate::game::{ByColour, Outcome, Position};
use crate::grid::Point;
use crate::record::{Format, Record};

/// A game that passed through a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameSummary {
    /// Its number in the study, from 1, by which [`Study::game`] gives all of it.
    pub number: u32,
    /// The players' names.
    pub players: ByColour<Option<String>>,
    /// How it ended, if that is known.
    pub result: Option<Outcome>,
    /// The event.
    pub event: Option<String>,
    /// The date, as the record gives it.
    pub date: Option<String>,
    /// Its moves as they were played, which may be in another order or orientation than the position's.
    pub moves: Vec<Point>,
    /// What it played in the position, in the position's orientation.
    pub next: Option<Point>,
}

impl Study {
    /// How the side to move fared in the games through `position`.
    pub fn results(&self, position: &Position) -> Result<Results, StudyError> {
        let (key, mut results) = (View::of(position)?.key(), Results::default());
        for_each_visit(&self.tables()?, key, |visit| results.count(visit.ending.outcome(), position.turn()))?;
        Ok(results)
    }

    /// The first `limit` games through `position`, in the order of their import.
    ///
    /// With a `player`, only those in which one name has all those words, in any order and letter case.
    pub fn games(
        &self,
        position: &Position,
        player: Option<&str>,
        limit: usize,
    ) -> Result<Vec<GameSummary>, StudyError> {
        let (view, tables) = (View::of(position)?, self.tables()?);
        let wanted = player.map(|name| games_of(&tables, name)).transpose()?;
        let visits = tables.open_table(VISITS)?;
        let row = visits.get(view.key())?;
        let all = row.as_ref().map_or(&[][..], |row| row.value().as_chunks().0);
        // A row ascends by game, and that of an opening has far more games than any player.
        let find = |number| all.binary_search_by_key(&number, |&bytes| Visit::from_bytes(bytes).game).ok();
        let places: Vec<usize> = match wanted {
            Some(numbers) => numbers.into_iter().filter_map(find).take(limit).collect(),
            None => (0..all.len()).take(limit).collect(),
        };
        let games = tables.open_table(GAMES)?;
        let summarise = |visit: Visit| {
            let row = games.get(visit.game)?.ok_or(StudyError::Damaged)?;
            let GameRow { identity, .. } = stored::decode(row.value())?;
            Ok(GameSummary {
                number: visit.game,
                players: ByColour(identity.players.map(|name| name.map(String::from))),
                result: identity.ending.outcome(),
                event: identity.event.map(String::from),
                date: identity.date.map(String::from),
                moves: identity.stones,
                next: visit.next_point(position.size()).map(|point| view.to_board(point)),
            })
        };
        places.into_iter().map(|place| summarise(Visit::from_bytes(all[place]))).collect()
    }

    /// A game, with the variations and comments of all the copies of it that were imported.
    pub fn game(&self, number: u32) -> Result<Option<Record>, StudyError> {
        self.tables()?.open_table(GAMES)?.get(number)?.map(|row| record_in(row.value())).transpose()
    }

    /// The text of an SGF file that has these games whole.
    pub fn games_as_sgf(&self, games: &[GameSummary]) -> Result<String, StudyError> {
        let records = games.iter().filter_map(|game| self.game(game.number).transpose());
        records.map(|record| Ok(Format::Sgf.write(&record?).text)).collect()
    }

    pub(super) fn for_each_game(
        &self,
        mut visit: impl FnMut(Record) -> Result<(), StudyError>,
    ) -> Result<(), StudyError> {
        self.tables()?.open_table(GAMES)?.iter()?.try_for_each(|row| visit(record_in(row?.1.value())?))
    }
}

fn record_in(row: &[u8]) -> Result<Record, StudyError> {
    stored::parse_sgf(stored::decode::<GameRow>(row)?.sgf)
}

pub(super) fn for_each_visit(
    tables: &ReadTransaction,
    key: Key,
    visit: impl FnMut(Visit),
) -> Result<(), StudyError> {
    if let Some(row) = tables.open_table(VISITS)?.get(key)? {
        row.value().as_chunks().0.iter().copied().map(Visit::from_bytes).for_each(visit);
    }
    Ok(())
}

/// Tells whether a name in lower case has all the words of `player`, in any order and letter case.
pub(crate) fn name_matcher(player: &str) -> impl Fn(&str) -> bool + use<> {
    fn words(name: &str) -> impl Iterator<Item = &str> {
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
    }
    let player = player.to_lowercase();
    let wanted: Vec<String> = words(&player).map(String::from).collect();
    move |name| {
        let has_word = |word: &String| name.contains(word) && words(name).any(|part| part == word);
        name == player || !wanted.is_empty() && wanted.iter().all(has_word)
    }
}

/// The numbers of a player's games, in order.
fn games_of(tables: &ReadTransaction, player: &str) -> Result<Vec<u32>, StudyError> {
    let (matches, mut numbers) = (name_matcher(player), Vec::new());
    for row in tables.open_table(PLAYERS)?.iter()? {
        let (name, games) = row?;
        if matches(name.value()) {
            numbers.extend(games.value().as_chunks().0.iter().copied().map(u32::from_le_bytes));
        }
    }
    numbers.sort_unstable();
    // Both players of a game may fit.
    numbers.dedup();
    Ok(numbers)
}
