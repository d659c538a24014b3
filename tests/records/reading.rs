//! Files as programs and people save them.

use std::time::Duration;

use fivefold::game::{Colour, Outcome, Rule};
use fivefold::grid::Size;
use fivefold::record::{Game, GameFile};

use crate::support::*;

/// The SGF of a file's one game, from just after its size.
fn body(bytes: impl Into<Vec<u8>>) -> String {
    sgf_body(&clean(bytes))
}

#[test]
fn every_format_opens() {
    for name in FIXTURES {
        assert_eq!(main_line(&clean(fixture(name))), "h8i9j7", "{name}");
    }
}

#[test]
fn sgf_and_psq_describe_the_game() {
    for name in ["game.sgf", "game.psq"] {
        let record = clean(fixture(name));
        assert_eq!(record.players[Colour::White].as_deref(), Some("second.exe"));
        assert_eq!(record.rule, Some(Rule::Renju));
        let times: Vec<_> = record.moves().map(|(_, notes)| notes.time).collect();
        assert_eq!(times, [None, Some(Duration::from_millis(1500)), Some(Duration::from_millis(20))]);
    }
    let record = clean(fixture("game.sgf"));
    assert_eq!(
        (record.result, record.reason.as_deref()),
        (Some(Outcome::Win(Colour::White)), Some("resignation"))
    );
    assert_eq!(record.moves().next().unwrap().1.comment, "The centre [usual].");
}

#[test]
fn in_gomocups_psq_the_last_legal_move_wins() {
    let [black, white] = Colour::ALL.map(|colour| Some(Outcome::Win(colour)));
    let double_three = "7,8 1,1 9,8 1,3 8,7 1,5 8,9 1,7 8,8";
    for (moves, ending, result) in [
        ("8,8 9,9 7,7", "-1 0,Renju", Some(Outcome::Draw)),
        ("8,8 9,9 7,7", "-1 0", Some(Outcome::Draw)),
        ("8,8 9,9 7,7", "-1 1,Renju", black),
        ("8,8 9,9 7,7", "-1 2,Standard1", black),
        ("8,8 9,9", "-1 1,Renju", white),
        ("8,8 9,9 8,8", "-1 1,Renju", white),
        (double_three, "-1 1,Renju", white),
        (double_three, "-1 1,Freestyle15_1", black),
        // Damage hides who moved last, and Piskvork's own status is no result.
        ("8,8 8,8 7,7 6,6", "-1 1,Renju", None),
        ("8,8 9;x 7,7", "-1 1,Renju", None),
        ("8,8 9,9 7,7", "0", None),
    ] {
        let lines = format!("{moves} a.zip b.zip {ending}").replace(' ', "\n");
        let record = games(format!("Piskvorky 15x15, 11:11, 0\n{lines}\n")).remove(0).record;
        assert_eq!((players(&record), record.result), (["a.zip", "b.zip"], result), "{moves}, {ending}");
    }
}

#[test]
fn in_a_pgn_of_results_white_has_the_first_score() {
    for moves in [
        "",
        "1-0",
        "{White wins\non time} 1-0",
        "1. d4 d5 1-0",
        "1. e4 e5 1-0",
        "1. d4 Nf6 2. c4 e6 3. Nf3 d5 4. Nc3 Bb4 5. Bg5 1-0",
    ] {
        let games = games(
            format!("[White \"a\"]\n[Black \"b \\\"2\\\" x\"]\n[Result \"1-0\"]\n\n{moves}\n\n").repeat(2),
        );
        assert_eq!(games.len(), 2, "{moves}");
        for Game { record, warnings, .. } in games {
            assert_eq!(
                (players(&record), record.result),
                (["b \"2\" x", "a"], Some(Outcome::Win(Colour::White)))
            );
            assert_eq!((record.moves().count(), warnings), (0, vec![]), "{moves}");
        }
    }
    assert_holds(&refusal("[White \"a\"]\n[Black \"b\"]\n1. e4 e5 1-0"), "it may be chess");
    assert_eq!(main_line(&clean("[Black \"a\"]\n[White \"b\"]\n1. e4 e5 1-0")), "e4e5");
}

#[test]
fn a_psq_says_which_player_began() {
    let record = clean("Piskvorky 20x8, 11:11, 1\n20,8,5\nfirst\nsecond\n0\n");
    assert_eq!(
        (main_line(&record).as_str(), record.players[Colour::Black].as_deref()),
        ("t1", Some("second"))
    );
}

#[test]
fn renlib_keeps_variations_comments_marks_and_labels() {
    assert_eq!(body(fixture("game.lib")), ";B[hh]LB[hg:a]C[TitleBody](;W[ig];B[ji]HO[1])(;W[hg]))");
}

#[test]
fn resaving_changes_nothing() {
    let utf16 =
        |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for name in FIXTURES.into_iter().filter(|name| !["game.lib", "binary.pos"].contains(name)) {
        let text = String::from_utf8(fixture(name)).unwrap().replace('\r', "").replace("first", "黑方");
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let same = [
            text.replace('\n', "\r").into_bytes(),
            format!("\n  \n{text}\n\x1a").into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            marked.into_bytes(),
        ];
        same.into_iter().for_each(|bytes| assert_eq!(body(bytes), body(text.clone()), "{name}"));
        let spaced = text.replace('\n', " \n\n\t").replace(',', " , ");
        // XML's names are case-sensitive.
        let capitals = if name == "game.rif" { text.clone() } else { text.to_uppercase() };
        for text in [capitals, text.to_lowercase(), spaced] {
            assert_eq!(main_line(&clean(text)), "h8i9j7", "{name}");
        }
    }
}

