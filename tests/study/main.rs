//! Studies, through their commands and the library.

#[path = "../common/mod.rs"]
mod common;
mod damage;
mod exchange;
mod growth;
mod merging;
mod queries;

use common::Folder;
use serde_json::Value;

/// `my.study` has two games that transpose, and a library.
fn studied() -> Folder {
    let folder = Folder::for_subcommand("study").with_fixture("study/games.sgf");
    folder.run("import my.study games.sgf");
    folder
}

fn show(folder: &Folder, study: &str, position: &str) -> Value {
    folder.json(&format!("show {study} {position} --rule renju"))
}

/// One field of each move.
fn column(page: &Value, field: &str) -> Value {
    page["moves"].as_array().unwrap().iter().map(|known| known[field].clone()).collect()
}
