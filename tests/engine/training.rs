//! `fivefold selfplay` and `fivefold train`.

use std::fs;
use std::path::Path;

use fivefold::eval::{Evaluator, Weights};
use fivefold::game::{Position, Rule};
use fivefold::grid::{Bitboard, Size};
use fivefold::threats::Board;
use serde_json::json;
use tempfile::tempdir;

use super::{assert_refused, json_lines};

const QUICK: &str = "--nodes 256 --size 9 --weights untrained";

fn selfplay(folder: &Path, words: &str) -> serde_json::Value {
    json_lines(folder, &format!("selfplay {words} {QUICK}")).remove(0)
}

#[test]
fn shards_interruptions_and_threads_do_not_change_the_weights() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    selfplay(folder, "whole --games 40 --threads 1");
    selfplay(folder, "odd --games 40 --shard 2/2 --threads 2");
    selfplay(folder, "even --games 20 --shard 1/2");
    let torn = fs::read(folder.join("even")).unwrap();
    fs::write(folder.join("even"), &torn[..torn.len() - 3]).unwrap();
    assert_eq!(selfplay(folder, "even --games 40 --shard 1/2"), json!({ "games": 20, "new_games": 11 }));

    json_lines(folder, "train whole --epochs 2 --threads 1 --out first");
    json_lines(folder, "train odd even odd --epochs 2 --threads 2 --out second");
    assert!(fs::read(folder.join("first")).unwrap() == fs::read(folder.join("second")).unwrap());
}

#[test]
fn training_lowers_the_held_out_loss_and_the_engine_loads_the_result() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    selfplay(folder, "games --games 96");
    let nodes = |weights: &str| {
        json_lines(folder, &format!("bench --depth 3 --weights {weights}")).pop().unwrap()["nodes"].clone()
    };
    for model in ["--out table --linear", "--out network"] {
        let epochs = json_lines(folder, &format!("train games --epochs 4 {model}"));
        let loss = |epoch: usize| epochs[epoch]["held_out"]["policy_loss"].as_f64().unwrap();
        assert!(loss(3) < loss(0), "{epochs:?}");
    }
    assert_ne!(nodes("table"), nodes("network"));

    let loss = |start: &str| {
        let epoch = json_lines(folder, &format!("train games --epochs 1 --out next {start}")).remove(0);
        epoch["training"]["policy_loss"].as_f64().unwrap()
    };
    assert!(loss("--from network").max(loss("--from table")) < loss("--seed 0"));
}

#[test]
fn nothing_is_overwritten_by_mistake() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    selfplay(folder, "games --games 3");
    let before = fs::read(folder.join("games")).unwrap();
    assert_refused(folder, &format!("selfplay games --seed 1 {QUICK}"), "games");
    assert_refused(folder, "train games --out games", "this command reads games");
    assert_refused(folder, "train games --out weights", "3 games are too few");
    assert_eq!(fs::read(folder.join("games")).unwrap(), before);
}

#[test]
fn files_of_format_version_1_still_open() {
    let (fixtures, folder) = (Path::new("tests/fixtures/training"), tempdir().unwrap());
    fs::copy(fixtures.join("v1.journal"), folder.path().join("games")).unwrap();
    assert_eq!(selfplay(folder.path(), "games --games 32"), json!({ "games": 32, "new_games": 0 }));
    let epoch = json_lines(folder.path(), "train games --linear --epochs 1 --out weights").remove(0);
    assert_eq!([&epoch["training"]["positions"], &epoch["held_out"]["positions"]], [1418, 22]);

    assert_eq!(opinion_of("v1.weights"), (-102, [-37, 47, -16]));
}

#[test]
fn weights_of_format_version_2_still_open() {
    assert_eq!(opinion_of("v2.weights"), (-98, [685, 281, 960]));
}

#[test]
fn self_play_resumes_after_an_upgrade() {
    let (fixtures, folder) = (Path::new("tests/fixtures/training"), tempdir().unwrap());
    fs::copy(fixtures.join("v1.weights"), folder.path().join("weights")).unwrap();
    for (journal, weights) in [("v1-embedded.journal", "embedded"), ("v1-weights.journal", "weights")] {
        fs::copy(fixtures.join(journal), folder.path().join(journal)).unwrap();
        let words = format!("selfplay {journal} --games 3 --nodes 256 --size 9 --weights {weights}");
        assert_eq!(json_lines(folder.path(), &words), [json!({ "games": 3, "new_games": 1 })]);
    }
}

/// The value of one position, and the logits of three moves.
fn opinion_of(fixture: &str) -> (i32, [i32; 3]) {
    let (fixtures, size) = (Path::new("tests/fixtures/training"), Size::default());
    let position =
        Position::from_moves(size, Rule::Renju, &size.parse_points("h8i9j7g9h10h9f9j9k9").unwrap()).unwrap();
    let (weights, board) = (Weights::load(&fixtures.join(fixture)).unwrap(), Board::<4>::new(&position));
    let (mut evaluator, mut logits) = (Evaluator::new(&weights, &board), [0; 3]);
    let cells = ["i8", "g7", "i10"].map(|name| Bitboard::<4>::cell(size.parse_point(name).unwrap()));
    evaluator.policy(&board, &cells, &mut logits);
    (evaluator.value(&board).points(), logits)
}
