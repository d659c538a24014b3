//! The engine's choices under an opening rule.

use rand::Rng;

use super::allowance::{Allowance, FEWEST_NODES};
use super::candidates::candidates;
use super::lead::{LeadSearch, redundant_offers, then};
use crate::engine::{Engine, Limits, Stop};
use crate::game::opening::{Action, Opening, Step, ThirdWay};

/// So many of the best moves are among the candidates for a stone, however short the time.
const FAVOURED: usize = 4;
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
        Some(Step::Count(_)) => name_count(allowance, opening, None),
        Some(Step::Stone(_) | Step::Keep) => best_candidate(allowance, opening, random),
    };
    decided.actions()[opening.actions().len()..].to_vec()
}

fn choose_colour(
    allowance: &mut Allowance,
    opening: &Opening,
    third_way: Option<ThirdWay>,
    random: &mut impl Rng,
) -> Opening {
    let (own, stayed, mut search) = (opening.turn(), then(opening, Action::Stay), LeadSearch::default());
    let nodes = allowance.nodes_left() / if third_way.is_some() { 2 } else { 1 };
    let lead = search.outlook(allowance, &stayed, own, nodes).score.points();
    match third_way.filter(|_| allowance.nodes_left() >= FEWEST_NODES) {
        // A choice of colour gains nothing here, and the opponent may have prepared these three stones.
        Some(ThirdWay::AddStones) if lead.abs() < LEVEL => {
            return best_candidate(allowance, &then(opening, Action::AddStones), random);
        }
        Some(ThirdWay::OfferMoves) => {
            let (offering, nodes) = (then(opening, Action::OfferMoves), allowance.nodes_left());
            if search.outlook(allowance, &offering, own, nodes).score.points() > lead.abs() {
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

/// The best way to set the stones, with any number of offers that follows them, or the best offer to keep.
fn best_candidate(allowance: &mut Allowance, opening: &Opening, random: &mut impl Rng) -> Opening {
    let mut search = LeadSearch::default();
    let candidates = candidates(allowance, opening, &[], FAVOURED, random);
    // What the last search of each candidate expects next.
    let mut sequels = vec![None; candidates.len()];
    let best = allowance.select((0..candidates.len()).collect(), 1, 0, |allowance, &index: &usize, nodes| {
        let outlook = search.outlook(allowance, &candidates[index], opening.turn(), nodes);
        sequels[index] = outlook.line.first().copied();
        outlook.score.points()
    })[0];
    match candidates[best].step() {
        Some(Step::Count(_)) => name_count(allowance, &candidates[best], sequels[best]),
        _ => candidates[best].clone(),
    }
}

/// Names the count that is `known` to be best, or else searches for one.
fn name_count(allowance: &mut Allowance, opening: &Opening, known: Option<Action>) -> Opening {
    let nodes = allowance.nodes_left();
    let search = || LeadSearch::default().outlook(allowance, opening, opening.turn(), nodes).line[0];
    then(opening, known.unwrap_or_else(search))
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
