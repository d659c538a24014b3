//! Untidy, wrong and excessive input.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::client::Client;
use crate::common::Folder;

#[test]
fn spelling_makes_no_difference() {
    let mut client = Client::new();
    client.write(
        b"\xef\xbb\xbf\r\n  sTaRt\t15 \rInfo MAX_NODE  500\n\nINFO folder C:\\\xd6\xd0\r\nturn 7 , 7\xff\n",
    );
    client.expect("OK");
    client.expect_move();
    client.write(b"\xff\xfe\n").expect("UNKNOWN '??' is not a command");
    client.write(b"about").close().expect("name=*");
    client.expect_exit();
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut client = Client::started("INFO max_node 500");
    client.board("YXBOARD", "h8g8i8a1j8a3k8");
    let long_board = format!("BOARD\n{}DONE", "1,1,1\n".repeat(1000));
    for command in [
        "START 4",
        "START 15 99",
        "RECTSTART 15,",
        "BEGIN",
        "TURN 7,7",
        "TURN 15,0",
        "TURN 1,2,3",
        "TURN 99999999999,0",
        "PLAY 7,7",
        "TAKEBACK 1,1",
        "BOARD\n1,1,1\n1,1,2\nDONE",
        "BOARD\n1,1,4\nx\nDONE",
        "YXBOARD\n1,-1,1\nDONE",
        "YXBLOCK\n11,7\n20,20\nDONE",
        "SWAP2BOARD\n1,1\nDONE",
        "YXSWAP2STEP2",
        "YXNBEST many",
        "SOLVE quickly",
        &long_board,
    ] {
        client.send(command).expect("ERROR *");
    }
    client.send("YXNBEST 1").expect("11,7");
}

#[test]
fn a_command_ends_an_unfinished_block() {
    let mut client = Client::started("BOARD\n1,1,1\nRESTART");
    client.expect("ERROR DONE is missing");
    client.expect("OK");
    client.send("BOARD\n1,1,2\nINFO max_node 500\nDONE").expect_move();
    client.send("yxquerydatabaseall\n7,7\nEND").expect("ERROR DONE is missing");
    client.expect_exit();
}

#[test]
fn a_long_line_is_refused_before_it_ends() {
    let mut client = Client::new();
    client.write(&[b'x'; 100_000]).expect("ERROR a line may hold *");
    client.write(&[b'x'; 100_000]).send("\nABOUT").expect("name=*");
}

#[test]
fn a_long_script_is_answered_in_full() {
    let mut client =
        Client::started(&format!("INFO max_node 300\n{}", "BOARD\n1,1,2\nDONE\nABOUT\n".repeat(400)));
    client.close();
    for _ in 0..400 {
        client.expect_move();
        client.expect("name=*");
    }
    client.expect_exit();
}

#[test]
fn random_commands_never_end_the_engine() {
    let gomocup = "START 5|START 6 5|RESTART|BEGIN|TURN 1,1|TURN 2,3|TURN 4,4|PLAY 0,0|TAKEBACK 1,1|TAKEBACK 2,2|BOARD|YXBOARD|\
        DONE|DONE|1,1,1|2,2,2|3,3,3|3,1|SWAP2BOARD|YXBLOCK|YXNBEST 0|YXSEARCHDEFEND|YXBALANCETWO -2147483648|YXSWAP2STEP1|\
        YXSWAP2STEP3|SOLVE|STOP|YXSHOWINFO|YXSHOWFORBID|YXSHOWHASHUSAGE|INFO rule 2|INFO rule 9|INFO time_left -5|\
        INFO timeout_match 99999999999999999999|INFO time_increment 99999999999999999999|INFO max_memory 1|INFO thread_num 0|\
        INFO strength 0|INFO pondering 1|INFO show_detail 2";
    let uci = "ucinewgame|position startpos moves c3 b2|position setup walls a1 turn white|position startpos moves|d|stop|\
        legalmoves|outcome|value|policy|\
        go nodes 300|go infinite|go ponder depth 0|ponderhit|go btime -1 wtime 0 movestogo 0|go depth 1 searchmoves a1|\
        solve nodes 0|setoption name BoardSize value 5|setoption name MultiPV value 484|setoption name Rule value renju";
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (first, commands, last) in [("INFO max_node 600", gomocup, "ABOUT"), ("uci", uci, "uci")] {
        let commands: Vec<&str> = commands.split('|').collect();
        let script: Vec<&str> = (0..1500).map(|_| *commands.choose(&mut random).unwrap()).collect();
        let run = Folder::new().run_with_input("", format!("{first}\n{}\n{last}\n", script.join("\n")));
        assert_eq!(run.stderr, "");
        let output = run.stdout;
        assert_eq!(output.lines().find(|line| line.contains("failed")), None);
        assert!(output.ends_with("developers\"\n") || output.ends_with("uciok\n"));
    }
}
