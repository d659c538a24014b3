//! `review`, on games whose faults are beyond doubt.

use fivefold::engine::Limits;
use fivefold::record::{Format, Record};
use fivefold::review::Reviewer;
use serde_json::{Value, json};

use crate::support::*;

/// White ignores an open three at move 6.
const LOST: &str = "h8h9i8i9j8a1k8g8l8";

fn review(arguments: &str) -> Value {
    Folder::new().json(&format!("review {arguments} --nodes 3000"))
}

#[test]
fn the_losing_move_has_a_better_line() {
    let review = review(LOST);
    assert_eq!(review["losing_move"], 6);
    assert!(["g8", "k8", "f8", "l8"].contains(&review["moves"][5]["better"][0].as_str().unwrap()));
    assert_eq!(
        (&review["moves"][7]["mark"], &review["moves"][8]["black_chances"]),
        (&Value::Null, &json!(1.0))
    );
}

/// White has the better of it, but leaves an open three at move 6.
const THROWN: &str = "b1h8c1h9d1a15e1a1f1";

#[test]
fn the_saving_move_is_named() {
    let review = review(THROWN);
    assert_eq!((&review["losing_move"], &review["loser"]), (&json!(6), &json!("white")));
    assert!(["a1", "e1"].contains(&review["saving_move"].as_str().unwrap()), "{review}");
    assert_holds(&Folder::new().run(&format!("review {THROWN} --nodes 3000")).stdout, "The saving move was");
}

#[test]
fn a_loss_that_comes_quicker_is_not_the_losing_move() {
    // After move 8 Black has a fork, and move 10 blocks neither of its threes.
    let review = review("c3h8d3i9e4m2e5m14e3a15f3b3g3");
    assert!(review["losing_move"].as_u64().is_some_and(|number| number <= 8), "{review}");
    assert_eq!(review["moves"][9]["mark"], Value::Null);
}

#[test]
fn imposed_stones_are_not_blamed() {
    let moves = "B[hh];W[aa];B[ih];W[oa];B[hg];W[ao];B[ig];W[oo];B[jh];W[gh];B[kh]";
    let listed = moves.replacen(';', "C[opening move];", 6);
    let psq = "Piskvorky 15x15, 11:11, 0\n8,8,0\n1,1,1\n9,8,0\n15,1,0\n8,7,0\n1,15,0\n9,7,900\n15,15,800\n10,8,700\n7,8,600\n11,8,0\n";
    let folder = Folder::new()
        .with("free.sgf", format!("(;{moves})"))
        .with("listed.sgf", format!("(;{listed})"))
        .with("named.sgf", format!("(;RU[Soosyrv-8];{moves})"))
        .with("noted.sgf", format!("(;C[Opening (swap2): h8 a15 i8 add o15 h9 stay];{moves})"))
        .with("timed.psq", psq);
    let games = ["free.sgf", "free.sgf --opening 6", "listed.sgf", "named.sgf", "noted.sgf", "timed.psq"];
    for (game, imposed) in games.into_iter().zip([0, 6, 6, 5, 5, 6]) {
        let review = folder.json(&format!("review {game} --nodes 1000"));
        assert_eq!(review["opening_moves"], imposed, "{game}");
        assert!(review["moves"].as_array().unwrap()[..imposed].iter().all(|stone| stone["mark"].is_null()));
    }
    let text = folder.run("review listed.sgf --nodes 1000").stdout;
    assert_holds(&text, "No saving move was found for White after the opening");
}

#[test]
fn a_match_says_which_stones_it_gave() {
    let folder = Folder::new().with("list.txt", "h8a1i8");
    folder.run("match --engine random --engine random --openings list.txt --draw-after 8 --out played");
    assert_eq!(folder.json("review played --game 1 --nodes 100")["opening_moves"], 3);
}

#[test]
fn a_five_passed_over_is_a_missed_win() {
    let missed = &review("h8g8i8a1j8a3k8a5o15l8")["moves"][8];
    assert_eq!((&missed["mark"], &missed["better"]), (&json!("missed win"), &json!(["l8"])));
}

#[test]
fn a_foul_loses_and_ends_the_review() {
    let review = review("g8a1i8a3h7a5h9a7h8o15 --rule renju");
    assert_eq!((&review["losing_move"], review["moves"].as_array().unwrap().len()), (&json!(9), 9));
}

#[test]
fn threads_do_not_change_the_verdicts() {
    assert_eq!(review(&format!("{LOST} --threads 1")), review(&format!("{LOST} --threads 3")));
}

