//! `fivefold selfplay` and `fivefold train`.

use std::fs;
use std::io::Read;

use fivefold::eval::{Evaluator, Uncertainty, Weights};
use fivefold::game::{Position, Rule};
use fivefold::grid::{Bitboard, Size};
use fivefold::threats::Board;
use flate2::read::GzDecoder;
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
    selfplay(folder, "games --games 64");
    let nodes = |weights: &str| {
        folder.json_lines(&format!("bench --depth 3 --weights {weights}")).pop().unwrap()["nodes"].clone()
    };
    let epochs = folder.json_lines("train games --epochs 6 --out network");
    let loss = |epoch: &serde_json::Value| epoch["held_out"]["policy_loss"].as_f64().unwrap();
    assert!(loss(&epochs[5]) < loss(&epochs[0]), "{epochs:?}");
    assert_ne!(nodes("network"), nodes("embedded"));

    let refined = folder.json_lines("train games --from embedded --out refined").remove(0);
    let accuracy = |epoch: &serde_json::Value| epoch["held_out"]["accuracy"].as_f64().unwrap();
    assert!(accuracy(&refined) > accuracy(&epochs[5]), "{refined} {epochs:?}");
    folder.json_lines("train games --from network --rate 0 --out unhurried");
    assert!(folder.read_bytes("unhurried") == folder.read_bytes("network"));
    folder.refuses_usage("train games --policy-share 2 --out heavy", "from 0 to 1");
    fs::copy(fixture("training/v2.weights"), folder.path("earlier")).unwrap();
    folder.refuses("train games --from earlier --out later", "earlier has an earlier network");
}

#[test]
fn labels_are_learned_from_beside_games_and_damage_to_them_is_named() {
    let folder = &Folder::new();
    let labels = fs::read(fixture("training/v1.labels")).unwrap();
    fs::copy(fixture("training/v1.journal"), folder.path("games")).unwrap();
    folder.write("labels", &labels);
    // Files may be joined end to end, and the 128th block is held out.
    folder.write("joined", labels.repeat(128));
    let positions = |sources: &str| {
        let epoch = folder.json_lines(&format!("train {sources} --out weights --force")).remove(0);
        ["training", "held_out"].map(|set| epoch[set]["positions"].as_u64().unwrap())
    };
    assert_eq!(["labels", "joined", "labels games"].map(positions), [[5, 0], [127 * 5, 5], [1418 + 5, 22]]);

    let mut flipped = labels.clone();
    flipped[40] ^= 1;
    for bytes in [&labels[..labels.len() - 1], &flipped] {
        folder.write("damaged", bytes);
        folder.refuses("train damaged --out other", "damaged: this file of labels is damaged");
    }
}

#[test]
fn detours_add_positions_and_need_a_journal_of_their_own() {
    let folder = &Folder::new();
    let positions = |journal: &str, options: &str| {
        selfplay(folder, &format!("{journal} --games 32 {options}"));
        let epoch = folder.json_lines(&format!("train {journal} --out {journal}.weights")).remove(0);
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
    let epoch = folder.json_lines("train games --out weights").remove(0);
    assert_eq!([&epoch["training"]["positions"], &epoch["held_out"]["positions"]], [1418, 22]);

    assert_eq!(opinion_of("v1.weights"), (-102, [-37, 47, -16]));
}

#[test]
fn weights_of_every_later_format_version_still_open() {
    assert_eq!(opinion_of("v2.weights"), (-98, [685, 281, 960]));
    assert_eq!(opinion_after("v3.weights", "h8i9j8g9h7k10j6h11k7"), (-307, [698, 435, 589]));
    assert_eq!(opinion_of("v4.weights.gz"), (-287, [485, 209, 592]));
    let board = Board::<4>::new(&Position::new(Size::default(), Rule::Renju));
    let outputs = |name: &str| {
        let weights = stored_weights(name);
        let mut evaluator = Evaluator::new(&weights, &board);
        [evaluator.draw_chance(&board).is_some(), evaluator.evaluate(&board).1 != Uncertainty::default()]
    };
    assert_eq!(
        ["v2.weights", "v3.weights", "v4.weights.gz"].map(outputs),
        [[false; 2], [true; 2], [true; 2]]
    );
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

fn stored_weights(name: &str) -> Weights {
    let path = fixture(&format!("training/{name}"));
    if !name.ends_with(".gz") {
        return Weights::load(&path).unwrap();
    }
    let mut bytes = Vec::new();
    GzDecoder::new(fs::File::open(path).unwrap()).read_to_end(&mut bytes).unwrap();
    Weights::decode(&bytes).unwrap()
}

fn opinion_of(name: &str) -> (i32, [i32; 3]) {
    opinion_after(name, "h8i9j7g9h10h9f9j9k9")
}

/// The value of a position, and the logits of three moves.
fn opinion_after(name: &str, moves: &str) -> (i32, [i32; 3]) {
    let size = Size::default();
    let position = Position::from_moves(size, Rule::Renju, &size.parse_points(moves).unwrap()).unwrap();
    let (weights, board) = (stored_weights(name), Board::<4>::new(&position));
    let (mut evaluator, mut logits) = (Evaluator::new(&weights, &board), [0; 3]);
    let cells = ["i8", "g7", "i10"].map(|name| Bitboard::<4>::cell(size.parse_point(name).unwrap()));
    evaluator.policy(&board, &cells, &mut logits);
    (evaluator.evaluate(&board).0.points(), logits)
}
