//! What the runner says to engines, and games with our own.

use crate::support::Desk;

/// The lines that `name` was sent in a game.
fn sent(desk: &Desk, game: u32, name: &str) -> Vec<String> {
    let marker = format!(" {name} <- ");
    let log = desk.read(&format!("out/games/{game:05}.log"));
    log.lines().filter_map(|line| Some(line.split_once(&marker)?.1.to_owned())).collect()
}

#[test]
fn a_gomocup_engine_is_told_its_own_limits() {
    let desk = Desk::new();
    desk.play(
        "--engine FAULTY name=A tc=60/20+0.5 nodes=500 option.style='very bold' --engine FAULTY name=B \
         --depth 3 --threads 2 --memory 1GiB --option book=0 --rule renju --size 20x8 \
         --openings centre.txt --draw-after 4 --out out --log",
    );
    let to_a = "RECTSTART 20,8|INFO timeout_turn 20000|INFO timeout_match 60000|INFO time_increment 500|\
        INFO max_memory 1073741824|INFO game_type 2|INFO rule 4|INFO max_node 500|INFO max_depth 3|INFO thread_num 2|\
        INFO book 0|INFO style very bold|INFO time_left 60000|BOARD|10,4,1|0,0,2|DONE";
    assert_eq!(sent(&desk, 1, "A").join("|"), to_a);
    let to_b = "RESTART|INFO timeout_turn 30000|INFO timeout_match 0|\
        INFO max_memory 1073741824|INFO game_type 2|INFO rule 4|INFO max_depth 3|INFO thread_num 2|\
        INFO book 0|INFO time_left 2147483647|BOARD|10,4,1|0,0,2|DONE";
    assert_eq!(sent(&desk, 2, "B").join("|"), to_b);
    assert_eq!(sent(&desk, 1, "B").last().unwrap(), "TURN 1,0");
}

#[test]
fn restart_gives_every_game_new_processes() {
    let desk = Desk::new();
    desk.play("--engine FAULTY name=A --engine random --openings centre.txt --restart --out out --log");
    assert_eq!(sent(&desk, 2, "A")[..2], ["END", "START 15"]);
}

#[test]
fn a_uci_engine_is_told_its_own_limits() {
    let desk = Desk::new();
    desk.play(
        "--engine FIVEFOLD name=A protocol=uci tc=60/20+0.5 nodes=500 --engine FAULTY tc=30 --depth 3 --threads 1 \
         --memory 128MiB --option MultiPV=1 --rule renju --size 20x8 --openings centre.txt --draw-after 3 --out out --log",
    );
    let to_a = "uci|setoption name Rule value renju|setoption name BoardSize value 20x8|setoption name Hash value 64|\
        setoption name Threads value 1|setoption name MultiPV value 1|ucinewgame|isready|position startpos moves k4 a8";
    assert_eq!(sent(&desk, 1, "A")[..9].join("|"), to_a);
    let go = "go btime 30000 binc 0 wtime 60000 winc 500 movetime 20000 nodes 500 depth 3";
    assert_eq!(sent(&desk, 2, "A"), ["ucinewgame", "isready", "position startpos moves k4", go]);
}

#[test]
fn our_engine_plays_the_same_games_in_both_protocols() {
    for board in ["--rule renju", "--rule caro --size 12x9"] {
        let play = |protocol| {
            let engines = format!("--engine FIVEFOLD protocol={protocol} --engine random");
            Desk::new().play(&format!("{engines} --nodes 300 --games 2 {board}"))
        };
        let (gomocup, uci) = (play("gomocup"), play("uci"));
        assert_eq!(uci.scores()[0], [2, 0, 0]);
        assert_eq!(uci.result["engines"][0]["name"].as_str().unwrap().split(' ').next(), Some("Fivefold"));
        assert_eq!(gomocup.moves(), uci.moves());
    }
}

#[test]
fn our_engine_plays_swap2() {
    let played =
        Desk::new().play("--engine FIVEFOLD --engine random --swap2 --rule standard --nodes 300 --games 4");
    assert_eq!(played.each("ending"), ["five"; 4]);
    assert_eq!(played.scores()[0], [4, 0, 0]);
}
