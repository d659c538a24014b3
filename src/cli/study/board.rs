//! A study that holds one rule and size needs no `--rule` or `--size`.

use std::path::Path;

use anyhow::Result;

use crate::cli::collection::InFile;
use crate::cli::options::BoardOptions;
use crate::cli::position::PositionArgs;
use crate::game::Position;
use crate::study::{Section, Study};

/// The rule and size of the one section that `given` allows. With none or several, it is `given`.
pub fn board_of(study: &Study, path: &Path, given: BoardOptions) -> Result<BoardOptions> {
    let mut sections = study.sections().in_file(path)?;
    sections.retain(|section| {
        section.positions + section.games > 0
            && given.rule.is_none_or(|rule| rule == section.rule)
            && given.size.is_none_or(|size| size == section.size)
    });
    Ok(match sections[..] {
        [Section { rule, size, .. }] => BoardOptions { rule: Some(rule), size: Some(size) },
        _ => given,
    })
}

/// The position that `args` name. The study's `board` serves for what neither they nor their file say.
pub fn position_on(board: BoardOptions, args: &PositionArgs) -> Result<Position> {
    let mut args = args.clone();
    args.reading.usual_size = board.size;
    if args.file().is_none() {
        args.reading.board.size = board.size;
    }
    let mut record = args.record()?;
    record.rule = record.rule.or(board.rule);
    args.position_in(&record)
}

/// Opens a study for a question about the position that `args` name.
pub fn open_at(path: &Path, args: &PositionArgs) -> Result<(Study, Position)> {
    let study = Study::open_for_reading(path).in_file(path)?;
    let position = position_on(board_of(&study, path, args.reading.board)?, args)?;
    Ok((study, position))
}
