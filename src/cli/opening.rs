//! `--opening-rule` for the commands that look at a position, and the table of choices.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::position::PositionArgs;
use super::table::Align::{Left, Right};
use super::table::columns;
use crate::game::opening::{Action, Opening, OpeningRule, Step};
use crate::grid::Size;
use crate::preparation::OpeningChoice;

/// The stage of an opening that the arguments name. A `stay` may be left out, since no score depends on it.
pub fn stage(rule: OpeningRule, args: &PositionArgs) -> Result<Opening> {
    let board = args.reading.board;
    let typed = args.words().filter(|_| args.only_game().is_none());
    if let Some(actions) = typed.and_then(|words| Action::parse_all(&words, board.size()).ok()) {
        return follow(Opening::new(rule, board.size(), board.rule.unwrap_or(rule.usual_rule()))?, &actions);
    }
    let record = args.record()?;
    let position = args.position_in(&record)?;
    ensure!(position.has_alternated(), "an opening rule needs moves in turn, and not a set-up");
    let (stones, is_whole) = (position.stones(), args.move_count(&record)? == record.moves().count());
    let noted = record.opening().filter(|noted| noted.rule() == rule);
    let (mut actions, mut placed) = (Vec::new(), 0);
    for &action in noted.iter().flat_map(Opening::actions) {
        if placed == stones.len() && !is_whole {
            break;
        }
        placed += usize::from(matches!(action, Action::Place(_) | Action::Keep(_)));
        actions.push(action);
    }
    actions.extend(stones[placed..].iter().map(|stone| Action::Place(stone.point)));
    let start = Opening::new(rule, record.size(), record.rule.unwrap_or(rule.usual_rule()))?;
    follow(start, &actions).context("--move picks an earlier position")
}

fn follow(mut opening: Opening, actions: &[Action]) -> Result<Opening> {
    for &action in actions {
        let comes_after_swap = matches!(action, Action::Place(_) | Action::Offer(_));
        if matches!(opening.step(), Some(Step::Swap(_))) && comes_after_swap {
            let offers = opening.check(Action::OfferMoves).is_ok() && matches!(action, Action::Offer(_));
            opening.play(if offers { Action::OfferMoves } else { Action::Stay })?;
        }
        opening.play(action)?;
    }
    ensure!(opening.position().outcome().is_none(), "the game is over in this position");
    Ok(opening)
}

/// Whose choice it is, and what is due.
pub fn heading(opening: &Opening) -> String {
    format!("{}, {}: {} must {}", opening.position().rule(), opening.rule(), opening.colour(), opening.task())
}

pub fn table(choices: &[OpeningChoice], size: Size) -> String {
    let mut rows = vec![["Choice", "Score", "Chances", "Then"].map(String::from)];
    rows.extend(choices.iter().map(|OpeningChoice { actions, score, line }| {
        let chances = format!("{:.0}%", 100.0 * score.winning_chance());
        [Action::names(actions, size), score.to_string(), chances, Action::names(line, size)]
    }));
    columns(&rows, &[Left, Right, Right, Left])
}

pub fn to_json(choices: &[OpeningChoice], size: Size) -> Value {
    let describe = |choice: &OpeningChoice| {
        json!({
            "choice": Action::names(&choice.actions, size),
            "score": choice.score.points(),
            "chances": choice.score.winning_chance(),
            "swap": choice.is_swapped(),
            "line": choice.line.iter().map(|action| action.name(size)).collect::<Vec<_>>(),
        })
    };
    choices.iter().map(describe).collect()
}
