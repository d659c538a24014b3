//! Games as tournament managers run them.

use std::collections::BTreeSet;

use fivefold::game::{Position, Rule};
use fivefold::grid::Size;

use crate::client::{AN_HOUR, Client, QUIET};
use crate::common::wait_until;

#[test]
fn two_engines_play_out_every_rule() {
    let mut clients = [Client::new(), Client::new()];
    for (rule, size) in Rule::ALL.into_iter().zip(["20", "5", "15", "22x6", "7"]) {
        let size: Size = size.parse().unwrap();
        for client in &mut clients {
            client.send(&format!("RECTSTART {},{}", size.width(), size.height())).expect("OK");
            client.send(&format!("INFO rule {}\nINFO max_node 500\nINFO seed 1", rule.gomocup_code()));
        }
        let (mut position, mut request) = (Position::new(size, rule), "BEGIN".to_owned());
        while position.outcome().is_none() {
            let point = clients[position.stones().len() % 2].send(&request).expect_move();
            position.play(point).unwrap();
            request = format!("TURN {point}");
        }
    }
}

#[test]
fn each_kind_of_stop_gives_one_move() {
    let mut client = Client::started("");
    for stop in ["YXSTOP", "STOP", "INFO timeout_turn 0"] {
        client.send(AN_HOUR).board("BOARD", QUIET).expect_searching().send(stop).expect_move();
        client.send("STOP\nABOUT").expect("name=*");
    }
    client.send(AN_HOUR).board("BOARD", QUIET).send("END").expect_move();
    client.expect_exit();
}

#[test]
fn a_stop_ends_the_searches_before_it_and_no_other() {
    let mut client = Client::started(AN_HOUR);
    client.board("BOARD", QUIET).board("BOARD", QUIET).send("STOP").board("BOARD", QUIET);
    client.expect_move();
    client.expect_move();
    client.expect_searching();
}

#[test]
fn a_forced_move_takes_no_time() {
    Client::started(AN_HOUR).board("BOARD", "h8g8i8a1j8a3k8").expect("11,7");
}

#[test]
fn colours_follow_the_counts_and_then_the_first_stone() {
    // Under renju, the point 3,0 makes six in a row, which only White may do.
    let row = "0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n";
    let others = |count: usize| (0..count).map(|index| format!("{},9,2\n", 2 * index)).collect::<String>();
    let mut client = Client::started("INFO rule 4\nINFO max_node 500");
    for (stones, is_white) in [
        (others(5) + row, false),
        (row.to_owned() + &others(6), true),
        (row.to_owned() + &others(1), false),
        ("14,14,3\n".to_owned() + &others(1) + row, true),
    ] {
        assert_eq!(client.send(&format!("BOARD\n{stones}DONE")).expect("*,*") == "3,0", is_white, "{stones}");
    }
}

#[test]
fn after_a_set_up_game_the_turn_is_the_next_move_whoever_is_field_1() {
    // Black has a four and White is to move. Yixin-Board makes the mover field 1, and pygomo Black.
    for [black, white] in [[2, 1], [1, 2]] {
        let stones: String = (0..3).map(|y| format!("0,{y},{black}\n9,{},{white}\n", 2 * y)).collect();
        let mut client = Client::started("INFO max_node 500");
        client.send(&format!("YXBOARD\n{stones}0,3,{black}\nDONE\nTURN 9,9")).expect("MESSAGE * ev +M1 *");
        client.expect("0,4");
    }
}

#[test]
fn the_last_message_is_the_line_of_the_move_in_the_same_notation() {
    for (detail, lines) in [(0, 1), (0, 3), (1, 1), (2, 3)] {
        let mut client = Client::started(&format!("INFO max_node 2000\nINFO show_detail {detail}"));
        let point = client.board("YXBOARD", QUIET).send(&format!("YXNBEST {lines}")).expect_move();
        let (_, line) = client.commentary.last().unwrap().split_once(" pv ").unwrap();
        assert_eq!(line.split(' ').next().unwrap(), point.to_string());
    }
}

