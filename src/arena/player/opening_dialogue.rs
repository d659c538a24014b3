//! The manager's side of Gomocup's swap2 and of Yixin-Board's Soosyrv-8.

use crate::game::Colour;
use crate::game::opening::{Action, Opening, OpeningRule, Step};
use crate::grid::{Point, Size};

/// The command that asks for the next decision.
pub fn question(opening: &Opening) -> String {
    let stones = opening.position().stones();
    let points = stones.iter().map(|stone| &stone.point).chain(opening.offers());
    let lines: String = points.map(|point| format!("{point}\n")).collect();
    let count = opening.offer_count().unwrap_or_default();
    let command = match (opening.rule(), opening.step(), stones.len()) {
        (OpeningRule::Swap2, ..) => "SWAP2BOARD".into(),
        (.., 0) => return "YXSOOSORVSTEP1".into(),
        (_, Some(Step::Swap(_)), 3) => "YXSOOSORVSTEP2".into(),
        (.., 3) => "YXSOOSORVSTEP3".into(),
        (_, Some(Step::Swap(_)), _) => format!("YXSOOSORVSTEP4 {count}"),
        (_, Some(Step::Offer), _) => format!("YXSOOSORVSTEP5 {count}"),
        _ => "YXSOOSORVSTEP6".into(),
    };
    format!("{command}\n{lines}DONE")
}

/// What the points in an answer mean. With none it is `SWAP`, which takes Black, and one takes White by its move.
pub fn actions_of(points: &[Point], opening: Option<&Opening>) -> Result<Vec<Action>, String> {
    let take =
        |colour| if opening.map(Opening::colour) == Some(colour) { Action::Stay } else { Action::Swap };
    let is_swap2 = opening.is_some_and(|opening| opening.rule() == OpeningRule::Swap2);
    let choice = match (opening.and_then(Opening::step), points.len()) {
        (None, 1) => None,
        (Some(Step::Stone(_)), 3) if is_swap2 => None,
        (Some(Step::Swap(_)), 0) if is_swap2 => Some(take(Colour::Black)),
        (Some(Step::Swap(_)), 1) if is_swap2 => Some(take(Colour::White)),
        (Some(Step::Swap(Some(_))), 2) if is_swap2 => Some(Action::AddStones),
        (_, 0) => return Err("there is no swap at this point".into()),
        (_, count) => return Err(format!("{count} is the wrong number of stones at this point")),
    };
    Ok(choice.into_iter().chain(points.iter().copied().map(Action::Place)).collect())
}

/// Gathers the lines that follow `MESSAGE SOOSORV`.
#[derive(Default)]
pub struct SoosorvAnswer(Vec<Action>);

impl SoosorvAnswer {
    /// Takes one line, in capitals, and returns the actions if it was the last.
    pub fn hear(&mut self, line: &str, opening: &Opening) -> Result<Option<Vec<Action>>, String> {
        let (words, size): (Vec<&str>, Size) = (line.split_whitespace().collect(), opening.position().size());
        let unreadable = || format!("\"{line}\" is no step of Soosyrv-8 on this board");
        let point = |x: &str, y: &str| size.parse_point(&format!("{x},{y}")).map_err(|_| unreadable());
        let (actions, is_last) = match words[..] {
            [name @ ("MOVE1" | "MOVE2" | "MOVE3"), x, y] => {
                (vec![Action::Place(point(x, y)?)], name == "MOVE3")
            }
            ["MOVE4", x, y, count] => (
                vec![Action::Place(point(x, y)?), Action::Count(count.parse().map_err(|_| unreadable())?)],
                true,
            ),
            ["MOVE5", "REFRESH"] => {
                self.0.clear();
                return Ok(None);
            }
            ["MOVE5", "DONE"] if Some(self.0.len()) == opening.offer_count() => (Vec::new(), true),
            ["MOVE5", "DONE"] => return Err(format!("{} is the wrong number of fifth moves", self.0.len())),
            ["MOVE5", x, y] => (vec![Action::Offer(point(x, y)?)], false),
            ["MOVE5C", x, y] => (vec![Action::Keep(point(x, y)?)], true),
            ["SWAP1" | "SWAP2", "YES"] => (vec![Action::Swap], true),
            ["SWAP1" | "SWAP2", "NO"] => (vec![Action::Stay], true),
            _ => return Err(unreadable()),
        };
        self.0.extend(actions);
        // An endless answer must not fill the memory, and is illegal by now.
        Ok((is_last || self.0.len() > size.area()).then(|| std::mem::take(&mut self.0)))
    }
}
