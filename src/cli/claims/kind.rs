//! What a file holds, as far as its first bytes make that plain.
//!
//! An output may replace a file of its own kind, which is how a script runs twice, or one that is nothing known. Anything
//! else is taken for a slip, such as `--html *.sgf`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::grid::Size;
use crate::record::{GameFile, Library};
use crate::study::{Source, Study};

const HEAD_BYTES: u64 = 16 << 10;

/// Binary formats. A journal's magic follows the few bytes of its first frame.
const MAGICS: [(usize, &[u8], Kind); 5] = [
    (0, b"5FOLDWTS", Kind::Weights),
    (0, b"5FOLDBOK", Kind::Book),
    (11, b"5FOLDJNL", Kind::Journal),
    (0, Study::MAGIC, Kind::Study),
    (0, Library::MAGIC, Kind::Library),
];
/// A script, and the programs of Linux, Windows and macOS.
const PROGRAMS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe"];
/// Names that promise a format which no command writes.
const FOREIGN_EXTENSIONS: [&str; 12] =
    ["png", "jpg", "jpeg", "gif", "webp", "bmp", "pdf", "gz", "zip", "rif", "sav", "rec"];
/// Names that promise one kind of output.
const OWN_EXTENSIONS: [(&str, Kind); 8] = [
    ("svg", Kind::Picture),
    ("html", Kind::Page),
    ("htm", Kind::Page),
    ("sgf", Kind::Games),
    ("psq", Kind::Games),
    ("lib", Kind::Library),
    ("db", Kind::Database),
    ("study", Kind::Study),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Games,
    Openings,
    Page,
    Picture,
    Proof,
    Weights,
    Book,
    Library,
    Database,
    Study,
    Journal,
    Settings,
    Program,
    Results,
    Table,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Games => "a game file",
            Self::Openings => "an opening list",
            Self::Page => "a web page",
            Self::Picture => "an SVG picture",
            Self::Proof => "a proof",
            Self::Weights => "a weights file",
            Self::Book => "an opening book",
            Self::Library => "a RenLib library",
            Self::Database => "a Yixin database",
            Self::Study => "a study",
            Self::Journal => "a journal",
            Self::Settings => "a file of settings",
            Self::Program => "a program",
            Self::Results => "a list of results",
            Self::Table => "a table of positions",
        }
    }

    /// Fails if other programs would take a file of this name for something else.
    pub(super) fn check_name(self, path: &Path) -> Result<()> {
        let extension = path.extension().unwrap_or_default();
        let of_other_kinds = OWN_EXTENSIONS.iter().filter(|(_, kind)| *kind != self).map(|(name, _)| name);
        let Some(foreign) =
            FOREIGN_EXTENSIONS.iter().chain(of_other_kinds).find(|name| extension.eq_ignore_ascii_case(name))
        else {
            return Ok(());
        };
        bail!("cannot write {}: it would be {}, not a .{foreign} file", path.display(), self.name())
    }

    /// Fails if the file is plainly work of another kind.
    pub(super) fn check_contents(self, path: &Path) -> Result<()> {
        let Some(head) = head(path) else { return Ok(()) };
        let (name, wanted) = (path.display(), self.name());
        match Self::of(&head) {
            Some(found) => {
                ensure!(
                    self.may_replace(found),
                    "{name} is {} and not {wanted}, so it is left alone",
                    found.name()
                );
            }
            // Weights always show what they are.
            None => ensure!(self != Self::Weights, "{name} exists and is not {wanted}, so it is left alone"),
        }
        Ok(())
    }

    /// What a plain file holds, if its start shows that.
    pub fn of_file(path: &Path) -> Option<Self> {
        Self::of(&path.is_file().then(|| head(path))??)
    }

    fn may_replace(self, found: Self) -> bool {
        // A list of move strings is both games and openings, and a drawing is quickly made again.
        self == found
            || matches!((self, found), (Self::Games, Self::Openings))
            || matches!((self, found), (Self::Page, Self::Picture) | (Self::Picture, Self::Page))
    }

    fn of(head: &[u8]) -> Option<Self> {
        let has_at = |at: usize, magic| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
        if let Some(&(.., kind)) = MAGICS.iter().find(|&&(at, magic, _)| has_at(at, magic)) {
            return Some(kind);
        }
        if Source::of_start(head) == Source::Database {
            return Some(Self::Database);
        }
        if PROGRAMS.iter().any(|magic| head.starts_with(magic)) {
            return Some(Self::Program);
        }
        let text = String::from_utf8_lossy(head).to_lowercase();
        let text = text.trim_start_matches('\u{feff}').trim_start();
        if text.starts_with("<!doctype html") || text.starts_with("<html") {
            Some(Self::Page)
        } else if text.starts_with('<') && text.contains("<svg") {
            Some(Self::Picture)
        } else if text.starts_with("[event \"fivefold rating list") {
            Some(Self::Results)
        } else if text.starts_with("game,rule,size,") {
            Some(Self::Table)
        } else if text.starts_with("fivefold proof") {
            Some(Self::Proof)
        } else if text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
            Some(Self::Settings)
        } else if text.lines().next().is_some_and(is_opening) {
            Some(Self::Openings)
        } else {
            holds_games(head).then_some(Self::Games)
        }
    }
}

/// `None` for a file that is empty, or cannot be read.
fn head(path: &Path) -> Option<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).ok()?;
    (!head.is_empty()).then_some(head)
}

/// A move string, or offsets such as `0,0, 1,-1`.
fn is_opening(line: &str) -> bool {
    let are_offsets = line.contains(',') && line.split(',').all(|number| number.trim().parse::<i8>().is_ok());
    are_offsets || Size::square(Size::MAX_SIDE.into()).is_ok_and(|size| size.parse_points(line).is_ok())
}

fn holds_games(head: &[u8]) -> bool {
    // A database may list its players before its first game.
    let is_cut = head.len() as u64 == HEAD_BYTES;
    let has_game = |file: GameFile| file.games(Size::default()).any(|game| game.is_ok());
    GameFile::from_bytes(head.to_vec()).is_ok_and(|file| is_cut || has_game(file))
}
