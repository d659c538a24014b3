//! The gradient against finite differences, the engine's integers against the trainer's floats, and the sources of samples.

use std::collections::BTreeMap;
use std::f32::consts::LN_2;
use std::path::Path;
use std::sync::Arc;

use super::factors::Factors;
use super::game::{Detour, SelfPlayGame};
use super::labels::Row;
use super::loss::{Loss, LossSettings};
use super::matrix::Matrix;
use super::model::Model;
use super::player::play_game;
use super::sample::{Sample, of_labels, of_self_play};
use super::selfplay::SelfPlaySettings;
use crate::engine::{Engine, Limits};
use crate::eval::nnue::Output;
use crate::eval::{Evaluator, LOGIT_UNITS_PER_BIT, Score, Swing, Uncertainty, Weights};
use crate::game::{Outcome, Position, Rule};
use crate::grid::{Bitboard, Point, Size};
use crate::threats::Board;

fn settings(rule: Rule) -> SelfPlaySettings {
    let weights = Arc::new(Weights::untrained());
    SelfPlaySettings { rule, size: Size::default(), nodes: 500, wander: 0, detours: false, seed: 1, weights }
}

fn game(rule: Rule) -> SelfPlayGame {
    play_game(&settings(rule), 0)
}

fn game_with_detours(rule: Rule) -> SelfPlayGame {
    play_game(&SelfPlaySettings { detours: true, ..settings(rule) }, 0)
}

fn embedded_matrices() -> BTreeMap<String, Matrix> {
    let tensors = Weights::tensors_named(Path::new("embedded")).unwrap().unwrap();
    tensors.iter().map(|(name, tensor)| (name.clone(), Factors::from_tensor(name, tensor).matrix())).collect()
}

fn exact_model(matrices: &BTreeMap<String, Matrix>) -> Model {
    let mut model = Model::new(matrices.clone());
    model.is_exact = true;
    model
}

#[test]
fn the_gradient_matches_finite_differences() {
    let (mut matrices, samples) = (embedded_matrices(), of_self_play(&game(Rule::Renju), 0.7, None));
    // Any smooth function of the outputs and the logits will do.
    let measure = |matrices: &BTreeMap<_, _>, gradients: Option<&mut Vec<Matrix>>| {
        let mut total = 0.0;
        exact_model(matrices).run(&Vec::from_iter(&samples[..6]), gradients, |_, values, gradients| {
            for (index, (value, gradient)) in
                values.into_iter().flatten().zip(gradients.into_iter().flatten()).enumerate()
            {
                *gradient = (index % 7) as f32 - 2.5;
                total += f64::from(value * *gradient);
            }
        });
        total
    };
    let mut gradients = Vec::new();
    measure(&matrices, Some(&mut gradients));
    for (tensor, gradient) in matrices.clone().into_keys().zip(gradients) {
        let length = gradient.iter().map(|number| number * number).sum::<f32>().sqrt();
        let (start, step) = (matrices[&tensor].clone(), 1.0 / length);
        let [above, below] = [step, -step].map(|step| {
            let mut moved = start.clone();
            moved
                .iter_mut()
                .zip(gradient.iter())
                .for_each(|(number, gradient)| *number += step * gradient / length);
            matrices.insert(tensor.clone(), moved);
            measure(&matrices, None)
        });
        matrices.insert(tensor.clone(), start);
        assert!(((above - below) / 2.0 - 1.0).abs() < 0.05, "tensor {tensor} moved it by {}", above - below);
    }
}

#[test]
fn the_loss_has_the_gradients_that_it_reports() {
    let sample = Sample { draw: Some(0.25), ..of_self_play(&game(Rule::Freestyle), 0.7, None).remove(0) };
    let settings = LossSettings { gain_weight: 0.0, ..LossSettings::default() };
    let judge = |numbers: &[f32]| {
        let (mut loss, mut gradients) = (Loss::default(), vec![0.0; numbers.len()]);
        loss.add(&sample, &settings, numbers.split_at(4).into(), gradients.split_at_mut(4).into());
        (loss.means(), gradients)
    };
    let numbers: Vec<f32> =
        (0..4 + sample.features.moves.len()).map(|index| (index as f32 + 0.3).sin()).collect();
    for (index, gradient) in judge(&numbers).1.into_iter().enumerate() {
        let [above, below] = [0.01, -0.01].map(|step| {
            let mut moved = numbers.clone();
            moved[index] += step;
            let means = judge(&moved).0;
            // The eval is only a target of the uncertainty, and gets no gradient from it.
            let swing_share = if index == Output::Eval as usize { 0.0 } else { settings.swing_share };
            let shares =
                [1.0, settings.draw_share, swing_share, settings.policy_share * settings.base_weight];
            let losses = [means.value_loss, means.draw_loss, means.uncertainty_loss, means.policy_loss];
            shares.into_iter().zip(losses).map(|(share, loss)| f64::from(share) * loss).sum::<f64>()
        });
        let expected = ((above - below) / 0.02) as f32;
        assert!(
            (gradient - expected).abs() < 0.01 * expected.abs() + 1e-6,
            "{index}: {gradient} for {expected}"
        );
    }
}

