//! `show`, `convert` and `analyse`.

use serde_json::json;

use crate::support::*;

#[test]
fn any_file_gives_any_position() {
    for name in FIXTURES {
        let folder = Folder::new().with("棋谱 1.dat", fixture(name));
        assert_eq!(folder.json("show '棋谱 1.dat'")["moves"], json!(["h8", "i9", "j7"]));
        assert_eq!(folder.json("show '棋谱 1.dat' --move 1")["moves"], json!(["h8"]));
        assert_eq!(folder.json("analyse '棋谱 1.dat' --move 2 --nodes 100")["turn"], "black");
        folder.refuses("show '棋谱 1.dat' --move 4", "only 3 moves");
        folder.refuses("show '棋谱 1.dat' --game 2", "there is no game 2");
    }
}

#[test]
fn typed_positions() {
    let folder = Folder::new();
    assert_eq!(folder.json("show h8 I9")["moves"], json!(["h8", "i9"]));
    let setup = folder.json("show --black 'h8 i9' --white h9");
    assert_eq!(
        (&setup["stones"], &setup["turn"]),
        (&json!({"black": ["h8", "i9"], "white": ["h9"]}), &json!("white"))
    );
    assert_eq!(folder.json("show --black h8 --turn black")["turn"], "black");
    folder.refuses("show h8h8", "h8 is occupied");
    folder.refuses("show --black h8 --white h8", "--white: h8 is occupied");
    folder.refuses("show missing.sgf", "missing.sgf");
    folder.refuses("show missing", "neither a file nor a move string: 'missing'");
}

#[test]
fn links_and_numbered_lists_are_positions() {
    let folder = Folder::new();
    for typed in [
        "'https://www.gomocalc.com/#/h8i9j7'",
        "'playok.com/p/?g=gm+h8i9j7#3'",
        "'1. h8 i9 2. j7'",
        "1. h8 i9 2. j7 1-0",
    ] {
        assert_eq!(folder.json(&format!("show {typed}"))["moves"], json!(["h8", "i9", "j7"]), "{typed}");
        assert_eq!(folder.json(&format!("analyse {typed} --nodes 100"))["turn"], "white");
    }
    folder.refuses("show 'https://www.playok.com/p/?g=gm123456'", "with the moves in it");
    folder.refuses("show 1.sgf", "1.sgf: ");
}

#[test]
fn a_typed_list_may_have_passes_and_a_winner() {
    let game = Folder::new().json("show 'white h8 -- i9'");
    assert_eq!([&game["stones"]["black"], &game["result"]], [&json!(["h8", "i9"]), &json!("white")]);
}

#[test]
fn a_match_folder_is_a_source_of_games() {
    let folder = Folder::new();
    // The folder's name is a point too.
    folder.run("match --engine random --engine random --size 7 --games 2 --out m1");
    folder.run("convert m1 all.sgf");
    assert_eq!(folder.json_lines("show m1").len(), 2);
    for command in ["show {}", "show {} --game 2 --move 3", "review {} --game 2 --nodes 50 --threads 1"] {
        let [from_folder, from_file] =
            ["m1", "all.sgf"].map(|name| folder.json_lines(&command.replace("{}", name)));
        assert_eq!(from_folder, from_file, "{command}");
    }
    folder.run("show m1 --html m1/page.html");
    folder.refuses("review m1 --sgf m1/games/00001.sgf --force", "this command reads");
    folder.run("show m1 --rule renju").saying("--rule is ignored, as the game was played under freestyle");
    folder.refuses("show m1 --game 3", "there is no game 3");
    folder.refuses("show m1/games", "not the folder of a match");
}

#[test]
fn a_rule_that_is_not_known_is_reported() {
    let folder = Folder::new()
        .with("a.sgf", "(;RU[basicruleCON7];B[hh])".repeat(2))
        .with("go.sgf", "(;RU[Japanese];B[hh])");
    let warning = "warning: a.sgf, game 1: 'basicruleCON7' is not a known rule; see --rule\n";
    assert_eq!(folder.run("show a.sgf").stderr, warning);
    assert_eq!(folder.run("show a.sgf --rule renju").stderr + &folder.run("show go.sgf").stderr, "");
}

