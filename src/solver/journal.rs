//! What a search has found in the upper tree, and the journal that keeps it.
//!
//! A record is lines of text, of four kinds:
//!
//! ```text
//! 12 j8 g8:7 k8:7 *:9     a step, as in a proof file, but referring to earlier ones
//! won 12 h8 h9 pass       that step wins after these moves
//! try i9 1144 5000 h8 h9  this move, with its score and that search's nodes, is being proved after these moves
//! done 2/8                this shard has nothing left to do
//! ```
//!
//! Without `try`, a resumed search might choose another move, and have no use for what was proved. A step whose
//! record is damaged is lost, with all that refers to it.

use std::fmt::Write;
use std::path::Path;

use ahash::AHashMap;

use super::advice::Advice;
use super::run::Run;
use super::{Line, locked};
use crate::game::zobrist::Key;
use crate::game::{Colour, Content, Position};
use crate::grid::Point;
use crate::proof::{Step, StepId};
use crate::store::{Journal, JournalContents, JournalError, JournalFault, Shard};

const KIND: &str = "solve-1";
const PASS: &str = "pass";
const RECORD_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Findings {
    pub wins: AHashMap<Key, StepId>,
    /// The moves that a journal says were being proved.
    pub tries: AHashMap<Key, Advice>,
    writer: Option<Writer>,
}

struct Writer {
    journal: Journal,
    /// The place in the journal of each step that it holds.
    numbers: AHashMap<StepId, StepId>,
    next_number: StepId,
    record: String,
}

/// The steps that have been read from one journal, by their places in it.
#[derive(Default)]
struct Reader {
    ids: AHashMap<StepId, StepId>,
    next_number: StepId,
}