#[test]
fn the_engine_tracks_the_floating_point_model() {
    // One rounding that falls the other way changes many later ones, so the twin's own would only add to the noise.
    let (model, weights, mut errors) = (exact_model(&embedded_matrices()), Weights::embedded(), Vec::new());
    for game in Rule::ALL.map(game) {
        let (mut board, mut samples) =
            (Board::<8>::new(&game.start()), of_self_play(&game, 0.7, None).into_iter());
        let mut evaluator = Evaluator::new(&weights, &board);
        for &(point, _) in &game.moves {
            if board.verdict().is_none() && board.blocks().is_none() {
                model.run(&[&samples.next().unwrap()], None, |sample, [outputs, logits], _| {
                    let cells: Vec<_> = sample.features.moves.iter().map(|each| each.cell).collect();
                    let mut whole = vec![0; cells.len()];
                    evaluator.policy(&board, &cells, &mut whole);
                    // Only differences between logits matter.
                    let mut ranked: Vec<_> = (0..cells.len()).collect();
                    ranked.sort_by_key(|&index| -whole[index]);
                    let [best, second, ..] = ranked[..] else { return };
                    let ((eval, uncertainty), draw) =
                        (evaluator.evaluate(&board), evaluator.draw_chance(&board).unwrap() as f32);
                    errors.push([
                        eval.points() as f32 / Score::POINTS_PER_LOGIT - outputs[Output::Eval as usize],
                        (draw / (1.0 - draw)).ln() - outputs[Output::Draw as usize],
                        (uncertainty.rise.units() as f32 / Swing::UNITS_PER_BIT as f32
                            - outputs[Output::Rise as usize].max(-4.0))
                            * LN_2,
                        ((whole[best] - whole[second]) as f32 / LOGIT_UNITS_PER_BIT as f32
                            - (logits[best] - logits[second]))
                            * LN_2,
                    ]);
                });
            }
            board.play(Bitboard::<8>::cell(point));
        }
    }
    assert!(errors.len() > 50, "{} positions are too few to test anything", errors.len());
    // What the engine's rounding may cost, in nats. The logits spread several times as far as the others.
    for (output, tolerance) in [0.15, 0.15, 0.15, 0.4].into_iter().enumerate() {
        let mean = errors.iter().map(|errors| errors[output].abs()).sum::<f32>() / errors.len() as f32;
        assert!(mean < tolerance, "output {output} is off by {mean}");
    }
}

#[test]
fn the_embedded_weights_know_when_a_search_will_move_the_eval() {
    let weights = Weights::embedded();
    let (mut rises, mut falls) = (Vec::new(), Vec::new());
    for (number, rule) in (0..15).zip(Rule::ALL.into_iter().cycle()) {
        let game = play_game(&SelfPlaySettings { weights: weights.clone(), ..settings(rule) }, number);
        let mut board = Board::<8>::new(&game.start());
        let mut evaluator = Evaluator::new(&weights, &board);
        for &(point, points) in &game.moves {
            if board.verdict().is_none() && board.blocks().is_none() {
                let (value, Uncertainty { rise, fall }) = evaluator.evaluate(&board);
                let error = i32::from(points) - value.points();
                rises.push((rise.units(), error.clamp(0, 500)));
                falls.push((fall.units(), (-error).clamp(0, 500)));
            }
            board.play(Bitboard::<8>::cell(point));
        }
    }
    for mut swings in [rises, falls] {
        swings.sort_by_key(|&(expected, _)| expected);
        let (calm, sharp) = swings.split_at(swings.len() / 2);
        let [calm, sharp] = [calm, sharp].map(|half| half.iter().map(|&(_, seen)| seen).sum::<i32>());
        assert!(sharp > 2 * calm, "{sharp} against {calm}");
    }
}

