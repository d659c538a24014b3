//! The engines' scores: keeping them, exporting them, and ending games by them.

use fivefold::record::{GameFile, ReportedScore};
use serde_json::{Value, json};

use crate::common::{Folder, assert_holds};
use crate::support::{Played, with_engines};

const UNEQUAL: &str = "match --engine pbrain-fivefold name=strong nodes=3000 \
    --engine pbrain-fivefold name=weak protocol=uci nodes=60 --games 4";

fn play(folder: &Folder, line: &str) -> Played {
    folder.run(&format!("{line} --json")).into()
}

fn winners(played: &Played) -> Vec<&Value> {
    played.games.iter().map(|game| &game["winner"]).collect()
}

#[test]
fn scores_of_both_dialects_follow_the_time_in_the_record() {
    let folder = with_engines(Folder::new());
    let played = play(&folder, &format!("{UNEQUAL} --out out"));
    let won = played.games.iter().position(|game| game["winner"] == "strong").unwrap();
    let name = format!("out/games/{:05}.sgf", won + 1);
    let file = GameFile::open(folder.path(&name)).unwrap();
    let record = file.games(Default::default()).next().unwrap().unwrap().record;
    let searches: Vec<_> =
        record.moves().filter(|(_, notes)| notes.time.is_some()).map(|(_, notes)| notes.search()).collect();
    assert!(searches.iter().all(|search| search.score.is_some() && search.depth.is_some()), "{searches:?}");
    assert!(searches.iter().any(|search| search.nodes > Some(2000)), "{searches:?}");
    assert_eq!(searches.last().unwrap().score, Some(ReportedScore::Win(1)));
    assert_holds(&folder.read(&name), "ms\nscore ");
}

#[test]
fn an_adjudicated_game_is_the_start_of_the_whole_one() {
    let folder = with_engines(Folder::new());
    let whole = play(&folder, UNEQUAL);
    for (option, ending) in [("--resign 1,900", "resignation"), ("--prove", "proved_win")] {
        let short = play(&folder, &format!("{UNEQUAL} {option}"));
        // An engine may misjudge a game or miss a proved win, but not in most games.
        let agreed = winners(&short).into_iter().zip(winners(&whole)).filter(|(short, whole)| short == whole);
        assert!(agreed.count() > 2, "{option}");
        let ended = short.each("ending").iter().filter(|&&actual| actual == ending).count();
        assert_eq!(short.result["adjudicated"], json!({ ending: ended }));
        for ((short, whole), actual) in short.moves().iter().zip(whole.moves()).zip(short.each("ending")) {
            assert!(whole.starts_with(short));
            assert_eq!(short.len() < whole.len(), actual == ending);
        }
    }
}

#[test]
fn a_draw_needs_both_engines_scores_and_enough_stones() {
    let folder = with_engines(Folder::new());
    let level = "--engine \"faulty_engine say-when-asked 'MESSAGE depth 1 ev 3'\"";
    let line = |other| format!("match {level} {other} --openings centre.txt --draw 2,5,9");
    let drawn = play(&folder, &line(level));
    assert_eq!((drawn.each("ending"), drawn.moves()[0].len()), (vec!["agreed_draw"; 2], 9));
    assert_holds(&folder.run(&line(level)).stdout, "Games ended early: 2");
    assert_eq!(play(&folder, &line("--engine faulty_engine")).each("ending"), ["five"; 2]);
}

#[test]
fn folders_journals_and_files_become_one_table() {
    let folder = with_engines(Folder::new())
        .with_fixture("training/v1.journal")
        .with("odd.sgf", "(;GM[4]PB[=1+1]PW[007]RE[W+R];B[hh]C[5ms\nscore -M4, depth 2])");
    let played = play(&folder, &format!("{UNEQUAL} --out out"));
    folder.run("convert odd.sgf out v1.journal all.csv");
    let rows: Vec<_> =
        csv::Reader::from_path(folder.path("all.csv")).unwrap().into_records().flatten().collect();
    let of_game = |game: &'static str| rows.iter().filter(move |row| &row[0] == game);
    assert_eq!(
        rows[0],
        vec!["1", "", "15", "'=1+1", "'007", "1", "", "black", "h8", "", "-4", "2", "", "5", "0"]
    );
    assert_eq!(of_game("2").map(|row| &row[8]).collect::<Vec<_>>(), played.moves()[0]);
    assert!(of_game("37").any(|row| row[9].parse::<i32>().is_ok()) && of_game("38").count() == 0);
}

#[test]
fn a_wildcard_does_not_cost_its_last_file() {
    let folder = Folder::new().with("a.pos", "h8i9\n").with("b.pos", "h8h9\n").with("c.pos", "a1b2\n");
    folder.refuses("convert a.pos b.pos c.pos", "--force");
    assert_eq!(folder.read("c.pos"), "a1b2\n");
    folder.run("convert a.pos b.pos c.pos --force");
    assert_eq!(folder.read("c.pos"), "h8i9\nh8h9\n");
}
