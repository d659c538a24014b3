//! The engine's choices under an opening rule.

use rand::Rng;
use rand::seq::SliceRandom;

use super::allowance::{Allowance, FEWEST_NODES};
use super::lead::{LeadSearch, redundant_offers, then};
use super::levelling::{MOST_CANDIDATES, distinct, nearby_points};
use crate::engine::{Engine, Limits, Stop};
use crate::game::opening::{Action, Opening, Step, ThirdWay};
use crate::grid::Point;

/// A lead below this is within the error of a search.
const LEVEL: i32 = 25;

/// The engine's next decision, within the `limits` of one move. There is none once the opening is over.
///
/// A decision has several actions if they belong together: all the stones that a player sets at once, with any number of
/// fifth moves; `add` and its two stones; all the offers. The engine's [seed](Engine::set_seed) varies its stones.
///
/// ```
/// use fivefold::engine::{Engine, Limits, Stop};
/// use fivefold::game::Rule;
/// use fivefold::game::opening::{Opening, OpeningRule};
/// use fivefold::grid::Size;
/// use fivefold::preparation::decide;
///
/// let mut opening = Opening::new(OpeningRule::Soosyrv, Size::square(15)?, Rule::Renju)?;
/// while opening.step().is_some() {
///     opening = opening.after(&decide(&mut Engine::new(), &opening, &Limits::nodes(5000), &Stop::new()))?;
/// }
/// assert_eq!(opening.position().stones().len(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decide(engine: &mut Engine, opening: &Opening, limits: &Limits, stop: &Stop) -> Vec<Action> {
    let random = &mut engine.random_for(opening.position());
    let allowance = &mut Allowance::new(engine, limits, stop);
    let decided = match opening.step() {
        None => return Vec::new(),
        Some(Step::Swap(third_way)) => choose_colour(allowance, opening, third_way, random),
        Some(Step::Offer) => offer(allowance, opening),
        Some(Step::Stone(_) | Step::Count(_) | Step::Keep) => best_candidate(allowance, opening, random),
    };
    decided.actions()[opening.actions().len()..].to_vec()
}

fn choose_colour(
    allowance: &mut Allowance,
    opening: &Opening,
    third_way: Option<ThirdWay>,
    random: &mut impl Rng,
) -> Opening {
    let (own, stayed, mut search) = (opening.colour(), then(opening, Action::Stay), LeadSearch::default());
    let nodes = allowance.nodes_left() / if third_way.is_some() { 2 } else { 1 };
    let lead = search.lead(allowance, &stayed, own, nodes);
    match third_way.filter(|_| allowance.nodes_left() >= FEWEST_NODES) {
        // A choice of colour gains nothing here, and the opponent may have prepared these three stones.
        Some(ThirdWay::AddStones) if lead.abs() < LEVEL => {
            return best_candidate(allowance, &then(opening, Action::AddStones), random);
        }
        Some(ThirdWay::OfferMoves) => {
            let (offering, nodes) = (then(opening, Action::OfferMoves), allowance.nodes_left());
            if search.lead(allowance, &offering, own, nodes) > lead.abs() {
                return offering;
            }
        }
        _ => {}
    }
    if lead < 0 { then(opening, Action::Swap) } else { stayed }
}

/// Offers the best fifth moves that are left.
fn offer(allowance: &mut Allowance, opening: &Opening) -> Opening {
    let (position, excluded) = (opening.position(), redundant_offers(opening));
    let wanted = opening.offer_count().unwrap_or_default() - opening.offers().len();
    let lines = allowance.search(position, allowance.nodes_left(), wanted, &excluded);
    let others = position.empty_points().filter(|point| !excluded.contains(point));
    let mut offered = opening.clone();
    for point in lines.iter().map(|line| line.moves[0]).chain(others) {
        // The others serve only if the search has too few lines. Repeats and any excess are refused.
        let _ = offered.play(Action::Offer(point));
    }
    offered
}

/// The best way to take the next step, and those that belong to the same decision.
fn best_candidate(allowance: &mut Allowance, opening: &Opening, random: &mut impl Rng) -> Opening {
    let own = opening.colour();
    let is_joined = |&&(colour, step): &&_| colour == own && matches!(step, Step::Stone(_) | Step::Count(_));
    let mut candidates = vec![opening.clone()];
    for _ in 0..opening.steps().iter().take_while(is_joined).count().max(1) {
        candidates = successors(&candidates, random);
    }
    if candidates.len() > 1
        && candidates[0].position().stones().len() == opening.position().stones().len() + 1
    {
        favour_best_move(allowance, opening, &mut candidates);
    }
    let mut search = LeadSearch::default();
    allowance
        .select(candidates, 1, |allowance, candidate, nodes| search.lead(allowance, candidate, own, nodes))
        .remove(0)
}

