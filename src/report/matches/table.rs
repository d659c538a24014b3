//! The results in words and columns.

use std::cmp::Ordering;
use std::iter;

use super::conditions;
use crate::arena::{EloEstimate, EloScale, Ending, Hypothesis, Match, PlayedGame, SprtStatus, Tally};
use crate::game::{Colour, Outcome};
use crate::report::figures::{
    self, RESULT_HEADINGS, Rows, UNKNOWN, cross_table, range, result_cells, signed,
};
use crate::report::table::{NAME_THEN_FIGURES, columns};

/// The page and the JSON list them all.
const MOST_FORFEITS_PRINTED: usize = 10;

pub fn game_line(game: &PlayedGame, names: &[String]) -> String {
    let result = match game.outcome() {
        Outcome::Win(Colour::Black) => "1-0",
        Outcome::Win(Colour::White) => "0-1",
        Outcome::Draw => "draw",
    };
    format!(
        "Game {}: {} vs {}, {result} ({})",
        game.number, names[game.black], names[game.white], game.reason
    )
}

/// The score between the engines of the `latest` game.
pub fn live_score(latest: &PlayedGame, contest: &Match) -> String {
    let pairing = contest.standings().pairing(latest.black, latest.white).expect("the engines have met");
    let [first, second] = pairing.engines.map(|engine| &contest.names()[engine]);
    let Tally { wins, draws, losses, .. } = pairing.tally;
    let mut text = format!("{first} +{wins} ={draws} -{losses} {second}");
    if let Some(EloEstimate { elo, interval: Some(interval), .. }) = pairing.pairs.estimate() {
        text += &format!(", Elo {} ({})", signed(elo), range(interval));
    }
    if let Some(sprt) = contest.settings().sprt {
        text += &format!(", LLR {:.2}", sprt.llr(pairing.pairs));
    }
    text
}

pub fn text(contest: &Match) -> String {
    let tables = tables(contest).into_iter().map(|rows| columns(&rows, NAME_THEN_FIGURES));
    let mut forfeits = forfeits(contest);
    if forfeits.len() > MOST_FORFEITS_PRINTED {
        let more = forfeits.split_off(MOST_FORFEITS_PRINTED).len();
        forfeits.push(format!("and {more} more, which --json and --html list"));
    }
    let paragraphs = [conditions::lines(contest), forfeits, notes(contest)].map(|lines| lines.join("\n"));
    let parts = iter::once(title(contest)).chain(tables).chain(paragraphs);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

pub fn forfeits(contest: &Match) -> Vec<String> {
    contest.standings().forfeited_games().map(|game| game_line(game, contest.names())).collect()
}

pub fn title(contest: &Match) -> String {
    let (settings, standings) = (contest.settings(), contest.standings());
    // A test has no number of games to reach.
    let planned = if settings.sprt.is_some() { 0 } else { standings.scheduled_games() };
    figures::title(standings.games(), planned, settings.rule.name(), settings.size)
}

/// The results, and a cross table if there are more than two engines. Those are listed from the strongest down.
pub fn tables(contest: &Match) -> Vec<Rows> {
    let estimates = contest.standings().estimates();
    let mut order: Vec<_> = (0..estimates.len()).collect();
    if order.len() == 2 {
        return vec![results(contest, &order, &estimates)];
    }
    let elo = |engine: usize| estimates[engine].map(|estimate| estimate.elo);
    order.sort_by(|&a, &b| elo(b).partial_cmp(&elo(a)).unwrap_or(Ordering::Equal));
    vec![results(contest, &order, &estimates), head_to_head(contest, &order)]
}

fn results(contest: &Match, order: &[usize], estimates: &[Option<EloEstimate>]) -> Rows {
    let row = |&engine: &usize| {
        let tally = &contest.standings().tallies()[engine];
        let mut cells = result_cells(&contest.names()[engine], tally.results(), estimates[engine]);
        cells.push(tally.forfeits.values().sum::<u64>().to_string());
        cells.push(
            tally
                .time_per_move()
                .map_or(UNKNOWN.into(), |time| format!("{:.2}", time.as_secs_f64() * 1000.0)),
        );
        cells
    };
    let headings = RESULT_HEADINGS.into_iter().chain(["Forfeits", "ms/move"]).map(String::from).collect();
    iter::once(headings).chain(order.iter().map(row)).collect()
}

fn head_to_head(contest: &Match, order: &[usize]) -> Rows {
    let names: Vec<_> = order.iter().map(|&engine| contest.names()[engine].as_str()).collect();
    cross_table(&names, |row, column| {
        let pairing = contest.standings().pairing(order[row], order[column])?;
        let [wins, draws, losses] = pairing.tally.results();
        Some(if pairing.engines[0] == order[row] { [wins, draws, losses] } else { [losses, draws, wins] })
    })
}

/// The lines under the tables.
pub fn notes(contest: &Match) -> Vec<String> {
    let (names, standings) = (contest.names(), contest.standings());
    let mut notes = vec![match standings.pairings() {
        [only] => format!("Pairs in which {} scored 0, 0.5, 1, 1.5 and 2: {:?}", names[0], only.pairs.0),
        _ => "Ratings average 0. LOS is the likelihood of superiority over the next engine.".into(),
    }];
    for (name, tally) in names.iter().zip(standings.tallies()) {
        let causes: Vec<_> =
            tally.forfeits.iter().map(|(cause, count)| format!("{count} by {cause}")).collect();
        notes.extend((!causes.is_empty()).then(|| format!("{name} forfeited {}", causes.join(", "))));
        notes.extend((tally.fouls > 0).then(|| format!("{name} lost {} by a forbidden move", tally.fouls)));
        notes.extend(
            (tally.late_moves > 0)
                .then(|| format!("{name} needed the tolerance for {} of its moves", tally.late_moves)),
        );
        notes.extend(match tally.complaints {
            0 => None,
            1 => Some(format!("{name} printed 1 error or warning")),
            count => Some(format!("{name} printed {count} errors or warnings")),
        });
    }
    let adjudicated = [
        (Ending::Resignation, "resignation"),
        (Ending::AgreedDraw, "agreed draw"),
        (Ending::ProvedWin, "proof"),
    ]
    .map(|(ending, name)| {
        standings.adjudicated_games().get(&ending).map(|count| format!("{count} by {name}"))
    });
    let adjudicated: Vec<_> = adjudicated.into_iter().flatten().collect();
    notes.extend((!adjudicated.is_empty()).then(|| format!("Games ended early: {}", adjudicated.join(", "))));
    notes.extend(contest.settings().sprt.map(|sprt| {
        let verdict = match contest.sprt_status() {
            Some(SprtStatus::Accepted(Hypothesis::H1)) => "H1 accepted (passed)",
            Some(SprtStatus::Accepted(Hypothesis::H0)) => "H0 accepted (failed)",
            Some(SprtStatus::DecidedByForfeits) => "no verdict (decided by forfeits)",
            Some(SprtStatus::Undecided) | None => "undecided",
        };
        let unit = if sprt.scale == EloScale::Normalised { "normalised Elo" } else { "Elo" };
        let ([lower, upper], llr) = (sprt.bounds(), sprt.llr(standings.pairings()[0].pairs));
        format!(
            "SPRT of {} against {} {unit}: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}",
            sprt.elo0, sprt.elo1
        )
    }));
    notes
}