impl<const WORDS: usize> Run<'_, WORDS> {
    /// Takes up what the journals hold. Was any of them damaged?
    pub fn open_journals(&self) -> Result<bool, JournalError> {
        let mut met_damage = false;
        for path in &self.options.merged {
            let contents = self.read_merged(path)?;
            met_damage |= contents.damaged > 0;
            self.take_up(contents);
        }
        if let Some(path) = &self.options.journal {
            let (journal, contents) = Journal::open(path, KIND, &self.settings())?;
            met_damage |= contents.damaged > 0;
            let Reader { ids, next_number } = self.take_up(contents);
            let numbers = ids.into_iter().map(|(number, id)| (id, number)).collect();
            locked(&self.findings).writer =
                Some(Writer { journal, numbers, next_number, record: String::new() });
        }
        Ok(met_damage)
    }

    pub fn close_journal(&self, is_shard_done: bool) -> Result<(), JournalError> {
        let Some(mut writer) = locked(&self.findings).writer.take() else { return Ok(()) };
        if is_shard_done {
            writer.finish(&done_entry(self.options.shard))?;
        }
        writer.journal.sync()
    }

    pub fn note_win(&self, position: &Position, line: &Line, win: StepId) -> Result<(), JournalError> {
        let mut findings = locked(&self.findings);
        findings.wins.insert(Key::of(position), win);
        let Some(writer) = &mut findings.writer else { return Ok(()) };
        let number = self.write_step(writer, win)? + 1;
        writer.finish(&format!("won {number}{}", self.line_text(line)))
    }

    pub fn note_try(&self, line: &Line, Advice { attack, score, nodes }: Advice) -> Result<(), JournalError> {
        let text =
            format!("try {} {score} {nodes}{}", self.position.size().name(attack), self.line_text(line));
        locked(&self.findings).writer.as_mut().map_or(Ok(()), |writer| writer.finish(&text))
    }

    /// Writes a step after all that it leads to, unless the journal has it. Returns its place there.
    fn write_step(&self, writer: &mut Writer, id: StepId) -> Result<StepId, JournalError> {
        if let Some(&number) = writer.numbers.get(&id) {
            return Ok(number);
        }
        let step = &self.strategies.get(id).step;
        step.answers.successors().try_for_each(|next| self.write_step(writer, next).map(drop))?;
        let (number, step) = (writer.next_number, step.renumbered(|next| writer.numbers[&next]));
        writeln!(writer.record, "{} {}", number + 1, step.text(self.position.size()))
            .expect("a string takes any text");
        writer.numbers.insert(id, number);
        writer.next_number += 1;
        if writer.record.len() >= RECORD_BYTES {
            writer.finish("")?;
        }
        Ok(number)
    }

    fn line_text(&self, line: &Line) -> String {
        let name =
            |point: &Option<Point>| point.map_or(PASS.to_owned(), |point| self.position.size().name(point));
        line.iter().flat_map(|point| [" ".to_owned(), name(point)]).collect()
    }

    /// The position and its winner, however the stones were ordered.
    fn settings(&self) -> String {
        let (position, size) = (self.position, self.position.size());
        let list = |content| {
            let points: Vec<Point> =
                size.points().filter(|&point| position.content(point) == content).collect();
            size.names(&points).join(",")
        };
        let [black, white] = Colour::ALL.map(|colour| list(Content::Stone(colour)));
        format!(
            "rule={} size={size} black={black} white={white} walls={} turn={} winner={}",
            position.rule(),
            list(Content::Wall),
            position.turn().name(),
            self.attacker.name()
        )
    }

    fn read_merged(&self, path: &Path) -> Result<JournalContents, JournalError> {
        let (contents, wanted) = (Journal::read(path, KIND)?, self.settings());
        if contents.settings == wanted {
            return Ok(contents);
        }
        let fault = JournalFault::OtherSettings { found: contents.settings, wanted };
        Err(JournalError { path: path.to_owned(), fault })
    }

    /// If memory runs out the rest is left unread, and the search then ends before it writes anything.
    fn take_up(&self, contents: JournalContents) -> Reader {
        let mut reader = Reader::default();
        for record in contents.records.into_iter().take_while(|_| self.has_room()) {
            for entry in String::from_utf8_lossy(&record).lines() {
                self.read_entry(entry, &mut reader);
            }
        }
        reader
    }

    /// Gives `None` for an entry that needs a lost step, or is of no use to a search.
    fn read_entry(&self, entry: &str, reader: &mut Reader) -> Option<()> {
        let (size, (kind, rest)) = (self.position.size(), entry.split_once(' ')?);
        let place = |number: &str| number.parse::<StepId>().ok()?.checked_sub(1);
        let mut words = rest.split(' ');
        match kind {
            "won" => {
                let number = place(words.next()?)?;
                reader.next_number = reader.next_number.max(number + 1);
                let win = *reader.ids.get(&number)?;
                locked(&self.findings).wins.insert(self.key_after(words)?, win);
            }
            "try" => {
                let (attack, score) = (size.parse_point(words.next()?).ok()?, words.next()?.parse().ok()?);
                let advice = Advice { attack, score, nodes: words.next()?.parse().ok()? };
                locked(&self.findings).tries.insert(self.key_after(words)?, advice);
            }
            number => {
                let (number, step) = (place(number)?, Step::read(rest, size, 0).ok()?);
                reader.next_number = reader.next_number.max(number + 1);
                step.answers.successors().all(|next| reader.ids.contains_key(&next)).then_some(())?;
                reader.ids.insert(number, self.strategies.add(step.renumbered(|next| reader.ids[&next])));
            }
        }
        Some(())
    }

    fn key_after<'w>(&self, moves: impl Iterator<Item = &'w str>) -> Option<Key> {
        let mut position = self.position.clone();
        for name in moves {
            match name {
                PASS => position.set_turn(!position.turn()),
                _ => position.play(position.size().parse_point(name).ok()?).ok()?,
            }
        }
        Some(Key::of(&position))
    }
}

/// Has the last run on this journal finished `shard`?
pub fn is_shard_done(journal: &Path, shard: Shard) -> Result<bool, JournalError> {
    Ok(Journal::read(journal, KIND)?
        .records
        .last()
        .is_some_and(|record| record == done_entry(shard).as_bytes()))
}

fn done_entry(shard: Shard) -> String {
    format!("done {shard}")
}

impl Writer {
    /// Ends the record with `entry`, and writes it.
    fn finish(&mut self, entry: &str) -> Result<(), JournalError> {
        self.journal.append((std::mem::take(&mut self.record) + entry).as_bytes())
    }
}
