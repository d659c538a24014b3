//! The lines of `--json`. A figure that is unknown or infinite is `null`.

use serde_json::{Value, json};

use super::conditions;
use crate::arena::{Match, PlayedGame, SprtStatus};
use crate::report::figures::result_json;

pub fn game(game: &PlayedGame, contest: &Match) -> Value {
    json!({
        "game": game.number,
        "black": contest.names()[game.black],
        "white": contest.names()[game.white],
        "winner": game.winner.map(|engine| &contest.names()[engine]),
        "ending": game.ending,
        "reason": game.reason,
        "opening": game.opening,
        "moves": contest.settings().size.names(&game.moves),
    })
}

pub fn result(contest: &Match) -> Value {
    let (settings, names, standings) = (contest.settings(), contest.names(), contest.standings());
    let engines =
        names.iter().zip(standings.tallies()).zip(standings.estimates()).map(|((name, tally), estimate)| {
            let mut engine = result_json(tally.results(), estimate);
            engine["name"] = json!(name);
            engine["forfeits"] = json!(tally.forfeits);
            engine["fouls"] = json!(tally.fouls);
            engine["late_moves"] = json!(tally.late_moves);
            engine["complaints"] = json!(tally.complaints);
            engine["ms_per_move"] = json!(tally.time_per_move().map(|time| time.as_secs_f64() * 1000.0));
            engine
        });
    let pairings = standings.pairings().iter().map(|pairing| {
        let mut value = result_json(pairing.tally.results(), pairing.pairs.estimate());
        value["engines"] = json!(pairing.engines.map(|engine| &names[engine]));
        value["normalised_elo"] = json!(pairing.pairs.normalised_elo());
        value["pairs"] = json!(pairing.pairs);
        value
    });
    let sprt = settings.sprt.map(|sprt| {
        let mut value = json!(sprt);
        value["llr"] = json!(sprt.llr(standings.pairings()[0].pairs));
        value["bounds"] = json!(sprt.bounds());
        let status = contest.sprt_status();
        value["accepted"] =
            if let Some(SprtStatus::Accepted(hypothesis)) = status { json!(hypothesis) } else { Value::Null };
        value["decided_by_forfeits"] = json!(status == Some(SprtStatus::DecidedByForfeits));
        value
    });
    let forfeits = standings.forfeited_games().map(|game| {
        let engine = game.loser().map(|engine| &names[engine]);
        json!({ "game": game.number, "engine": engine, "cause": game.ending, "reason": game.reason })
    });
    json!({
        "games": standings.games(),
        "engines": engines.collect::<Value>(),
        "pairings": pairings.collect::<Value>(),
        "sprt": sprt,
        "forfeits": forfeits.collect::<Value>(),
        "adjudicated": standings.adjudicated_games(),
        "conditions": conditions::json(contest),
    })
}