#[test]
fn the_end_and_the_forbidden_points_are_reported() {
    let folder =
        Folder::new().with("a.sgf", "(;RE[W+T];B[hh];W[aa];B[ih];W[ac];B[jh];W[ae];B[kh];W[ag];B[lh])");
    let won = folder.json("show a.sgf");
    assert_eq!((&won["result"], &won["outcome"]), (&json!("white"), &json!("black")));
    assert_holds(
        &folder.run("show a.sgf").stdout,
        "White won: time\nOn the board: Black wins with h8 i8 j8 k8 l8\n",
    );
    assert_eq!(folder.json("show a.sgf --move 8")["outcome"], json!(null));
    let cross = "show g8a1i8a3h7a5h9a7";
    assert_eq!(folder.json(&format!("{cross} --rule renju"))["forbidden"], json!(["h8"]));
    assert_holds(&folder.run(&format!("{cross} --rule renju")).stdout, "\nForbidden to Black: h8\n");
    assert_eq!(folder.json(cross)["forbidden"], json!([]));
}

#[test]
fn no_input_is_lost_to_an_output() {
    let games = fixture("game.sgf").repeat(2);
    let folder = Folder::new().with("a.sgf", &games).with("cut.sgf", "(;B[hh];W[hh];B[aa])");
    for line in [
        "show a.sgf --html a.sgf",
        "show a.sgf --svg ./a.sgf",
        "review a.sgf --html a.sgf",
        "convert a.sgf a.sgf --game 1",
        "convert a.sgf a.sgf --move 2",
        "convert a.sgf a.sgf --to pos",
        "convert cut.sgf cut.sgf",
        "show a.sgf --svg both --html both",
    ] {
        folder.refuses(line, "cannot write");
    }
    assert_eq!((folder.read_bytes("a.sgf"), folder.read("cut.sgf")), (games, "(;B[hh];W[hh];B[aa])".into()));
    let expected = folder.run("convert a.sgf - --to sgf").stdout;
    folder.run("convert a.sgf a.sgf");
    assert_eq!(folder.read("a.sgf"), expected);
}

#[test]
fn nothing_is_written_under_the_name_of_another_format() {
    let folder = Folder::new();
    for (command, name) in [
        ("show h8 --svg", "x.png"),
        ("show h8 --svg", "x.html"),
        ("show h8 --html", "x.SVG"),
        ("show h8 --html", "x.sgf"),
        ("review h8 --sgf", "x.psq"),
        ("review h8 --sgf", "x.lib"),
        ("review h8 --sgf", "x.html"),
    ] {
        folder.refuses(&format!("{command} {name}"), &format!("cannot write {name}: it would be"));
        assert!(!folder.path(name).exists());
    }
}

#[test]
fn one_move_games_stay_apart() {
    let folder = Folder::new().with("a.sgf", "(;B[hh])(;B[ig])(;B[hh])");
    assert_eq!(folder.run("convert a.sgf b.POS").stderr, "");
    assert_eq!(folder.run("show b.POS").stderr, "");
    assert_eq!(folder.json_lines("show b.POS").len(), 3);
    folder.run("convert a.sgf b.txt --to pos").saying("read back as one game");
}

#[test]
fn stones_are_numbered() {
    let expected = "\
 5  .  .  .  .  .
 4  .  .  . O2  .
 3  .  . X1  .  .
 2  .  .  .  .  .
 1 X3  .  .  .  .
    a  b  c  d  e
3 moves, renju. White to move
Opening: I13 Suisei
";
    assert_eq!(Folder::new().run("show c3d4a1 --size 5 --rule renju").stdout.trim_start(), expected);
}

#[test]
fn names_cannot_break_out_of_a_picture() {
    let folder = Folder::new().with("a.sgf", "(;PB[</script><b>&\x1b[2J];B[hh]C[<!--<b>])");
    folder.run("show a.sgf --svg a.svg --html a.html");
    assert_holds(&folder.read("a.svg"), "&lt;/script&gt;&lt;b&gt;&amp; [2J");
    assert!(!folder.read("a.html").contains("<b>"));
    assert!(!folder.run("show a.sgf").stdout.contains('\x1b'));
}

