//! `fivefold selfplay` and `fivefold train`.

use std::fs;

use fivefold::eval::{Evaluator, Uncertainty, Weights};
use fivefold::game::{Position, Rule};
use fivefold::grid::{Bitboard, Size};
use fivefold::threats::Board;
use serde_json::json;

use crate::common::{Folder, fixture};

const QUICK: &str = "--nodes 256 --size 9 --weights untrained";

fn selfplay(folder: &Folder, words: &str) -> serde_json::Value {
    folder.json_lines(&format!("selfplay {words} {QUICK}")).remove(0)
}

#[test]
fn shards_interruptions_and_threads_do_not_change_the_weights() {
    let folder = &Folder::new();
    selfplay(folder, "whole --games 40 --threads 1");
    selfplay(folder, "odd --games 40 --shard 2/2 --threads 2");
    selfplay(folder, "even --games 20 --shard 1/2");
    let torn = folder.read_bytes("even");
    folder.write("even", &torn[..torn.len() - 3]);
    assert_eq!(selfplay(folder, "even --games 40 --shard 1/2"), json!({ "games": 20, "new_games": 11 }));

    folder.json_lines("train whole --epochs 2 --threads 1 --out first");
    folder.json_lines("train odd even odd --epochs 2 --threads 2 --out second");
    assert!(folder.read_bytes("first") == folder.read_bytes("second"));
}

#[test]
fn training_lowers_the_held_out_loss_and_the_engine_loads_the_result() {
    let folder = &Folder::new();
    selfplay(folder, "games --games 96");
    let nodes = |weights: &str| {
        folder.json_lines(&format!("bench --depth 3 --weights {weights}")).pop().unwrap()["nodes"].clone()
    };
    for model in ["--out table --linear", "--out network"] {
        let epochs = folder.json_lines(&format!("train games --epochs 4 {model}"));
        let loss = |epoch: usize| epochs[epoch]["held_out"]["policy_loss"].as_f64().unwrap();
        assert!(loss(3) < loss(0), "{epochs:?}");
    }
    assert_ne!(nodes("table"), nodes("network"));

    folder.json_lines("train games --epochs 1 --from network --draws-only --out draws");
    assert!(nodes("draws") == nodes("network") && folder.read_bytes("draws") != folder.read_bytes("network"));
    folder.refuses("train games --from table --draws-only --out table-draws", "with a network");

    fs::copy(fixture("training/v2.weights"), folder.path("earlier")).unwrap();
    let epochs = folder.json_lines("train games --epochs 3 --from earlier --uncertainty-only --out doubting");
    let losses = |name: &str| [0, 2].map(|epoch| epochs[epoch]["training"][name].as_f64().unwrap());
    let ([first, last], [value_before, value_after]) = (losses("uncertainty_loss"), losses("value_loss"));
    assert!(
        last < first && (value_after - value_before).abs() < 1e-9 && nodes("doubting") != nodes("earlier"),
        "{epochs:?}"
    );

    let refit_policy = |options: &str| {
        let epochs =
            folder.json_lines(&format!("train games --epochs 3 --from earlier --policy-only {options}"));
        let losses = |set: &str, name: &str| [0, 2].map(|epoch| epochs[epoch][set][name].as_f64().unwrap());
        let [first, last] = losses("training", "policy_loss");
        assert!(last < first, "{epochs:?}");
        for [before, after] in
            ["value_loss", "draw_loss", "uncertainty_loss"].map(|name| losses("held_out", name))
        {
            assert!((after - before).abs() < 1e-9, "{epochs:?}");
        }
    };
    refit_policy("--out even");
    refit_policy("--weigh-by-gain --out gainful");
    assert!(folder.read_bytes("gainful") != folder.read_bytes("even"));
    folder.json_lines("train games --epochs 1 --from earlier --policy-only --policy-share 0 --out unmoved");
    assert!(nodes("unmoved") == nodes("earlier") && nodes("even") != nodes("earlier"));
    folder.json_lines("train games --epochs 1 --from network --rate 0 --out unhurried");
    assert!(folder.read_bytes("unhurried") == folder.read_bytes("network"));
    folder.refuses_usage("train games --policy-share 2 --out heavy", "from 0 to 1");
    folder
        .refuses_usage("train games --from network --policy-only --draws-only --out draws", "--policy-only");
    folder.refuses_usage(
        "train games --from network --weigh-by-gain --draws-only --out draws",
        "--weigh-by-gain",
    );

    let loss = |start: &str| {
        let epoch =
            folder.json_lines(&format!("train games --epochs 1 --out next --force {start}")).remove(0);
        epoch["training"]["policy_loss"].as_f64().unwrap()
    };
    assert!(loss("--from network").max(loss("--from table")) < loss("--seed 0"));
}

