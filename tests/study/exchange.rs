//! Databases, libraries and books, in and out.

use serde_json::json;

use crate::common::{Folder, assert_holds};
use crate::{column, show, studied};

const UTF_8: (&[u8], &[u8]) = (b"\0\0\0", b"\0\0\0\0\0charset=\"UTF-8\"");

fn database(records: &[(&[u8], &[u8])]) -> Vec<u8> {
    let field = |bytes: &[u8]| [&(bytes.len() as u16).to_le_bytes(), bytes].concat();
    let body: Vec<u8> = records.iter().flat_map(|&(key, body)| [field(key), field(body)].concat()).collect();
    [&(records.len() as u32).to_le_bytes(), &*body].concat()
}

/// In the order and the orientation that the format asks for.
fn sample() -> Vec<u8> {
    database(&[
        UTF_8,
        (b"\0\x14\x08\x01\x02\xff\xff", b"x\0\0\0\0"),
        (b"\x02\x0f\x0f\x07\x07", b"\xff\xd8\xff\x1b\0@BTXT@76B\x08"),
        (b"\x02\x0f\x0f\x07\x07\x06\x07", b"\xff\x23\0\x2a\0two\nlines"),
        (b"\x02\x0f\x0f\x05\x06\x07\x07\x06\x07", "w\u{1}\0\0\0@BTXT@A3好\x08won".as_bytes()),
    ])
}

#[test]
fn a_database_comes_back_byte_for_byte() {
    let folder = Folder::for_subcommand("study").with("in.db", sample());
    assert_eq!(folder.run("import a.study in.db").stderr, "");
    folder.run("export a.study packed.db --lz4");
    assert!(folder.read_bytes("packed.db").starts_with(b"\x04\x22\x4d\x18"));
    folder.run("import b.study packed.db");
    folder.run("export b.study out.db");
    assert_eq!(folder.read_bytes("out.db"), sample());

    let page = show(&folder, "b.study", "h8");
    assert_eq!((&page["score"], &page["depth"]), (&json!(-40), &json!(6)));
    let reply = &page["moves"][0];
    assert_eq!(
        [&reply["move"], &reply["score"], &reply["bound"]],
        [&json!("h9"), &json!(-35), &json!("upper")]
    );
    let page = show(&folder, "b.study", "h8g8f9");
    assert_eq!((&page["result"], &page["labels"]), (&json!("loss"), &json!({"k12": "好"})));
    assert_eq!(folder.json("show b.study --size 20x8 --black b6 --turn black")["mark"], "x");
}

#[test]
fn an_old_database_has_short_bodies_and_a_local_code_page() {
    let comment = encoding_rs::GBK.encode("这是黑棋必胜的开局").0;
    let body = [b"L\0\0\0\0", &*comment, b"\0"].concat();
    let records = database(&[(b"\x02\x0f\x0f\x07\x07", b""), (b"\x02\x0f\x0f\x07\x07\x06\x06", &body)]);
    let folder = Folder::for_subcommand("study").with("old.DB", records);
    folder.run("import my.study old.DB").saying("is read as GBK");
    let page = show(&folder, "my.study", "h8");
    assert_eq!(
        (column(&page, "result"), column(&page, "comment")),
        (json!(["loss"]), json!(["这是黑棋必胜的开局"]))
    );
}

#[test]
fn a_damaged_database_is_kept_as_far_as_it_can_be_trusted() {
    let folder =
        studied().with("cut.db", &sample()[..sample().len() - 3]).with("other.db", "SQLite format 3\0");
    folder.run("import my.study cut.db").saying("the first 4 of 5 records are kept");
    folder.refuses("import my.study other.db", "other.db: it is not a database of Yixin or Rapfi");
    folder.run("export my.study packed.db --lz4");
    let mut packed = folder.read_bytes("packed.db");
    packed[30] ^= 1;
    folder.write("packed.db", packed);
    folder.refuses("import my.study packed.db", "packed.db: the LZ4 data is damaged");
}

