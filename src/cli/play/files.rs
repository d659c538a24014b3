//! `load` and `save`. A file that was loaded is an input, so saving there may add to it, but loses nothing unasked.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::console::Console;
use crate::cli::claims::{Claims, Force, Kind, has_contents};
use crate::cli::convert::report_losses;
use crate::record::addition::{Addition, add_without_loss};
use crate::record::{Format, LiveGame};
use crate::store::is_same_file;

#[derive(Default)]
pub struct Files {
    /// Every file that has been loaded, with the place of the present game in it, from 0.
    loaded: Vec<(PathBuf, Option<usize>)>,
    /// Those that hold only an earlier save of the present game.
    saved: Vec<PathBuf>,
}

impl Files {
    /// Notes that another game has begun: a new one, or game `number` of the file at `path`.
    pub fn start_game(&mut self, path: Option<&Path>, number: Option<NonZeroUsize>) {
        self.saved.clear();
        self.loaded.iter_mut().for_each(|(_, place)| *place = None);
        if let Some(path) = path {
            self.loaded.retain(|(other, _)| !is_same_file(other, path));
            self.loaded.push((path.to_owned(), Some(number.map_or(0, |number| number.get() - 1))));
        }
    }

    /// Returns what to tell the person.
    pub fn save(
        &mut self,
        path: &Path,
        game: &LiveGame,
        force: bool,
        console: &mut Console,
    ) -> Result<String> {
        let format = Format::from_path(path).with_context(|| path.display().to_string())?;
        // Whether an existing file may be replaced is decided below, where a person can be asked.
        let output = Claims::default().with(Force { force: true }).replace(path, Kind::Games)?;
        let (name, is_empty) = (path.display(), !has_contents(path));
        let loaded = self.loaded.iter().position(|(other, _)| !is_empty && is_same_file(other, path));
        if let Some((_, place)) = loaded.map(|index| &mut self.loaded[index])
            && let Some(Addition { text, index, losses }) = add_without_loss(game, path, *place, format)
        {
            let number = index + 1;
            let Some(text) = text else {
                return Ok(format!("{name} has these moves already, in game {number}"));
            };
            output.write(text)?;
            report_losses(format, losses);
            *place = Some(index);
            return Ok(format!("Saved {name}, as game {number}"));
        }
        let is_ours = is_empty || self.saved.iter().any(|other| is_same_file(other, path));
        if !(is_ours || force && loaded.is_none()) {
            if console.is_interactive() {
                let question = format!("Replace {name}, and lose what it holds?");
                ensure!(console.confirm(&question)?, "Not saved: choose another name");
            } else if loaded.is_some() {
                bail!("saving would lose part of {name}, which was loaded: choose another name");
            } else {
                bail!("Not saved: {name} exists; choose another name, or add --force to replace it");
            }
        }
        let written = format.write(&game.record());
        output.write(written.text)?;
        report_losses(format, written.losses);
        loaded.map(|index| self.loaded.remove(index));
        self.saved.push(path.to_owned());
        Ok(format!("Saved {name}"))
    }
}
