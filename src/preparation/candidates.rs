//! The ways in which a player might set the next stones of an opening.

use rand::Rng;
use rand::seq::SliceRandom;

use super::allowance::{Allowance, FEWEST_NODES};
use super::lead::then;
use super::levelling::{MOST_CANDIDATES, distinct, nearby_points};
use crate::game::opening::{Action, Opening, Step};
use crate::grid::Point;
use crate::grid::view::customary_order;

/// Some of the openings that follow from all the stones that the player sets now, or else from the next action.
///
/// None begins on an `excluded` point, unless all must. A short allowance reaches only the first few, so of single
/// stones the best `favoured` come first.
pub fn candidates(
    allowance: &mut Allowance,
    opening: &Opening,
    excluded: &[Point],
    favoured: usize,
    random: &mut impl Rng,
) -> Vec<Opening> {
    let is_own_stone = |&&(colour, step): &&_| colour == opening.colour() && matches!(step, Step::Stone(_));
    let stones = opening.steps().iter().take_while(is_own_stone).count();
    let mut candidates = successors(std::slice::from_ref(opening), excluded, random);
    for _ in 1..stones {
        candidates = successors(&candidates, &[], random);
    }
    if candidates.len() > 1
        && candidates[0].position().stones().len() == opening.position().stones().len() + 1
    {
        favour_best_moves(allowance, opening, &mut candidates, favoured);
    }
    candidates
}

/// Some of the openings that one more action leads to.
fn successors(openings: &[Opening], excluded: &[Point], random: &mut impl Rng) -> Vec<Opening> {
    let mut actions = Vec::new();
    for opening in openings {
        let (position, mut legal) = (opening.position(), opening.legal_actions());
        let near = nearby_points(position);
        let is_wanted = |point: Point| {
            if excluded.is_empty() { near.contains(&point) } else { !excluded.contains(&point) }
        };
        let is_stone = matches!(opening.step(), Some(Step::Stone(_)));
        let is_kept = |action: &Action| action.point().is_some_and(is_wanted);
        if (is_stone || !excluded.is_empty()) && legal.iter().any(is_kept) {
            legal.retain(is_kept);
        }
        if is_stone {
            let points = legal.iter().filter_map(|action| action.point()).collect();
            legal = distinct(position, points, random).into_iter().map(Action::Place).collect();
        }
        actions.extend(legal.into_iter().map(|action| (opening, action)));
    }
    actions.shuffle(random);
    actions.into_iter().take(MOST_CANDIDATES).map(|(opening, action)| then(opening, action)).collect()
}

fn favour_best_moves(allowance: &mut Allowance, opening: &Opening, candidates: &mut [Opening], count: usize) {
    let position = opening.position();
    let stone = |candidate: &Opening| candidate.position().stones()[position.stones().len()].point;
    let stones: Vec<_> = candidates.iter().map(stone).collect();
    let excluded: Vec<_> = position.empty_points().filter(|point| !stones.contains(point)).collect();
    let lines = allowance.search(position, FEWEST_NODES, count, &excluded);
    let rank = |point| lines.iter().position(|line| line.moves[0] == point).unwrap_or(count);
    candidates.sort_by_key(|candidate| rank(stone(candidate)));
}

/// Of the mirror images of the stones that `candidate` adds to `opening`, the one that players write.
pub fn in_customary_orientation(opening: &Opening, candidate: &Opening) -> Opening {
    let (position, added) = (opening.position(), &candidate.actions()[opening.actions().len()..]);
    let images = position.symmetries().filter_map(|symmetry| {
        let image = |&action: &Action| match action {
            Action::Place(point) => Action::Place(symmetry.apply(point, position.size())),
            other => other,
        };
        opening.after(&added.iter().map(image).collect::<Vec<_>>()).ok()
    });
    let order = |image: &Opening| -> Vec<_> {
        image.position().stones().iter().map(|stone| customary_order(stone.point)).collect()
    };
    images.min_by_key(order).unwrap_or_else(|| candidate.clone())
}
