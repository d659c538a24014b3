//! The gradient against finite differences, and the engine's integers against the trainer's floats.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::factors::{Factors, Usage};
use super::game::{Detour, SelfPlayGame};
use super::model::Model;
use super::network::Activations;
use super::pass::{self, DRAW_SHARE, Emphasis, Outputs, PolicyLoss, UNCERTAINTY_SHARE};
use super::player::play_game;
use super::sample::{Sample, samples};
use super::selfplay::SelfPlaySettings;
use super::{Dataset, fit};
use crate::engine::{Engine, Limits};
use crate::eval::network::window::PROJECTIONS;
use crate::eval::network::{CHANNELS, FEATURES, HIDDEN};
use crate::eval::tests::fresh_opinion;
use crate::eval::{Evaluator, Score, Swing, Uncertainty, Weights};
use crate::game::{Outcome, Position, Rule};
use crate::grid::{Bitboard, Point, Size};
use crate::threats::Board;
use crate::threats::tests::random_positions;

const POLICY: PolicyLoss = PolicyLoss { share: 0.4, emphasis: Emphasis::Even };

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

fn refit_of(base: &Weights) -> fit::FitSettings<'_> {
    fit::FitSettings {
        base: Some(base),
        has_network: true,
        scope: fit::Scope::All,
        hindsight: 0.7,
        policy: POLICY,
        rate: 1.0,
        epochs: 1,
        seed: 0,
    }
}

fn noisy_factors() -> Factors {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut factors = Factors::random(true, &mut random);
    for (part, _) in
        factors.parts_mut().filter(|&(_, usage)| !matches!(usage, Usage::OneWindow | Usage::OneCombo))
    {
        part.iter_mut().for_each(|weight| *weight += random.random_range(-0.05..0.05));
    }
    factors.own.network.as_mut().unwrap().thresholds.fill(-0.0625);
    factors
}

fn folded(factors: &mut Factors) -> Model {
    let mut model = Model::zeroed(true);
    factors.fold(&Model::zeroed(true), &mut model);
    model
}

#[test]
fn the_gradient_matches_finite_differences() {
    const STEP: f32 = 5e-4;
    let (mut samples, mut factors, mut gradient) =
        (samples(&game(Rule::Renju), 0.7), noisy_factors(), Factors::zeroed(true));
    // A swing's target passes no gradient to the value. Forced results are at its limit, where it does not depend on the value.
    for (sample, score) in samples.iter_mut().zip([Score::win_in(9), Score::loss_in(8)].into_iter().cycle()) {
        sample.score = score;
    }
    pass::run(&folded(&mut factors), &samples, POLICY, Some(&mut gradient.own));
    gradient.unfold_gradient();
    for (part, (slopes, _)) in gradient.parts_mut().enumerate() {
        let steepest =
            (0..slopes.len()).max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs())).unwrap();
        let mut loss_after = |change: f32| {
            factors.parts_mut().nth(part).unwrap().0[steepest] += change;
            let loss = pass::run(&folded(&mut factors), &samples, POLICY, None);
            loss.value
                + f64::from(POLICY.share) * loss.policy
                + f64::from(DRAW_SHARE) * loss.draw
                + f64::from(UNCERTAINTY_SHARE) * loss.uncertainty
        };
        let (above, below, _) = (loss_after(STEP), loss_after(-2.0 * STEP), loss_after(STEP));
        let (measured, derived) = ((above - below) as f32 / (2.0 * STEP), slopes[steepest]);
        assert!(
            derived != 0.0 && (measured - derived).abs() < 0.005 + 0.05 * derived.abs(),
            "{part}: {measured} {derived}"
        );
    }
}

#[test]
fn a_move_teaches_the_policy_in_proportion_to_its_gain() {
    // A model of zeros values every position as even.
    let (model, game) = (Model::zeroed(false), game(Rule::Freestyle));
    let lesson = |emphasis, score| {
        let sample = Sample::new(&mut Board::new(&game.start()), Some(game.moves[0].0), score);
        let mut gradient = Model::zeroed(false);
        let loss = pass::run(&model, &[sample], PolicyLoss { emphasis, ..POLICY }, Some(&mut gradient));
        [loss.policy as f32, gradient.table.nearness.as_flattened().iter().map(|slope| slope.abs()).sum()]
    };
    let even = lesson(Emphasis::Even, Score::EVEN);
    // A score of 220 points is a winning chance of 75%.
    for (score, weight) in [
        (Score::estimate(-220), 0.0),
        (Score::EVEN, 0.0),
        (Score::estimate(220), 3.75),
        (Score::win_in(9), 7.5),
    ] {
        assert_eq!(lesson(Emphasis::Even, score), even);
        for (weighted, even) in lesson(Emphasis::Gain, score).into_iter().zip(even) {
            assert!((weighted / even - weight).abs() < 0.01, "{score}: {weighted} against {even}");
        }
    }
}