#[test]
fn a_conversion_says_what_it_drops() {
    let folder = Folder::new().with("a.sgf", fixture("game.sgf").repeat(2));
    assert_eq!(folder.run("convert a.sgf b.SGF").stderr, "");
    assert_eq!(folder.run("show b.SGF --json").stdout.lines().count(), 2);
    let warnings = folder.run("convert a.sgf b.txt").stderr;
    assert_holds(&warnings, "only the first of 2");
    assert_holds(
        &warnings,
        "drops variations, comments, move times, the players' names, the rule, the result",
    );
    assert_eq!(folder.read("b.txt").as_bytes(), fixture("game.txt"));
    assert_eq!(folder.run_with_input("convert - - --to pos --move 2", fixture("game.lib")).stdout, "h8i9\n");
}

#[test]
fn a_failed_conversion_leaves_the_old_file() {
    let folder = Folder::new().with("bad.sgf", "(;SZ[999])").with("empty.psq", "").with("old.sgf", "kept");
    folder.refuses("convert bad.sgf old.sgf --force", "bad.sgf: line 1: '999' is not a board size");
    folder.refuses("convert empty.psq old.sgf --force", "empty.psq: the file is empty");
    folder.refuses("convert old.sgf new.rec", "new.rec: 'rec' is not a format that can be written");
    assert_eq!(folder.read("old.sgf"), "kept");
}

#[test]
fn warnings_name_the_game_and_are_few() {
    let printed = Folder::new().with("a.pos", "h8h8\n".repeat(30)).run("show a.pos --json");
    assert_eq!(printed.stdout.lines().count(), 30);
    assert_holds(&printed.stderr, "a.pos, game 2: line 2: move 2: h8 is occupied");
    assert!(printed.stderr.ends_with("and 10 more\n"));
}

#[test]
fn analysis_gives_the_best_lines() {
    let folder = Folder::new();
    let result = folder.json("analyse h8g8i8a1j8a3k8 --depth 2 --lines 3 --threads 1");
    assert_eq!((&result["best"], result["lines"].as_array().unwrap().len()), (&json!("l8"), 3));
    let text = folder.run("analyse h8g8i8a1j8a3k8a5 --nodes 1000").stdout;
    assert_holds(&text, " 8  .  .  .  .  .  .  O  X  X  X  X  .");
    assert_holds(&text, "+M1  100%  draw  0%  l8");
    folder.refuses("analyse h8a1i8a3j8a5k8a7l8", "the game is over");
}

#[test]
fn analysis_tells_a_dead_position_from_a_lively_one() {
    let dead = concat!(
        "c8b10a7d7e9f8f10e10g8d8d9f9g10e7f6f7g7g9d6e5j10i9i11h12j8j9h9i8i10h10k10c9a11l10h6e4e6g6k9k8i5c6",
        "d5j4h5h7f5g5j6l8k5j5l4m3k3k4h4i6l3g3l5l2m4m5l7l6e12j11d13f11e13f13e11e14d12c12c13b14d11d10f14b11",
        "c4h2b5e2g2j12k12k11m9",
    );
    for nodes in [10_000, 20_000, 40_000] {
        let chances = |moves: &str| {
            let analysis = Folder::new().json(&format!("analyse {moves} --nodes {nodes} --threads 1"));
            ["draw_chance", "chances"].map(|key| analysis["lines"][0][key].as_f64().unwrap())
        };
        let [draw, win] = chances(dead);
        assert!(draw > 0.7 && (win - 0.5).abs() < 0.05, "{nodes} nodes: {draw}, {win}");
        assert!(chances("h8i9j7")[0] < 0.2, "{nodes} nodes");
    }
}

#[test]
fn own_candidates_and_even_moves_are_scored() {
    let folder = Folder::new();
    let lines = |options: &str| -> Vec<(String, i64)> {
        let result =
            folder.json(&format!("analyse h8h9h6h10 --rule renju --threads 1 --nodes 60000 {options}"));
        let lines = result["lines"].as_array().unwrap().iter();
        lines.map(|line| (line["move"].as_str().unwrap().into(), line["score"].as_i64().unwrap())).collect()
    };
    let own = lines("--only 'a1 g6 f8'");
    assert!(own.len() == 3 && own[2].0 == "a1" && own.is_sorted_by_key(|line| -line.1), "{own:?}");
    let (even, best) = (lines("--balance --lines 2"), lines(""));
    assert!(
        even.len() == 2 && 2 * even[0].1.abs() < best[0].1 && even[0].1.abs() <= even[1].1.abs(),
        "{even:?}"
    );
    folder.refuses("analyse h8 --only h8", "--only: h8 is occupied");
    assert_eq!(folder.json("show h8g8g7")["opening"], "D4 Kagetsu");
}