#[test]
fn a_library_has_the_games_moves_and_every_note() {
    let folder = studied();
    assert_eq!(folder.run("export my.study my.lib").stderr, "");
    folder.run("import back.study my.lib --rule renju");
    for position in ["h8", "h8h9i9", "h8h9i9i7", "h8i9"] {
        let [before, after] = ["my.study", "back.study"].map(|study| show(&folder, study, position));
        assert_eq!((&before["labels"], &before["comment"]), (&after["labels"], &after["comment"]));
        let [before, after] = [before, after].map(|page| {
            let moves = page["moves"].as_array().unwrap().iter();
            let mut moves: Vec<_> =
                moves.map(|known| format!("{} {}", known["move"], known["score"])).collect();
            moves.sort();
            moves
        });
        assert!(
            !before.is_empty() && before.iter().all(|known| after.contains(known)),
            "{before:?} {after:?}"
        );
    }
}

#[test]
fn a_position_that_no_line_reaches_is_written_all_the_same() {
    let folder = Folder::for_subcommand("study").with("in.db", sample());
    folder.write("far.db", database(&[(b"\x02\x0f\x0f\0\0\0\x03\0\x01\x05\0", b"\xff\0\0\0\0far")]));
    folder.run("import a.study in.db far.db");
    folder.refuses("export a.study a.lib", "a library is for one rule and size");
    for name in ["a.lib --rule renju", "a.sgf"] {
        folder.run(&format!("export a.study {name}"));
    }
    for (study, source) in [("b.study", "a.lib --rule renju"), ("c.study", "a.sgf")] {
        folder.run(&format!("import {study} {source}"));
        assert_eq!(show(&folder, study, "a15a14a12f15")["comment"], "far");
    }
    assert_holds(&folder.read("a.sgf"), "SZ[20:8]");
}

#[test]
fn a_branch_leaves_the_rest_out() {
    let folder = studied();
    folder.run("export my.study part.db h8h7 --rule renju");
    folder.run("import part.study part.db");
    assert_eq!(show(&folder, "part.study", "h8h9i9i7j10")["comment"], "The point.");
    assert_eq!(column(&show(&folder, "part.study", "h8"), "move"), json!(["h9"]));
}

#[test]
fn a_book_keeps_its_scores_and_results_both_ways() {
    let folder = Folder::new().with_fixture("study/games.sgf");
    folder.run("book build a.book games.sgf");
    folder.run("book grow a.book --rule renju --positions 1 --nodes 1000 --threads 1");
    folder.run("study import my.study a.book");
    assert_eq!(folder.json("study import my.study a.book")["updates"], 0);
    folder.run("study export my.study b.book");
    for position in ["", "h8h9i9i7"] {
        let list = |book| folder.json(&format!("book list {position} --rule renju --book {book}"));
        assert_eq!(list("a.book"), list("b.book"));
        assert_ne!(list("b.book")["moves"], json!([]));
    }
}

#[test]
fn convert_merges_games_into_one_library() {
    let games = "(;C[Top]LB[aa:x];B[hh]LB[ig:b][hg:a];W[hg]C[one\ntwo];B[];W[ii]HO[1])(;B[hh];W[ig]C[é])(;B[hh];W[hg]C[3])";
    let folder = Folder::new().with("a.sgf", games).with("big.sgf", "(;SZ[19];B[hh])");
    assert_eq!(folder.run("convert a.sgf a.lib").stderr, "");
    let back = folder.run("convert a.lib - --to sgf --encoding utf-8").stdout.replace('\n', "");
    assert_holds(&back, "LB[aa:x]C[Top](;B[hh]LB[hg:a][ig:b](;W[hg]C[onetwo3];B[];W[ii]HO[1])(;W[ig]C[é]))");
    folder.run("convert a.sgf b.lib --lib-encoding latin1");
    assert!(folder.read_bytes("b.lib").ends_with(b"\xe9\0b\0\x01\x43\0\x01x\0"));
    folder
        .run("convert a.sgf b.lib --force --lib-encoding koi8-r")
        .saying("characters that the encoding lacks");
    folder.refuses("convert big.sgf c.lib", "is for the board of 15, and not 19");
}
