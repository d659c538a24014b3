//! Schedules, tables and tests.

use serde_json::json;

use crate::common::assert_holds;
use crate::support::{Play, Played, match_folder};

#[test]
fn a_seed_repeats_a_match_at_any_concurrency() {
    let play = |options| {
        match_folder().play(&format!("--engine random --engine random --games 6 {options}")).moves()
    };
    let games = play("--seed 5");
    assert_eq!(games, play("--seed 5 --concurrency 3"));
    assert_ne!(games, play("--seed 6"));
}

#[test]
fn each_listed_opening_is_played_with_both_colours() {
    let folder = match_folder();
    folder.write("list.txt", "h8i9\na1b2c3\n");
    let played = folder.play("--engine random name=A --engine random name=B --openings list.txt --games 5");
    let openings: Vec<_> = played.moves().iter().map(|moves| moves[..2].concat()).collect();
    assert_eq!(openings, ["h8i9", "h8i9", "a1b2", "a1b2", "h8i9"]);
    assert_eq!(played.each("black"), ["A", "B", "A", "B", "A"]);
    assert_holds(&played.stderr, "repeat after 4 games");
}

const FIELD: &str = "--engine 'faulty_engine crash' name=worst --engine faulty_engine name=best --engine random \
                     --openings centre.txt --tc 0/60";

#[test]
fn a_round_robin_is_ranked_and_has_a_cross_table() {
    let table = match_folder().run(FIELD).stdout;
    let rows: Vec<_> =
        table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(rows[0], "6 games of freestyle on 15x15");
    for (row, start) in
        rows[3..].iter().zip(["best 4 0 0 100.0% +", "random 2 0 2 50.0% +0.0", "worst 0 0 4 0.0% -"])
    {
        assert!(row.starts_with(start), "{table}");
    }
    assert_eq!(
        rows[7..10],
        ["Against best random worst", "best - +2 =0 -0 +2 =0 -0", "random +0 =0 -2 - +2 =0 -0"]
    );
    assert_holds(&table, "worst forfeited 4 by crash");
}

#[test]
fn in_a_gauntlet_only_the_first_engine_meets_everyone() {
    assert_eq!(
        match_folder().play(&format!("{FIELD} --gauntlet")).scores(),
        [[0, 0, 4], [2, 0, 0], [2, 0, 0]]
    );
}

#[test]
fn pairs_are_counted_from_the_games_whatever_order_they_end_in() {
    let played = match_folder().play(
        "--engine random name=A --engine random --opening-rule swap2 --size 6 --games 201 --concurrency 4",
    );
    let half_points = |winner: &&str| ["random", "", "A"].iter().position(|name| name == winner).unwrap();
    let mut pairs = [0; 5];
    for pair in played.each("winner").chunks_exact(2) {
        pairs[pair.iter().map(half_points).sum::<usize>()] += 1;
    }
    assert!(!pairs.contains(&0));
    assert_eq!(played.result["pairings"][0]["pairs"], json!(pairs));
}

#[test]
fn a_test_stops_when_it_is_decided_and_stays_decided() {
    let folder = match_folder();
    let test =
        "--engine faulty_engine --engine random --openings centre.txt --tc 0/60 --sprt 0,100 --out out";
    let played = folder.play(test);
    // Each pair that is won adds ln(0.640 / 0.5) = 0.247 to the ratio, and the bound is ln 19 = 2.944.
    assert_eq!((played.scores()[0], &played.result["sprt"]["accepted"]), ([24, 0, 0], &json!("H1")));
    let again = folder.play(test);
    assert_eq!((again.games.len(), again.result), (0, played.result));
    let failed = folder.run("--engine random --engine faulty_engine --openings centre.txt --sprt -50 50");
    assert_holds(&failed.stdout, "H0 accepted");
}

#[test]
fn a_test_that_forfeits_decided_has_no_verdict() {
    let folder = match_folder();
    for engines in
        ["--engine random --engine 'faulty_engine crash'", "--engine 'faulty_engine crash' --engine random"]
    {
        let test = format!("{engines} --openings centre.txt --tc 0/60 --sprt 0,100");
        assert_holds(&folder.fails(&test, "forfeits decided").stdout, "no verdict");
        let sprt = &Played::from(folder.fails(&format!("{test} --json"), "no verdict")).result["sprt"];
        assert_eq!([&sprt["accepted"], &sprt["decided_by_forfeits"]], [&json!(null), &json!(true)]);
    }
}

