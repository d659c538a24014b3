//! Engines' errors and warnings, and settings that they refuse.

use crate::common::assert_holds;
use crate::support::{Play, match_folder};

const RULE_RESET: &str = "MESSAGE Unknown rule id: 9. Rule is reset to freestyle...";

fn against_random(fault: &str, text: &str, options: &str) -> String {
    format!(
        "--engine 'faulty_engine {fault} \"{text}\"' {options} --engine random --openings centre.txt --tc 0/60"
    )
}

#[test]
fn a_complaint_is_shown_once_and_counted_each_time() {
    let folder = match_folder();
    let line = against_random("say", "MESSAGE Warning: no book", "--games 4 --concurrency 2 --out out");
    for run in [&line, &line, "--merge out"] {
        let played = folder.play(run);
        assert_eq!(played.stderr.matches("warning: Faulty says \"Warning: no book\"").count(), 1, "{run}");
        assert_eq!([0, 1].map(|engine| &played.result["engines"][engine]["complaints"]), [4, 0]);
    }
    assert_holds(&folder.run(&line).stdout, "Faulty printed 4 errors or warnings");
}

#[test]
fn a_complaint_on_stderr_is_shown() {
    let played =
        match_folder().play(&against_random("say-on-stderr", "bot.py:3: warning: slow", "--games 1"));
    assert_holds(&played.stderr, "Faulty says \"bot.py:3: warning: slow\"");
}

#[test]
fn our_engine_refuses_bad_weights_before_any_game() {
    let folder = match_folder();
    for protocol in ["gomocup", "uci"] {
        let line = format!(
            "--engine pbrain-fivefold name=new protocol={protocol} option.weights=nwe.weights \
             --engine pbrain-fivefold --sprt 0,20 --out out"
        );
        let run = folder.fails(&line, "new refuses weights=nwe.weights").saying("cannot read nwe.weights");
        assert!(run.stdout.is_empty() && !folder.path("out").exists());
    }
}

#[test]
fn a_refused_rule_limit_or_option_ends_the_match() {
    let cases = [
        (RULE_RESET, "--rule caro", "rule=9"),
        ("MESSAGE Unknown Info Parameter: MAX_NODE", "--nodes 5", "max_node=5"),
        ("ERROR cannot open big.net", "option.model=big.net", "model=big.net"),
    ];
    for (text, options, setting) in cases {
        for fault in ["say", "say-when-asked"] {
            match_folder().refuses(&against_random(fault, text, options), &format!("refuses {setting}"));
        }
    }
}

#[test]
fn a_folder_in_which_a_setting_was_refused_takes_the_corrected_match() {
    let folder = match_folder();
    let line = |rule| against_random("say-when-asked", RULE_RESET, &format!("--rule {rule} --out out"));
    folder.refuses(&line("caro"), "refuses rule");
    assert_eq!(folder.play(&line("freestyle")).games.len(), 2);
    assert_holds(&folder.read("out/settings.json"), "\"rule\": \"freestyle\"");
    assert_eq!(folder.play("--merge out").result["games"], 2);
    folder.refuses(&line("caro"), "other settings");
}

#[test]
fn other_complaints_end_nothing() {
    let cases =
        [("say", "--rule caro --allow-refusals"), ("say-later", "--rule caro"), ("say", "option.style=bold")];
    for (fault, options) in cases {
        let played = match_folder().play(&against_random(fault, RULE_RESET, options));
        assert_eq!(played.games.len(), 2);
        assert_holds(&played.stderr, "Rule is reset to freestyle");
    }
}
