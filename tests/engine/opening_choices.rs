//! The ranked choices under an opening rule.

use fivefold::engine::{Engine, Limits, Stop};
use fivefold::game::opening::{Opening, OpeningRule, Step};
use fivefold::grid::Size;
use fivefold::preparation::opening_choices;
use serde_json::Value;

use crate::common::{Folder, assert_holds};

fn choices(arguments: &str) -> Vec<Value> {
    let result = Folder::new().json(&format!("analyse {arguments} --nodes 20000 --threads 1"));
    result["choices"].as_array().unwrap().clone()
}

fn names(choices: &[Value]) -> Vec<&str> {
    choices.iter().map(|choice| choice["choice"].as_str().unwrap()).collect()
}

#[test]
fn at_every_stage_the_choices_and_their_lines_are_legal_and_best_first() {
    let stopped = Stop::new();
    stopped.request();
    for (rule, side) in OpeningRule::ALL.into_iter().flat_map(|rule| [(rule, 15), (rule, 10)]) {
        for (pick, stop) in [(0, &Stop::new()), (1, &stopped), (usize::MAX, &Stop::new())] {
            let mut opening = Opening::new(rule, Size::square(side).unwrap(), rule.usual_rule()).unwrap();
            while opening.step().is_some() {
                let choices = opening_choices(&mut Engine::new(), &opening, &Limits::nodes(1000), stop);
                assert!(
                    choices.is_sorted_by(|a, b| a.score >= b.score && a.actions != b.actions),
                    "{choices:?}"
                );
                for choice in &choices {
                    let sequel = if opening.step() == Some(Step::Offer) { &[][..] } else { &choice.line };
                    let line = opening.after(&[&choice.actions, sequel].concat());
                    assert!(line.is_ok(), "{line:?} {choice:?} {opening:?}");
                }
                // One action at a time reaches the stages within a decision too.
                opening.play(choices[pick.min(choices.len() - 1)].actions[0]).unwrap();
            }
        }
    }
}

#[test]
fn plain_choices_come_first() {
    assert_eq!(names(&choices("h8a1i8 --opening-rule swap")), ["swap", "stay"]);
    assert_eq!(names(&choices("a1h8a15 --opening-rule swap2"))[0], "stay");
    assert_eq!(names(&choices("'h8 h9 i9 a1 ?g7 ?o15' --opening-rule rif")), ["!o15", "!g7"]);
    assert_eq!(names(&choices("h8h9i9i8 --opening-rule rif --only 'a1 g7'")), ["?g7", "?a1"]);
    assert_eq!(names(&choices("h8h9i9 --opening-rule rif --only 'a1 g7'")), ["swap", "stay g7", "stay a1"]);
    assert!(names(&choices("h8h9i9i8 --opening-rule taraguchi")).contains(&"offers"));
}

#[test]
fn a_fourth_move_is_worth_what_its_last_offer_is() {
    let offers = choices("'h8 h9 h6 h10 n=8 stay' --opening-rule soosyrv");
    let counts = choices("h8h9h6h10 --opening-rule soosyrv");
    assert_eq!((offers.len(), counts.len()), (8, 8));
    for (count, offer) in (1..).zip(&offers) {
        let choice = counts.iter().find(|choice| choice["choice"] == format!("n={count}")).unwrap();
        let for_black = offer["score"].as_i64().unwrap();
        assert_eq!(
            (&choice["score"], &choice["swap"]),
            (&(-for_black.abs()).into(), &(for_black < 0).into())
        );
    }
}

#[test]
fn a_swap_hands_the_best_fourth_move_to_the_opponent() {
    let choices = choices("h8h9h6 --opening-rule soosyrv --lines 3");
    let [swap, best] = ["swap", "stay "].map(|start| {
        choices.iter().find(|choice| choice["choice"].as_str().unwrap().starts_with(start)).unwrap()
    });
    assert_eq!((choices.len(), swap["score"].as_i64()), (4, best["score"].as_i64().map(|score| -score)));
    assert_eq!(
        best["choice"],
        format!("stay {} {}", swap["line"][0].as_str().unwrap(), swap["line"][1].as_str().unwrap())
    );
}

#[test]
fn a_saved_opening_is_taken_up_at_any_move() {
    let game = "(;RU[renju]C[Opening (rif): h8 h9 i9 swap g8 ?g7 ?a1];B[hh];W[hg];B[ig];W[gh])";
    let folder = Folder::new().with("a.sgf", game);
    let text = |options: &str| {
        folder.run(&format!("analyse a.sgf --opening-rule rif --nodes 1000 {options}")).stdout
    };
    assert_holds(&text(""), "White must keep one of g7 a1");
    assert_holds(&text("--move 4"), "White must keep one of g7 a1");
    assert_holds(&text("--move 3"), "White must stay White or swap to Black");
}

#[test]
fn what_the_rule_forbids_is_refused() {
    let folder = Folder::new();
    folder.refuses("analyse h8a1 --opening-rule rif", "a1 is not allowed here");
    folder.refuses("analyse h8h9h6h10g6 --opening-rule soosyrv", "must name the number of fifth moves");
    folder.refuses("analyse h8h9 --opening-rule rif --only a1", "a1 is no choice here");
    folder.refuses("analyse --black 'h8 i9' --opening-rule swap", "not a set-up");
}
