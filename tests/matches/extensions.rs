//! A folder's match grows, and keeps its games.

use std::fs;

use crate::common::{assert_holds, fixture};
use crate::support::{Play, Played, match_folder};

const PAIR: &str = "--engine random name=A --engine random name=B --opening-rule swap2 --size 7";

fn numbers(played: &Played) -> Vec<u64> {
    played.games.iter().map(|game| game["game"].as_u64().unwrap()).collect()
}

#[test]
fn more_games_are_those_of_the_longer_match() {
    let folder = match_folder().with("list.txt", "h8i9\na1b2\nc3\nd4\n");
    let line = "--engine random name=A --engine random name=B --openings list.txt --seed 3";
    let whole = folder.play(&format!("{line} --games 10"));
    folder.play(&format!("{line} --games 3 --out out"));
    let longer = folder.play(&format!("{line} --games 10 --out out"));
    assert_eq!(longer.games, whole.games[3..]);
    assert_eq!(longer.result["pairings"], whole.result["pairings"]);

    // Its fifth round went back to the first opening, where a longer list would not.
    folder.write("list.txt", "h8i9\na1b2\nc3\nd4\ne5\n");
    folder.refuses(&format!("{line} --games 12 --out out"), "openings");
    folder.refuses(&format!("{PAIR} --games 12 --out out"), "other settings");
}

#[test]
fn a_further_engine_plays_only_its_own_games() {
    let folder = match_folder();
    folder.play(&format!("{PAIR} --games 4 --out out"));
    let files = || [1, 4].map(|number| folder.read(&format!("out/games/0000{number}.sgf")));
    let before = files();
    let three = folder.play(&format!("{PAIR} --engine random name=C --games 4 --out out"));
    assert_eq!(numbers(&three), Vec::from_iter(5..=12));
    assert!(
        three
            .each("black")
            .iter()
            .zip(three.each("white"))
            .all(|(&black, white)| black == "C" || white == "C")
    );
    let longer = folder.play(&format!("{PAIR} --engine random name=C --games 6 --out out"));
    assert_eq!(numbers(&longer), Vec::from_iter(13..=18));
    assert!(longer.scores().iter().all(|counts| counts.iter().sum::<u64>() == 12));
    assert_eq!((files(), folder.play("--merge out").result), (before, longer.result));

    folder.refuses(&format!("{PAIR} --games 6 --out out"), "other engines");
    folder.refuses(&format!("{PAIR} --engine random name=C --games 4 --out out"), "games 6, not 4");
    folder.refuses(&format!("{PAIR} --engine random name=C --games 6 --gauntlet --out out"), "gauntlet");
}

#[test]
fn a_further_engine_does_not_take_an_earlier_ones_name() {
    let folder = match_folder();
    let line = "--engine faulty_engine --engine random --openings centre.txt --out out";
    folder.play(line);
    let engines = &folder.play(&format!("{line} --engine random name=Faulty")).result["engines"];
    assert_eq!(engines[0]["name"], "Faulty");
    assert!(engines[2]["name"] != engines[0]["name"] && engines[2]["name"] != engines[1]["name"]);
}

#[test]
fn a_test_takes_new_bounds_and_gives_way_to_a_number_of_games() {
    let folder = match_folder();
    let line = "--engine faulty_engine --engine random --openings centre.txt --tc 0/60 --out out";
    assert_eq!(folder.play(&format!("{line} --sprt 0,400")).games.len(), 10);
    let closer = folder.play(&format!("{line} --sprt 0,100"));
    assert_eq!(
        (numbers(&closer), &closer.result["sprt"]["accepted"]),
        (Vec::from_iter(11..=24), &"H1".into())
    );
    folder.refuses(&format!("{line} --games 20"), "not 20");
    assert_eq!(numbers(&folder.play(&format!("{line} --games 26"))), [25, 26]);
}

#[test]
fn shards_that_grew_in_different_steps_merge() {
    let folder = match_folder();
    let three = format!("{PAIR} --engine random name=C --games 4");
    folder.play(&format!("{PAIR} --games 2 --shard 1/2 --out one"));
    folder.play(&format!("{PAIR} --games 4 --shard 1/2 --out one"));
    folder.play(&format!("{three} --shard 1/2 --out one"));
    folder.play(&format!("{three} --shard 2/2 --out two"));
    for merge in ["--merge one two", "--merge two one --out all", "--merge all"] {
        let scores = folder.play(merge).scores();
        assert!(scores.iter().all(|counts| counts.iter().sum::<u64>() == 8), "{merge}");
    }
}

#[test]
fn a_folder_alone_resumes_its_own_shard() {
    let folder = match_folder();
    let shard = folder.play(&format!("{PAIR} --games 8 --shard 2/2 --out out"));
    let journal = folder.read_bytes("out/match.journal");
    folder.write("out/match.journal", &journal[..journal.len() - 5]);
    assert_eq!(folder.play("--out out --concurrency 2").games, shard.games[3..]);
    assert_eq!(numbers(&folder.play("--out out --shard 1/1")), [1, 2, 5, 6]);

    folder.refuses("--out nowhere", "nowhere");
    for setting in ["--games 10", "--rule renju", "--nodes 5", "--restart"] {
        folder.refuses_usage(&format!("--out out {setting}"), "--engine");
    }
}

#[test]
fn a_pair_that_another_release_began_ends_from_the_same_opening() {
    let folder = match_folder();
    fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/match.journal", fs::read(fixture("matches/half-a-pair.journal")).unwrap());
    folder.play("--engine random name=A --engine random name=B --games 2 --out out");
    for game in ["out/games/00001.sgf", "out/games/00002.sgf"] {
        assert_holds(&folder.read(game), ";B[ea];W[fa];B[db];W[");
    }
}

#[test]
fn stored_folders_resume_and_grow() {
    let folder = match_folder().with("list.txt", "d4\nc3d4\ne5\n");
    for name in ["version-1", "extended"] {
        fs::create_dir(folder.path(name)).unwrap();
        let journal = fs::read(fixture(&format!("matches/{name}.journal"))).unwrap();
        folder.write(&format!("{name}/match.journal"), journal);
    }
    let grown = folder.play(
        "--engine random name=A --engine random name=B nodes=9 option.key=value --size 7 --rule renju \
         --openings list.txt --tc 1/0.5+0.1 --draw-after 45 --tolerance 1s --startup 10s --games 6 --out version-1",
    );
    assert_eq!(numbers(&grown), [4, 5, 6]);
    assert_eq!(numbers(&folder.play("--out extended")), [6]);
    assert_holds(&folder.read("extended/games/00003.sgf"), "PW[C]");
}
