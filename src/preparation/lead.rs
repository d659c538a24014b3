//! By how much a player leads in an opening, given the steps that are still to come.

use std::collections::{HashMap, HashSet};

use super::allowance::Allowance;
use crate::engine::Score;
use crate::game::opening::{Action, Area, Opening, Step};
use crate::game::{Colour, Position};
use crate::grid::{Point, Symmetry};

/// How many of White's best fourth moves are followed to the offer.
const FOURTH_MOVES: usize = 3;

#[derive(Default)]
pub struct LeadSearch {
    /// The scores of the best fifth moves, by the stones and the nodes. One search serves for every number of offers.
    fifth_moves: HashMap<(Vec<Point>, u64), Vec<Score>>,
}

impl LeadSearch {
    /// The score in points for the player who now has `colour`, from searches of about so many `nodes`.
    pub fn lead(&mut self, allowance: &mut Allowance, opening: &Opening, colour: Colour, nodes: u64) -> i32 {
        let lead = self.lead_of_chooser(allowance, opening, nodes);
        if colour == opening.colour() { lead } else { -lead }
    }

    fn lead_of_chooser(&mut self, allowance: &mut Allowance, opening: &Opening, nodes: u64) -> i32 {
        let (position, own) = (opening.position(), opening.colour());
        let comes = |is_wanted: fn(Step) -> bool| opening.steps().iter().any(|&(_, step)| is_wanted(step));
        match opening.step() {
            Some(Step::Swap(_)) => self.lead(allowance, &then(opening, Action::Stay), own, nodes).abs(),
            // The opponent keeps the worst of them.
            Some(Step::Offer) => self.last_offer(allowance, opening, nodes).points(),
            // Before a swap, a lead must be given away, and a deficit stays.
            Some(Step::Stone(area)) if comes(|step| matches!(step, Step::Swap(_))) => {
                best_score(allowance, position, area, nodes).min(0)
            }
            Some(Step::Stone(area)) if comes(|step| step == Step::Offer) => {
                let each = nodes / (FOURTH_MOVES as u64 + 1);
                let lines = allowance.search(position, each, FOURTH_MOVES, &outside(position, area));
                let replies = lines.iter().map(|line| then(opening, Action::Place(line.moves[0])));
                replies.map(|reply| self.lead(allowance, &reply, own, each)).max().unwrap_or_default()
            }
            Some(Step::Stone(area)) => best_score(allowance, position, area, nodes),
            // A count or a kept offer ends a decision, so neither is ever left to score.
            None | Some(Step::Count(_) | Step::Keep) => {
                best_score(allowance, position, Area::Anywhere, nodes)
            }
        }
    }

    fn last_offer(&mut self, allowance: &mut Allowance, opening: &Opening, nodes: u64) -> Score {
        let (position, count) = (opening.position(), opening.offer_count().unwrap_or(1));
        let stones = position.stones().iter().map(|stone| stone.point).collect();
        let scores = self.fifth_moves.entry((stones, nodes)).or_default();
        if scores.len() < count {
            let lines = allowance.search(position, nodes, count, &redundant_offers(opening));
            *scores = lines.iter().map(|line| line.score).collect();
        }
        scores[count.min(scores.len()) - 1]
    }
}

/// The opening after an action that is legal.
pub fn then(opening: &Opening, action: Action) -> Opening {
    opening.after(&[action]).expect("only legal actions are tried")
}

fn best_score(allowance: &mut Allowance, position: &Position, area: Area, nodes: u64) -> i32 {
    allowance.search(position, nodes, 1, &outside(position, area))[0].score.points()
}

fn outside(position: &Position, area: Area) -> Vec<Point> {
    position.empty_points().filter(|&point| !area.contains(point, position.size())).collect()
}

/// The points that make the same shape as an offer, or as a point nearer the centre.
///
/// Some referees count a mirror line off the board's centre too, so the engine offers no such pair.
pub fn redundant_offers(opening: &Opening) -> Vec<Point> {
    let position = opening.position();
    let mut points: Vec<_> = position.empty_points().collect();
    points.sort_by_key(|point| (!opening.offers().contains(point), point.distance(position.size().centre())));
    let mut shapes = HashSet::new();
    points.retain(|&point| !shapes.insert(shape(position, point)) || opening.offers().contains(&point));
    points
}

/// The stones as seen from `point`, in the same form for all rotations and reflections.
fn shape(position: &Position, point: Point) -> Option<Vec<(usize, (i32, i32))>> {
    let seen = |symmetry: Symmetry| {
        let stones = position.stones().iter();
        let mut stones: Vec<_> =
            stones.map(|stone| (stone.colour as usize, symmetry.offset(stone.point, point))).collect();
        stones.sort_unstable();
        stones
    };
    Symmetry::eight().map(seen).min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rule;
    use crate::game::opening::OpeningRule;
    use crate::grid::Size;

    #[test]
    fn a_mirror_line_off_the_centre_makes_offers_alike() {
        let size = Size::default();
        let actions = Action::parse_all("h8 h9 i8 stay i9 ?j8", size).unwrap();
        let opening = Opening::new(OpeningRule::Rif, size, Rule::Renju).unwrap().after(&actions).unwrap();
        let redundant = size.names(&redundant_offers(&opening));
        let is_redundant = |name| redundant.iter().any(|redundant| redundant == name);
        assert_eq!(["j8", "g8", "h7", "i7"].map(is_redundant), [true, true, false, true]);
    }
}
