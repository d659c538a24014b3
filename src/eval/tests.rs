//! The incremental evaluator against one that starts afresh, and against the board's symmetries.

use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::nnue::layout;
use super::tensors::{Precision, Spec, Tensor, Tensors};
use super::*;
use crate::game::{Content, Position, Rule};
use crate::grid::{Bitboard, Point, Size};
use crate::store::{Format, seal, unseal};
use crate::threats::Board;
use crate::threats::tests::random_positions;

/// Numbers up to `largest` in 8-bit tensors, and to four times that in the others, as far as they fit.
pub(crate) fn random_tensors(largest: i16) -> Tensors {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let tensor = |(name, spec): (String, Spec)| {
        let largest =
            if spec.precision == Precision::I8 { largest.min(127) } else { largest.saturating_mul(4) };
        let numbers =
            (0..spec.rows * spec.columns).map(|_| random.random_range(-largest..=largest)).collect();
        (name, Tensor { spec, numbers })
    };
    layout(2).into_iter().map(tensor).collect()
}

fn random_weights() -> Weights {
    Weights::decode(&Weights::encode(&random_tensors(24))).unwrap()
}

/// The eval, and the logit of each empty point.
fn opinion(evaluator: &mut Evaluator<'_, 8>, board: &Board<8>) -> (Score, Vec<(Point, Logit)>) {
    let cells: Vec<_> = board.empty_cells().into_iter().collect();
    let mut logits = vec![0; cells.len()];
    evaluator.policy(board, &cells, &mut logits);
    (evaluator.evaluate(board).0, cells.into_iter().map(Bitboard::<8>::point).zip(logits).collect())
}

fn fresh_opinion(weights: &Weights, position: &Position) -> (Score, Vec<(Point, Logit)>) {
    let board = Board::new(position);
    opinion(&mut Evaluator::new(weights, &board), &board)
}

#[test]
fn catching_up_equals_starting_afresh() {
    let (weights, mut random) = (random_weights(), Xoshiro256PlusPlus::seed_from_u64(2));
    for mut position in random_positions(9, 6, 22) {
        let mut board = Board::<8>::new(&position);
        let mut evaluator = Evaluator::new(&weights, &board);
        for _ in 0..80 {
            if board.ply() > 0 && random.random_bool(0.45) {
                board.undo();
                position.undo();
            } else if let Some(point) = position.empty_points().choose(&mut random) {
                board.play(Bitboard::<8>::cell(point));
                position.place(point, position.turn()).unwrap();
            }
            if random.random_bool(0.3) {
                assert_eq!(opinion(&mut evaluator, &board), fresh_opinion(&weights, &position));
            }
        }
    }
}

#[test]
fn turning_the_board_and_exchanging_the_colours_change_nothing() {
    let weights = random_weights();
    for position in random_positions(10, 6, 15).filter(|position| position.rule() != Rule::Renju) {
        let size = position.size();
        let turn = |point: Point| Point::new(size.height() - 1 - point.y, point.x);
        let mut turned =
            Position::new(Size::new(size.height().into(), size.width().into()).unwrap(), position.rule());
        for stone in position.stones() {
            turned.place(turn(stone.point), !stone.colour).unwrap();
        }
        for wall in size.points().filter(|&point| position.content(point) == Content::Wall) {
            turned.place_wall(turn(wall)).unwrap();
        }
        turned.set_turn(!position.turn());
        let ((value, logits), (turned_value, turned_logits)) =
            (fresh_opinion(&weights, &position), fresh_opinion(&weights, &turned));
        assert_eq!(value, turned_value);
        assert!(logits.iter().all(|&(point, logit)| turned_logits.contains(&(turn(point), logit))));
    }
}

#[test]
fn tensors_survive_their_file_and_a_cut_one_is_refused() {
    let written = random_tensors(i16::MAX);
    let bytes = Weights::encode(&written);
    let body = unseal(file::FORMAT, &bytes).unwrap().body;
    assert!(tensors::decode(body) == Some(written));
    // A checksum that fits does not excuse numbers that are missing.
    for cut in [&bytes[..bytes.len() / 2], &seal(file::FORMAT, &body[..body.len() - 1])] {
        assert_eq!(Weights::decode(cut).err(), Some(file::DAMAGED));
    }
}

#[test]
fn a_tensor_that_does_not_fit_is_refused_by_name() {
    let refusal = |change: &dyn Fn(&mut Tensors)| {
        let mut tensors = random_tensors(1);
        change(&mut tensors);
        Weights::decode(&Weights::encode(&tensors)).err()
    };
    let named = |name: &str| Some(DecodeError::Tensor(name.to_owned()));
    assert_eq!(refusal(&|tensors| drop(tensors.remove("query.bias"))), named("query.bias"));
    assert_eq!(
        refusal(&|tensors| drop(tensors.insert("extra".into(), tensors["policy"].clone()))),
        named("extra")
    );
    assert_eq!(
        refusal(&|tensors| drop(tensors.insert("policy".into(), tensors["embedding"].clone()))),
        named("policy")
    );
}

#[test]
fn an_earlier_version_with_an_unknown_network_is_refused_by_name() {
    let bytes = seal(Format { version: 3, ..file::FORMAT }, b"\x06resnet\x02\x08\x40");
    let expected = DecodeError::Unsupported { architecture: "resnet".into(), dimensions: vec![8, 64] };
    assert_eq!(Weights::decode(&bytes).err(), Some(expected));
}