#[test]
fn a_label_takes_half_of_its_target_from_the_line_of_best_moves() {
    let row = |stones, last_move, value, best_move| Row {
        stones,
        is_played: 1,
        last_move,
        value,
        draw: 51,
        best_move,
    };
    let rows = [
        row(0, [0, 15], Row::UNLABELLED, Row::NO_MOVE),
        row(1, [7, 7], 0, [8, 8]),
        row(2, [8, 8], Row::PROVED_WIN, [6, 8]),
        row(2, [0, 0], 16, [7, 8]),
        row(3, [9, 9], -100, [7, 8]),
    ];
    let summary = |sample: &Sample| {
        let best = Bitboard::<8>::point(sample.features.moves[sample.best.unwrap()].cell);
        ((100.0 * sample.expected_score).round(), sample.weight < 1.0, sample.draw, [best.x, best.y])
    };
    let expected =
        [(25.0, false, [8, 8]), (100.0, true, [6, 8]), (73.0, false, [7, 8]), (0.0, false, [7, 8])];
    let expected = expected.map(|(score, is_proved, best)| (score, is_proved, Some(0.2), best));
    assert_eq!(of_labels(&rows, None).iter().map(summary).collect::<Vec<_>>(), expected);
}

#[test]
fn a_label_one_ply_deep_is_the_eval_itself() {
    let (weights, mut engine) = (Arc::new(Weights::untrained()), Engine::new());
    engine.set_weights(Arc::clone(&weights));
    let start = Position::from_moves(Size::default(), Rule::Freestyle, &[Point::new(7, 7)]).unwrap();
    let mut bias = |labelling| {
        engine.clear();
        let search = if labelling { Engine::label } else { Engine::search };
        let (report, mut after) = (search(&mut engine, &start, &Limits::depth(1)).unwrap(), start.clone());
        after.place(report.best(), after.turn()).unwrap();
        report.score().points() + engine.evaluate(&after).value.points()
    };
    assert!(bias(true) == 0 && bias(false) != 0);
}

#[test]
fn wandering_lengthens_an_opening_with_legal_moves_that_leave_the_game_open() {
    let mut added = 0;
    for (number, rule) in (0..10).zip(Rule::ALL.into_iter().cycle()) {
        let [plain, longer] =
            [0, 20].map(|wander| play_game(&SelfPlaySettings { wander, ..settings(rule) }, number));
        assert!(longer.opening.starts_with(&plain.opening));
        assert!(Board::<8>::new(&longer.start()).verdict().is_none(), "{}", longer.start());
        added += longer.opening.len() - plain.opening.len();
    }
    assert!(added > 30, "only {added} moves were added");
}

#[test]
fn a_game_survives_its_record_and_a_broken_record_is_refused() {
    for game in Rule::ALL.into_iter().flat_map(|rule| [game(rule), game_with_detours(rule)]) {
        let mut bytes = game.encode();
        assert_eq!(SelfPlayGame::decode(&bytes), Some(game));
        assert_eq!(SelfPlayGame::decode(&bytes[..bytes.len() - 1]), None);
        bytes.extend_from_within(bytes.len() - 4..);
        assert_eq!(SelfPlayGame::decode(&bytes), None);
    }
}

#[test]
fn detours_leave_the_game_as_it_was_and_reach_other_positions() {
    let mut strayed = 0;
    for rule in Rule::ALL {
        let (plain, game) = (game(rule), game_with_detours(rule));
        assert_eq!(SelfPlayGame { detours: Vec::new(), ..game.clone() }, plain);
        let played = |detour: &Detour| game.moves[usize::from(detour.fork) - game.opening.len()].0;
        strayed += game.detours.iter().filter(|detour| detour.lead[0] != played(detour)).count();
    }
    assert!(strayed > 10, "only {strayed} detours left their game at once");
}

#[test]
fn a_stored_detour_learns_from_its_own_last_score_and_not_from_the_result() {
    let game = [7, 0, 0, 0, 0, 0, 0, 0, 0, 15, 15, 1, 2, 7, 7, 8, 8, 7, 8, 0, 0];
    let detour = [255, 1, 1, 2, 3, 3, 6, 6, 0, 0, 5, 5, 200, 0];
    let game = SelfPlayGame::decode(&[&game[..], &detour].concat()).unwrap();
    let moves = vec![(Point::new(6, 6), 0), (Point::new(5, 5), 200)];
    assert_eq!(game.detours, [Detour { fork: 1, lead: vec![Point::new(3, 3)], moves }]);
    assert_eq!(game.outcome, Outcome::Draw);
    let target = |sample: &Sample| ((100.0 * sample.expected_score).round(), sample.draw);
    let targets: Vec<_> = of_self_play(&game, 0.5, None).iter().map(target).collect();
    assert_eq!(targets, [(50.0, Some(1.0)), (38.0, None), (73.0, None)]);
}
