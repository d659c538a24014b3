//! `--html`: the tables, and a board that replays each game.

use std::path::Path;

use anyhow::Context;

use super::ledger::Ledger;
use super::table;
use crate::record::picture::Page;
use crate::store::replace_file;

pub fn write(ledger: &Ledger, path: &Path) -> anyhow::Result<()> {
    let mut page = Page::new(&table::title(ledger));
    for rows in table::tables(ledger) {
        page.add_table(&rows[0], &rows[1..]);
    }
    for note in table::notes(ledger) {
        page.add_text(&note);
    }
    for game in ledger.games() {
        page.add_game(&game.record(&ledger.settings, &ledger.names)?);
    }
    replace_file(path, page.html()).with_context(|| format!("cannot write {}", path.display()))
}
