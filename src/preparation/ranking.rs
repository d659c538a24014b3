//! A player's choices under an opening rule, with their scores.

use rand::Rng;

use super::allowance::Allowance;
use super::candidates::{candidates, in_customary_orientation};
use super::lead::{LeadSearch, Outlook, redundant_offers, then};
use crate::engine::{Engine, Limits, Score, Stop};
use crate::game::opening::{Action, Opening, Step, ThirdWay};
use crate::grid::Point;

/// The rows of a table, unless the limits ask for a number of lines.
const DEFAULT_ROWS: usize = 8;
/// The candidates that are left get this many rounds' worth of the limits for their scores.
const SCORING_ROUNDS: u32 = 2;

/// One thing that a player may do under an opening rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpeningChoice {
    /// The player's actions, of which there is at least one.
    pub actions: Vec<Action>,
    /// For that player, whichever colour it ends with, if both go on as well as they can.
    pub score: Score,
    /// How they are expected to go on, as far as that was searched. For an offer, it is the play after that is kept.
    pub line: Vec<Action>,
}

impl OpeningChoice {
    /// Should the opponent swap? It is `None` unless that is the opponent's next choice.
    pub fn is_swapped(&self) -> Option<bool> {
        match self.line.first()? {
            Action::Swap => Some(true),
            Action::Stay | Action::OfferMoves => Some(false),
            _ => None,
        }
    }

    fn after(mut self, first: Action) -> Self {
        self.actions.insert(0, first);
        self
    }
}

/// The choices of the player whose turn it is, best first. There are none only if the board is full.
///
/// | Step | Choices |
/// |---|---|
/// | Stones | The best `limits.lines` ways to set them, or else 8, each with its best number of offers |
/// | A swap | `swap`, `stay` and any third way. Where stones follow, there is a choice for each of the best. |
/// | A number of offers, the offer to keep | All |
/// | Offers | The best fifth moves, and at least as many as are due. Each has the score that it would have if it were kept. |
/// | None, as the opening is over | The best moves |
///
/// No choice has one of `limits.excluded` as its first point, unless nothing else is left.
///
/// ```
/// use fivefold::engine::{Engine, Limits, Stop};
/// use fivefold::game::Rule;
/// use fivefold::game::opening::{Action, Opening, OpeningRule};
/// use fivefold::grid::Size;
/// use fivefold::preparation::opening_choices;
///
/// let size = Size::square(15)?;
/// let start = Opening::new(OpeningRule::Soosyrv, size, Rule::Renju)?;
/// let opening = start.after(&Action::parse_all("h8 h9 h6 stay", size)?)?;
/// for choice in opening_choices(&mut Engine::new(), &opening, &Limits::nodes(20_000), &Stop::new()) {
///     assert!(matches!(choice.actions[..], [Action::Place(_), Action::Count(_)]));
///     println!("{} {}", Action::names(&choice.actions, size), choice.score);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn opening_choices(
    engine: &mut Engine,
    opening: &Opening,
    limits: &Limits,
    stop: &Stop,
) -> Vec<OpeningChoice> {
    if opening.position().empty_points().next().is_none() {
        return Vec::new();
    }
    let (random, limits) =
        (engine.random_for(opening.position()), Limits { analysing: true, ..limits.clone() });
    let mut ranking = Ranking {
        allowance: Allowance::new(engine, &limits, stop),
        search: LeadSearch::default(),
        rows: if limits.lines == 0 { DEFAULT_ROWS } else { limits.lines },
        excluded: &limits.excluded,
        random,
    };
    let mut choices = match opening.step() {
        Some(Step::Swap(third_way)) => ranking.colours(opening, third_way),
        Some(Step::Stone(_) | Step::Keep) => ranking.best_candidates(opening),
        Some(Step::Count(_)) => ranking.counts(opening),
        Some(Step::Offer) => ranking.offers(opening),
        None => ranking.moves(opening, ranking.rows, limits.excluded.clone(), Action::Place),
    };
    choices.sort_by_key(|choice| -choice.score);
    choices
}

struct Ranking<'a, R> {
    allowance: Allowance<'a>,
    search: LeadSearch,
    rows: usize,
    excluded: &'a [Point],
    random: R,
}

