//! The referee, on scripted games.

use crate::common::assert_holds;
use crate::support::{Play, Played, match_folder};

/// One game from a stone in the corner, so that the second engine, White, moves first.
fn scripted(black: &str, white: &str, options: &str) -> Played {
    let folder = match_folder();
    folder.write("corner.txt", "o1\n");
    let engines = format!(
        "--engine 'faulty_engine script {black}' name=B --engine 'faulty_engine script {white}' name=W"
    );
    folder.play(&format!("{engines} --openings corner.txt --games 1 --tc 0/60 {options}"))
}

const SCATTERED: &str = "0,0/2,0/4,0/6,0/8,0/10,0/12,0";

#[test]
fn each_rule_judges_an_overline() {
    let six = "3,7/4,7/5,7/7,7/8,7/6,7";
    let cases = [
        ("freestyle", "five", "B"),
        ("standard", "move_limit", ""),
        ("renju", "foul", "W"),
        ("caro", "move_limit", ""),
        ("caro-overline", "five", "B"),
    ];
    for (rule, ending, winner) in cases {
        let played = scripted(six, SCATTERED, &format!("--rule {rule} --draw-after 13"));
        assert_eq!([played.each("ending"), played.each("winner")], [[ending], [winner]], "{rule}");
    }
    assert_eq!(scripted(SCATTERED, six, "--rule renju").each("winner"), ["W"]);
}

#[test]
fn a_double_three_is_a_loss_but_no_forfeit() {
    let played = scripted("5,7/6,7/7,5/7,6/7,7", SCATTERED, "--rule renju");
    assert_eq!(played.each("reason"), ["h8 is forbidden to Black: double three"]);
    assert_eq!(played.result["engines"][0]["fouls"], 1);
    assert_eq!(played.result["engines"][0]["forfeits"], serde_json::json!({}));
}

#[test]
fn an_enclosed_five_does_not_win_at_caro() {
    let game = |rule| {
        scripted("3,7/4,7/5,7/6,7/7,7", "2,7/8,7/0,0/2,0/4,0", &format!("--rule {rule} --draw-after 11"))
    };
    assert_eq!(game("caro").each("ending"), ["move_limit"]);
    assert_eq!(game("standard").each("ending"), ["five"]);
}

#[test]
fn a_game_without_five_fills_the_board() {
    let played =
        match_folder().play("--engine random --engine random --size 5x6 --openings centre.txt --games 20");
    let drawn: Vec<_> = played.games.iter().filter(|game| game["winner"].is_null()).collect();
    assert!(!drawn.is_empty());
    for game in drawn {
        assert_eq!(
            (game["ending"].as_str(), game["moves"].as_array().unwrap().len()),
            (Some("full_board"), 30)
        );
    }
}

fn swap2(opener: &str, chooser: &str) -> Played {
    let engines = format!(
        "--engine 'faulty_engine script \"{opener}\"' name=opener --engine 'faulty_engine script \"{chooser}\"' name=chooser"
    );
    match_folder().play(&format!("{engines} --opening-rule swap2 --games 1 --draw-after 7 --tc 0/60"))
}

#[test]
fn swap2_gives_out_the_colours_as_the_engines_choose() {
    // The opener keeps to the top row, and the chooser to the bottom.
    let cases = [
        ("3,0/4,0", "SWAP/0,14/1,14", "chooser", "d15 a1 e15 b1"),
        ("3,0/4,0", "0,14/1,14", "opener", "a1 d15 b1 e15"),
        ("SWAP/3,0", "0,14 1,14/2,14", "opener", "a1 b1 c1 d15"),
        ("3,0", "0,14 1,14/2,14", "chooser", "a1 b1 d15 c1"),
    ];
    for (opener, chooser, black, moves) in cases {
        let played = swap2(&format!("0,0 1,0 2,0/{opener}"), chooser);
        assert_eq!(played.each("black"), [black]);
        assert_eq!(played.moves()[0].join(" "), format!("a15 b15 c15 {moves}"));
    }
}

#[test]
fn a_wrong_step_of_swap2_loses() {
    let cases = [
        ("0,0", "SWAP", "chooser", "wrong number"),
        ("0,0 1,0 0,0", "SWAP", "chooser", "a15 is occupied"),
        ("0,0 1,0 2,0", "3,3 4,4 5,5", "opener", "wrong number"),
        ("0,0 1,0 2,0/6,6 7,7", "3,3 4,4", "chooser", "wrong number"),
    ];
    for (opener, chooser, winner, reason) in cases {
        let played = swap2(opener, chooser);
        assert_eq!(played.each("winner"), [winner]);
        assert_holds(played.each("reason")[0], reason);
    }
}

#[test]
fn the_random_mover_keeps_the_rules() {
    let played = match_folder()
        .play("--engine random --engine random --opening-rule swap2 --rule renju --size 9 --games 60");
    assert_eq!(played.games.len(), 60);
    assert!(played.games.iter().all(|game| game["ending"] != "illegal_move"));
    // Only a board that is nearly full can leave Black without a legal move.
    assert!(
        played
            .each("ending")
            .iter()
            .zip(played.moves())
            .all(|(&ending, moves)| ending != "foul" || moves.len() > 70)
    );
}

#[test]
fn a_five_wins_even_if_it_also_makes_an_overline() {
    let folder = match_folder();
    folder.write("cross.txt", "e8a1f8c1g8e1i8g1j8i1h9k1h10m1h11o1h12a3\n");
    let played = folder.play(
        "--engine 'faulty_engine script 7,7' --engine random --rule renju --openings cross.txt --games 1",
    );
    assert_eq!([played.each("winner"), played.each("ending")], [["Faulty"], ["five"]]);
}
