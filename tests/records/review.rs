//! `review`, on games whose faults are beyond doubt.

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
    let text = folder.run("review a.sgf --nodes 3000 --sgf b.sgf").out;
    assert_holds(&text, "White lost the game at move 6, a1.");
    let annotated = folder.read("b.sgf");
    assert_holds(&annotated, "C[mine\nReview: ");
    assert_holds(&annotated, "(;W[ao]BM[2]");
    assert_eq!(main_line(&clean(annotated.clone())), LOST);
    folder.run("review b.sgf --nodes 3000 --sgf b.sgf");
    assert_eq!(folder.read("b.sgf"), annotated);
}

#[test]
fn hopeless_requests_are_refused() {
    Folder::new().refuses("review", "no moves to review");
    Folder::new().refuses("review h8 --time 1h --html nowhere/a.html", "there is no folder nowhere");
}
