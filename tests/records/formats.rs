//! What each program's files mean, and files that are no games.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use fivefold::game::{Colour, Outcome, Rule};
use fivefold::grid::Size;
use fivefold::record::{Format, GameFile, parse_game, parse_moves};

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
        ("RU[basicruleRENJUvcnruleNOVCfirstpasswin0maxmoves0]", renju),
        ("RU[basicruleSTANDARDkomi0]", Some(Rule::Standard)),
        ("RU[basicruleFREESTYLE]", freestyle),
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
fn renjunet_rules_of_category_1_are_renju_under_any_name() {
    let text = String::from_utf8(fixture("game.rif")).unwrap();
    for name in ["Classic", "Swap2", ""] {
        let record = clean(text.replace("Taraguchi-10", name));
        assert_eq!(record.rule, Some(Rule::Renju), "{name}");
        assert_eq!(clean(Format::Sgf.write(&record).text).rule, Some(Rule::Renju), "{name}");
    }
}

#[test]
fn a_move_list_may_have_passes_and_start_with_its_winner() {
    for text in ["h8 -- i9 j7", "h8--i9j7", "1. h8 -- 2. i9 j7", "h8\n--\ni9\nj7"] {
        assert_eq!(sgf_body(&clean(text)), ";B[hh];W[];B[ig];W[ji])", "{text}");
    }
    let read = games("black h8 i9\nWhite 1. h8 -- 2. j7\ndraw h8 g7\nh8 a1\n");
    let found: Vec<_> = read.iter().map(|game| (main_line(&game.record), game.record.result)).collect();
    let expected =
        [("h8i9", BLACK_WINS), ("h8j7", WHITE_WINS), ("h8g7", Some(Outcome::Draw)), ("h8a1", None)];
    assert_eq!(found, expected.map(|(line, result)| (line.to_owned(), result)));
    assert!(read.iter().all(|game| game.warnings.is_empty()));
    assert_holds(&games("black h8 i9 0-1")[0].warnings[0].to_string(), "two results");
}

#[test]
fn an_old_rec_is_whole_and_its_name_says_who_had_black() {
    let text = "first\nsecond\n9,9,5\n10,11,70\n";
    for (name, black) in [
        ("old/0304AIxy12.rec", "second"),
        ("0304AIxy11.rec", "first"),
        ("1x2-30(2).rec", "first"),
        ("game000002.rec", "first"),
    ] {
        let file = GameFile::decode(text.into(), name, None).unwrap();
        let game = file.games(Size::default()).next().unwrap().unwrap();
        assert_eq!((main_line(&game.record).as_str(), players(&game.record)[0]), ("j11k9", black), "{name}");
        assert_eq!(game.warnings, []);
    }
    let cut = games("first\nsecond\n9,9,5\n10,1").remove(0);
    assert_eq!(main_line(&cut.record), "j11");
    assert_holds(&cut.warnings[0].to_string(), "line 4: the file is cut short");
}

#[test]
fn a_playok_link_may_hold_a_whole_record() {
    // The names bring in the characters in which Base64's two alphabets differ.
    let record = "[Black \"a>>>???\"]\r\n[White \"Jiří\"]\r\n[GameType \"61,15\"]\r\n\r\n1. h8 i9 2. j7 black 3. a1 1-0";
    let standard = BASE64_STANDARD.encode(record);
    assert!(standard.contains('+') && standard.contains('/') && standard.ends_with('='));
    let escaped = standard.replace('+', "%2B").replace('/', "%2F").replace('=', "%3D");
    for encoded in [standard.clone(), escaped, BASE64_URL_SAFE_NO_PAD.encode(record)] {
        let link = format!("https://www.playok.com/p/?g=gm.{encoded}#4");
        for record in [clean(link.clone()), parse_game(&link, Size::default()).unwrap()] {
            assert_eq!((main_line(&record).as_str(), record.result), ("h8i9j7a1", WHITE_WINS));
            assert_eq!(players(&record), ["Jiří", "a>>>???"]);
        }
        assert_eq!(Size::default().names(&parse_moves(&link, Size::default()).unwrap()).concat(), "h8i9j7a1");
    }
    let link = |text: &str| format!("playok.com/p/?g=gm.{}", BASE64_STANDARD.encode(text));
    assert_eq!(main_line(&clean(link("1. h8 i9\n2. j7"))), "h8i9j7");
    assert_holds(&refusal(link("no game")), "the record in the link is damaged");
    let damaged = parse_game(&link(&record.replace("a1", "h8")), Size::default());
    assert_holds(&damaged.unwrap_err().to_string(), "move 4: h8 is occupied");
}

#[test]
fn prose_that_has_a_point_in_it_is_no_game() {
    for text in [
        "A4 paper",
        "To buy\nA4 paper\npens",
        "A4 A3 paper",
        "milk\nB12\neggs\ntea",
        "Paper size:\nA4",
        "Black h8\nWhite i9",
        "Regards\n--\n",
    ] {
        assert_holds(&refusal(text), "does not start a game in any format");
    }
    let file = GameFile::from_bytes("h8i9j7\nA4 paper\nh8i9 oops\n".into()).unwrap();
    let read =
        file.games(Size::default()).map(|game| game.map_or_else(|e| e.to_string(), |g| main_line(&g.record)));
    assert_eq!(read.collect::<Vec<_>>(), ["h8i9j7", "line 2: 'A4 paper' is not a move string", "h8i9"]);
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
