//! Yixin-Board, whose points are `row,column`.

use std::collections::BTreeSet;

use crate::client::{AN_HOUR, Client, QUIET};

const EDIT_NOT_KEPT: &str = "MESSAGE warning: the edit is not kept: the database is off";

const NO_TIME_LIMIT: &str =
    "INFO timeout_match 100000000\nINFO time_left 100000000\nINFO timeout_turn 2000000";
/// The engine wins on the wire's `0,4`, which is e15.
const FOUR: &str = "yxboard\n0,0,1\n0,1,1\n0,2,1\n0,3,1\ndone";

fn gui(detail: u8, max_node: i32) -> Client {
    let mut client = Client::new();
    client.send(&format!("info show_detail {detail}\nyxshowinfo\nSTART 15 15\nINFO max_node {max_node}"));
    client
        .send(NO_TIME_LIMIT)
        .send("INFO max_depth 225\nINFO caution_factor 1\nINFO hash_size 32768")
        .expect("OK");
    client.commentary.clear();
    client
}

#[test]
fn only_the_fork_gets_info_lines() {
    let mut original = gui(1, 2000);
    original.send(FOUR).send("yxnbest 2").expect("0,4");
    assert!(original.commentary.iter().all(|line| line.starts_with("MESSAGE ")));
    assert!(original.commentary.iter().any(|line| line == "MESSAGE REALTIME BEST 0,4"));

    let mut fork = gui(3, 2000);
    fork.send(FOUR).send("yxnbest 2").expect("INFO PV 0");
    fork.commentary.clear();
    fork.expect("INFO PV DONE");
    let block = ["INFO NUMPV 2", "INFO DEPTH 1", "INFO EVAL +M1", "INFO WINRATE 1.0000", "INFO BESTLINE 0,4"];
    assert_eq!(fork.commentary, block);
    fork.expect("MESSAGE depth 1-* multipv 1 ev +M1 * pv e15");
}

#[test]
fn every_mirror_point_gets_a_label() {
    let mut client = gui(3, 2000);
    client.board("yxboard", "g8a8h8o8i8h1").send("yxnbest 1").expect("INFO NUMPV 2");
    let first_move = |line: String| line.split(' ').nth(2).unwrap().to_owned();
    let labelled = [(); 2].map(|()| first_move(client.expect("INFO BESTLINE *")));
    assert_eq!(BTreeSet::from(labelled), BTreeSet::from(["5,7".to_owned(), "9,7".to_owned()]));
}

#[test]
fn the_best_line_is_sent_as_the_board_is_labelled() {
    gui(1, 2000).send(FOUR).send("yxnbest 1").expect("MESSAGE REALTIME PV e15");
}

#[test]
fn only_iterations_mark_the_best_move() {
    let mut client = gui(1, -1);
    client.send("INFO max_depth 2").board("board", QUIET).expect_move();
    assert_eq!(client.commentary.iter().filter(|line| line.contains("REALTIME BEST")).count(), 2);
}

#[test]
fn no_mark_is_sent_while_the_gui_has_it() {
    let mut client = gui(1, -1);
    // The three must be blocked, and the game is then too open for the search to end by itself.
    client.board("yxboard", "c1a15d1o15e1").send("yxsearchdefend").expect("MESSAGE REALTIME POS *");
    client.expect("MESSAGE REALTIME VAL *");
    let (mut losses, mut others) = (BTreeSet::new(), BTreeSet::new());
    for mark in client.commentary.iter().filter_map(|line| line.strip_prefix("MESSAGE REALTIME ")) {
        match mark.split(' ').next().unwrap() {
            "REFRESH" => others.clear(),
            "LOSE" => assert!(losses.insert(mark), "{mark}"),
            _ => assert!(others.insert(mark), "{mark}"),
        }
    }
    assert!(losses.len() > 200);
}

#[test]
fn a_database_query_is_answered_even_during_a_search() {
    let mut client = gui(3, -1);
    client.send("yxquerydatabaseall\ndone").expect("MESSAGE DATABASE DONE");
    client.board("board", QUIET).send("yxquerydatabaseallt\n7,7\ndone").expect("MESSAGE DATABASE DONE");
    client.expect_searching();
}

