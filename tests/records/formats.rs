//! What each program's files mean, and files that are no games.

use fivefold::game::{Colour, Outcome, Rule};
use fivefold::grid::Size;
use fivefold::record::GameFile;

use crate::support::*;

const BLACK_WINS: Option<Outcome> = Some(Outcome::Win(Colour::Black));
const WHITE_WINS: Option<Outcome> = Some(Outcome::Win(Colour::White));

fn library(entries: &[u8]) -> Vec<u8> {
    [&fixture("game.lib")[..20], entries].concat()
}

#[test]
fn sgf_results() {
    let draw = Some(Outcome::Draw);
    for (value, result, reason) in [
        ("B+Draw", draw, None),
        ("w+draw", draw, None),
        ("Jigo", draw, None),
        ("W+Resign", WHITE_WINS, Some("resignation")),
        ("Black+Timeout", BLACK_WINS, Some("time")),
        ("B+F", BLACK_WINS, Some("forfeit")),
        ("B+Five", BLACK_WINS, None),
        ("白胜", WHITE_WINS, None),
        ("?", None, None),
    ] {
        let record = clean(format!("(;RE[{value}];B[hh])"));
        assert_eq!((record.result, record.reason.as_deref()), (result, reason), "{value}");
    }
}

#[test]
fn sgf_rules() {
    let (renju, freestyle) = (Some(Rule::Renju), Some(Rule::Freestyle));
    for (properties, rule) in [
        ("RU[Tarannikov]", renju),
        ("RU[Opening: Soosõrv-N]", renju),
        ("RU[有禁手]", renju),
        ("RU[无禁手]", freestyle),
        ("RU[Gomoku Swap2]", Some(Rule::Standard)),
        ("RU[freestyle, swap2]", freestyle),
        ("GN[a-b (W) : Yamaguchi rule]", renju),
        ("RU[Japanese]GC[Rules: Taraguchi-10]", renju),
        ("EV[禁手组]", renju),
        ("C[无禁手练习]", freestyle),
        ("5A[aa][bb]", renju),
        ("RU[standard]GN[RIF rule]", Some(Rule::Standard)),
        ("GN[Yamaguchi - Sakata]", None),
        ("C[a terrific rule, from renju.net]", None),
    ] {
        assert_eq!(clean(format!("(;{properties};B[hh])")).rule, rule, "{properties}");
    }
}

#[test]
fn fifth_moves_are_kept_and_are_not_moves() {
    assert_eq!(sgf_body(&clean("(;B[hh]5A[aa][bb];W[ig])\n---\n")), "RU[renju];B[hh]5A[aa][bb];W[ig])");
}

#[test]
fn numbered_lists_end_where_the_next_game_starts() {
    let games = games("1. h8\ni9 2. j7\nk6\n1-0\n1) a1 b2\nc3d4\nhttps://playok.com/p/?g=gm%2Be5#1\n");
    let lines: Vec<_> = games.iter().map(|game| main_line(&game.record)).collect();
    assert_eq!(lines, ["h8i9j7k6", "a1b2", "c3d4", "e5"]);
    assert_eq!(games[0].record.result, BLACK_WINS);
}

#[test]
fn renlib_old_comments_and_saved_positions() {
    let old = library(b"\x78\x20h{v\xe4\x69\x20s}\xa1 \x8a\x40");
    assert_eq!(sgf_body(&clean(old)), ";B[hh]C[hävd];W[ig]C[så!];B[ji])");
    for bytes in
        [library(b"\0\0\x78\x80\x69\x80"), library(b"\x78\0\x69\x40\r\n"), b"\x78\0\x69\x40".to_vec()]
    {
        assert_eq!(sgf_body(&clean(bytes)), ";B[hh];W[ig])");
    }
}

#[test]
fn binary_and_text_pos_are_told_apart() {
    assert_eq!(sgf_body(&clean(*b"\x03\x70\xf0\x00")), ";B[hh];W[];B[aa])");
    // Both start with their length, and have no byte twice.
    assert_eq!(main_line(&clean("\nh8i9j7k6\r\n")), "h8i9j7k6");
    assert_eq!(clean("\tp1qbrcsot").moves().count(), 9);
}