#[test]
fn sgf_dialects() {
    let cases = [
        ("(;GM[5]C[game]B[hh]C[one]W[ig])", "C[game];B[hh]C[one];W[ig])"),
        ("( ;GaMe[1] ; Comment [a\\\nb] Black[hh];;W[tt];B[])", ";B[hh]C[ab];;W[];B[])"),
        ("(;AB[aa:bb]PL[W];AE[aa]W[aa])", "AB[aa][ba][ab][bb]PL[W];AE[aa];W[aa])"),
        ("(;RU[4]RE[B+1]TE[five])", "RU[renju]RE[B+]TE[five])"),
        ("(;RU[Soosyrv-8]RE[Void])", "RU[Soosyrv-8]RE[Void])"),
    ];
    for (text, expected) in cases {
        assert_eq!(body(text), expected);
    }
    assert_eq!(main_line(&clean("(;SZ[20];B[tt])")), "t1");
}

#[test]
fn hand_written_records() {
    for text in
        ["15\nturn row column piece\n1. 7 7 ●\n2. 6 8 White", "1. h8 i9", "1.H8\n2.I9", "h8\ni9", "h8, i9"]
    {
        assert_eq!(main_line(&clean(text)), "h8i9", "{text}");
    }
    assert_eq!(games("h8i9\n# another\nh8\n").len(), 2);
}

#[test]
fn a_spreadsheet_adds_nothing_to_a_name_or_a_size() {
    let psq = clean("Piskvorky 15x15, 11:11, 0\n8,8,0\nfirst,,\n\"second\",\"\",\"\"\n-1,,\n");
    assert_eq!(players(&psq), ["first", "second"]);
    assert_eq!(main_line(&clean("15, , ,\n1, 7, 7, B")), "h8");
}

#[test]
fn a_game_is_kept_up_to_its_fault() {
    let cases = [
        ("Piskvorky 15x15\n8,8,0\n8,8,0\n1,1,0", "line 3: move 2: h8 is occupied"),
        ("Piskvorky 15x15\n8,8,0\n0,8,0", "line 3: move 2: '0,8,0' is off the 15x15 board"),
        ("Piskvorky 15x15\n8,8,0\n9,x,0\n1,1,0\na\nb\n-1", "line 3: move 2: '9,x,0' is not a move"),
        ("Piskvorky 15x15\n8,8,0\n9,x,0\na\nb\n-1", "line 3: move 2: '9,x,0' is not a move"),
        ("Piskvorky 15x15\n8,8,0\n9,", "line 3: move 2: '9,' is not a move"),
        ("(;B[hh]\n(;W[hh];B[aa])(;W[bb]))", "line 2: move 2: h8 is occupied; the game is kept"),
        ("(;B[hh](;)(;W[zz]))", "line 1: move 2: 'zz' is off the 15x15 board; the variation is kept"),
        ("(;B[hh]\n;W[i", "line 2: 'W' is not SGF"),
        ("(;B[hh]\n", "line 2: the file is cut short"),
        ("(;B[hh])\n;W[ig])", "line 2: ';W[ig])' stands outside any game"),
        ("(;B[hh];SZ[19];W[ig])", "the board changes size"),
        ("15\n1 7 7 B\n2 6 8 red\n3 1 1 B", "line 3: move 2: '2 6 8 red' is not"),
        ("15\n1 7 7 B\n12", "line 3: move 2: '12' is not"),
        ("15\n2 7 7 B", "line 2: turn 2 follows turn 0"),
        ("15\n15\n2\n7 7\n7 15", "line 5: move 2: '7 15' is off the 15x15 board"),
        ("15\n15\n2\n7 7", "line 4: the file is cut short"),
        ("{[C5][a][b];B(H,8);\nW(H8;B(A,1)}", "line 2: move 2: 'W(H8' is not a move"),
        ("[GameType \"61,15\"]\n1. h8\nh8 0-1", "line 3: move 2: h8 is occupied"),
        (
            "<database><game id='1'>\n<move>h8 ?? a1</move></game></database>",
            "line 2: move 2: '??' is not a point",
        ),
        ("h8i99j7", "line 1: move 2: i99 is off the 15x15 board"),
    ];
    for (text, warning) in cases {
        let game = games(text).remove(0);
        assert_eq!(main_line(&game.record), "h8", "{text}");
        assert_holds(&game.warnings[0].to_string(), warning);
    }
}

#[test]
fn a_bad_game_does_not_hide_the_next() {
    let file = GameFile::from_bytes("(;SZ[99];B[aa](;W[bb]))\n(;GM[2])\n(;B[hh])".into()).unwrap();
    let games: Vec<_> = file.games(Size::default()).collect();
    assert_holds(&games[0].as_ref().unwrap_err().to_string(), "line 1: '99' is not a board size");
    assert_holds(&games[1].as_ref().unwrap_err().to_string(), "line 2: GM[2]");
    assert_eq!(main_line(&games[2].as_ref().unwrap().record), "h8");
}

#[test]
fn depth_needs_no_stack() {
    let deep = format!("(;{})", ";AB[aa];AE[aa]".repeat(50_000));
    assert_eq!(body(deep).matches("AE[aa]").count(), 50_000);
    let file = GameFile::from_bytes("(;".repeat(50_000).into()).unwrap();
    let errors: Vec<String> = file.games(Size::default()).map(|game| game.unwrap_err().to_string()).collect();
    assert_eq!(errors, ["line 1: variations are nested over 10000 deep"]);
}