#[test]
fn an_undo_wipes_the_labels_after_the_search_has_sent_its_last() {
    let mut client = gui(3, -1);
    client.board("board", QUIET).send("yxstop\nyxquerydatabaseallt\ndone").expect_move();
    client.commentary.clear();
    client.expect("MESSAGE DATABASE DONE");
    assert_eq!(client.commentary, ["MESSAGE DATABASE REFRESH"]);
}

#[test]
fn a_new_game_ends_a_search_that_has_a_limit() {
    let mut client = gui(1, -1);
    client.send("INFO timeout_match 0").send(AN_HOUR);
    client.board("board", QUIET).expect_searching().send("start 15").expect_move();
    client.expect("OK");
    client.board("board", QUIET).expect_searching().send("yxswap2step1").expect_move();
}

#[test]
fn rule_2_is_renju_only_for_the_gui() {
    let double_three = "INFO rule 2\nyxboard\n3,7,1\n3,8,1\n4,9,1\n5,9,1\ndone\nyxshowforbid";
    gui(1, -1).send(double_three).expect("FORBID 0309.");
    Client::started(double_three).expect("FORBID .");
}

#[test]
fn an_oblong_board_is_width_first_and_its_points_row_first() {
    let mut client = gui(1, 500);
    client.send("start 20 8").expect("OK");
    client.send("turn 19,7").expect("ERROR 19,7 is off the 20x8 board");
    client.send("turn 7,19").expect_move();
}

#[test]
fn blocked_points_outlast_a_start() {
    let mut client = gui(1, 500);
    for (change, is_free) in [
        ("yxblock\n0,4\ndone", false),
        ("yxblockundo\n0,4\ndone", true),
        ("yxblock\n1,1\n0,4\ndone", false),
        ("yxblockreset", true),
    ] {
        client.send(change).send("start 15 15").expect("OK");
        assert_eq!(client.send(FOUR).send("yxnbest 1").expect("*,*") == "0,4", is_free);
    }
}

#[test]
fn unsupported_commands_are_consumed_whole() {
    let mut client = gui(3, -1);
    client.send(
        "yxquerydatabaseone\n7,7\n8,8\ndone\nyxedittvddatabase 1 2 3 4\n7,7\ndone\nyxsavedatabase\nyxresign",
    );
    client
        .send("yxhashdump\nend\nyxblockpath\n1,1\ndone\nyxforbid add 1 1 0\nyxshowforbid")
        .expect("FORBID .");
    let remarks =
        ["yxhashdump", "yxblockpath", "yxforbid"].map(|name| format!("MESSAGE {name} is not supported"));
    assert_eq!((client.commentary[0].as_str(), &client.commentary[1..]), (EDIT_NOT_KEPT, &remarks[..]));
}