#[test]
fn node_limited_games_depend_on_neither_concurrency_nor_a_resume() {
    // Swap2 offers and a weak level's mistakes are random, so these games show whether the engine has the game's seed.
    for (protocol, start) in [("gomocup", "--opening-rule swap2"), ("uci", "--option strength=5")] {
        let folder = match_folder();
        let engine = format!("--engine pbrain-fivefold protocol={protocol}");
        let line = format!("{engine} {engine} {start} --nodes 600 --games 6 --draw-after 30");
        let whole = folder.play(&line);
        assert!(!whole.stderr.contains("--restart"));
        assert_eq!(folder.play(&format!("{line} --concurrency 3")).games, whole.games, "{protocol}");
        assert_eq!(folder.play(&format!("{line} --out out --shard 2/3")).games, whole.games[2..4]);
        let resumed = folder.play(&format!("{line} --out out"));
        assert_eq!(resumed.games, [&whole.games[..2], &whole.games[4..]].concat(), "{protocol}");
    }
}

#[test]
fn another_engine_with_a_node_limit_is_said_to_need_restart() {
    let stderr = |options| {
        match_folder()
            .play(&format!("--engine faulty_engine --engine random --openings centre.txt {options}"))
            .stderr
    };
    assert_eq!(stderr("--nodes 9").matches("add --restart").count(), 1);
    assert!(!(stderr("--nodes 9 --restart") + &stderr("--tc 0/60")).contains("--restart"));
}

#[test]
fn a_test_may_have_normalised_bounds() {
    let line =
        "--engine faulty_engine --engine random --openings centre.txt --tc 0/60 --games 100 --sprt 0,10";
    let run = match_folder().run(&format!("{line} --sprt-scale normalised"));
    assert_holds(&run.stdout, "SPRT of 0 against 10 normalised Elo: LLR 1.99 ");
}

#[test]
fn the_table_the_json_and_the_page_state_conditions_and_forfeits() {
    let folder = match_folder();
    let line = "--engine 'faulty_engine crash' name=A nodes=5 option.style=bold --engine random --rule renju \
                --openings centre.txt --games 12 --tc 0/60 --draw-after 90 --out out --html page.html";
    let table = folder.run(line).stdout;
    let result = folder.play("--merge out").result;
    let (conditions, forfeits) = (&result["conditions"], result["forfeits"].as_array().unwrap());
    let (date, version) =
        (conditions["dates"][1].as_str().unwrap(), conditions["engines"][0]["version"].as_str().unwrap());
    assert!(date.len() == 10 && version.starts_with("Faulty 1 (build "), "{conditions}");
    assert_eq!([&conditions["rule"], &conditions["engines"][0]["tc"]], ["renju", "0/60"]);
    for text in [&table, &folder.read("page.html")] {
        assert_holds(text, "Conditions: 1 listed opening, drawn after 90 moves, tolerance 60000 ms, played ");
        assert_holds(text, date);
        assert_holds(text, &format!("A: {version}, tc=0/60, nodes=5, option.style=bold"));
        assert_holds(text, "Game 2: random vs A, 1-0 (White forfeits by crash");
    }
    assert_holds(&table, "and 2 more");
    assert_holds(&folder.read("page.html"), "<p>Game 12: ");
    assert_eq!(
        [&forfeits[11]["game"], &forfeits[11]["engine"], &forfeits[11]["cause"]],
        [&json!(12), &json!("A"), &json!("crash")]
    );
}

#[test]
fn engines_get_names_of_their_own() {
    let played =
        match_folder().play("--engine faulty_engine --engine faulty_engine --engine 'faulty_engine no-about' --games 1 --gauntlet");
    let names = [0, 1, 2].map(|engine| &played.result["engines"][engine]["name"]);
    assert_eq!(names, ["Faulty #1", "Faulty #2", "faulty_engine"]);
}

#[test]
fn two_scripts_of_one_interpreter_are_different_builds() {
    let folder = match_folder().with("a.py", "1").with("b.py", "2").with("copy.py", "1");
    let engines = ["a", "b", "copy"].map(|script| format!("--engine 'faulty_engine {script}.py'")).join(" ");
    let result = folder.play(&format!("{engines} --games 1 --openings centre.txt --tc 0/60")).result;
    let [a, b, copy] = [0, 1, 2].map(|engine| &result["conditions"]["engines"][engine]["version"]);
    assert!(a != b && a == copy, "{a}, {b}, {copy}");
}
