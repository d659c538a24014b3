//! A study's games, and the indexes that find them by position and by player.

use std::collections::BTreeMap;
use std::ops::Bound::Excluded;

use ahash::AHashMap;
use redb::{ReadTransaction, ReadableTable, ReadableTableMetadata, WriteTransaction};
use serde::{Deserialize, Serialize};

use super::file::{GAME_HASHES, GAMES, PLAYERS, VISITS};
use super::stored::{self, Ending, GameIdentity, GameRow, Visit};
use super::view::{Key, View};
use super::{Edit, Study, StudyError};
use crate::book::games::{Turn, for_each_turn, result_of};
use crate::game::{ByColour, Colour, Outcome, Position};
use crate::grid::{Point, Size};
use crate::record::{Encoding, Format, GameFile, Record};

/// They take 256 MiB.
const MOST_PENDING_VISITS: usize = 1 << 24;

/// How one side fared in some games. Those that are not counted have no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// All the games.
    pub games: u32,
    /// Those that it won.
    pub wins: u32,
    /// Those that were drawn.
    pub draws: u32,
    /// Those that it lost.
    pub losses: u32,
}

impl Results {
    /// Its share of the points, in the games that have a result.
    pub fn share(self) -> Option<f64> {
        let [wins, draws, losses] = [self.wins, self.draws, self.losses].map(f64::from);
        (wins + draws + losses > 0.0).then(|| (wins + draws / 2.0) / (wins + draws + losses))
    }

    pub(super) fn count(&mut self, ending: Ending, side: Colour) {
        let [won, lost] = [side, !side].map(|winner| ending_of(Some(Outcome::Win(winner))));
        self.games += 1;
        self.wins += u32::from(ending == won);
        self.draws += u32::from(ending == Ending::Drawn);
        self.losses += u32::from(ending == lost);
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            wins: self.wins + other.wins,
            draws: self.draws + other.draws,
            losses: self.losses + other.losses,
        }
    }

    /// Two counts may be of the same games, so they cannot be added.
    pub(super) fn keep_fuller(&mut self, other: Self) {
        if other.games > self.games {
            *self = other;
        }
    }
}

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
        self.read(|tables| {
            for_each_visit(tables, key, |visit| results.count(visit.ending, position.turn()))
        })?;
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
        let view = View::of(position)?;
        self.read(|tables| {
            let wanted = player.map(|name| games_of(tables, name)).transpose()?;
            let visits = tables.open_table(VISITS)?;
            let row = visits.get(view.key())?;
            let all = row.as_ref().map_or(&[][..], |row| row.value().as_chunks().0);
            // A row ascends by game, and that of an opening has far more games than any player.
            let find =
                |number| all.binary_search_by_key(&number, |&bytes| Visit::from_bytes(bytes).game).ok();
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
                    result: outcome_of(identity.ending),
                    event: identity.event.map(String::from),
                    date: identity.date.map(String::from),
                    moves: identity.stones.iter().map(|&[x, y]| Point::new(x, y)).collect(),
                    next: next_point(visit, position.size()).map(|point| view.to_board(point)),
                })
            };
            places.into_iter().map(|place| summarise(Visit::from_bytes(all[place]))).collect()
        })
    }

    /// A game, with the variations and comments of all the copies of it that were imported.
    pub fn game(&self, number: u32) -> Result<Option<Record>, StudyError> {
        self.read(|tables| {
            tables.open_table(GAMES)?.get(number)?.map(|row| record_in(row.value())).transpose()
        })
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
        self.read(|tables| {
            tables.open_table(GAMES)?.iter()?.try_for_each(|row| visit(record_in(row?.1.value())?))
        })
    }
}

fn record_in(row: &[u8]) -> Result<Record, StudyError> {
    parse(stored::decode::<GameRow>(row)?.sgf)
}

