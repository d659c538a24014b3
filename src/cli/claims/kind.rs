//! The kinds of output: what each may be named, and which may replace a file without `--force`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail};

use crate::record::PositionTable;

/// Extensions that promise a format, with the kind of output that has it, if any does.
const EXTENSIONS: [(Option<Kind>, &[&str]); 6] = [
    (Some(Kind::Picture), &["svg"]),
    (Some(Kind::Page), &["html", "htm"]),
    (Some(Kind::Games), &["sgf", "psq"]),
    (Some(Kind::Library), &["lib"]),
    (Some(Kind::Database), &["db"]),
    (None, &["png", "jpg", "jpeg", "gif", "webp", "bmp", "pdf", "gz", "zip", "rif", "sav", "rec", "study"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Games,
    Openings,
    Proof,
    Weights,
    Book,
    Library,
    Database,
    Page,
    Picture,
    Results,
    Table,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Games => "a game file",
            Self::Openings => "an opening list",
            Self::Proof => "a proof",
            Self::Weights => "a weights file",
            Self::Book => "an opening book",
            Self::Library => "a RenLib library",
            Self::Database => "a Yixin database",
            Self::Page => "a web page",
            Self::Picture => "an SVG picture",
            Self::Results => "a list of results",
            Self::Table => "a table of positions",
        }
    }

    /// Fails if other programs would take a file of this name for something else.
    pub(super) fn check_name(self, path: &Path) -> Result<()> {
        match promised_format(path) {
            Some((kind, extension)) if kind != Some(self) => {
                bail!("cannot write {}: it would be {}, not a .{extension} file", path.display(), self.name())
            }
            _ => Ok(()),
        }
    }

    /// Is the file at `path` an earlier picture, page or report, which can be made again?
    pub(super) fn may_replace(self, path: &Path) -> bool {
        match self {
            // Under another extension it is a slip, such as `--html *.txt`.
            Self::Page | Self::Picture => {
                path.extension().is_none()
                    || promised_format(path).is_some_and(|(kind, _)| kind == Some(self))
            }
            // Tournaments' results and people's spreadsheets have the same extensions as these reports.
            Self::Results => starts_with(path, "[Event \"Fivefold"),
            Self::Table => starts_with(path, &PositionTable::default().into_csv()),
            _ => false,
        }
    }
}

fn promised_format(path: &Path) -> Option<(Option<Kind>, &'static str)> {
    let extension = path.extension()?;
    EXTENSIONS.into_iter().find_map(|(kind, names)| {
        names.iter().find(|name| extension.eq_ignore_ascii_case(name)).map(|&name| (kind, name))
    })
}

fn starts_with(path: &Path, heading: &str) -> bool {
    let mut start = vec![0; heading.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == heading.as_bytes()
}
