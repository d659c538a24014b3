//! The UCI dialect.

use crate::client::Client;

const QUIET: &str = "position startpos moves b2 d3 c5 e2";
const FOUR: &str = "position startpos moves h8 g8 i8 a1 j8 a3 k8";

pub fn uci(lines: &str) -> Client {
    let mut client = Client::new();
    client.send("uci");
    while client.expect("*") != "uciok" {}
    client.send(lines);
    client
}

#[test]
fn infinite_waits_for_stop_even_when_all_is_known() {
    let mut client = uci(&format!("{FOUR} a5\ngo infinite"));
    client.expect("info depth 1 *");
    for _ in 0..100 {
        client.send("isready").expect("readyok");
    }
    client.send("stop\nisready").expect("bestmove l8");
    client.expect("readyok");
    client.send("go infinite").close().expect("bestmove l8");
    client.expect_exit();
}

#[test]
fn pondering_ends_with_one_move_either_way() {
    let mut client = uci(QUIET);
    for end in ["ponderhit", "stop"] {
        client.send("go ponder movetime 0").expect_searching().send(end).expect("bestmove *");
        client.send("isready").expect("readyok");
    }
    client.send("go ponder movetime 3600000\nponderhit").expect_searching().send("quit").expect("bestmove *");
    client.expect_exit();
}

#[test]
fn several_lines_come_best_first() {
    let mut client = uci(&format!("setoption  NAME multipv VALUE 2\n{FOUR}\ngo depth 2"));
    client.expect("info depth 2 * multipv 1 score cp * pv l8*");
    client.expect("info depth 2 * multipv 2 score mate -1 *");
    client.expect("bestmove l8*");
}

#[test]
fn searchmoves_restricts_the_choice() {
    uci(&format!("{FOUR}\ngo searchmoves a15 depth 2")).expect("bestmove a15*");
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut client = uci(FOUR);
    for command in [
        "position",
        "position fen 8/8",
        "position startpos h8",
        "position startpos moves h8 z99",
        "position setup turn red",
        "setoption name Rule value chess",
        "setoption name BoardSize value 4",
        "setoption name Hash value 0",
        "setoption name Strength value 11",
        "setoption name Weights value no such file",
        "setoption name Contempt value 1",
        "setoption Threads 2",
        "go depth",
        "go quickly",
        "go searchmoves h8",
    ] {
        client.send(command).expect("ERROR *");
    }
    client.send("START 15").expect("UNKNOWN *");
    client.send("go nodes 500").expect("bestmove l8*");
}

#[test]
fn a_refused_option_is_named() {
    let mut client = uci("");
    for name in ["Rule", "BoardSize", "Hash", "Threads", "MultiPV", "Seed", "Weights", "BookFile", "No Such"]
    {
        client.send(&format!("setoption name {name} value nonsense"));
        client.expect(&format!("ERROR setoption {}: *", name.to_lowercase()));
    }
}

#[test]
fn the_book_answers_play_and_never_analysis() {
    let mut client = uci("position startpos moves h8");
    let mut uses_book = |lines: &str| {
        client.commentary.clear();
        client.send(lines).expect("bestmove *");
        client.commentary.iter().any(|line| line.ends_with("string book"))
    };
    assert!(uses_book("go movetime 20") && uses_book("go btime 500 wtime 500"));
    assert!(
        !uses_book("go depth 2") && !uses_book("go nodes 500 movetime 20") && !uses_book("go infinite\nstop")
    );
    assert!(!uses_book("setoption name UCI_AnalyseMode value true\ngo movetime 20"));
    assert!(uses_book("setoption name UCI_AnalyseMode value false\ngo movetime 20"));
    assert!(!uses_book("setoption name OwnBook value false\ngo movetime 20"));
    assert!(!uses_book("setoption name OwnBook value true\nsetoption name Strength value 1\ngo movetime 20"));
}

#[test]
fn a_full_board_has_no_move() {
    let walls: Vec<String> = ('a'..='e').flat_map(|x| (1..=5).map(move |y| format!("{x}{y}"))).collect();
    let mut client = uci("setoption name BoardSize value 5");
    client.send(&format!("position setup walls {}\ngo depth 1", walls.join(" "))).expect("bestmove (none)");
}
