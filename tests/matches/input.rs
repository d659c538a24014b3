//! Command lines, good and bad.

use std::{env, fs};

use crate::support::{Play, faulty_engine, match_folder};

#[test]
fn an_engine_may_have_spaces_in_its_path_and_a_folder_of_its_own() {
    let folder = match_folder();
    let file = format!("my bot{}", env::consts::EXE_SUFFIX);
    fs::create_dir(folder.path("my engines")).unwrap();
    folder.install(faulty_engine(), &format!("my engines/{file}"));
    let played = folder.play(&format!(
        "--engine 'my engines/{file}' --engine '\"./{file}\" crash-once marker' 'dir=my engines' --games 1 --tc 0/60"
    ));
    assert_eq!(played.each("ending"), ["crash"]);
    assert!(folder.path("my engines/marker").exists());
}

#[cfg(windows)]
#[test]
fn backslashes_reach_the_engine_as_they_are_written() {
    let folder = match_folder();
    let engine = format!(r#"'{}' a\b "\\c\" '\\d e\'"#, faulty_engine().display());
    let arguments =
        format!("--engine {} --engine random --games 1 --out out", shlex::try_quote(&engine).unwrap());
    folder.play(&arguments);
    let saved: serde_json::Value = serde_json::from_str(&folder.read("out/settings.json")).unwrap();
    let expected = serde_json::json!([faulty_engine(), r"a\b", r"\\c\", r"\\d e\"]);
    assert_eq!(saved["settings"]["engines"][0]["command"], expected);
}

#[test]
fn an_engines_name_needs_no_suffix() {
    let folder = match_folder();
    fs::create_dir(folder.path("engines")).unwrap();
    folder.install(faulty_engine(), &format!("engines/my bot{}", env::consts::EXE_SUFFIX));
    let played = folder.play("--engine 'my bot' dir=engines --engine random --openings centre.txt --tc 0/60");
    assert_eq!(played.each("ending"), ["five", "five"]);
}

#[test]
fn bad_input_is_named_before_any_game() {
    let folder = match_folder();
    folder.write("twice.txt", "h8i9\n\nh8i9h8\n");
    folder.write("empty.txt", "\n");
    let cases = [
        ("", "two engines"),
        ("--engine ./no-such-engine", "no-such-engine"),
        ("--engine ./centre.txt", "centre.txt"),
        ("--engine ''", "needs a command"),
        ("--engine '\"open'", "quote"),
        ("--engine faulty_engine dir=nowhere", "nowhere"),
        ("--engine faulty_engine crash", "in quotes"),
        ("--engine faulty_engine colour=red", "the keys are"),
        ("--engine faulty_engine nodes=many", "nodes=many"),
        ("--engine faulty_engine protocol=xboard", "gomocup and uci"),
        ("--engine faulty_engine 'option.a=1\nEND'", "on one line"),
        ("--engine faulty_engine protocol=gomocup --opening-rule rif", "needs protocol=uci"),
        ("--engine random --opening-rule pro --size 8", "at least 9x9"),
        ("--engine random --tc quickly", "quickly"),
        ("--engine random --memory 350", "give the unit"),
        ("--engine random --games 0", "--games"),
        ("--engine random --shard 3/2", "3/2"),
        ("--engine random --sprt 5,0", "must be below"),
        ("--engine random --sprt 0,100 --sprt-scale normalised", "within 50"),
        ("--engine random --sprt 0,5,1,1", "error rate"),
        ("--engine random --engine random --sprt", "two engines"),
        ("--engine random --openings no-such-file", "no-such-file"),
        ("--engine random --openings twice.txt", "line 3"),
        ("--engine random --openings empty.txt", "empty.txt"),
        ("--engine random --html nowhere/page.html", "nowhere"),
        ("--merge elsewhere", "--merge"),
    ];
    for (arguments, naming) in cases {
        let run = folder.attempt(&format!("--out out --engine random {arguments}")).saying(naming);
        assert!(matches!(run.status, Some(1 | 2)) && run.stdout.is_empty(), "{arguments}");
        assert!(!folder.path("out").exists(), "{arguments}");
    }
}
