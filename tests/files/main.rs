//! No command destroys a file or is kept busy by the wrong one, and `play` loses no game.

#[path = "../common/mod.rs"]
mod common;
mod outputs;
mod play;
mod saving;
mod wrong_files;

use common::Folder;

/// Two games, the first with a comment in a variation.
const GAMES: &str =
    "(;GM[4]SZ[15];B[hh];W[ig];B[ji](;W[gg])(;W[jj]C[aside]))\n(;GM[4]SZ[15]PB[Second];B[cc];W[dd];B[ee])\n";

/// The moves of each game in a file.
fn main_lines(folder: &Folder, name: &str) -> Vec<String> {
    let moves = |game: &serde_json::Value| {
        game["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
    };
    folder.json_lines(&format!("show {name}")).iter().map(moves).collect()
}
