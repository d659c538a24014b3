//! `--html`: the tables, a plot of the result so far, and a board that replays each game.

use super::{conditions, table};
use crate::arena::Match;
use crate::record::picture::{Curve, Page, Plot};

const PLOTTED_POINTS: usize = 200;

pub fn html(contest: &Match) -> String {
    let mut page = Page::new(&table::title(contest));
    for rows in table::tables(contest) {
        page.add_table(&rows[0], &rows[1..]);
    }
    page.add_plot(&course(contest));
    for note in [conditions::lines(contest), table::notes(contest), table::forfeits(contest)].concat() {
        page.add_text(&note);
    }
    for game in contest.games() {
        page.add_game(&contest.record(game));
    }
    page.html()
}

/// The test's ratio, or the first engine's lead, or with more engines their ratings.
fn course(contest: &Match) -> Plot {
    let (names, sprt) = (contest.names(), contest.settings().sprt);
    let plotted = if names.len() == 2 { &names[..1] } else { names };
    let mut curves: Vec<_> =
        plotted.iter().map(|name| Curve { name: name.clone(), ..Curve::default() }).collect();
    for standings in contest.course(PLOTTED_POINTS) {
        let games = standings.games() as f64;
        if let Some(sprt) = sprt {
            curves[0].points.push([games, sprt.llr(standings.pairings()[0].pairs)]);
            continue;
        }
        for (curve, estimate) in curves.iter_mut().zip(standings.estimates()) {
            curve.points.extend(estimate.map(|estimate| [games, estimate.elo]));
            let interval = estimate.and_then(|estimate| estimate.interval).filter(|_| names.len() == 2);
            curve.band.extend(interval.map(|[low, high]| [games, low, high]));
        }
    }
    let (caption, levels) = match (sprt, plotted) {
        (Some(sprt), _) => ("The SPRT's log-likelihood ratio and its bounds".into(), sprt.bounds().to_vec()),
        (None, [first]) => (format!("The lead of {first} in Elo and its 95% interval"), vec![0.0]),
        (None, _) => ("Ratings".into(), vec![0.0]),
    };
    Plot { caption: caption + ", by games played", curves, levels }
}
