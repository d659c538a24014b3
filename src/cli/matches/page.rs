//! `--html`: the tables, and a board that replays each game.

use super::{conditions, table};
use crate::arena::Match;
use crate::record::picture::Page;

pub fn html(contest: &Match) -> String {
    let mut page = Page::new(&table::title(contest));
    for rows in table::tables(contest) {
        page.add_table(&rows[0], &rows[1..]);
    }
    for note in [conditions::lines(contest), table::notes(contest), table::forfeits(contest)].concat() {
        page.add_text(&note);
    }
    for game in contest.games() {
        page.add_game(&contest.record(game));
    }
    page.html()
}
