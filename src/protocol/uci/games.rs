//! `data`, `load` and `save`: whole game files over a protocol of short ASCII lines.

use std::mem;
use std::num::NonZeroUsize;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

use crate::grid::Size;
use crate::proof::Proof;
use crate::protocol::lines::split_word;
use crate::protocol::output::Output;
use crate::protocol::refusal::{Refusal, number};
use crate::record::picture::Figure;
use crate::record::{Format, Game, GameFile, Record};

const MOST_BYTES: usize = 64 << 20;
/// Even if every byte needs an escape, a line stays within what [`Output`] writes.
const BYTES_PER_LINE: usize = 2048;
const MOST_WARNINGS: usize = 20;
/// A line's padding is dropped, so a space needs an escape too.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// The game that was loaded last, and the bytes that wait to be.
#[derive(Default)]
pub struct Shelf {
    bytes: Vec<u8>,
    record: Option<Record>,
}

impl Shelf {
    /// One byte too many is kept, so that `load` cannot take the start of a file for all of it.
    pub fn receive(&mut self, data: &str) {
        self.bytes.extend(percent_decode_str(data).take(MOST_BYTES + 1 - self.bytes.len()));
    }

    pub fn save(&self, format: &str, output: &Output) -> Result<(), Refusal> {
        let record = self.record()?;
        let text = match format.to_ascii_lowercase().as_str() {
            "json" => record.to_json().map_err(Refusal::Error)?,
            "svg" => Figure::new(record, record.moves().count(), &record.final_position()).svg(),
            "sgf" => Format::Sgf.write(record).text,
            _ => return Err(Refusal::expected("sgf, svg or json", format)),
        };
        for part in text.as_bytes().chunks(BYTES_PER_LINE) {
            output.line(format_args!("data {}", percent_encode(part, ESCAPED)));
        }
        output.line("saved");
        Ok(())
    }

    pub fn record(&self) -> Result<&Record, Refusal> {
        self.record.as_ref().ok_or_else(|| Refusal::error("no game is loaded"))
    }

    /// Reads `json`, or `[game N] [name NAME]`. `size` serves for a game that states none.
    pub fn load(&mut self, arguments: &str, size: Size, output: &Output) -> Result<(), Refusal> {
        let bytes = mem::take(&mut self.bytes);
        if bytes.len() > MOST_BYTES {
            return Err(Refusal::error(format!("the data is over the limit of {} MiB", MOST_BYTES >> 20)));
        }
        if arguments.eq_ignore_ascii_case("json") {
            self.record = Some(Record::from_json(&bytes).map_err(Refusal::Error)?);
            output.line("loaded 1 of 1");
            return Ok(());
        }
        let (wanted, name) = choice(arguments)?;
        let file = match Proof::as_game_file(&bytes, |_| {}) {
            Some(file) => file?,
            None => GameFile::decode(bytes, name, None)?,
        };
        let (mut count, mut found) = (0, None);
        for game in file.games(size) {
            count += 1;
            // With no number, a game that cannot be read gives way to the next.
            if wanted.map_or(!matches!(found, Some((_, Ok(_)))), |wanted| wanted.get() == count) {
                found = Some((count, game));
            }
        }
        let (place, game) =
            found.ok_or_else(|| Refusal::error(format!("the last game is number {count}")))?;
        let Game { record, warnings } = game?;
        for warning in file.warnings().iter().chain(&warnings).take(MOST_WARNINGS) {
            output.line(format_args!("warning {warning}"));
        }
        self.record = Some(record);
        output.line(format_args!("loaded {place} of {count}"));
        Ok(())
    }
}

/// The game's number, and the file's name.
fn choice(arguments: &str) -> Result<(Option<NonZeroUsize>, &str), Refusal> {
    let (wanted, rest) = match split_word(arguments) {
        (keyword, rest) if keyword == "game" => {
            let (word, rest) = split_word(rest);
            (Some(number(&word)?), rest)
        }
        _ => (None, arguments),
    };
    match split_word(rest) {
        (keyword, name) if keyword == "name" || keyword.is_empty() => Ok((wanted, name)),
        _ => Err(Refusal::expected("json, game N or name NAME", rest)),
    }
}
