//! The incremental evaluator against one that starts afresh, and against the board's symmetries.

use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::network::Network;
use super::table::Table;
use super::*;
use crate::game::{Content, Position, Rule};
use crate::grid::{Bitboard, Point, Size};
use crate::store::SealError;
use crate::threats::Board;
use crate::threats::tests::random_positions;

fn random_numbers() -> (Box<Table<i16>>, Box<Network<i16>>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut network: Box<Network<i16>> = bytemuck::zeroed_box();
    for (index, part) in network.parts_mut().into_iter().enumerate() {
        let largest = if index < Network::<i16>::CHANNEL_PARTS { 30 } else { 300 };
        part.fill_with(|| random.random_range(-largest..=largest));
    }
    (Table::untrained(), network)
}

fn random_weights() -> Weights {
    let (table, network) = random_numbers();
    Weights::new(table, Some(network))
}

/// The value, and the logit of each empty point.
fn opinion(evaluator: &mut Evaluator<'_, 8>, board: &Board<8>) -> (Score, Vec<(Point, Logit)>) {
    let cells: Vec<_> = board.empty_cells().into_iter().collect();
    let mut logits = vec![0; cells.len()];
    evaluator.policy(board, &cells, &mut logits);
    (evaluator.value(board), cells.into_iter().map(Bitboard::<8>::point).zip(logits).collect())
}

pub(crate) fn fresh_opinion(weights: &Weights, position: &Position) -> (Score, Vec<(Point, Logit)>) {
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
fn weights_survive_their_file() {
    let (mut table, network) = random_numbers();
    table.tempo = [i16::MIN, i16::MAX, 0, -1, 0];
    let (linear, whole) = (Weights::untrained(), Weights::new(table, Some(network)));
    assert_ne!(linear.fingerprint(), whole.fingerprint());
    for weights in [linear, whole] {
        let bytes = weights.encode();
        assert!(Weights::decode(&bytes).unwrap().parts().eq(weights.parts()));
        assert_eq!(
            Weights::decode(&bytes[..bytes.len() / 2]).err(),
            Some(SealError::Damaged("weights file").into())
        );
    }
}
