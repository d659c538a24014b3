//! A game does not depend on those before it.

use std::collections::BTreeSet;

use crate::client::{Client, QUIET};
use crate::uci::uci;

/// The answers to `requests`, each with the depth, score and nodes that led to it.
fn transcript(client: &mut Client, requests: &[&str], answer: &str) -> Vec<String> {
    client.commentary.clear();
    let answers: Vec<String> = requests.iter().map(|request| client.send(request).expect(answer)).collect();
    let untimed = |line: &String| line.split(" n/ms ").flat_map(|part| part.split(" nps ")).take(1).collect();
    client.commentary.iter().map(untimed).chain(answers).collect()
}

#[test]
fn every_way_of_starting_repeats_the_first_game() {
    let (book, search) = ("BOARD\n7,7,2\nDONE", "BOARD\n1,1,2\n3,2,1\n2,4,2\nDONE");
    let requests = [book, book, book, search, "TURN 9,9", "SWAP2BOARD\nDONE"];
    for strength in [100, 30] {
        let mut client =
            Client::started(&format!("INFO max_node 3000\nINFO seed 5\nINFO strength {strength}"));
        let first = transcript(&mut client, &requests, "*,*");
        assert_ne!(transcript(&mut client, &requests, "*,*"), first);
        for start in ["START 15", "RESTART", "RECTSTART 15,15"] {
            client.send(start).expect("OK");
            assert_eq!(transcript(&mut client, &requests, "*,*"), first, "{start}");
        }
    }
}

#[test]
fn ucinewgame_repeats_the_first_game() {
    let book = "position startpos moves h8\ngo movetime 3600000";
    let requests = [book, book, book, "position startpos moves b2 d3 c5\ngo nodes 3000"];
    let mut client = uci("setoption name Seed value 5");
    let first = transcript(&mut client, &requests, "bestmove *");
    assert_ne!(transcript(&mut client, &requests, "bestmove *"), first);
    assert_eq!(transcript(client.send("ucinewgame"), &requests, "bestmove *"), first);
}

#[test]
fn games_vary_without_a_seed() {
    let mut client = Client::new();
    let reply = |_| {
        client.send("START 15").expect("OK");
        client.send("TURN 7,7").expect_move()
    };
    assert!((0..30).map(reply).collect::<BTreeSet<_>>().len() > 1);
}

#[test]
fn yixin_board_keeps_its_table_over_a_start() {
    for (greeting, is_kept) in [("", false), ("yxshowinfo", true)] {
        let mut client = Client::started(&format!("{greeting}\nINFO max_node 3000"));
        client.board("BOARD", QUIET).expect_move();
        client.send("START 15").expect("OK");
        let usage = client.send("YXSHOWHASHUSAGE").expect("MESSAGE the table *");
        assert_eq!(!usage.contains(" 0.0%"), is_kept);
    }
}
