//! The graph against its definition on the plain board, and each instruction set against the portable one.

use std::collections::BTreeSet;

use super::inputs::IMPORTANCE;
use super::simd::InstructionSet;
use super::*;
use crate::eval::FAVOURITES;
use crate::eval::tests::random_tensors;
use crate::game::{Colour, Content, Position};
use crate::grid::{Bitboard, Direction, Point};
use crate::threats::tests::random_positions;
use crate::threats::{Board, Pressure};

/// What the points from `first` to `last` steps along a line are to `owner`, if that side could fill them all: its stones there.
fn stones_in(
    position: &Position,
    from: Point,
    direction: Direction,
    steps: [i32; 2],
    owner: Colour,
) -> Option<u8> {
    let count = |step| match position.content(step_from(position, from, direction, step)?) {
        Content::Empty => Some(0),
        content => (content == Content::Stone(owner)).then_some(1),
    };
    (steps[0]..=steps[1]).map(count).sum()
}

fn step_from(position: &Position, from: Point, direction: Direction, step: i32) -> Option<Point> {
    let (dx, dy) = direction.delta();
    position.size().point(i32::from(from.x) + dx * step, i32::from(from.y) + dy * step)
}

fn bond(position: &Position, from: Point, direction: Direction, distance: i32, owner: Colour) -> u8 {
    let stones = |first, last| stones_in(position, from, direction, [first, last], owner);
    let fives = (distance - 4..=0).filter_map(|first| Some(1 + 2 * stones(first, first + 4)?));
    let has_free_ends = |&first: &i32| [first - 1, first + 4].map(|end| stones(end, end)) == [Some(0); 2];
    let open =
        (distance - 3..=0).filter(has_free_ends).filter_map(|first| Some(2 + 2 * stones(first, first + 3)?));
    fives.chain(open).max().unwrap_or(0)
}

fn graph_is_as_defined<const WORDS: usize>(longest_side: usize) {
    let (kinds, mut edge_count) = (edge_kind_traits(), 0);
    for (position, limit) in random_positions(12, 4, longest_side).zip([MOST_NODES, 20].into_iter().cycle()) {
        let board = Board::<WORDS>::new(&position);
        let features = Featuriser::new(&board).features(&board, board.empty_cells(), limit);
        let nodes: Vec<_> = features.moves[..features.nodes.len()].iter().map(|node| node.cell).collect();

        let of_side = |cell, colour| IMPORTANCE[board.shape(cell).combo(colour).index()];
        let importance = |cell| of_side(cell, Colour::Black).saturating_add(of_side(cell, Colour::White));
        let above =
            |threshold| board.empty_cells().into_iter().filter(move |&cell| importance(cell) > threshold);
        let threshold = (0..=u8::MAX).find(|&threshold| above(threshold).count() <= limit).unwrap();
        assert_eq!(nodes, above(threshold).collect::<Vec<_>>(), "{position}");

        let (points, mut expected) =
            (nodes.into_iter().map(Bitboard::<WORDS>::point).collect::<Vec<_>>(), BTreeSet::new());
        for (from, &point) in points.iter().enumerate() {
            for (direction, distance) in
                Direction::ALL.into_iter().flat_map(|line| (1..=4).map(move |step| (line, step)))
            {
                let to = points
                    .iter()
                    .position(|&other| Some(other) == step_from(&position, point, direction, distance));
                let [own, opposing] = [position.turn(), !position.turn()]
                    .map(|owner| bond(&position, point, direction, distance, owner));
                let is_diagonal = matches!(direction, Direction::Falling | Direction::Rising);
                let traits = [u8::from(is_diagonal), distance as u8 - 1, own, opposing];
                let ends = |to: usize| [from.min(to) as u8, from.max(to) as u8];
                expected.extend(to.filter(|_| own + opposing > 0).map(|to| (ends(to), traits)));
            }
        }
        let found: Vec<_> =
            features.edges.iter().map(|edge| (edge.ends, kinds[usize::from(edge.kind)])).collect();
        assert_eq!((found.len(), found.into_iter().collect()), (expected.len(), expected), "{position}");
        edge_count += features.edges.len();
    }
    assert!(edge_count > 1000, "{edge_count} edges are too few to test anything");
}

#[test]
fn both_widths_build_the_graph_that_a_scan_does() {
    graph_is_as_defined::<4>(15);
    graph_is_as_defined::<8>(22);
}

#[test]
fn the_favourites_are_the_sensible_nodes_that_the_policy_ranks_first() {
    let (network, mut ranked_count) = (Network::new(&random_tensors(24)).unwrap(), 0);
    for position in random_positions(14, 6, 22) {
        let board = Board::<8>::new(&position);
        let features = Featuriser::new(&board).features(&board, board.empty_cells(), MOST_NODES);
        let (pressure, moves) = board.sensible_moves();
        let nodes = features.moves[..features.nodes.len()].iter().map(|node| node.cell);
        let cells: Vec<_> =
            nodes.filter(|&cell| pressure == Pressure::None || moves.contains(cell)).collect();
        let (mut inference, mut logits) = (Inference::new(&network, &board), vec![0; cells.len()]);
        let (_, node_logits, favourites) = inference.outputs(&board);
        inference.policy(&board, &node_logits, &cells, &mut logits);

        let logit_of = |favourite| Some(logits[cells.iter().position(|&cell| cell == favourite)?]);
        let found: Vec<_> = favourites.cells().into_iter().filter_map(logit_of).collect();
        logits.sort_by_key(|&logit| -logit);
        logits.truncate(FAVOURITES);
        assert_eq!(found, logits, "{position}");
        ranked_count += found.len();
    }
    assert!(ranked_count > 50, "{ranked_count} favourites are too few to test anything");
}

#[test]
fn every_instruction_set_gives_the_portable_answers() {
    // The second weights are large enough to overflow and to saturate.
    for network in [24, i16::MAX].map(|largest| Network::new(&random_tensors(largest)).unwrap()) {
        for position in random_positions(13, 4, 22) {
            let board = Board::<8>::new(&position);
            let cells: Vec<_> = board.empty_cells().into_iter().collect();
            let answers = |instructions| {
                let (mut inference, mut logits) = (Inference::new(&network, &board), vec![0; cells.len()]);
                inference.instructions = instructions;
                let (outputs, node_logits, favourites) = inference.outputs(&board);
                inference.policy(&board, &node_logits, &cells, &mut logits);
                (outputs, logits, favourites)
            };
            for instructions in InstructionSet::available().skip(1) {
                assert_eq!(answers(instructions), answers(InstructionSet::Portable), "{instructions:?}");
            }
        }
    }
}
