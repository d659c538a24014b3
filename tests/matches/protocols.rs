//! What the runner says to engines, and games with our own.

use crate::common::{Folder, assert_holds};
use crate::support::{Play, match_folder};

/// The lines that `name` was sent in a game.
fn sent(folder: &Folder, game: u32, name: &str) -> Vec<String> {
    let marker = format!(" {name} <- ");
    let log = folder.read(&format!("out/games/{game:05}.log"));
    log.lines().filter_map(|line| Some(line.split_once(&marker)?.1.to_owned())).collect()
}

#[test]
fn a_gomocup_engine_is_told_its_own_limits() {
    let folder = match_folder();
    folder.play(
        "--engine faulty_engine name=A tc=60/20+0.5 nodes=500 option.style='very bold' --engine faulty_engine name=B \
         --depth 3 --threads 2 --memory 1GiB --option book=0 --rule renju --size 20x8 \
         --openings centre.txt --draw-after 4 --out out --log",
    );
    let to_a = "RECTSTART 20,8|INFO timeout_turn 20000|INFO timeout_match 60000|INFO time_increment 500|\
        INFO max_memory 1073741824|INFO game_type 2|INFO rule 4|INFO max_node 500|INFO max_depth 3|INFO thread_num 2|\
        INFO book 0|INFO style very bold|INFO time_left 60000|BOARD|10,4,1|0,0,2|DONE";
    assert_eq!(sent(&folder, 1, "A").join("|"), to_a);
    let to_b = "RESTART|INFO timeout_turn 30000|INFO timeout_match 0|\
        INFO max_memory 1073741824|INFO game_type 2|INFO rule 4|INFO max_depth 3|INFO thread_num 2|\
        INFO book 0|INFO time_left 2147483647|BOARD|10,4,1|0,0,2|DONE";
    assert_eq!(sent(&folder, 2, "B").join("|"), to_b);
    assert_eq!(sent(&folder, 1, "B").last().unwrap(), "TURN 1,0");
}

#[test]
fn restart_gives_every_game_new_processes() {
    let folder = match_folder();
    folder.play(
        "--engine faulty_engine name=A --engine random --openings centre.txt --restart --out out --log",
    );
    assert_eq!(sent(&folder, 2, "A")[..2], ["END", "START 15"]);
}

#[test]
fn one_failed_restart_is_forgiven() {
    let folder = match_folder();
    folder.play(
        "--engine 'faulty_engine crash-once-at-restart marker' name=A --engine random --openings centre.txt --games 3 --out out --log",
    );
    assert_holds(&sent(&folder, 2, "A").join("|"), "RESTART|START 15");
    assert!(!sent(&folder, 3, "A").contains(&"START 15".into()));
}

#[test]
fn an_engine_without_restart_is_asked_ever_more_rarely() {
    let folder = match_folder();
    folder.play(
        "--engine 'faulty_engine no-restart' name=A --engine random --openings centre.txt --games 9 --out out --log",
    );
    let asked: Vec<_> = (1..=9).filter(|&game| sent(&folder, game, "A")[0] == "RESTART").collect();
    assert_eq!(asked, [2, 3, 5, 9]);
}

#[test]
fn a_uci_engine_is_told_its_own_limits() {
    let folder = match_folder();
    folder.play(
        "--engine pbrain-fivefold name=A protocol=uci tc=60/20+0.5 nodes=500 --engine faulty_engine tc=30 --depth 3 --threads 1 \
         --memory 128MiB --option MultiPV=1 --option Seed=5 --rule renju --size 20x8 --openings centre.txt --draw-after 3 --out out --log",
    );
    let to_a = "uci|setoption name Rule value renju|setoption name BoardSize value 20x8|setoption name Hash value 64|\
        setoption name Threads value 1|setoption name MultiPV value 1|setoption name Seed value 5|ucinewgame|isready|position startpos moves k4 a8";
    assert_eq!(sent(&folder, 1, "A")[..10].join("|"), to_a);
    let go = "go btime 30000 binc 0 wtime 60000 winc 500 movetime 20000 nodes 500 depth 3";
    assert_eq!(sent(&folder, 2, "A"), ["ucinewgame", "isready", "position startpos moves k4", go]);
}

#[test]
fn our_engine_plays_the_same_games_in_both_protocols() {
    for board in ["--rule renju", "--rule caro --size 12x9"] {
        let play = |protocol| {
            let engines = format!("--engine pbrain-fivefold protocol={protocol} --engine random");
            match_folder().play(&format!("{engines} --nodes 300 --games 2 {board}"))
        };
        let (gomocup, uci) = (play("gomocup"), play("uci"));
        assert_eq!(uci.scores()[0], [2, 0, 0]);
        assert_eq!(uci.result["engines"][0]["name"].as_str().unwrap().split(' ').next(), Some("Fivefold"));
        assert_eq!(gomocup.moves(), uci.moves());
    }
}

#[test]
fn our_engine_plays_swap2() {
    let played = match_folder().play(
        "--engine pbrain-fivefold --engine random --opening-rule swap2 --rule standard --nodes 300 --games 4",
    );
    assert_eq!(played.each("ending"), ["five"; 4]);
    assert_eq!(played.scores()[0], [4, 0, 0]);
}
