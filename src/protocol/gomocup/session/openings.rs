//! The dialogues of swap2 and Soosyrv-8. Each request brings its stones, from which the opening is played again.

use super::Session;
use super::searches::search;
use crate::engine::Limits;
use crate::game::Colour;
use crate::game::opening::{Action, Opening, OpeningRule};
use crate::grid::Point;
use crate::protocol::gomocup::board::Pair;
use crate::protocol::gomocup::command::SoosorvStep;
use crate::protocol::refusal::Refusal;
use crate::stopwatch::Stopwatch;

/// The stones with which the first player opens, under both rules.
const FIRST_STONES: usize = 3;
/// The stones on the board if the second player of swap2 has passed the decision back.
const RETURNED_STONES: usize = 5;

impl Session {
    pub(super) fn swap2_board(&mut self, pairs: &[Pair], started: &Stopwatch) -> Result<(), Refusal> {
        let empty = self.board()?.emptied();
        let stones = empty.points(pairs)?;
        let (board, limits) = (empty.after(&stones)?, self.prepare(started));
        let opening = self.swap2_with(&stones)?;
        // To take White is to play a move, so half of the allowance is kept for that.
        let share = if stones.is_empty() { limits.clone() } else { limits.halved() };
        let decision = self.player.decide(&self.link, &opening, &share);
        let mut answer = points(&decision);
        if answer.is_empty() && !takes_black(&opening, &decision) {
            let limits = Limits { nodes: limits.halved().nodes, ..limits };
            answer.push(search(&mut self.player, &self.link, self.detail, &board, &limits)?.point);
        }
        self.clock.charge(started.elapsed());
        if answer.is_empty() {
            self.set_board(board);
            self.say("SWAP");
            return Ok(());
        }
        self.answer(&board, &answer)
    }

    /// The GUI sends no `START` first, so the last game may still be on the board.
    pub(super) fn yixin_swap2_open(&mut self, started: &Stopwatch) -> Result<(), Refusal> {
        self.clock.new_game();
        let opening = self.swap2_with(&[])?;
        let decision = self.decide_in_turn(&opening, started)?;
        self.announce_stones("SWAP2", 1, &decision)
    }

    /// If the engine takes White, the GUI asks for the move separately.
    pub(super) fn yixin_swap2_choose(&mut self, chance: u8, started: &Stopwatch) -> Result<(), Refusal> {
        let stones: Vec<_> = self.board()?.position.stones().iter().map(|stone| stone.point).collect();
        if stones.is_empty() {
            return Err(no_choice());
        }
        let opening = self.swap2_with(&stones)?;
        let decision = self.decide_in_turn(&opening, started)?;
        if decision[0] == Action::AddStones {
            return self.announce_stones("SWAP2", FIRST_STONES + 1, &decision);
        }
        self.message(format_args!("SWAP2 SWAP{chance} {}", yes_or_no(takes_black(&opening, &decision))));
        Ok(())
    }

    pub(super) fn soosorv(
        &mut self,
        step: SoosorvStep,
        pairs: &[Pair],
        started: &Stopwatch,
    ) -> Result<(), Refusal> {
        if step == SoosorvStep::Open {
            self.clock.new_game();
        }
        let opening = self.soosorv_at(step, &self.board()?.points(pairs)?)?;
        let decision = self.decide_in_turn(&opening, started)?;
        let axes = self.board()?.axes;
        let name = |point| axes.write(&[point]).replace(',', " ");
        let say = |text: String| self.message(format_args!("SOOSORV {text}"));
        match (step, &decision[..]) {
            (SoosorvStep::FirstSwap, &[choice]) => {
                say(format!("SWAP1 {}", yes_or_no(choice == Action::Swap)))
            }
            (SoosorvStep::SecondSwap(_), &[choice]) => {
                say(format!("SWAP2 {}", yes_or_no(choice == Action::Swap)))
            }
            (_, &[Action::Place(point), Action::Count(count)]) => {
                say(format!("MOVE4 {} {count}", name(point)))
            }
            (_, &[Action::Keep(point)]) => say(format!("MOVE5C {}", name(point))),
            (SoosorvStep::Offer(_), offers) => {
                let lines = ["REFRESH".into()].into_iter().chain(points(offers).into_iter().map(name));
                lines.chain(["DONE".into()]).for_each(|line| say(format!("MOVE5 {line}")));
            }
            _ => self.announce_stones("SOOSORV", 1, &decision)?,
        }
        Ok(())
    }

