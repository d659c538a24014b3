//! The kinds of output: what each may be named, and which may replace a file without `--force`.

use std::path::Path;

use anyhow::{Result, bail};

use crate::record::PositionTable;
use crate::store::first_bytes;

/// Extensions that promise a format, with the kind of output that has it, if any does.
const EXTENSIONS: [(Option<Kind>, &[&str]); 6] = [
    (Some(Kind::Picture), &["svg"]),
    (Some(Kind::Page), &["html", "htm"]),
    (Some(Kind::Games), &["sgf", "psq"]),
    (Some(Kind::Library), &["lib"]),
    (Some(Kind::Database), &["db"]),
    (None, &["png", "jpg", "jpeg", "gif", "webp", "bmp", "pdf", "gz", "zip", "rif", "sav", "rec", "study"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Kind {
    #[strum(to_string = "a game file")]
    Games,
    #[strum(to_string = "an opening list")]
    Openings,
    #[strum(to_string = "a proof")]
    Proof,
    #[strum(to_string = "a weights file")]
    Weights,
    #[strum(to_string = "an opening book")]
    Book,
    #[strum(to_string = "a RenLib library")]
    Library,
    #[strum(to_string = "a Yixin database")]
    Database,
    #[strum(to_string = "a web page")]
    Page,
    #[strum(to_string = "an SVG picture")]
    Picture,
    #[strum(to_string = "a list of results")]
    Results,
    #[strum(to_string = "a table of positions")]
    Table,
}

impl Kind {
    /// Fails if other programs would take a file of this name for something else.
    pub(super) fn check_name(self, path: &Path) -> Result<()> {
        match promised_format(path) {
            Some((kind, extension)) if kind != Some(self) => {
                bail!("cannot write {}: it would be {self}, not a .{extension} file", path.display())
            }
            _ => Ok(()),
        }
    }

    /// Is the file at `path` an earlier picture, page or report, which can be made again?
    pub(super) fn may_replace(self, path: &Path) -> bool {
        let starts_with = |heading: &str| first_bytes(path, heading.len()) == heading.as_bytes();
        match self {
            // Under another extension it is a slip, such as `--html *.txt`.
            Self::Page | Self::Picture => {
                path.extension().is_none()
                    || promised_format(path).is_some_and(|(kind, _)| kind == Some(self))
            }
            // Tournaments' results and people's spreadsheets have the same extensions as these reports.
            Self::Results => starts_with("[Event \"Fivefold"),
            Self::Table => starts_with(&PositionTable::default().into_csv()),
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
