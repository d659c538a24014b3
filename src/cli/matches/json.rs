//! The lines of `--json`. A figure that is unknown or infinite is `null`.

use serde_json::{Value, json};

use super::ledger::Ledger;
use crate::arena::{Estimate, Game, Tally};

pub fn game(game: &Game, ledger: &Ledger) -> Value {
    json!({
        "game": game.number,
        "black": ledger.names[game.black],
        "white": ledger.names[game.white],
        "winner": game.winner.map(|engine| &ledger.names[engine]),
        "ending": game.ending,
        "reason": game.reason,
        "moves": ledger.settings.size.names(&game.moves.0),
    })
}

pub fn result(ledger: &Ledger) -> Value {
    let Ledger { settings, names, standings, .. } = ledger;
    let engines =
        names.iter().zip(standings.tallies()).zip(standings.estimates()).map(|((name, tally), estimate)| {
            let mut engine = results(tally, estimate);
            engine["name"] = json!(name);
            engine["forfeits"] = json!(tally.forfeits);
            engine["fouls"] = json!(tally.fouls);
            engine["ms_per_move"] = json!(tally.time_per_move().map(|time| time.as_secs_f64() * 1000.0));
            engine
        });
    let pairings = standings.pairings().iter().map(|pairing| {
        let mut value = results(&pairing.tally, pairing.pairs.estimate());
        value["engines"] = json!(pairing.engines.map(|engine| &names[engine]));
        value["pairs"] = json!(pairing.pairs);
        value
    });
    let sprt = settings.sprt.map(|sprt| {
        let mut value = json!(sprt);
        value["llr"] = json!(sprt.llr(standings.pairings()[0].pairs));
        value["bounds"] = json!(sprt.bounds());
        value["accepted"] = json!(ledger.accepted());
        value
    });
    json!({
        "games": standings.games(),
        "engines": engines.collect::<Value>(),
        "pairings": pairings.collect::<Value>(),
        "sprt": sprt,
    })
}

fn results(tally: &Tally, estimate: Option<Estimate>) -> Value {
    json!({
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "score": tally.score(),
        "elo": estimate.map(|estimate| estimate.elo),
        "elo_interval": estimate.and_then(|estimate| estimate.interval),
        "los": estimate.and_then(|estimate| estimate.los),
    })
}
