//! A search that is cut short says so, and never guesses.

use std::cell::Cell;
use std::time::Duration;

use fivefold::game::{Position, Rule};
use fivefold::prover::{Answer, Limits, Method, Shortage, solve};

use crate::boards::{answer, game, nodes};

/// A win that takes some tens of thousands of nodes.
fn hard() -> Position {
    game(Rule::Renju, "h8h9j10a1i7o15")
}

#[test]
fn each_limit_is_named() {
    let (mut no_time, mut no_memory) = (Limits::default(), Limits::default());
    no_time.time = Some(Duration::ZERO);
    no_memory.memory = 0;
    for (limits, shortage) in
        [(no_time, Shortage::Time), (no_memory, Shortage::Memory), (nodes(50), Shortage::Nodes)]
    {
        assert_eq!(answer(&hard(), Method::Vct, &limits), Answer::Unknown(shortage));
    }
}

#[test]
fn a_stop_is_obeyed_when_it_is_first_seen() {
    let asked = Cell::new(0);
    let solution = solve(&hard(), Method::Vct, &Limits::default(), || asked.replace(asked.get() + 1) == 1);
    assert_eq!((solution.answer, asked.get()), (Answer::Unknown(Shortage::Stopped), 2));
}

#[test]
fn a_search_is_repeatable_to_the_node() {
    let search = |limits| solve(&hard(), Method::Vct, &limits, || false);
    let solution = search(Limits::default());
    assert_eq!(solution.answer.name(), "win");
    assert_eq!(search(nodes(solution.nodes)), solution);
    assert_eq!(search(nodes(solution.nodes - 1)).answer, Answer::Unknown(Shortage::Nodes));
}

#[test]
fn what_a_small_table_forgets_is_found_again() {
    let mut small = nodes(5_000_000);
    small.memory = 200 << 10;
    assert_eq!(answer(&hard(), Method::Vct, &small).name(), "win");
    let work = |limits| solve(&hard(), Method::Vct, &limits, || false).nodes;
    assert_ne!(work(small), work(Limits::default()), "the table never filled");
}