    fn start(&self, rule: OpeningRule) -> Result<Opening, Refusal> {
        Ok(Opening::new(rule, self.board()?.position.size(), self.rule)?)
    }

    fn swap2_with(&self, stones: &[Point]) -> Result<Opening, Refusal> {
        let mut actions: Vec<_> = stones.iter().copied().map(Action::Place).collect();
        match stones.len() {
            0 | FIRST_STONES => {}
            RETURNED_STONES => actions.insert(FIRST_STONES, Action::AddStones),
            _ => return Err(no_choice()),
        }
        Ok(self.start(OpeningRule::Swap2)?.after(&actions)?)
    }

    /// The client does not tell of swaps, and they change nothing for the player whose choice it is.
    fn soosorv_at(&self, step: SoosorvStep, points: &[Point]) -> Result<Opening, Refusal> {
        let mut opening = self.start(OpeningRule::Soosyrv)?;
        let place = |points: &[Point]| points.iter().copied().map(Action::Place).collect::<Vec<_>>();
        let up_to_count = |stones: &[Point], count| {
            [
                place(&stones[..FIRST_STONES]),
                vec![Action::Stay, Action::Place(stones[FIRST_STONES]), Action::Count(count)],
            ]
            .concat()
        };
        let actions = match (step, points.len()) {
            (SoosorvStep::Open, 0) | (SoosorvStep::FirstSwap, FIRST_STONES) => place(points),
            (SoosorvStep::FourthMove, FIRST_STONES) => [place(points), vec![Action::Stay]].concat(),
            (SoosorvStep::SecondSwap(count), 4) => up_to_count(points, count),
            (SoosorvStep::Offer(count), 4) => [up_to_count(points, count), vec![Action::Stay]].concat(),
            (SoosorvStep::Keep, 5..) => {
                let offers = distinct_offers(&opening.after(&up_to_count(points, 1))?, &points[4..]);
                let count = u8::try_from(offers.len()).unwrap_or(u8::MAX);
                [up_to_count(points, count), vec![Action::Stay], offers].concat()
            }
            (_, stones) => {
                return Err(Refusal::error(format!("{stones} is the wrong number of stones for this step")));
            }
        };
        actions.into_iter().try_for_each(|action| opening.play(action))?;
        Ok(opening)
    }

    /// Decides within the limits of a move, and puts the stones that result on the board.
    fn decide_in_turn(&mut self, opening: &Opening, started: &Stopwatch) -> Result<Vec<Action>, Refusal> {
        let limits = self.prepare(started);
        let decision = self.player.decide(&self.link, opening, &limits);
        self.clock.charge(started.elapsed());
        let stones: Vec<_> =
            opening.after(&decision)?.position().stones().iter().map(|stone| stone.point).collect();
        self.set_board(self.board()?.emptied().after(&stones)?);
        Ok(decision)
    }

    fn announce_stones(
        &self,
        dialogue: &str,
        first_number: usize,
        decision: &[Action],
    ) -> Result<(), Refusal> {
        let axes = self.board()?.axes;
        for ([a, b], number) in points(decision).into_iter().map(|point| axes.pair(point)).zip(first_number..)
        {
            self.message(format_args!("{dialogue} MOVE{number} {a} {b}"));
        }
        Ok(())
    }
}

/// The GUI lets its user offer mirror images, and would wait for ever after a refusal.
fn distinct_offers(opening: &Opening, points: &[Point]) -> Vec<Action> {
    let is_new = |&(index, &point): &(usize, &Point)| {
        opening.position().images(point).all(|image| !points[..index].contains(&image))
    };
    points.iter().enumerate().filter(is_new).map(|(_, &point)| Action::Offer(point)).collect()
}

fn takes_black(opening: &Opening, decision: &[Action]) -> bool {
    (opening.colour() == Colour::Black) == (decision == [Action::Stay])
}

fn points(actions: &[Action]) -> Vec<Point> {
    actions.iter().filter_map(|action| action.point()).collect()
}

fn yes_or_no(is_yes: bool) -> &'static str {
    if is_yes { "YES" } else { "NO" }
}

fn no_choice() -> Refusal {
    Refusal::error("a side is chosen with three or five stones on the board")
}
