//! Opening another study, and importing and exporting files.

use std::path::Path;

use super::Database;
use crate::game::Position;
use crate::proof::Proof;
use crate::protocol::gomocup::board::Board;
use crate::protocol::gomocup::query::FileAction;
use crate::protocol::refusal::Refusal;
use crate::record::{Encoding, GameFile, text};
use crate::store::replace_file;
use crate::study::{Changes, Edit, Selection, Source, StudyError, StudyFormat};

const MOST_WARNINGS: usize = 8;

impl Database {
    /// The GUI waits for no answer, so a failure is a message like any other.
    pub fn use_file(&mut self, action: FileAction, name: &str, board: Result<Board, Refusal>) {
        let path = Path::new(name);
        self.catch_up();
        let outcome = match action {
            _ if name.is_empty() => Err(Refusal::error("the path is missing")),
            FileAction::Open => self.open_study(path),
            _ if !self.is_on => Err(Refusal::error("the database is off")),
            FileAction::Import => self.import(path, board),
            FileAction::ExportDatabase => self.export(path, board, StudyFormat::Database),
            FileAction::ExportLibrary => self.export(path, board, StudyFormat::Library(Encoding::UTF_8)),
        };
        if let Err(refusal) = outcome {
            self.warn(format_args!("{name}: {}", refusal.reason()));
        }
    }

    /// Every change is on the disk already.
    pub fn save(&mut self) {
        if self.is_writable() {
            self.catch_up();
            let outcome = self.write(|_| Ok(()));
            if self.warn_unless_kept("this engine's work", outcome).is_some() {
                self.tell_progress("SAVE");
            }
        }
    }

    /// A `.db` is never written to. Its study lies beside it, and takes in its changes whenever it is opened.
    fn open_study(&mut self, path: &Path) -> Result<(), Refusal> {
        let is_database = Source::of(path) == Source::Database;
        let own_path = if is_database { path.with_added_extension("study") } else { path.to_owned() };
        let former_path = std::mem::replace(&mut self.path, own_path);
        let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
        self.source = (is_database && has_content).then(|| path.to_owned());
        self.close();
        if !self.is_on {
            return Ok(());
        }
        // A study that cannot be written to can still be read.
        let outcome = self.write(|_| Ok(())).or_else(|fault| self.read(|_| Ok(())).or(Err(fault)));
        if outcome.is_ok() {
            self.catch_up();
            self.tell_progress("LOAD");
        } else {
            (self.path, self.source) = (former_path, None);
        }
        Ok(outcome?)
    }

    /// Merges the changes of a `.db` that has just been opened, or that was opened while the database was off.
    pub(super) fn catch_up(&mut self) {
        let Some(path) = self.source.take_if(|_| self.is_on) else { return };
        let outcome = text::read_file(&path).map_err(Refusal::from).and_then(|bytes| {
            if self.read(|study| study.has_followed(&bytes)).unwrap_or(false) {
                return Ok(());
            }
            self.import_with(&path, |edit| edit.follow(bytes))
        });
        if let Err(refusal) = outcome {
            self.warn(format_args!("{} is not merged: {}", path.display(), refusal.reason()));
        }
    }

    fn tell_progress(&self, task: &str) {
        self.output.text(&format!("MESSAGE DATABASE {task} START {}", self.path.display()));
        self.tell(&format!("{task} DONE"));
    }

    fn import(&mut self, path: &Path, board: Result<Board, Refusal>) -> Result<(), Refusal> {
        if Source::of(path) != Source::Records {
            return self.import_with(path, |edit| edit.add_file(path, None));
        }
        let (bytes, position) = (text::read_file(path)?, board?.position);
        let file = match Proof::as_game_file(&bytes, |_| {}) {
            Some(proof) => proof?,
            None => GameFile::decode(bytes, path, None)?,
        };
        self.import_with(path, |edit| add_games(edit, &file, &position))
    }

    /// `add` returns the warnings about the file at `path`.
    fn import_with(
        &mut self,
        path: &Path,
        add: impl FnOnce(&mut Edit) -> Result<Vec<String>, StudyError>,
    ) -> Result<(), Refusal> {
        let (warnings, Changes { positions, games, .. }) = self.write(|study| {
            let mut edit = study.edit()?;
            Ok((add(&mut edit)?, edit.commit()?))
        })?;
        for warning in warnings.iter().take(MOST_WARNINGS) {
            self.warn(format_args!("{}: {warning}", path.display()));
        }
        self.output.message(format_args!("imported {positions} new positions and {games} new games"));
        Ok(())
    }

    /// Writes what follows from the position on the board.
    fn export(
        &mut self,
        path: &Path,
        board: Result<Board, Refusal>,
        format: StudyFormat,
    ) -> Result<(), Refusal> {
        // The GUI does not ask before it replaces a file.
        if path.exists() {
            return Err(Refusal::error("the file exists, so it is left alone"));
        }
        let selection = Selection::branch(&board?.position);
        let exported = self.read(|study| study.export(format, &selection))?;
        replace_file(path, exported.bytes)?;
        exported.warnings.iter().for_each(|warning| self.warn(warning));
        self.output.message(format_args!("wrote {}", path.display()));
        Ok(())
    }
}

/// Returns the warnings. A record that names no rule or size gets those of `position`.
fn add_games(edit: &mut Edit, file: &GameFile, position: &Position) -> Result<Vec<String>, StudyError> {
    let mut warnings: Vec<String> = file.warnings().iter().map(ToString::to_string).collect();
    for game in file.games(position.size()) {
        match game {
            Ok(mut game) => {
                warnings.extend(game.warnings.iter().map(ToString::to_string));
                game.record.rule.get_or_insert(position.rule());
                edit.add_record(&game.record)?;
            }
            Err(error) => warnings.push(error.to_string()),
        }
    }
    Ok(warnings)
}