impl<R: Rng> Ranking<'_, R> {
    fn colours(&mut self, opening: &Opening, third_way: Option<ThirdWay>) -> Vec<OpeningChoice> {
        let mut choices = Vec::new();
        if third_way == Some(ThirdWay::OfferMoves) {
            choices.push(self.score(opening, Action::OfferMoves, self.allowance.nodes_left() / 3));
        }
        let stayed = then(opening, Action::Stay);
        let stays = if matches!(stayed.step(), Some(Step::Stone(_))) {
            self.best_candidates(&stayed).into_iter().map(|choice| choice.after(Action::Stay)).collect()
        } else {
            let shares = if third_way.is_some() { 3 } else { 1 };
            vec![self.score(opening, Action::Stay, self.allowance.nodes_left() / shares)]
        };
        // After a swap, the opponent is where this player would have been.
        choices.extend(stays.iter().min_by_key(|stay| -stay.score).map(|best| OpeningChoice {
            actions: vec![Action::Swap],
            score: -best.score,
            line: [&best.actions[1..], &best.line].concat(),
        }));
        choices.extend(stays);
        if third_way == Some(ThirdWay::AddStones) {
            let added = self.best_candidates(&then(opening, Action::AddStones));
            choices.extend(added.into_iter().map(|choice| choice.after(Action::AddStones)));
        }
        choices
    }

    /// The highest count comes first, since its searches serve for the others.
    fn counts(&mut self, opening: &Opening) -> Vec<OpeningChoice> {
        let nodes = self.allowance.nodes_left();
        opening.legal_actions().into_iter().rev().map(|count| self.score(opening, count, nodes)).collect()
    }

    fn offers(&mut self, opening: &Opening) -> Vec<OpeningChoice> {
        let due = opening.offer_count().unwrap_or_default() - opening.offers().len();
        let redundant = redundant_offers(opening);
        let is_left_out = |point: &Point| {
            // A player who names the moves to score gets those, and not their mirror images.
            let is_repeat = self.excluded.is_empty() && redundant.contains(point);
            is_repeat || self.excluded.contains(point) || opening.check(Action::Offer(*point)).is_err()
        };
        let excluded: Vec<Point> = opening.position().empty_points().filter(is_left_out).collect();
        let mut offers = self.moves(opening, self.rows.max(due), excluded, Action::Offer);
        offers.retain(|offer| opening.check(offer.actions[0]).is_ok());
        offers
    }

    /// The best moves of one search, as actions of this `kind`.
    fn moves(
        &mut self,
        opening: &Opening,
        count: usize,
        excluded: Vec<Point>,
        kind: fn(Point) -> Action,
    ) -> Vec<OpeningChoice> {
        let lines = self.allowance.search(opening.position(), self.allowance.nodes_left(), count, &excluded);
        let choice = |line| {
            let Outlook { score, mut line } = Outlook::of(line);
            OpeningChoice { actions: line.remove(0).point().map(kind).into_iter().collect(), score, line }
        };
        lines.iter().map(choice).collect()
    }

    /// The best ways to set stones, or all the offers that may be kept.
    fn best_candidates(&mut self, opening: &Opening) -> Vec<OpeningChoice> {
        let Self { allowance, search, rows, excluded, random } = self;
        let mut candidates = candidates(allowance, opening, excluded, 2 * *rows, random);
        if excluded.is_empty() {
            candidates
                .iter_mut()
                .for_each(|candidate| *candidate = in_customary_orientation(opening, candidate));
        }
        let wanted = if opening.step() == Some(Step::Keep) { candidates.len() } else { *rows };
        let mut choices: Vec<Option<OpeningChoice>> = vec![None; candidates.len()];
        let mut merit = |allowance: &mut Allowance, &index: &usize, nodes: u64| {
            let outlook = search.outlook(allowance, &candidates[index], opening.turn(), nodes);
            let score = outlook.score;
            // A search that was cut off says less than the one before it.
            if choices[index].is_none() || !allowance.is_out_of_time() {
                choices[index] = Some(choice_of(opening, &candidates[index], outlook));
            }
            score.points()
        };
        let kept = allowance.select((0..candidates.len()).collect(), wanted, SCORING_ROUNDS, &mut merit);
        for (done, index) in kept.iter().enumerate() {
            let nodes = allowance.nodes_left() / (kept.len() - done) as u64;
            merit(allowance, index, nodes);
        }
        kept.into_iter().filter_map(|index| choices[index].take()).collect()
    }

    fn score(&mut self, opening: &Opening, action: Action, nodes: u64) -> OpeningChoice {
        let after = then(opening, action);
        choice_of(opening, &after, self.search.outlook(&mut self.allowance, &after, opening.turn(), nodes))
    }
}

/// What leads from `opening` to `candidate`, with any number of offers that the same player names next.
fn choice_of(opening: &Opening, candidate: &Opening, outlook: Outlook) -> OpeningChoice {
    let Outlook { score, mut line } = outlook;
    let mut actions = candidate.actions()[opening.actions().len()..].to_vec();
    if matches!(line.first(), Some(Action::Count(_))) {
        actions.push(line.remove(0));
    }
    OpeningChoice { actions, score, line }
}