#[test]
fn detours_add_positions_and_need_a_journal_of_their_own() {
    let folder = &Folder::new();
    let positions = |journal: &str, options: &str| {
        selfplay(folder, &format!("{journal} --games 32 {options}"));
        let epoch = folder
            .json_lines(&format!("train {journal} --linear --epochs 1 --out {journal}.weights"))
            .remove(0);
        epoch["training"]["positions"].as_u64().unwrap()
    };
    assert!(positions("detours", "--detours") > 2 * positions("plain", ""));
    folder.refuses(&format!("selfplay plain --detours {QUICK}"), "detours");
}

#[test]
fn nothing_is_overwritten_by_mistake() {
    let folder = &Folder::new();
    selfplay(folder, "games --games 3");
    let before = folder.read_bytes("games");
    folder.refuses(&format!("selfplay games --seed 1 {QUICK}"), "games");
    folder.refuses("train games --out games", "this command reads games");
    folder.refuses("train games --out weights", "3 games are too few");
    assert_eq!(folder.read_bytes("games"), before);
}

#[test]
fn files_of_format_version_1_still_open() {
    let folder = &Folder::new();
    fs::copy(fixture("training/v1.journal"), folder.path("games")).unwrap();
    assert_eq!(selfplay(folder, "games --games 32"), json!({ "games": 32, "new_games": 0 }));
    let epoch = folder.json_lines("train games --linear --epochs 1 --out weights").remove(0);
    assert_eq!([&epoch["training"]["positions"], &epoch["held_out"]["positions"]], [1418, 22]);

    assert_eq!(opinion_of("v1.weights"), (-102, [-37, 47, -16]));
}

#[test]
fn weights_of_format_versions_2_and_3_still_open() {
    // Each is the one before, with a further output.
    let names = ["v2.weights", "v3.weights", "v3-uncertainty.weights"];
    assert_eq!(names.map(opinion_of), [(-98, [685, 281, 960]); 3]);
    let weights = names.map(|name| Weights::load(&fixture(&format!("training/{name}"))).unwrap());
    let board = Board::<4>::new(&Position::new(Size::default(), Rule::Renju));
    let outputs = |weights: &Weights| {
        let mut evaluator = Evaluator::new(weights, &board);
        [evaluator.draw_chance(&board).is_some(), evaluator.appraise(&board).1 != Uncertainty::default()]
    };
    assert_eq!(weights.each_ref().map(outputs), [[false, false], [true, false], [true, true]]);
}

#[test]
fn weights_with_segments_still_open() {
    // These are `v3-uncertainty.weights`, with some weights for segments.
    let opinions = ["v3-uncertainty.weights", "v3-segments.weights"]
        .map(|name| opinion_after(name, "h8i9j8g9h7k10j6h11k7"));
    assert_eq!(opinions, [(-103, [604, 232, 371]), (-307, [698, 435, 589])]);
    let bytes = fs::read(fixture("training/v3-segments.weights")).unwrap();
    assert!(Weights::decode(&bytes).unwrap().encode() == bytes);
}

#[test]
fn self_play_resumes_after_an_upgrade() {
    let folder = &Folder::new();
    fs::copy(fixture("training/v1.weights"), folder.path("weights")).unwrap();
    for (journal, weights) in [("v1-embedded.journal", "embedded"), ("v1-weights.journal", "weights")] {
        fs::copy(fixture(&format!("training/{journal}")), folder.path(journal)).unwrap();
        let words = format!("selfplay {journal} --games 3 --nodes 256 --size 9 --weights {weights}");
        assert_eq!(folder.json_lines(&words), [json!({ "games": 3, "new_games": 1 })]);
    }
}

fn opinion_of(name: &str) -> (i32, [i32; 3]) {
    opinion_after(name, "h8i9j7g9h10h9f9j9k9")
}

/// The value of a position, and the logits of three moves.
fn opinion_after(name: &str, moves: &str) -> (i32, [i32; 3]) {
    let size = Size::default();
    let position = Position::from_moves(size, Rule::Renju, &size.parse_points(moves).unwrap()).unwrap();
    let (weights, board) =
        (Weights::load(&fixture(&format!("training/{name}"))).unwrap(), Board::<4>::new(&position));
    let (mut evaluator, mut logits) = (Evaluator::new(&weights, &board), [0; 3]);
    let cells = ["i8", "g7", "i10"].map(|name| Bitboard::<4>::cell(size.parse_point(name).unwrap()));
    evaluator.policy(&board, &cells, &mut logits);
    (evaluator.value(&board).points(), logits)
}