#[test]
fn a_comment_is_never_obeyed() {
    let mut client = gui(3, 500);
    let long_line = "x".repeat(20_000);
    for comment in
        ["End of line\nend\r\nBegin", r#"a \"quote\" and \\"#, "\ndone\n\\\"\nend\n", &long_line, ""]
    {
        for points in ["7,7\n8,8\n", ""] {
            client.write(format!("yxedittextdatabase \"{comment}\"{points}done\n").as_bytes());
            client.send("yxshowforbid").expect("FORBID .");
        }
    }
    client.send("yxeditlabeldatabase 7,7 \"end\n7,7\ndone\nyxshowforbid").expect("FORBID .");
    assert_eq!(client.commentary, [EDIT_NOT_KEPT; 11]);
}

#[test]
fn a_path_is_never_obeyed() {
    let mut client = gui(3, 500);
    let commands =
        "hashdump hashload setdatabase dbtopos dbtotxt dbtotxtall txttodb libtodb dbtolib dbmerge dbsplit";
    for command in commands.split(' ') {
        for path in ["end", "Begin here.db", "\"start 9", ""] {
            client.send(&format!("yx{command}\n{path}\nyxshowforbid")).expect("FORBID .");
        }
    }
}

#[test]
fn balancing_has_an_answer_up_to_the_last_point() {
    let mut client = gui(0, 500);
    let mut answer = |empty: &[&str], request: &str| {
        let points = (0..15).flat_map(|row| (0..15).map(move |column| format!("{row},{column}")));
        let field = |point: String| format!("{point},{}\n", if point == "0,0" { 2 } else { 3 });
        let fields: String = points.filter(|point| !empty.contains(&point.as_str())).map(field).collect();
        client.send(&format!("yxboard\n{fields}done\n{request}")).expect("*")
    };
    for request in ["yxbalanceone 0", "yxbalancetwo 0", "yxnbest 3", "yxsearchdefend"] {
        assert_eq!(answer(&["1,1"], request), "1,1");
        assert_eq!(answer(&["9,9"], request), "9,9");
        assert_eq!(answer(&[], request), "ERROR the board is full");
    }
    assert!(["1,1 2,2", "2,2 1,1"].contains(&answer(&["1,1", "2,2"], "yxbalancetwo 0").as_str()));
    assert_eq!(answer(&["1,1", "9,9", "9,8"], "yxblock\n1,1\n9,8\ndone\nyxbalanceone 0"), "9,9");
}

#[test]
fn balancing_has_an_answer_after_a_five() {
    gui(0, 500).board("yxboard", "h8a1i8a3j8a5k8a7l8").send("yxbalanceone 0").expect_move();
}

#[test]
fn endless_analysis_yields_to_a_new_game_and_to_the_end_of_input() {
    let mut client = gui(1, -1);
    client.board("yxboard", QUIET).send("yxnbest 3").expect_searching().send("start 15 15").expect_move();
    client.expect("OK");
    client.board("yxboard", QUIET).send("yxsearchdefend").close().expect_move();
    client.expect_exit();
}

#[test]
fn balancing_gives_one_move_or_two() {
    let mut client = gui(1, 100_000);
    // Every other move loses at once, which is as far from level as can be.
    client.board("yxboard", "h8g8i8a1j8a3k8").send("yxbalanceone 0").expect("11,7");
    client.send("INFO max_node 5000").board("yxboard", QUIET).send("yxbalancetwo 50").expect("*,* *,*");
}

#[test]
fn swap2_takes_three_steps() {
    let mut client = gui(1, 20_000);
    client.board("yxboard", QUIET).send("yxswap2step1");
    for number in 1..=3 {
        client.expect(&format!("MESSAGE SWAP2 MOVE{number} * *"));
    }
    client.board("yxboard", "h8a1i8").send("yxswap2step2").expect("MESSAGE SWAP2 SWAP1 YES");
    client.board("yxboard", "a1h8a15i8o1").send("yxswap2step3").expect("MESSAGE SWAP2 SWAP2 NO");
    client.close().expect_exit();
}

#[test]
fn swap2_may_add_two_stones() {
    let mut client = Client::started("INFO seed 1");
    // Two searches may differ on whether stones are level, so there are several tries.
    let mut answers = (1..=20).map(|seed| {
        let request = format!("INFO seed {seed}\nINFO max_node 200000\nSWAP2BOARD\nDONE");
        let level = client.send(&request).expect("*,* *,* *,*").replace(' ', "\n");
        client.send(&format!("INFO max_node 20000\nSWAP2BOARD\n{level}\nDONE")).expect("*")
    });
    assert!(answers.any(|answer| answer.split(' ').count() == 2));
}

#[test]
fn soosorv_forgives_mirrored_offers_and_refuses_other_stones() {
    let mut client = Client::started("INFO rule 4\nINFO max_node 20000");
    let stones = "7,7\n7,6\n7,9\n7,5";
    client
        .send(&format!("yxsoosorvstep6\n{stones}\n6,8\n8,8\n0,0\ndone"))
        .expect("MESSAGE SOOSORV MOVE5C 0 0");
    client.send(&format!("yxsoosorvstep5 9\n{stones}\ndone")).expect("ERROR * from 1 to 8");
    client.send(&format!("yxsoosorvstep2\n{stones}\ndone")).expect("ERROR 4 is the wrong number *");
    client.send("yxsoosorvstep3\n7,7\n7,5\n7,9\ndone").expect("ERROR * within the central 3x3");
}