#[test]
fn a_playok_swap_moves_the_names_and_the_result() {
    for (moves, names, result) in [
        ("1. h8 i9 2. j7 white 3. -- a1 4. b2 1-0", ["first", "second"], BLACK_WINS),
        ("1. h8 i9 2. j7 black 3. a1 b2 1-0", ["second", "first"], WHITE_WINS),
        ("1. h8 i9 2. j7 a1 3. b2 -- 4. white 1-0", ["second", "first"], WHITE_WINS),
    ] {
        let record = clean(format!("[Black \"first\"] [White \"second\"] [GameType \"61,15\"]\n{moves}"));
        assert_eq!(main_line(&record), "h8i9j7a1b2");
        assert_eq!((players(&record), record.result, record.rule), (names, result, Some(Rule::Standard)));
    }
}

#[test]
fn what_a_record_says_about_its_game_is_kept() {
    for (name, header) in [
        ("playok.txt", "PB[first]PW[second]RE[W+]PC[PlayOK]DT[2031-08-02];B[hh];W[ig];"),
        ("c5.txt", "PB[北队]PW[南队]RE[W+]DT[2031.08.02 09:30 某市]EV[友谊赛];B[hh];W[ig]C[MARK[1\\]];"),
        (
            "game.rif",
            "PB[first & co]PW[second]RE[0]RU[Taraguchi-10]EV[Spring cup]DT[2031-08-02]RO[4]5A[ao][bo]C[short <draw>];",
        ),
    ] {
        assert_holds(&sgf_body(&clean(fixture(name))), header);
    }
    assert_eq!(clean(fixture("game.rif")).rule, Some(Rule::Renju));
}

#[test]
fn renjunet_goes_by_its_own_table_of_rules() {
    let text = String::from_utf8(fixture("game.rif")).unwrap();
    let record = clean(text.replace("round=", "rule='8' round=").replace("h8 i9 j7", ""));
    assert_eq!((record.rule, main_line(&record).as_str()), (Some(Rule::Standard), ""));
}

#[test]
fn xml_entities_are_not_expanded() {
    let record = clean(
        "<!DOCTYPE database [<!ENTITY a 'expanded'>]><database><player id='1' name='&a;'/>\
         <game id='1' black='1'><move>h8&#32;i9</move><info>&a;</info></game></database>",
    );
    assert_eq!((players(&record)[0], record.notes().comment.as_str()), ("&a;", "&a;"));
    assert_eq!(main_line(&record), "h8i9");
}

#[test]
fn a_database_that_is_cut_short_keeps_its_whole_games() {
    let text = "<database><game id='1'><move>h8</move></game>\n<game id='2'><move>h8 i1";
    let file = GameFile::from_bytes(text.into()).unwrap();
    let read =
        file.games(Size::default()).map(|game| game.map_or_else(|e| e.to_string(), |g| main_line(&g.record)));
    assert_eq!(read.collect::<Vec<_>>(), ["h8", "line 2: the file is cut short"]);
}

#[test]
fn any_format_may_be_gzipped() {
    for name in FIXTURES {
        let packed = gzipped(&fixture(name));
        assert_eq!(main_line(&clean(packed.clone())), "h8i9j7", "{name}");
        assert_holds(&refusal(&packed[..packed.len() - 3]), "the gzip data is damaged");
    }
}

#[test]
fn a_file_that_fits_no_format_is_refused() {
    let unknown = "does not start a game in any format";
    let cases: [(&[u8], &str); 15] = [
        (b"x86 builds are the fastest of all\n", unknown),
        (b"int main() { for (;;) {} }\n", unknown),
        (b"Notes\n15\n", unknown),
        (b"Results\nx,y,z\n1,2,3\n", unknown),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", unknown),
        (b"\x05\x70\x62", unknown),
        (b"{[C6][a][b];B(J,10)}", unknown),
        (b"15\nmen on a chest\n", "line 2: move 1: 'men on a chest' is not 'turn row column piece'"),
        (b"15\n15\n3\n", "line 3: the file is cut short"),
        (b"z99\n", "z99 is off the 15x15 board"),
        (b"(; a remark)\n", "'a' is not SGF"),
        (b"<?xml version='1.0'?>\n<svg/>", "the XML holds no RenjuNet game"),
        (b"<?xml version='1.0'?>\n<game name='chess'/>", "is not RenjuNet's"),
        (b"[White \"a\"]\n1. e4 e5 2. Nf3 1-0", "its moves are not gomoku's"),
        (b"[GameType \"21,8\"]\n1. e4 e5 1-0", "another game than gomoku"),
    ];
    for (bytes, message) in cases {
        let refusal = refusal(bytes);
        assert_holds(&refusal, message);
        assert!(!refusal.contains("kept"), "{refusal}");
    }
}
