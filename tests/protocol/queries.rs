//! What a script can ask UCI about a position.

use std::collections::BTreeSet;

use fivefold::game::{Position, Rule};
use fivefold::grid::Size;

use crate::client::Client;
use crate::uci::uci;

const DOUBLE_THREE: &str = "position startpos moves g8 a1 i8 a3 h7 a5 h9 a7";

/// The words of the answer to `query`, after its name.
fn ask(client: &mut Client, query: &str) -> Vec<String> {
    client.send(query).expect(&format!("{query}*")).split(' ').skip(1).map(str::to_owned).collect()
}

fn policy(client: &mut Client) -> Vec<(String, f64)> {
    ask(client, "policy").chunks(2).map(|pair| (pair[0].clone(), pair[1].parse().unwrap())).collect()
}

/// The lines of `d` under the board.
fn caption(client: &mut Client) -> Vec<String> {
    client.send("d\nisready");
    let lines = std::iter::repeat_with(|| client.expect("*")).take_while(|line| line != "readyok");
    lines.skip_while(|line| !line.trim_start().starts_with("a ")).skip(1).collect()
}

#[test]
fn a_script_can_play_whole_games_by_the_policy() {
    let mut client = uci("");
    for (rule, size) in Rule::ALL.into_iter().zip(["22", "5", "15", "22x6", "7"]) {
        client.send(&format!("setoption name Rule value {rule}\nsetoption name BoardSize value {size}"));
        let size: Size = size.parse().unwrap();
        let (mut position, mut moves) = (Position::new(size, rule), String::new());
        while ask(client.send(&format!("position startpos moves{moves}")), "outcome") == ["none"] {
            let legal = ask(&mut client, "legalmoves");
            assert_eq!(legal, size.names(&Vec::from_iter(position.legal_moves())));
            let policy = policy(&mut client);
            assert!(
                policy.iter().all(|(name, _)| legal.contains(name)) && policy.is_sorted_by(|a, b| a.1 >= b.1)
            );
            assert!((policy.iter().map(|(_, chance)| chance).sum::<f64>() - 1.0).abs() < 1e-3);
            position.play(size.parse_point(&policy[0].0).unwrap()).unwrap();
            moves += &format!(" {}", policy[0].0);
        }
        assert!(position.outcome().is_some());
    }
}

#[test]
fn every_ending_is_reported() {
    let walls: String = ('a'..='e').flat_map(|x| (1..=5).map(move |y| format!(" {x}{y}"))).collect();
    let mut client = uci("setoption name Rule value renju");
    for (set_up, outcome, state) in [
        (
            "position startpos moves h8 a1 i8 a3 j8 a5 k8 a7 l8".to_owned(),
            "black",
            "Black wins with h8 i8 j8 k8 l8",
        ),
        (format!("{DOUBLE_THREE} h8"), "white", "White wins, as h8 is forbidden: double three"),
        (format!("{DOUBLE_THREE} h8 o1 j8 o3 k8"), "white", "White wins, as h8 is forbidden: double three"),
        (
            format!("setoption name BoardSize value 5\nposition setup walls{walls}"),
            "draw",
            "Draw: the board is full",
        ),
    ] {
        assert_eq!(ask(client.send(&set_up), "outcome"), [outcome]);
        assert_eq!(caption(&mut client).pop().unwrap(), format!("renju, {state}"));
        assert!(ask(&mut client, "legalmoves").is_empty() && policy(&mut client).is_empty());
        assert_eq!(ask(&mut client, "value"), ["none"]);
    }
}

#[test]
fn forbidden_points_are_listed_under_renju_alone() {
    let mut client = uci(DOUBLE_THREE);
    assert_eq!(caption(&mut client), ["freestyle, Black to move"]);
    assert_eq!(
        caption(client.send("setoption name Rule value renju")),
        ["forbidden h8", "renju, Black to move"]
    );
    assert!(!ask(&mut client, "legalmoves").contains(&"h8".to_owned()));
    client.send(&format!("{DOUBLE_THREE} h8\nsetoption name Rule value standard"));
    assert_eq!(ask(&mut client, "outcome"), ["none"]);
}

#[test]
fn the_value_is_the_movers_and_comes_from_the_weights_in_use() {
    let mut client = uci("");
    let mut value = |lines: &str| ask(client.send(lines), "value")[1].parse::<i32>().unwrap();
    let blacks = value("position setup black h8 i8 h9 white a1 a15 o1 turn black");
    assert!(blacks > 200 && value("position setup white h8 i8 h9 black a1 a15 o1 turn black") < -100);
    assert_ne!(
        value("setoption name Weights value untrained"),
        value("setoption name Weights value embedded")
    );
}

#[test]
fn the_policy_keeps_to_the_moves_that_matter() {
    let mut client = uci("");
    for (moves, wanted) in [("", "h8"), ("h8 g8 i8 a1 j8 a3 k8", "l8"), ("h8 a1 i8 a2 j8 a3 k8 a4", "g8 l8")]
    {
        let policy = policy(client.send(&format!("position startpos moves {moves}")));
        let names: BTreeSet<&str> = policy.iter().map(|(name, _)| name.as_str()).collect();
        assert_eq!(names, wanted.split(' ').collect());
    }
}
