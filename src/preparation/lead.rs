//! What an opening is worth to a player, given the steps that are still to come.

use std::collections::{HashMap, HashSet};

use super::allowance::Allowance;
use crate::engine::{Line, Score};
use crate::game::Position;
use crate::game::opening::{Action, Area, Opening, Seat, Step, ThirdWay};
use crate::grid::{Point, Symmetry};

/// How many of White's best fourth moves are followed to the offer.
const FOURTH_MOVES: usize = 3;
/// How much of a search's line an outlook keeps.
const MOVES_SHOWN: usize = 5;

/// A score, and the actions that are expected to lead to it.
#[derive(Clone)]
pub struct Outlook {
    pub score: Score,
    pub line: Vec<Action>,
}

impl Outlook {
    pub fn of(line: &Line) -> Self {
        Self {
            score: line.score,
            line: line.moves.iter().take(MOVES_SHOWN).copied().map(Action::Place).collect(),
        }
    }

    fn after(mut self, first: Action) -> Self {
        self.line.insert(0, first);
        self
    }

    /// The first of the best.
    fn best(outlooks: impl IntoIterator<Item = Self>) -> Self {
        outlooks.into_iter().min_by_key(|outlook| -outlook.score).expect("every step has an action")
    }

    /// For one who moves before a swap. A lead must be given away by some weaker move, and a deficit stays.
    fn levelled(self) -> Self {
        if self.score > Score::EVEN { Self { score: Score::EVEN, line: Vec::new() } } else { self }
    }
}

/// A search's stones, the points that it leaves out, and its nodes.
type Question = (Vec<Point>, Vec<Point>, u64);

#[derive(Default)]
pub struct LeadSearch {
    /// One search serves for every number of offers.
    answers: HashMap<Question, Vec<Line>>,
}

impl LeadSearch {
    /// The outlook for the player in `seat`, from searches of about so many `nodes`.
    pub fn outlook(
        &mut self,
        allowance: &mut Allowance,
        opening: &Opening,
        seat: Seat,
        nodes: u64,
    ) -> Outlook {
        let Outlook { score, line } = self.outlook_of_chooser(allowance, opening, nodes);
        Outlook { score: if seat == opening.turn() { score } else { -score }, line }
    }

    fn outlook_of_chooser(&mut self, allowance: &mut Allowance, opening: &Opening, nodes: u64) -> Outlook {
        let comes = |is_wanted: fn(Step) -> bool| opening.steps().iter().any(|&(_, step)| is_wanted(step));
        match opening.step() {
            Some(Step::Swap(Some(ThirdWay::OfferMoves))) => {
                let colour = self.colour(allowance, opening, nodes / 2);
                Outlook::best([colour, self.after(allowance, opening, Action::OfferMoves, nodes / 2)])
            }
            Some(Step::Swap(_)) => self.colour(allowance, opening, nodes),
            // The highest count comes first, since its searches serve for the others.
            Some(Step::Count(_) | Step::Keep) => {
                let actions = opening.legal_actions().into_iter().rev();
                Outlook::best(actions.map(|action| self.after(allowance, opening, action, nodes)))
            }
            Some(Step::Offer) => self.offers(allowance, opening, nodes),
            Some(Step::Stone(area)) if comes(|step| step == Step::Offer) => {
                self.fourth_move(allowance, opening, area, nodes)
            }
            Some(Step::Stone(area)) if comes(|step| matches!(step, Step::Swap(_))) => {
                self.best_move(allowance, opening, area, nodes).levelled()
            }
            Some(Step::Stone(area)) => self.best_move(allowance, opening, area, nodes),
            None => self.best_move(allowance, opening, Area::Anywhere, nodes),
        }
    }

    fn after(&mut self, allowance: &mut Allowance, opening: &Opening, action: Action, nodes: u64) -> Outlook {
        self.outlook(allowance, &then(opening, action), opening.turn(), nodes).after(action)
    }

    fn colour(&mut self, allowance: &mut Allowance, opening: &Opening, nodes: u64) -> Outlook {
        let mut outlook = self.after(allowance, opening, Action::Stay, nodes);
        if outlook.score < Score::EVEN {
            (outlook.score, outlook.line[0]) = (-outlook.score, Action::Swap);
        }
        outlook
    }

    /// White's best few moves are followed to the offer. If White names the number of offers, it is the highest.
    fn fourth_move(
        &mut self,
        allowance: &mut Allowance,
        opening: &Opening,
        area: Area,
        nodes: u64,
    ) -> Outlook {
        let (position, each) = (opening.position(), nodes / (FOURTH_MOVES as u64 + 1));
        let moves = self.search(allowance, position, each, FOURTH_MOVES, outside(position, area)).to_vec();
        let follow = |line: &Line| {
            let stone = Action::Place(line.moves[0]);
            let placed = then(opening, stone);
            let Some(Step::Count(most)) = placed.step() else {
                return self.after(allowance, opening, stone, each);
            };
            let offering = then(&then(&placed, Action::Count(most)), Action::Stay);
            let offers = self.outlook(allowance, &offering, opening.turn(), each);
            offers.after(Action::Stay).after(Action::Count(most)).after(stone).levelled()
        };
        Outlook::best(moves.iter().map(follow))
    }

    /// The best fifth moves are offered, and the opponent keeps the worst of them.
    fn offers(&mut self, allowance: &mut Allowance, opening: &Opening, nodes: u64) -> Outlook {
        let count = opening.offer_count().unwrap_or(1);
        let lines = self.search(allowance, opening.position(), nodes, count, redundant_offers(opening));
        let offers = lines.iter().map(|line| Action::Offer(line.moves[0]));
        let kept = &lines[lines.len() - 1];
        Outlook { score: kept.score, line: offers.chain([Action::Keep(kept.moves[0])]).collect() }
    }

    fn best_move(&mut self, allowance: &mut Allowance, opening: &Opening, area: Area, nodes: u64) -> Outlook {
        let position = opening.position();
        let mut outlook =
            Outlook::of(&self.search(allowance, position, nodes, 1, outside(position, area))[0]);
        // The search knows nothing of any steps that follow this stone.
        if opening.steps().len() > 1 {
            outlook.line.truncate(1);
        }
        outlook
    }

    /// At least one line, and at most `count`.
    fn search(
        &mut self,
        allowance: &mut Allowance,
        position: &Position,
        nodes: u64,
        count: usize,
        excluded: Vec<Point>,
    ) -> &[Line] {
        let stones = position.stones().iter().map(|stone| stone.point).collect();
        let lines = self.answers.entry((stones, excluded.clone(), nodes)).or_default();
        if lines.len() < count {
            *lines = allowance.search(position, nodes, count, &excluded);
        }
        &lines[..count.min(lines.len())]
    }
}

/// The opening after an action that is legal.
pub fn then(opening: &Opening, action: Action) -> Opening {
    opening.after(&[action]).expect("only legal actions are tried")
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
