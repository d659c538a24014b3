//! Files that are not as they should be, and imports that fail.

use fivefold::game::{Position, Rule};
use fivefold::grid::Size;
use fivefold::study::{Selection, Study, StudyError, StudyFormat};

use crate::common::Folder;
use crate::{show, studied};

const PAGE: usize = 4096;

#[test]
fn a_damaged_study_is_refused_and_left_alone() {
    let folder = studied();
    let whole = folder.read_bytes("my.study");
    let mut flipped = whole.clone();
    for at in (0..whole.len()).filter(|&at| whole[at..].starts_with(b"The point.")) {
        flipped[at] ^= 1;
    }
    let zeroed = [&whole[..4096], &vec![0; whole.len() - 4096]].concat();
    for bytes in [&flipped, &zeroed, &whole[..5000], &whole[..20]] {
        folder.write("bad.study", bytes);
        for line in
            ["import bad.study games.sgf", "show bad.study h8h9i9i7 --rule renju", "export bad.study a.db"]
        {
            let finished = folder.fails(line, "bad.study: the study is damaged");
            assert_eq!(finished.stderr.lines().count(), 1, "{}", finished.stderr);
            assert!(folder.read_bytes("bad.study") == bytes, "{line} changed the file");
        }
    }
}

/// Between them, these queries read every table that a query can.
fn answers(folder: &Folder, name: &str) -> Result<String, StudyError> {
    let (study, size) = (Study::open_for_reading(&folder.path(name))?, Size::default());
    let position = Position::from_moves(size, Rule::Renju, &[size.centre()]).unwrap();
    let games = study.games(&position, Some("player 7"), usize::MAX)?;
    Ok(format!("{:?}", (study.sections()?, study.results(&position)?, study.moves(&position)?, games)))
}

#[test]
fn a_query_is_right_or_refused_whichever_page_is_damaged() {
    let game = |index: u16| {
        let [x, y] = [index % 15, index / 15 % 7].map(|along| char::from(b'a' + along as u8));
        format!("(;RU[renju]PB[Player {index}]RE[B+R];B[hh];W[{x}{y}]C[Remark {index}];B[ij])")
    };
    let folder = Folder::for_subcommand("study").with("a.sgf", (0..700).map(game).collect::<String>());
    folder.run("import my.study a.sgf");
    let (whole, right) = (folder.read_bytes("my.study"), answers(&folder, "my.study").unwrap());
    let checked = Study::open_checked(&folder.path("my.study")).unwrap();
    assert!(checked.export(StudyFormat::Sgf, &Selection::default()).is_ok());
    let (mut refusals, mut bytes) = (0, whole.clone());
    let mut try_with = |at: usize, damage: &[u8]| {
        bytes[at..][..damage.len()].copy_from_slice(damage);
        folder.write("bad.study", &bytes);
        match answers(&folder, "bad.study") {
            Ok(answer) => assert!(answer == right, "damage at {at} changed an answer"),
            Err(_) => refusals += 1,
        }
        bytes.copy_from_slice(&whole);
    };
    for page in (PAGE..whole.len()).step_by(PAGE).filter(|&page| whole[page..][..PAGE] != [0; PAGE]) {
        try_with(page, &[0; PAGE]);
        try_with(page, &whole[page - PAGE..page]);
        try_with(page + 50, &[whole[page + 50] ^ 4]);
    }
    (0..100).step_by(3).for_each(|at| try_with(at, &[!whole[at]]));
    assert!(refusals > 50, "only {refusals} were noticed");
}

#[test]
fn another_redb_format_is_named() {
    let folder = studied();
    for format in [2, 4] {
        let mut bytes = folder.read_bytes("my.study");
        (bytes[64], bytes[192]) = (format, format);
        folder.write("other.study", &bytes);
        for line in ["show other.study", "import other.study games.sgf"] {
            folder.refuses(line, &format!("version {format} of redb's file format"));
        }
        assert!(folder.read_bytes("other.study") == bytes);
    }
}

#[test]
fn a_study_whose_creation_was_cut_short_is_empty() {
    let folder = studied();
    drop(redb::Database::create(folder.path("bare.study")).unwrap());
    let bare = folder.read_bytes("bare.study");
    let unsigned = [&[0; 9], &bare[9..320], &[0; 70_000]].concat();
    for bytes in [&[][..], &[0; 70_000], &unsigned, &bare] {
        folder.write("new.study", bytes);
        assert_eq!(show(&folder, "new.study", "")["games"], 0);
        assert_eq!(folder.json("import new.study games.sgf")["games"], 2);
    }
}

#[test]
fn a_failed_import_keeps_nothing() {
    let folder = studied().with("good.pos", "a1b2").with("bad.sgf", "nonsense");
    folder.refuses("import my.study good.pos bad.sgf --rule renju", "bad.sgf");
    assert_eq!(show(&folder, "my.study", "")["games"], 2);
    folder.refuses("show missing.study", "missing.study");
    assert!(!folder.path("missing.study").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_costs_only_the_import() {
    use crate::common::{FIVEFOLD, Finished};

    let games: String = (0..5000).map(|index| format!("(;RU[renju]PB[{index}];B[hh];W[aa])")).collect();
    let folder = studied().with("many.sgf", games);
    let blocks = folder.read_bytes("my.study").len() / 512;
    let mut shell = folder.program("sh");
    let script = format!("trap '' XFSZ; ulimit -f {blocks} && exec \"$0\" study import my.study many.sgf");
    shell.args(["-c", &script, FIVEFOLD]);
    Finished::of(shell).with_status(1).saying("my.study: File too large");
    // The query must need no space, so it must not write.
    let left = folder.read_bytes("my.study");
    assert_eq!(show(&folder, "my.study", "")["games"], 2);
    assert!(folder.read_bytes("my.study") == left);
    assert_eq!(folder.json("import my.study many.sgf")["games"], 5000);
}