#[test]
fn annotations_join_the_record_once() {
    let folder =
        Folder::new().with("a.sgf", "(;B[hh]C[mine];W[hg];B[ih];W[ig];B[jh];W[ao];B[kh];W[gh];B[lh])");
    let text = folder.run("review a.sgf --nodes 3000 --sgf b.sgf").stdout;
    assert_holds(&text, "White lost the game at move 6, a1.");
    let annotated = folder.read("b.sgf");
    assert_holds(&annotated, "C[mine\nReview: ");
    assert_holds(&annotated, "(;W[ao]BM[2]");
    assert_eq!(main_line(&clean(annotated.clone())), LOST);
    folder.run("review b.sgf --nodes 3000 --sgf b.sgf");
    assert_eq!(folder.read("b.sgf"), annotated);
}

/// The game that is lost at move 6, with `notes` on that move and `variations` in its place.
fn lost_game(notes: &str, variations: &str) -> String {
    format!("(;B[hh];W[hg];B[ih];W[ig];B[jh](;W[ao]{notes};B[kh];W[gh];B[lh]){variations})")
}

fn annotated(record: &Record, limits: &Limits, moves: usize) -> Record {
    let mut record = record.clone();
    Reviewer::new(&record).up_to(moves).run(limits, || {}).annotate(&mut record);
    record
}

#[test]
fn a_second_review_replaces_the_first_and_keeps_what_is_the_users() {
    let (rough, careful) = (Limits::nodes(1), Limits::nodes(3000));
    let own_lines = "(;W[gh])(;W[kh])(;W[fh])(;W[lh])";
    for (notes, variations) in [("", ""), ("BM[1]C[Review: to do for Monday\n]", own_lines)] {
        let original = clean(lost_game(notes, variations));
        let once = annotated(&original, &careful, usize::MAX);
        assert_holds(&sgf_body(&once), "losing move");
        let saved = |record: &Record| clean(Format::Sgf.write(record).text);
        let twice = annotated(&saved(&annotated(&original, &rough, usize::MAX)), &careful, usize::MAX);
        assert_eq!(sgf_body(&twice), sgf_body(&once));
        // A review of no moves only takes the last one out.
        assert_eq!(sgf_body(&annotated(&saved(&once), &rough, 0)), sgf_body(&original));
    }
}

#[test]
fn a_better_line_stays_as_far_as_the_user_has_written_on_it() {
    let notes = "BM[2]C[Review: -M4 for White, losing move; better is g8 k8 l8 (-120)]";
    let record = clean(lost_game(notes, "(;W[gh];B[kh]C[mine];W[lh])"));
    let expected = clean(lost_game("", "(;W[gh];B[kh]C[mine])"));
    assert_eq!(sgf_body(&annotated(&record, &Limits::nodes(1), 0)), sgf_body(&expected));
}

#[test]
fn one_game_of_a_collection_is_annotated_in_place() {
    let (before, after) =
        ("# club night\n(;AP[other]RE[B+12];B[aa];W[aa])\n\n", "\n(;GM[2])\n(;B[cc] ;W[dd])\n");
    let folder = Folder::new().with("a.sgf", format!("{before}{}{after}", lost_game("", "")));
    let alone = folder.run("review a.sgf --game 2 --nodes 3000 --json --sgf b.sgf").stdout;
    assert_eq!(folder.run("review a.sgf --game 2 --nodes 3000 --json --sgf ./a.sgf").stdout, alone);
    let annotated = format!("{before}{}{after}", folder.read("b.sgf").trim_end());
    assert_eq!(folder.read("a.sgf"), annotated);
    folder
        .refuses("review a.sgf --game 1 --sgf a.sgf", "game 1 has a fault (line 2: move 2: a15 is occupied");
    assert_eq!(folder.read("a.sgf"), annotated);
}

#[test]
fn a_file_that_would_change_in_other_ways_is_not_annotated_in_place() {
    for bytes in [b"(;PB[Ren\xe9];B[hh])".to_vec(), fixture("game.psq"), gzipped(b"(;B[hh])")] {
        let folder = Folder::new().with("a.sgf", &bytes);
        folder.refuses("review a.sgf --sgf a.sgf", "only SGF in UTF-8");
        assert_eq!(folder.read_bytes("a.sgf"), bytes);
    }
}

#[test]
fn hopeless_requests_are_refused() {
    Folder::new().refuses("review", "no moves to review");
    Folder::new().refuses("review h8 --time 1h --html nowhere/a.html", "there is no folder nowhere");
}
