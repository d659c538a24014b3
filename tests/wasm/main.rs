//! The library with no files or threads.
//!
//! `.ci/run` builds this for `wasm32-unknown-unknown`, where they and `std::time::Instant` panic,
//! and runs it under Node.

use std::sync::mpsc;
use std::time::Duration;

use fivefold::engine::{self, Engine};
use fivefold::game::{Foul, Position, Rule};
use fivefold::grid::Size;
use fivefold::proof::Proof;
use fivefold::protocol::Conversation;
use fivefold::prover::{self, Answer, Method, Shortage};
use fivefold::record::{Format, GameFile};
use fivefold::stop::Stop;

const BLACK_WINS: &str = "h8a1i8a4j9a7j10a10";

#[cfg_attr(test, test)]
fn main() {
    the_rules_judge_a_foul();
    a_search_ends_at_each_limit();
    a_win_is_proved_written_and_verified();
    a_record_is_decoded_and_written();
    gomocup_is_spoken();
    uci_is_spoken();
}

fn position(rule: Rule, moves: &str) -> Position {
    Position::from_moves(Size::default(), rule, &Size::default().parse_points(moves).unwrap()).unwrap()
}

fn the_rules_judge_a_foul() {
    let centre = Size::default().parse_point("h8").unwrap();
    assert_eq!(position(Rule::Renju, "g8a1i8a3h7a5h9a7").foul(centre), Some(Foul::DoubleThree));
}

fn a_search_ends_at_each_limit() {
    let open_three = position(Rule::Freestyle, "h8a1i8a4j8");
    for limits in [engine::Limits::nodes(2000), engine::Limits::move_time(Duration::from_millis(20))] {
        let best = Engine::new().search(&open_three, &limits).unwrap().best();
        assert!(["g8", "k8"].contains(&Size::default().name(best).as_str()));
    }
}

fn a_win_is_proved_written_and_verified() {
    let mut limits = prover::Limits::default();
    let solution =
        prover::solve_with(&position(Rule::Freestyle, BLACK_WINS), Method::Vct, &limits, &Stop::new());
    let Answer::Win(proof) = solution.answer else { panic!("Black wins") };
    proof.to_string().parse::<Proof>().unwrap().verify().unwrap();

    limits.time = Some(Duration::ZERO);
    let hard =
        prover::solve_with(&position(Rule::Renju, "h8h9j10a1i7o15"), Method::Vct, &limits, &Stop::new());
    assert_eq!(hard.answer, Answer::Unknown(Shortage::Time));
}

fn a_record_is_decoded_and_written() {
    let file = GameFile::from_bytes(b"(;GM[4]SZ[15]CA[ISO-8859-1]PB[Ren\xe9];B[hh];W[ig])".to_vec()).unwrap();
    let game = file.games(Size::default()).next().unwrap().unwrap();
    let text = Format::Sgf.write(&game.record).text;
    assert!(text.contains("PB[René]") && text.contains("W[ig]"), "{text}");
}

/// The engine's last line after each of `requests`.
fn answers<const COUNT: usize>(requests: [&str; COUNT]) -> [String; COUNT] {
    let (sender, replies) = mpsc::channel();
    let mut engine = Conversation::new(move |line| sender.send(line.to_owned()).unwrap());
    requests.map(|request| {
        engine.send(request);
        replies.try_iter().last().unwrap()
    })
}

fn gomocup_is_spoken() {
    let blocked_four = "INFO timeout_turn 20\nBOARD\n0,0,2\n9,9,1\n1,0,2\n9,11,1\n2,0,2\n11,9,1\n3,0,2\nDONE";
    let [started, first, block] = answers(["START 15", "BEGIN", blocked_four]);
    assert_eq!([started, first, block], ["OK", "7,7", "4,0"]);
}

fn uci_is_spoken() {
    let solve = format!("position startpos moves {BLACK_WINS}\nsolve vct movetime 10000");
    let [greeting, solution, best] = answers(["uci", &solve, "go nodes 2000"]);
    assert_eq!(greeting, "uciok");
    assert!(solution.starts_with("solution win "), "{solution}");
    assert!(best.starts_with("bestmove "), "{best}");
}
