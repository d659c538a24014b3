//! PGN: tags in brackets, then moves and a score.
//!
//! It comes in two kinds that give `1-0` opposite meanings. [PlayOK's records](super::playok) hold gomoku's moves, and
//! put Black's score first. Lists of results, written for chess's rating programs, put White's first.

use super::pgn_entry::{Entry, entries, tags};
use super::{playok, terms};
use crate::game::{Outcome, Rule};
use crate::grid::Size;
use crate::record::builder::Games;
use crate::record::text::Passage;
use crate::record::{Game, Problem};

/// What Gomocup's judge writes in place of each game's moves.
const JUDGES_MOVES: &str = "d4 d5";
/// Likewise for c-gomoku-cli, which adds the last move if a game's length is odd.
const C_GOMOKU_CLI_MOVES: [&str; 2] = ["d4 Nf6 c4 e6 Nf3 d5 Nc3 Bb4", "d4 Nf6 c4 e6 Nf3 d5 Nc3 Bb4 Bg5"];
/// The `Event` of our own lists goes on with the rule and the board.
const OWN_EVENT: &str = "Fivefold rating list,";

pub(super) fn starts(passage: Passage) -> bool {
    tags((passage.line, passage.first_line())).is_some()
}

pub(super) fn games(passage: Passage<'_>, size: Size) -> Games<'_> {
    let mut all_moves = entries(passage).map(|entry| entry.moves());
    let (first, mut others) = (all_moves.next().unwrap_or_default(), all_moves.peekable());
    let all_have_same_moves = others.peek().is_some() && others.all(|moves| moves == first);
    Box::new(entries(passage).map(move |entry| read(&entry, all_have_same_moves, size)))
}

fn read(entry: &Entry, all_have_same_moves: bool, size: Size) -> Result<Game, Problem> {
    if entry.tag("GameType").is_some() {
        return playok::read(entry, size);
    }
    let (moves, is_in_playoks_order) = (entry.moves(), entry.names_black_first());
    let is_placeholder = moves == JUDGES_MOVES
        || C_GOMOKU_CLI_MOVES.contains(&moves.as_str())
        || (all_have_same_moves && !is_in_playoks_order);
    if moves.is_empty() || is_placeholder {
        return Ok(read_result(entry, moves == JUDGES_MOVES, size));
    }
    // Chess has the same tags in another order, and moves such as e4.
    let game = playok::read(entry, size).ok().filter(|game| game.warnings.is_empty());
    let message = match game {
        Some(game) if is_in_playoks_order => return Ok(game),
        Some(_) => {
            "this PGN has moves but no GameType, so it may be chess: for gomoku add [GameType \"61,15\"]"
        }
        None => "this PGN has no GameType, and its moves are not gomoku's",
    };
    Err(Problem::on_line(entry.first_line(), message))
}

/// A game of which only the players and the result are known.
fn read_result(entry: &Entry, is_from_judge: bool, size: Size) -> Game {
    let own_event = entry.value("Event").and_then(|event| event.strip_prefix(OWN_EVENT)?.rsplit_once(' '));
    let mut builder = entry.builder(own_event.and_then(|(_, size)| size.parse().ok()).unwrap_or(size));
    let record = &mut builder.record;
    record.rule = own_event.and_then(|(rule, _)| rule.trim().parse::<Rule>().ok());
    let score = || entry.words().into_iter().find_map(terms::result);
    record.result = record.result.or_else(score).map(|result| match result {
        Outcome::Win(winner) => Outcome::Win(!winner),
        Outcome::Draw => Outcome::Draw,
    });
    // The judge numbers the engines anew in each tournament, as in `0#NAME`.
    for name in record.players.0.iter_mut().flatten().filter(|_| is_from_judge) {
        if let Some((_, bare)) = name.split_once('#').filter(|(number, _)| number.parse::<u32>().is_ok()) {
            *name = bare.to_owned();
        }
    }
    builder.finish()
}

/// A game's players and result, with no moves. The names are Black's and White's.
#[cfg(any(unix, windows))]
pub(crate) fn write_result(rule: Option<Rule>, size: Size, names: [&str; 2], result: Outcome) -> String {
    // Not every reader knows PGN's escapes.
    let [black, white] =
        names.map(|name| name.replace('"', "'").replace('\\', "/").replace(char::is_control, " "));
    let score = match result {
        Outcome::Win(winner) => ["0-1", "1-0"][winner as usize],
        Outcome::Draw => "1/2-1/2",
    };
    let event = format!("{OWN_EVENT} {} {size}", rule.map_or("no rule", Rule::name));
    format!(
        "[Event \"{event}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{score}\"]\n\n{score}\n\n"
    )
}
