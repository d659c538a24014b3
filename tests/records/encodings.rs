//! Text in the encodings that game files really have.

use encoding_rs::{BIG5, EUC_KR, GB18030, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use fivefold::grid::Size;
use fivefold::record::GameFile;
use serde_json::json;

use crate::support::*;

/// The second byte of 表 in Shift JIS and of 功 in Big5 is a backslash. In GBK, é and a bracket would be one character.
const COMMENTS: [(&encoding_rs::Encoding, &str); 6] = [
    (SHIFT_JIS, "黒はここで三を打ち、白は止めるしかありません。次は定石の一覧表"),
    (BIG5, "黑棋在這裡的進攻沒有成功"),
    (GB18030, "黑棋在这里的进攻没有成功"),
    (EUC_KR, "흑이 여기서 공격을 시작한다"),
    (WINDOWS_1251, "Чёрные начинают и выигрывают"),
    (WINDOWS_1252, "Lição número três, après le café"),
];

#[test]
fn a_legacy_encoding_is_detected_and_named() {
    for (encoding, comment) in COMMENTS {
        let sgf = encoding.encode(&format!("(;CA[UTF-8];B[hh]\nC[{comment}];W[ig];B[ji])")).0.into_owned();
        let mut lib = [&fixture("game.lib")[..20], b"\x78\x08", &encoding.encode(comment).0, b"\0"].concat();
        lib.resize(lib.len().next_multiple_of(2), 0);
        lib.extend(b"\x69\x00\x8a\x40");
        for (bytes, place) in [(sgf, "line 2"), (lib, "byte 20")] {
            let file = GameFile::from_bytes(bytes).unwrap();
            let game = file.games(Size::default()).next().unwrap().unwrap();
            assert_eq!(main_line(&game.record), "h8i9j7");
            assert_eq!(game.record.moves().next().unwrap().1.comment, comment);
            let [warning] = &[file.warnings(), &game.warnings].concat()[..] else { panic!("{comment}") };
            assert_holds(&warning.to_string(), &format!("{place}: the text is not UTF-8, and is read as "));
        }
    }
}

#[test]
fn a_true_declaration_settles_a_short_text_without_remark() {
    for (encoding, name) in
        [(SHIFT_JIS, "表"), (BIG5, "成功"), (encoding_rs::GBK, "棋"), (WINDOWS_1251, "Ия")]
    {
        let text = format!("(;CA[{}]PB[{name}];B[hh])", encoding.name());
        let record = clean(encoding.encode(&text).0);
        assert_eq!((players(&record)[0], main_line(&record).as_str()), (name, "h8"));
    }
}

#[test]
fn utf8_is_read_whatever_the_file_declares() {
    assert_eq!(players(&clean("(;CA[gb2312]PB[五子棋];B[hh])"))[0], "五子棋");
}

#[test]
fn every_command_that_reads_a_game_can_be_told_its_encoding() {
    // One character is too little to detect anything by.
    let folder = Folder::new().with("a.sgf", SHIFT_JIS.encode("(;B[hh]C[表];W[ig]C[])").0);
    folder.run("show a.sgf").saying("; see --encoding");
    for command in [
        "show a.sgf",
        "convert a.sgf b.sgf",
        "analyse a.sgf --nodes 10",
        "solve a.sgf --nodes 10",
        "review a.sgf --nodes 10",
        "book build a.book a.sgf --rule freestyle",
        "book list a.sgf --book a.book",
        "play a.sgf --side both",
    ] {
        let finished = folder.run_with_input(&format!("{command} --encoding Shift_JIS"), "load a.sgf\n");
        assert!(!finished.stderr.contains("warning"), "{command}: {}", finished.stderr);
    }
    assert_holds(&folder.read("b.sgf"), ";B[hh]C[表];W[ig]");
    folder.run("show a.sgf --encoding utf-8").saying("line 1: some text is not valid UTF-8");
    folder.refuses_usage("show a.sgf --encoding klingon", "'klingon' is not an encoding");
}

#[test]
fn a_library_can_be_told_its_encoding() {
    let folder = Folder::new().with("a.lib", [&fixture("game.lib")[..20], b"\x78\x48\xe9\0"].concat());
    assert_holds(&folder.run("convert a.lib - --to sgf --encoding koi8-r").stdout, "C[И]");
}

#[test]
fn utf16_with_no_mark_must_be_named() {
    let bytes: Vec<u8> = "h8i9".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::new().with("a.txt", bytes);
    folder.refuses("show a.txt", "see --encoding");
    assert_eq!(folder.json("show a.txt --encoding utf-16le")["moves"], json!(["h8", "i9"]));
}
