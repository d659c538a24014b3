//! Matches in which the engines open by a tournament rule.

use fivefold::game::opening::OpeningRule;
use fivefold::record::GameFile;

use crate::common::assert_holds;
use crate::support::{Play, match_folder};

#[test]
fn our_engine_keeps_every_rule_and_the_records_keep_its_choices() {
    let folder = match_folder();
    for rule in OpeningRule::ALL {
        // The first speaks whichever protocol has the rule's own dialogue.
        let engines =
            "--engine pbrain-fivefold name=a --engine pbrain-fivefold name=b protocol=uci opening=random";
        let played = folder.play(&format!(
            "{engines} --opening-rule {rule} --nodes 1000 --games 4 --draw-after 9 --out {rule}"
        ));
        assert_eq!(played.each("ending"), ["move_limit"; 4], "{rule}: {:?}", played.each("reason"));
        for (game, first) in played.games.iter().zip(["a", "b", "a", "b"]) {
            let swaps = game["opening"].as_str().unwrap().matches("swap").count();
            assert_eq!(game["black"] == first, swaps.is_multiple_of(2), "{game}");
        }
        let file = GameFile::open(folder.path(&format!("{rule}/games/00001.sgf"))).unwrap();
        let opening = file.games(Default::default()).next().unwrap().unwrap().record.opening().unwrap();
        assert_eq!(
            (opening.rule(), opening.position().rule(), opening.step()),
            (rule, rule.usual_rule(), None)
        );
    }
    assert_holds(&folder.read("rif/games/00001.sgf"), "5A[");
}

#[test]
fn a_wrong_step_of_soosyrv_loses() {
    let folder = match_folder();
    for (lines, reason) in [
        ("MOVE3 7 8", "h7 is not allowed here: the player must place a black stone at the centre"),
        ("MOVE1 7 15", "no step of Soosyrv-8"),
        ("SWAP1 YES", "swap is not allowed here"),
        ("MOVE5 DONE", "wrong number of fifth moves"),
    ] {
        let engine = format!("--engine \"faulty_engine script 'MESSAGE SOOSORV {lines}'\"");
        let played = folder.play(&format!("{engine} --engine random --opening-rule soosyrv --games 1"));
        assert_eq!([played.each("winner"), played.each("ending")], [["random"], ["illegal_move"]]);
        assert_holds(played.each("reason")[0], reason);
    }
}
