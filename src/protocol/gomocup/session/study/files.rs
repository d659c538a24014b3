//! Opening another study, and importing and exporting files.

use std::path::Path;

use super::Session;
use crate::protocol::gomocup::board::Board;
use crate::protocol::gomocup::database::FileAction;
use crate::protocol::refusal::Refusal;
use crate::record::{Encoding, GameFile};
use crate::store::replace_file;
use crate::study::{Edit, Selection, Source, Study, StudyError, StudyFormat};

const MOST_WARNINGS: usize = 8;

impl Session {
    /// The GUI waits for no answer, so a failure is a message like any other.
    pub(in crate::protocol::gomocup::session) fn use_database_file(
        &mut self,
        action: FileAction,
        name: &str,
    ) {
        let path = Path::new(name);
        let outcome = match action {
            _ if name.is_empty() => Err(Refusal::error("the path is missing")),
            FileAction::Open => self.open_study(path),
            _ if !self.database.is_on => Err(Refusal::error("the database is off")),
            FileAction::Import => self.import(path),
            FileAction::ExportDatabase => self.export(path, StudyFormat::Database),
            FileAction::ExportLibrary => self.export(path, StudyFormat::Library(Encoding::UTF_8)),
        };
        if let Err(refusal) = outcome {
            self.message(format_args!("warning: {name}: {}", refusal.reason()));
        }
    }

    /// Every change is on the disk already.
    pub(in crate::protocol::gomocup::session) fn save_database(&mut self) {
        if self.database.is_writable() && self.with_study(|_| Ok(())).is_some() {
            self.tell_progress("SAVE");
        }
    }

    /// Another program's database is never written to. It fills a study beside it, the first time.
    fn open_study(&mut self, path: &Path) -> Result<(), Refusal> {
        let is_foreign = path.exists() && Source::of(path) == Source::Database;
        let own_path = if is_foreign { path.with_added_extension("study") } else { path.to_owned() };
        let former_path = std::mem::replace(&mut self.database.path, own_path);
        self.database.close();
        if !self.database.is_on {
            return Ok(());
        }
        let outcome = match self.database.open().and_then(Study::sections) {
            Ok(sections) if is_foreign && sections.is_empty() => self.import(path),
            opened => opened.map(drop).map_err(Refusal::from),
        };
        if outcome.is_ok() {
            self.tell_progress("LOAD");
        } else {
            self.database.path = former_path;
            self.database.close();
        }
        outcome
    }

    fn tell_progress(&self, task: &str) {
        self.link.output.text(&format!("MESSAGE DATABASE {task} START {}", self.database.path.display()));
        self.tell(&format!("{task} DONE"));
    }

    fn import(&mut self, path: &Path) -> Result<(), Refusal> {
        if self.database.is_read_only {
            return Err(StudyError::ReadOnly.into());
        }
        let mut edit = self.database.open()?.edit()?;
        let warnings = match Source::of(path) {
            Source::Records => add_records(&mut edit, path, self.board()?)?,
            _ => edit.add_file(path, None)?,
        };
        let changes = edit.commit()?;
        for warning in warnings.iter().take(MOST_WARNINGS) {
            self.message(format_args!("warning: {}: {warning}", path.display()));
        }
        self.message(format_args!(
            "imported {} new positions and {} new games",
            changes.positions, changes.games
        ));
        Ok(())
    }

    /// Writes what follows from the position on the board.
    fn export(&mut self, path: &Path, format: StudyFormat) -> Result<(), Refusal> {
        // The GUI does not ask before it replaces a file.
        if path.exists() {
            return Err(Refusal::error("the file exists, so it is left alone"));
        }
        let selection = Selection::branch(&self.board()?.position);
        let exported = self.database.open()?.export(format, &selection)?;
        replace_file(path, exported.bytes)?;
        exported.warnings.iter().for_each(|warning| self.message(format_args!("warning: {warning}")));
        self.message(format_args!("wrote {}", path.display()));
        Ok(())
    }
}

/// Returns the warnings. A record that names no rule gets that of the `board`.
fn add_records(edit: &mut Edit, path: &Path, board: &Board) -> Result<Vec<String>, Refusal> {
    let file = GameFile::open(path)?;
    let mut warnings: Vec<String> = file.warnings().iter().map(ToString::to_string).collect();
    for game in file.games(board.position.size()) {
        match game {
            Ok(mut game) => {
                warnings.extend(game.warnings.iter().map(ToString::to_string));
                game.record.rule.get_or_insert(board.position.rule());
                edit.add_record(&game.record)?;
            }
            Err(error) => warnings.push(error.to_string()),
        }
    }
    Ok(warnings)
}