fn parse(sgf: &str) -> Result<Record, StudyError> {
    let file = GameFile::decode(sgf.into(), "", Some(Encoding::UTF_8)).map_err(|_| StudyError::Damaged)?;
    let game = file.games(Size::default()).next().and_then(Result::ok);
    game.map(|game| game.record).ok_or(StudyError::Damaged)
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

/// In the orientation of the key.
pub(super) fn next_point(visit: Visit, size: Size) -> Option<Point> {
    size.point(visit.next[0].into(), visit.next[1].into())
}

/// The numbers of a player's games, in order.
fn games_of(tables: &ReadTransaction, player: &str) -> Result<Vec<u32>, StudyError> {
    fn words(name: &str) -> impl Iterator<Item = &str> {
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
    }
    let (player, mut numbers) = (player.to_lowercase(), Vec::new());
    let wanted: Vec<&str> = words(&player).collect();
    for row in tables.open_table(PLAYERS)?.iter()? {
        let (name, games) = row?;
        let name = name.value();
        let has_word = |&word: &&str| name.contains(word) && words(name).any(|part| part == word);
        if name == player || !wanted.is_empty() && wanted.iter().all(has_word) {
            numbers.extend(games.value().as_chunks().0.iter().copied().map(u32::from_le_bytes));
        }
    }
    numbers.sort_unstable();
    // Both players of a game may fit.
    numbers.dedup();
    Ok(numbers)
}

fn outcome_of(ending: Ending) -> Option<Outcome> {
    match ending {
        Ending::Unknown => None,
        Ending::BlackWon => Some(Outcome::Win(Colour::Black)),
        Ending::WhiteWon => Some(Outcome::Win(Colour::White)),
        Ending::Drawn => Some(Outcome::Draw),
    }
}

fn ending_of(outcome: Option<Outcome>) -> Ending {
    match outcome {
        None => Ending::Unknown,
        Some(Outcome::Win(Colour::Black)) => Ending::BlackWon,
        Some(Outcome::Win(Colour::White)) => Ending::WhiteWon,
        Some(Outcome::Draw) => Ending::Drawn,
    }
}

impl Edit {
    /// Keeps a game, and counts its main line. A copy of a known game only adds its annotations to that.
    pub(super) fn add_game(&mut self, record: &Record) -> Result<(), StudyError> {
        let last = record.final_position();
        let property = |name| record.notes().properties.iter().find(|property| property.name == name);
        let detail = |name| property(name)?.values.first().map(String::as_str);
        let (board, ending) = (stored::pack_board(last.rule(), last.size()), ending_of(result_of(record)));
        let identity = GameIdentity {
            board,
            players: Colour::ALL.map(|colour| record.players[colour].as_deref()),
            ending,
            event: detail("EV"),
            round: detail("RO"),
            date: detail("DT"),
            stones: last.stones().iter().map(|stone| [stone.point.x, stone.point.y]).collect(),
        };
        let (hash, sgf) = (identity.hash(), Format::Sgf.write(record).text);
        if self.tables.open_table(GAME_HASHES)?.insert(hash, ())?.is_some() {
            self.changes.known_games += 1;
            return self.add_copy(hash, sgf);
        }
        let mut games = self.tables.open_table(GAMES)?;
        let game = u32::try_from(games.len()? + 1).map_err(|_| StudyError::Unfit("too many games".into()))?;
        games.insert(game, &*stored::encode(&GameRow { identity, sgf: &sgf }))?;
        drop(games);
        if let Some(numbers) = &mut self.copies.numbers {
            numbers.insert(hash, game);
        }
        self.changes.games += 1;
        self.growth.entry(board).or_default().1 += 1;
        self.index.add(record, &last, Visit { game, next: Visit::NO_MOVE, ending });
        if self.index.visits.len() + 2 * last.size().area() > MOST_PENDING_VISITS {
            self.index.flush(&self.tables)?;
        }
        Ok(())
    }

    fn add_copy(&mut self, hash: u64, sgf: String) -> Result<(), StudyError> {
        let games = self.tables.open_table(GAMES)?;
        if self.copies.numbers.is_none() {
            let numbers = self.copies.numbers.insert(AHashMap::new());
            for row in games.iter()? {
                let (number, row) = row?;
                numbers.insert(stored::decode::<GameRow>(row.value())?.identity.hash(), number.value());
            }
        }
        let number = self.copies.numbers.as_ref().and_then(|numbers| numbers.get(&hash));
        let &number = number.ok_or(StudyError::Damaged)?;
        let row = games.get(number)?.ok_or(StudyError::Damaged)?;
        // A row ends with its record.
        if !row.value().ends_with(sgf.as_bytes()) {
            self.copies.texts.entry(number).or_default().push(sgf);
        }
        Ok(())
    }

    pub(super) fn merge_copies(&mut self) -> Result<(), StudyError> {
        let mut games = self.tables.open_table(GAMES)?;
        for (number, texts) in std::mem::take(&mut self.copies.texts) {
            let row = games.get(number)?.ok_or(StudyError::Damaged)?.value().to_vec();
            let GameRow { identity, sgf } = stored::decode(&row)?;
            let mut record = parse(sgf)?;
            let before = Format::Sgf.write(&record).text;
            record.absorb(texts.iter().map(|text| parse(text)).collect::<Result<Vec<_>, _>>()?);
            let sgf = &Format::Sgf.write(&record).text;
            if *sgf != before {
                games.insert(number, &*stored::encode(&GameRow { identity, sgf }))?;
                self.changes.updates += 1;
            }
        }
        Ok(())
    }
}

/// Copies of known games that differ from them. They wait for the commit, so that each game is rewritten once.
#[derive(Default)]
pub(super) struct Copies {
    /// The number of each game by its hash, from when the first copy turns up.
    numbers: Option<AHashMap<u64, u32>>,
    /// As SGF, by the number of their game.
    texts: BTreeMap<u32, Vec<String>>,
}

/// What is yet to go into the indexes. Keys are random, so in any order but theirs each would cost a page of the file.
#[derive(Default)]
pub(super) struct Index {
    visits: Vec<(Key, Visit)>,
    players: BTreeMap<String, Vec<u32>>,
}

impl Index {
    fn add(&mut self, record: &Record, last: &Position, visit: Visit) {
        let mut add = |position: &Position, next: Option<Point>| {
            let view = View::of(position).expect("a record has no dead points");
            let next = next.map(|point| view.to_stored(point)).map_or(visit.next, |Point { x, y }| [x, y]);
            self.visits.push((view.key(), Visit { next, ..visit }));
        };
        for_each_turn(record, |Turn { position, point, is_main_line }| {
            if is_main_line {
                add(position, point);
            }
            is_main_line
        });
        add(last, None);
        for name in record.players.0.iter().flatten() {
            self.players.entry(name.to_lowercase()).or_default().push(visit.game);
        }
    }

    pub fn flush(&mut self, tables: &WriteTransaction) -> Result<(), StudyError> {
        self.visits.sort_unstable();
        // Two passes bring a position back.
        self.visits.dedup_by_key(|(key, visit)| (*key, visit.game));
        let mut rows = tables.open_table(VISITS)?;
        let mut runs = self.visits.chunk_by(|a, b| a.0 == b.0).peekable();
        let extended = |mut row: Vec<u8>, run: &[(Key, Visit)]| {
            row.extend(run.iter().flat_map(|(_, visit)| visit.to_bytes()));
            row
        };
        while let Some(run) = runs.next() {
            let old = rows.get(run[0].0)?.map_or_else(Vec::new, |row| row.value().to_vec());
            rows.insert(run[0].0, &*extended(old, run))?;
            // The keys up to the next one in the table are new, and a cursor adds those without a search for each.
            let mut gap = rows.lower_bound_mut(Excluded(run[0].0))?;
            let end = gap.peek_next()?.map(|(key, _)| key.value());
            while let Some(run) = runs.next_if(|run| end.is_none_or(|end| run[0].0 < end)) {
                gap.insert_before(run[0].0, &*extended(Vec::new(), run))?;
            }
            gap.close()?;
        }
        let mut rows = tables.open_table(PLAYERS)?;
        for (name, games) in &self.players {
            let old = rows.get(&**name)?.map_or_else(Vec::new, |row| row.value().to_vec());
            rows.insert(
                &**name,
                &*[old, games.iter().flat_map(|game| game.to_le_bytes()).collect()].concat(),
            )?;
        }
        *self = Self::default();
        Ok(())
    }
}