/// Some of the openings that one more action leads to. Those that differ only in their count stay together.
fn successors(openings: &[Opening], random: &mut impl Rng) -> Vec<Opening> {
    let Some(Step::Stone(area)) = openings[0].step() else {
        // The highest count comes first, since its search serves for the others.
        let each = |opening| {
            Opening::legal_actions(opening).into_iter().rev().map(move |action| then(opening, action))
        };
        return openings.iter().flat_map(each).collect();
    };
    let mut stones = Vec::new();
    for opening in openings {
        let position = opening.position();
        let in_area = |points: Vec<Point>| -> Vec<Point> {
            points.into_iter().filter(|&point| area.contains(point, position.size())).collect()
        };
        let near = Some(in_area(nearby_points(position))).filter(|near| !near.is_empty());
        let points = near.unwrap_or_else(|| in_area(position.empty_points().collect()));
        stones.extend(distinct(position, points, random).into_iter().map(|point| (opening, point)));
    }
    stones.shuffle(random);
    stones
        .into_iter()
        .take(MOST_CANDIDATES)
        .map(|(opening, point)| then(opening, Action::Place(point)))
        .collect()
}

/// Puts the best few moves first, as a short allowance reaches no others.
fn favour_best_move(allowance: &mut Allowance, opening: &Opening, candidates: &mut [Opening]) {
    const FAVOURED: usize = 4;
    let position = opening.position();
    let stone = |candidate: &Opening| candidate.position().stones()[position.stones().len()].point;
    let stones: Vec<_> = candidates.iter().map(stone).collect();
    let excluded: Vec<_> = position.empty_points().filter(|point| !stones.contains(point)).collect();
    let lines = allowance.search(position, FEWEST_NODES, FAVOURED, &excluded);
    let rank = |point| lines.iter().position(|line| line.moves[0] == point).unwrap_or(FAVOURED);
    candidates.sort_by_key(|candidate| rank(stone(candidate)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::opening::OpeningRule;
    use crate::grid::Size;

    fn decision(rule: &str, words: &str, nodes: u64) -> String {
        let (rule, size): (OpeningRule, _) = (rule.parse().unwrap(), Size::default());
        let start = Opening::new(rule, size, rule.usual_rule()).unwrap();
        let opening = start.after(&Action::parse_all(words, size).unwrap()).unwrap();
        Action::names(&decide(&mut Engine::new(), &opening, &Limits::nodes(nodes), &Stop::new()), size)
    }

    #[test]
    fn plain_choices_are_right() {
        for (rule, words, wanted) in [
            ("swap", "h8 a1 i8", "swap"),
            ("swap2", "a1 h8 a15", "stay"),
            ("swap2", "h8 a1 i8 add a15 h9", "stay"),
            ("rif", "h8 h9 i9 stay a1 ?g7 ?o15", "!o15"),
            ("soosyrv", "h8 h9 i9 stay a1 n=2", "stay"),
            ("taraguchi", "h8 stay g9 stay j6 stay e11 stay l4", "stay"),
        ] {
            assert_eq!(decision(rule, words, 20_000), wanted, "{words}");
        }
    }

    #[test]
    fn two_stones_are_added_to_three_that_are_level() {
        // Two searches may differ on whether stones are level, so there are several tries.
        let openings = [100_000, 200_000, 300_000, 500_000].map(|nodes| decision("swap2", "", nodes));
        let answer =
            |level: String| [5000, 10_000, 20_000, 40_000].map(|nodes| decision("swap2", &level, nodes));
        let answers = openings.map(answer).concat();
        assert!(
            answers.iter().any(|answer| answer.starts_with("add ") && answer.split(' ').count() == 3),
            "{answers:?}"
        );
    }

    #[test]
    fn every_rule_is_kept_even_with_no_time_to_think() {
        let stopped = Stop::new();
        stopped.request();
        for (rule, side) in OpeningRule::ALL.into_iter().flat_map(|rule| [(rule, 9), (rule, 20)]) {
            for (nodes, stop) in [(1, &Stop::new()), (3000, &Stop::new()), (u64::MAX, &stopped)] {
                let mut opening = Opening::new(rule, Size::square(side).unwrap(), rule.usual_rule()).unwrap();
                while opening.step().is_some() {
                    let actions = decide(&mut Engine::new(), &opening, &Limits::nodes(nodes), stop);
                    assert!(!actions.is_empty(), "{opening:?}");
                    opening = opening.after(&actions).unwrap();
                }
            }
        }
    }
}
