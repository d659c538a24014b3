//! Files that are not as they should be, and imports that fail.

use crate::{show, studied};

#[test]
fn a_damaged_study_is_refused_and_left_alone() {
    let folder = studied();
    let whole = folder.read_bytes("my.study");
    let mut flipped = whole.clone();
    for at in (0..whole.len()).filter(|&at| whole[at..].starts_with(b"The point.")) {
        flipped[at] ^= 1;
    }
    let zeroed = [&whole[..4096], &vec![0; whole.len() - 4096]].concat();
    for bytes in [&flipped, &zeroed, &whole[..whole.len() / 2], &whole[..5000], &whole[..20]] {
        folder.write("bad.study", bytes);
        for line in
            ["import bad.study games.sgf", "show bad.study", "games bad.study", "export bad.study a.db"]
        {
            let finished = folder.fails(line, "bad.study: the study is damaged");
            assert_eq!(finished.stderr.lines().count(), 1, "{}", finished.stderr);
            assert!(folder.read_bytes("bad.study") == bytes, "{line} changed the file");
        }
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
    assert_eq!(show(&folder, "my.study", "")["games"], 2);
    assert_eq!(folder.json("import my.study many.sgf")["games"], 5000);
}
