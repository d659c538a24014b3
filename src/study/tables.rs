//! The tables of a study.

use redb::TableDefinition;

/// The number of a position and all its mirror images.
pub type Key = u64;
/// The rule's Gomocup code, the width and the height.
pub type Board = (u8, u8, u8);

pub const VERSION: u32 = 1;
pub const VERSION_KEY: &str = "version";

pub const ABOUT: TableDefinition<&str, u32> = TableDefinition::new("fivefold study");
/// The numbers of notes and of games, by rule and size.
pub const SECTIONS: TableDefinition<Board, (u64, u64)> = TableDefinition::new("sections");
pub const NOTES: TableDefinition<Key, &[u8]> = TableDefinition::new("notes");
/// By their numbers.
pub const GAMES: TableDefinition<u32, &[u8]> = TableDefinition::new("games");
/// What tells each game from all others.
pub const GAME_HASHES: TableDefinition<u64, ()> = TableDefinition::new("game hashes");
/// The games through a position.
pub const VISITS: TableDefinition<Key, &[u8]> = TableDefinition::new("visits");
/// The games of a player, by the name in lower case.
pub const PLAYERS: TableDefinition<&str, &[u8]> = TableDefinition::new("players");
/// For each position, the hash of the database's note as it was last merged.
/// Only a study that follows a database has this table.
pub const FOLLOWED: TableDefinition<Key, u64> = TableDefinition::new("followed");
