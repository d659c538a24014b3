//! Writes a study, or a part of it, in other formats.

use ahash::AHashSet;

use super::trees::Forest;
use super::view::{View, earlier_positions};
use super::{Note, Study, StudyError, yixin};
use crate::game::{Content, Position, Rule, Stone};
use crate::grid::{Size, Symmetry};
use crate::record::{Encoding, Format, Library, Loss};

/// A format that a study can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StudyFormat {
    /// A tree of the notes for each rule and size, and then the games.
    Sgf,
    /// A RenLib library, with its text in this encoding.
    Library(Encoding),
    /// A database for Yixin and Rapfi.
    Database,
    /// The same in LZ4, which only Rapfi reads.
    PackedDatabase,
    /// An opening book.
    Book,
}

/// The part of a study to write. The default is all of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Only this rule.
    pub rule: Option<Rule>,
    /// Only this board.
    pub size: Option<Size>,
    /// Only the positions that have all these stones, in some orientation, and the moves that led to them.
    pub branch: Option<Position>,
    /// Games give only positions with up to so many stones. SGF has them whole.
    pub game_plies: Option<usize>,
}

/// A study in another format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// The content of the file.
    pub bytes: Vec<u8>,
    /// What had to be left out.
    pub warnings: Vec<String>,
}

impl Selection {
    /// What follows from `position`.
    pub fn branch(position: &Position) -> Self {
        let (rule, size) = (Some(position.rule()), Some(position.size()));
        Self { rule, size, branch: Some(position.clone()), game_plies: None }
    }

    fn has_board(&self, rule: Rule, size: Size) -> bool {
        self.rule.is_none_or(|wanted| wanted == rule) && self.size.is_none_or(|wanted| wanted == size)
    }

    fn has(&self, position: &Position) -> bool {
        let size = position.size();
        let is_there = |stone: &Stone, symmetry: Symmetry| {
            size.contains(stone.point)
                && position.content(symmetry.apply(stone.point, size)) == Content::Stone(stone.colour)
        };
        let stones = self.branch.as_ref().map_or(&[][..], Position::stones);
        self.has_board(position.rule(), size)
            && Symmetry::all(size).any(|symmetry| stones.iter().all(|stone| is_there(stone, symmetry)))
    }
}

impl Study {
    /// The content of a file in `format`.
    pub fn export(&self, format: StudyFormat, selection: &Selection) -> Result<Exported, StudyError> {
        let mut sections = self.sections()?;
        sections.retain(|section| selection.has_board(section.rule, section.size));
        let unfit = |reason: &str| StudyError::Unfit(reason.into());
        let (bytes, warnings) = match format {
            _ if sections.is_empty() => return Err(unfit("there is nothing to export")),
            StudyFormat::Sgf => (self.to_sgf(selection)?.into(), Vec::new()),
            StudyFormat::Library(_) if sections.len() > 1 => {
                return Err(unfit("a library is for one rule and size, and the study has several"));
            }
            StudyFormat::Library(encoding) => {
                let (bytes, mut losses) = self.to_library(selection)?.write(encoding);
                // These are the trees' own rule and name.
                losses.retain(|loss| ![Loss::Rule, Loss::OtherProperties].contains(loss));
                (bytes, losses.iter().map(|loss| format!("a library drops {loss}")).collect())
            }
            StudyFormat::Database | StudyFormat::PackedDatabase => {
                let mut writer = yixin::Writer::default();
                self.for_each_position(selection, |position, _, note| {
                    writer.add(&position, note);
                    Ok(())
                })?;
                writer.finish(format == StudyFormat::PackedDatabase)
            }
            StudyFormat::Book => {
                let too_much = || unfit("it is too much for a book: take fewer moves of each game");
                (self.to_book(selection)?.encode_to_fit().ok_or_else(too_much)?, Vec::new())
            }
        };
        Ok(Exported { bytes, warnings })
    }

    fn to_sgf(&self, selection: &Selection) -> Result<String, StudyError> {
        let trees = self.forest(&Selection { game_plies: Some(0), ..selection.clone() })?.into_records();
        let mut text: String = trees.iter().map(|tree| Format::Sgf.write(tree).text).collect();
        self.for_each_game(|game| {
            if selection.has(&game.final_position()) {
                text += &Format::Sgf.write(&game).text;
            }
            Ok(())
        })?;
        Ok(text)
    }

    fn to_library(&self, selection: &Selection) -> Result<Library, StudyError> {
        let mut library = Library::default();
        for tree in self.forest(selection)?.into_records() {
            library.add(&tree).map_err(|error| StudyError::Unfit(error.to_string()))?;
        }
        Ok(library)
    }

    fn forest(&self, selection: &Selection) -> Result<Forest, StudyError> {
        let mut forest = Forest::default();
        self.for_each_position(selection, |position, view, note| {
            forest.add(&position, view, note);
            Ok(())
        })?;
        Ok(forest)
    }

    /// Visits each selected position once: those with notes, and then those that only games have reached.
    pub(super) fn for_each_position(
        &self,
        selection: &Selection,
        mut visit: impl FnMut(Position, &View, Note) -> Result<(), StudyError>,
    ) -> Result<(), StudyError> {
        let mut seen = AHashSet::new();
        let mut offer = |position: Position, note| {
            let view = View::of(&position)?;
            if seen.insert(view.key()) { visit(position, &view, note) } else { Ok(()) }
        };
        for position in selection.branch.iter().flat_map(earlier_positions) {
            let note = self.note(&position)?.unwrap_or_default();
            offer(position, note)?;
        }
        self.for_each_note(
            |position, note| if selection.has(&position) { offer(position, note) } else { Ok(()) },
        )?;
        let plies = selection.game_plies.unwrap_or(usize::MAX);
        if plies == 0 {
            return Ok(());
        }
        self.for_each_game(|game| {
            let mut line = Vec::new();
            game.walk(|step| {
                let position = step.position_after();
                let goes_on = step.is_main_line && position.stones().len() <= plies;
                line.extend((goes_on && selection.has(&position)).then_some(position));
                goes_on
            });
            line.into_iter().try_for_each(|position| offer(position, Note::default()))
        })
    }
}
