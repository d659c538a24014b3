//! Adds games to a study's tables, and to the indexes that find them.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Bound::Excluded;

use ahash::AHashMap;
use redb::{ReadableTable, ReadableTableMetadata, WriteTransaction};

use super::StudyError;
use super::stored::{self, Ending, GameIdentity, GameRow, Visit, parse_sgf};
use super::tables::{GAME_HASHES, GAMES, Key, PLAYERS, VISITS};
use super::view::View;
use crate::book::games::{Turn, for_each_turn, result_of};
use crate::game::{Colour, Position};
use crate::grid::Point;
use crate::record::{Format, Record};

/// This many take 256 MiB of memory.
const MOST_PENDING_VISITS: usize = 1 << 24;

/// What one edit has yet to write about its games.
#[derive(Default)]
pub struct Archive {
    /// They wait to be sorted. Keys are random, so in any order but theirs each would cost a page of the file.
    visits: Vec<(Key, Visit)>,
    players: BTreeMap<String, Vec<u32>>,
    /// The number of each game by its hash, from when the first copy turns up.
    numbers: Option<AHashMap<u64, u32>>,
    /// The SGF of copies that differ from their game, by its number. They wait so that each game is rewritten once.
    copies: BTreeMap<u32, Vec<String>>,
}

impl Archive {
    /// Keeps a game, and returns whether it is new. A copy of a known game only adds its annotations to that.
    pub fn add(&mut self, tables: &WriteTransaction, record: &Record) -> Result<bool, StudyError> {
        let (last, ending) = (record.final_position(), Ending::of(result_of(record)));
        let detail = |name| record.notes().value(name);
        let identity = GameIdentity {
            board: stored::pack_board(last.rule(), last.size()),
            players: Colour::ALL.map(|colour| record.players[colour].as_deref()),
            ending,
            event: detail("EV"),
            round: detail("RO"),
            date: detail("DT"),
            stones: last.stones().iter().map(|stone| stone.point).collect(),
        };
        let (hash, sgf) = (identity.hash(), Format::Sgf.write(record).text);
        if tables.open_table(GAME_HASHES)?.insert(hash, ())?.is_some() {
            return self.add_copy(tables, hash, sgf).map(|()| false);
        }
        let mut games = tables.open_table(GAMES)?;
        let game = u32::try_from(games.len()? + 1).map_err(|_| StudyError::Unfit("too many games".into()))?;
        games.insert(game, &*stored::encode(&GameRow { identity, sgf: &sgf }))?;
        if let Some(numbers) = &mut self.numbers {
            numbers.insert(hash, game);
        }
        self.index(record, &last, Visit { game, next: Visit::NO_MOVE, ending });
        if self.visits.len() + 2 * last.size().area() > MOST_PENDING_VISITS {
            self.write_indexes(tables)?;
        }
        Ok(true)
    }

    fn add_copy(&mut self, tables: &WriteTransaction, hash: u64, sgf: String) -> Result<(), StudyError> {
        let games = tables.open_table(GAMES)?;
        if self.numbers.is_none() {
            let numbers = self.numbers.insert(AHashMap::new());
            for row in games.iter()? {
                let (number, row) = row?;
                numbers.insert(stored::decode::<GameRow>(row.value())?.identity.hash(), number.value());
            }
        }
        let &number =
            self.numbers.as_ref().and_then(|numbers| numbers.get(&hash)).ok_or(StudyError::Damaged)?;
        // A row ends with its record.
        if !games.get(number)?.ok_or(StudyError::Damaged)?.value().ends_with(sgf.as_bytes()) {
            self.copies.entry(number).or_default().push(sgf);
        }
        Ok(())
    }

    /// Returns how many games have changed.
    pub fn merge_copies(&mut self, tables: &WriteTransaction) -> Result<u64, StudyError> {
        let (mut games, mut changed) = (tables.open_table(GAMES)?, 0);
        for (number, texts) in mem::take(&mut self.copies) {
            let row = games.get(number)?.ok_or(StudyError::Damaged)?.value().to_vec();
            let GameRow { identity, sgf } = stored::decode(&row)?;
            let mut record = parse_sgf(sgf)?;
            let before = Format::Sgf.write(&record).text;
            record.absorb(texts.iter().map(|text| parse_sgf(text)).collect::<Result<Vec<_>, _>>()?);
            let sgf = &Format::Sgf.write(&record).text;
            if *sgf != before {
                games.insert(number, &*stored::encode(&GameRow { identity, sgf }))?;
                changed += 1;
            }
        }
        Ok(changed)
    }

    fn index(&mut self, record: &Record, last: &Position, visit: Visit) {
        let mut add = |position: &Position, next: Option<Point>| {
            let view = View::of(position).expect("a record has no dead points");
            let next = next.map_or(visit.next, |point| view.to_stored(point));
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

    pub fn write_indexes(&mut self, tables: &WriteTransaction) -> Result<(), StudyError> {
        self.visits.sort_unstable();
        // After two passes a position comes again, but its game counts once.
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
        for (name, games) in mem::take(&mut self.players) {
            let mut row = rows.get(&*name)?.map_or_else(Vec::new, |row| row.value().to_vec());
            row.extend(games.into_iter().flat_map(u32::to_le_bytes));
            rows.insert(&*name, &*row)?;
        }
        self.visits.clear();
        Ok(())
    }
}
