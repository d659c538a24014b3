//! Keeping, resuming and merging matches.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use fivefold::game::Colour;
use fivefold::grid::Size;
use fivefold::record::GameFile;

use crate::common::{PBRAIN, assert_holds};
use crate::support::{Play, Played, faulty_engine, match_folder};

const MATCH: &str = "--engine random name=A --engine random name=B --opening-rule swap2 --size 7 --games 12";

#[test]
fn a_killed_match_resumes_and_replays_nothing() {
    let folder = match_folder();
    let arguments = "--engine 'faulty_engine slow 10' --engine random --openings centre.txt --games 12 --tc 0/60 --out out";
    let mut runner = folder.command(arguments).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(runner.stderr.take().unwrap()).lines();
    assert!(lines.map(Result::unwrap).any(|line| line.starts_with("Game 3")));
    runner.kill().unwrap();
    runner.wait().unwrap();
    let resumed = folder.play(arguments);
    assert!(resumed.games.iter().all(|game| game["game"].as_u64() > Some(3)));
    assert_eq!(resumed.result["games"], 12);
}

#[test]
fn a_torn_journal_costs_one_game() {
    let folder = match_folder();
    let whole = folder.play(&format!("{MATCH} --out out"));
    let journal = fs::read(folder.path("out/match.journal")).unwrap();
    fs::write(folder.path("out/match.journal"), &journal[..journal.len() - 5]).unwrap();
    let resumed = folder.play(&format!("{MATCH} --out out --concurrency 2"));
    assert_eq!((&resumed.games[..], resumed.scores()), (&whole.games[11..], whole.scores()));
    assert_holds(&resumed.stderr, "damaged");
}

#[test]
fn other_settings_are_refused_and_change_nothing() {
    let folder = match_folder();
    folder.play(&format!("{MATCH} --out out"));
    let files =
        || ["out/match.journal", "out/settings.json"].map(|name| fs::read(folder.path(name)).unwrap());
    let before = files();
    folder.refuses(&format!("{MATCH} --out out --rule renju"), "rule \"standard\", not \"renju\"");
    folder.refuses(&format!("{MATCH} --out out --tc 0/1"), "engine 1's tc \"0/0.25\", not \"0/1\"");
    folder.refuses(&format!("--engine random {MATCH} --out out"), "engine 1's name");
    assert_eq!(files(), before);
}

#[test]
fn shards_merge_into_the_whole_match() {
    let folder = match_folder();
    let whole = folder.play(MATCH);
    let shards = [1, 2, 3].map(|shard| folder.play(&format!("{MATCH} --shard {shard}/3 --out part{shard}")));
    assert_eq!(shards[1].games, [&whole.games[2..4], &whole.games[8..10]].concat());
    let merged = folder.play("--merge part3 part1 part2 part1");
    assert_eq!((merged.scores(), &merged.result["pairings"]), (whole.scores(), &whole.result["pairings"]));

    let partial = Played::from(folder.fails("--merge part1 part3 --out all --json", "missing"));
    assert_holds(&partial.stderr, "4 of the 12 games are missing, from game 3");
    assert_eq!(folder.play(&format!("{MATCH} --out all")).games, shards[1].games);

    folder.play(&format!("{MATCH} --seed 1 --out stranger"));
    folder.refuses("--merge part1 stranger", "stranger holds a match with other settings (seed 1, not 0)");
    folder.refuses("--merge part1 nowhere", "nowhere");
}

#[test]
fn each_game_is_kept_in_both_formats_and_made_again_if_lost() {
    let folder = match_folder();
    let played = folder.play(&format!("{MATCH} --rule renju --out out"));
    fs::remove_file(folder.path("out/games/00002.sgf")).unwrap();
    folder.write("out/games/00003.psq", "");
    assert!(folder.play(&format!("{MATCH} --rule renju --out out")).games.is_empty());
    for (number, (moves, black)) in (1..).zip(played.moves().into_iter().zip(played.each("black"))) {
        for extension in ["sgf", "psq"] {
            let file =
                GameFile::from_bytes(folder.read(&format!("out/games/{number:05}.{extension}")).into())
                    .unwrap();
            let record = file.games(Size::default()).next().unwrap().unwrap().record;
            let names: Vec<_> = record.moves().map(|(stone, _)| record.size().name(stone.point)).collect();
            assert_eq!((&names, record.players[Colour::Black].as_deref()), (&moves, Some(black)));
        }
    }
    assert_holds(&folder.read("out/games/00002.sgf"), "RU[renju]");
}

#[test]
fn a_rebuilt_engine_is_noticed() {
    let folder = match_folder();
    let arguments = "--engine bot.exe --engine random --openings centre.txt --out out";
    folder.install(faulty_engine(), "bot.exe");
    folder.play(arguments);
    assert!(!folder.play(arguments).stderr.contains("another build"));
    fs::remove_file(folder.path("bot.exe")).unwrap();
    folder.install(PBRAIN, "bot.exe");
    assert_holds(&folder.play(arguments).stderr, "another build of Faulty");
}

#[test]
fn an_edited_script_or_data_file_is_noticed() {
    let folder = match_folder().with("bot.py", "one").with("net.bin", "one");
    let line = "--engine 'faulty_engine run bot.py' option.net=net.bin --engine random --openings centre.txt --out out";
    folder.play(line);
    assert!(!folder.play(line).stderr.contains("another build"));
    for file in ["net.bin", "bot.py"] {
        folder.write(file, "two");
        assert_holds(&folder.play(line).stderr, &format!("another build of Faulty: {file} has changed"));
    }
}

#[test]
fn the_page_holds_the_table_and_every_game_and_names_stay_text() {
    let folder = match_folder();
    let arguments = "--engine random 'name=</script><b>' --engine random --opening-rule swap2 --size 7 --games 4 --out out";
    folder.play(&format!("{arguments} --shard 1/2"));
    folder.play(&format!("{arguments} --html out/page.html"));
    let page = folder.read("out/page.html");
    assert_holds(&page, "<td>&lt;/script&gt;&lt;b&gt;</td>");
    assert!(!page.contains("</script><b>"));
    assert_eq!(page.matches("\"nodes\":").count(), 4);
}

#[test]
fn a_version_1_folder_resumes() {
    let folder = match_folder();
    fs::create_dir(folder.path("out")).unwrap();
    fs::copy("tests/fixtures/matches/version-1.journal", folder.path("out/match.journal")).unwrap();
    folder.write("list.txt", "d4\nc3d4\n");
    let resumed = folder.play(
        "--engine random name=A --engine random name=B nodes=9 option.key=value --size 7 --rule renju \
         --openings list.txt --tc 1/0.5+0.1 --draw-after 45 --tolerance 1s --startup 10s --sprt 0,2.5 --games 4 --out out",
    );
    assert_eq!(resumed.games.iter().map(|game| &game["game"]).collect::<Vec<_>>(), [4]);
    assert_eq!(resumed.result["games"], 4);
    assert_holds(&folder.read("out/games/00003.sgf"), ";B[ce];W[dd]");
}

#[test]
fn files_that_are_not_the_matchs_are_never_replaced() {
    let folder = match_folder();
    folder.write("settings.json", "mine");
    folder.refuses(&format!("{MATCH} --out ."), "settings.json is in the way");
    assert_eq!(folder.read("settings.json"), "mine");
}