#[test]
fn stones_can_be_taken_back_in_either_order() {
    for [first, second] in [["0,14", "14,14"], ["14,14", "0,14"]] {
        let mut client = Client::started("INFO max_node 500");
        client.board("YXBOARD", "h8c3i8d3j8e3k8f3a1o1").send(&format!("TAKEBACK {first}\nTAKEBACK {second}"));
        client.expect("OK");
        client.expect("OK");
        // Black blocks one end of White's four, and White wins at the other.
        client.send("TURN 1,12").expect("6,12");
    }
}

#[test]
fn a_finished_game_still_gets_a_move_and_a_full_board_an_error() {
    let mut client = Client::started("INFO max_node 500");
    client.board("YXBOARD", "h8a1i8a3j8a5k8a7").send("TURN 11,7").expect_move();
    let walls: String = Size::default().points().skip(1).map(|point| format!("{point},3\n")).collect();
    client.send(&format!("YXBOARD\n{walls}DONE\nTURN 0,0")).expect("ERROR the board is full");
    client.send("BEGIN").expect("0,0");
}

#[test]
fn pondering_is_silent_and_fills_the_table() {
    for (pondering, is_filled) in [(0, false), (1, true)] {
        let mut client =
            Client::started(&format!("INFO pondering {pondering}\nINFO hash_size 16\nINFO max_node 500"));
        client.board("BOARD", QUIET).expect_move();
        client.commentary.clear();
        client.send("YXHASHCLEAR");
        let mut has_entries =
            || !client.send("YXSHOWHASHUSAGE").expect("MESSAGE the table *").contains(" 0.0%");
        if is_filled {
            wait_until(has_entries)
        } else {
            assert!(!(0..100).any(|_| has_entries()))
        }
        assert!(client.commentary.is_empty());
        client.close().expect_exit();
    }
}

#[test]
fn swap2_offers_vary_and_follow_the_seed() {
    let offers = |seed: u64| -> Vec<String> {
        let mut client = Client::started(&format!("INFO max_node 3000\nINFO seed {seed}"));
        (0..4).map(|_| client.send("SWAP2BOARD\nDONE").expect("*,* *,* *,*")).collect()
    };
    assert_eq!(offers(1), offers(1));
    assert_eq!(BTreeSet::from_iter([offers(1), offers(2)].concat()).len(), 8);
    Client::started(AN_HOUR).send("SWAP2BOARD\nDONE\nSTOP").expect("*,* *,* *,*");
}

#[test]
fn swap2_keeps_white_when_that_is_better() {
    let mut client = Client::started("INFO max_node 20000\nSWAP2BOARD\n0,0\n7,7\n0,14\n8,7\n14,0\nDONE");
    let point = client.expect_move();
    client.send(&format!("TURN {point}")).expect("ERROR * is occupied");
}

#[test]
fn weights_are_chosen_by_name_or_path() {
    let mut client = Client::started("INFO max_node 500\nINFO weights untrained\nINFO weights embedded");
    client.send("INFO weights Cargo.toml").board("BOARD", QUIET).expect_move();
    assert_eq!(
        client.commentary[0],
        "MESSAGE warning: INFO weights: Cargo.toml: this is not a Fivefold weights file"
    );
    assert_eq!(client.commentary.len(), 2);
}

#[test]
fn a_refused_setting_is_named_before_the_next_move() {
    let mut client = Client::started("INFO max_node 500");
    for setting in ["rule 64", "max_node many", "strength 101", "seed -1", "weights nowhere", "book nowhere"]
    {
        let (key, _) = setting.split_once(' ').unwrap();
        client.send(&format!("INFO {setting}")).board("BOARD", QUIET);
        client.expect(&format!("MESSAGE warning: INFO {key}: *"));
        client.expect_move();
    }
}
