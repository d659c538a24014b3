//! What the tests share.

use std::fs;
use std::io::Write;

use fivefold::grid::Size;
use fivefold::record::{Format, Game, GameFile, Record};
use flate2::Compression;
use flate2::write::GzEncoder;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub use crate::common::{Folder, assert_holds};

/// Each holds the main line h8 i9 j7.
pub const FIXTURES: [&str; 10] = [
    "game.sgf",
    "game.psq",
    "game.lib",
    "game.txt",
    "game.pos",
    "binary.pos",
    "game.sav",
    "game.rif",
    "playok.txt",
    "c5.txt",
];

pub type Random = Xoshiro256PlusPlus;

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn fixture(name: &str) -> Vec<u8> {
    fs::read(crate::common::fixture("records").join(name)).unwrap()
}

/// The games of a file that has no doubts about itself.
pub fn games(bytes: impl Into<Vec<u8>>) -> Vec<Game> {
    let file = GameFile::from_bytes(bytes.into()).unwrap();
    assert_eq!(file.warnings(), []);
    file.games(Size::default()).map(Result::unwrap).collect()
}

/// The one game of a faultless file.
pub fn clean(bytes: impl Into<Vec<u8>>) -> Record {
    let [game] = <[Game; 1]>::try_from(games(bytes)).unwrap();
    assert_eq!(game.warnings, []);
    game.record
}

pub fn main_line(record: &Record) -> String {
    record.moves().map(|(stone, _)| record.size().name(stone.point)).collect()
}

/// Why a file, or its first game, is refused.
#[track_caller]
pub fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    let first_game = |file: GameFile| file.games(Size::default()).next().unwrap();
    GameFile::from_bytes(bytes.into()).and_then(first_game).unwrap_err().to_string()
}

/// The SGF of a record on 15x15, from just after its size.
pub fn sgf_body(record: &Record) -> String {
    let text = Format::Sgf.write(record).text.replace('\n', "");
    text.split_once("SZ[15]").unwrap().1.to_owned()
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn players(record: &Record) -> [&str; 2] {
    record.players.0.each_ref().map(|name| name.as_deref().unwrap_or("?"))
}