#[test]
fn the_engine_tracks_the_floating_point_model() {
    let mut model = folded(&mut noisy_factors());
    let (weights, mut pass, mut largest) = (model.quantise(), Outputs::default(), 0.0_f32);
    // On a crowded board, the rounding of weights would hide an error in the arithmetic.
    model.copy_from(&weights);
    for position in random_positions(11, 10, 15).filter(|position| position.stones().len() >= 2) {
        let mut board = Board::<8>::new(&position);
        pass.forward(&model, &Sample::new(&mut board, None, Score::EVEN), &mut Activations::new());
        let (draw, float_draw) =
            (Evaluator::new(&weights, &board).draw_chance(&board).unwrap(), pass.draw.unwrap());
        assert!(
            (draw as f32 - 1.0 / (1.0 + (-float_draw).exp())).abs() < 0.01,
            "{draw} against {float_draw}"
        );
        let Uncertainty { rise, fall } = Evaluator::new(&weights, &board).appraise(&board).1;
        for (swing, bits) in [rise, fall].into_iter().zip(pass.swings.unwrap()) {
            assert!(
                (swing.units() as f32 - bits * Swing::UNITS_PER_BIT as f32).abs() < 1.5,
                "{swing:?} against {bits}"
            );
        }
        let (value, logits) = fresh_opinion(&weights, &position);
        let float_value = pass.value * Score::POINTS_PER_LOGIT;
        assert!((value.points() as f32 - float_value).abs() < 10.0, "{value} against {float_value}");
        largest = largest.max(float_value.abs());
        // The channels' rounding is multiplied by the query, as the logits are.
        let tolerance = pass.logits.iter().fold(0.15_f32, |most, logit| most.max(0.04 * logit.abs()));
        for (cell, float_logit) in board.legal(board.sensible_moves().1).into_iter().zip(&pass.logits) {
            let &(_, logit) = logits.iter().find(|&&(point, _)| point == Bitboard::<8>::point(cell)).unwrap();
            assert!((logit as f32 / 64.0 - float_logit).abs() < tolerance, "{logit} against {float_logit}");
        }
    }
    assert!(largest > 50.0, "values of {largest} are too small to test anything");
}

#[test]
fn steps_that_all_windows_share_do_not_move_a_channel() {
    let (mut factors, mut shifted) = (noisy_factors(), noisy_factors());
    let projections =
        shifted.parts_mut().map(|(part, _)| part).find(|part| part.len() == 2 * PROJECTIONS * CHANNELS);
    projections.unwrap().iter_mut().for_each(|weight| *weight -= 1.0);
    let [before, after] = [&mut factors, &mut shifted].map(|factors| folded(factors).network.unwrap());
    assert!(
        before.rows.as_flattened().iter().zip(after.rows.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-3)
    );
}

#[test]
fn the_embedded_weights_use_their_width() {
    let (mut model, mut pass, mut is_alive) = (Model::zeroed(true), Activations::new(), [false; HIDDEN]);
    model.copy_from(&Weights::embedded());
    for sample in Rule::ALL.map(game).iter().flat_map(|game| samples(game, 0.7)) {
        Outputs::default().forward(&model, &sample, &mut pass);
        is_alive.iter_mut().zip(pass.hidden).for_each(|(is_alive, unit)| *is_alive |= unit > 0.0);
    }
    let alive = is_alive.into_iter().filter(|&is_alive| is_alive).count();
    assert!(alive > 3 * HIDDEN / 4, "only {alive} hidden units ever fire");
}

#[test]
fn the_embedded_weights_know_when_a_search_will_move_the_value() {
    let weights = Weights::embedded();
    let (mut rises, mut falls) = (Vec::new(), Vec::new());
    for (number, rule) in (0..15).zip(Rule::ALL.into_iter().cycle()) {
        let game = play_game(&SelfPlaySettings { weights: weights.clone(), ..settings(rule) }, number);
        let mut board = Board::<8>::new(&game.start());
        let mut evaluator = Evaluator::new(&weights, &board);
        for &(point, points) in &game.moves {
            if board.verdict().is_none() && board.blocks().is_none() {
                let (value, Uncertainty { rise, fall }) = evaluator.appraise(&board);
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
fn training_from_weights_starts_exactly_at_them() {
    let (dataset, weights) =
        (Dataset { training: vec![], held_out: vec![], damaged: vec![] }, Weights::embedded());
    assert!(fit::Trainer::new(&dataset, refit_of(&weights)).weights().parts().eq(weights.parts()));
}

#[test]
fn weights_without_segments_keep_their_opinion_at_first_and_then_learn_to_use_them() {
    let base = Weights::load("tests/fixtures/training/v3-uncertainty.weights".as_ref()).unwrap();
    let dataset = Dataset { training: Rule::ALL.map(game).into(), held_out: vec![], damaged: vec![] };
    let mut trainer = fit::Trainer::new(&dataset, fit::FitSettings { epochs: 8, ..refit_of(&base) });
    for position in random_positions(13, 2, 15) {
        assert_eq!(fresh_opinion(&trainer.weights(), &position), fresh_opinion(&base, &position));
    }
    for _ in 0..8 {
        trainer.run_epoch(|_| {});
    }
    let mut model = Model::zeroed(true);
    model.copy_from(&trainer.weights());
    let of_segments = &model.network.as_ref().unwrap().hidden.weights[FEATURES..];
    assert!(of_segments.as_flattened().iter().any(|&weight| weight != 0.0));
}

#[test]
fn a_label_one_ply_deep_is_the_value_itself() {
    let (weights, mut engine) = (Arc::new(Weights::untrained()), Engine::new());
    engine.set_weights(Arc::clone(&weights));
    let start = Position::from_moves(Size::default(), Rule::Freestyle, &[Point::new(7, 7)]).unwrap();
    let mut bias = |labelling| {
        engine.clear();
        let search = if labelling { Engine::label } else { Engine::search };
        let (report, mut after) = (search(&mut engine, &start, &Limits::depth(1)).unwrap(), start.clone());
        after.place(report.best(), after.turn()).unwrap();
        report.score().points() + fresh_opinion(&weights, &after).0.points()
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
    let target = |sample: &Sample| ((100.0 * sample.winning_chance).round(), sample.is_drawn);
    let targets: Vec<_> = samples(&game, 0.5).iter().map(target).collect();
    assert_eq!(targets, [(50.0, Some(true)), (38.0, None), (73.0, None)]);
}
