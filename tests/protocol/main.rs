//! Dialogues with the real engine, as its clients hold them.

mod client;
mod clock;
#[path = "../common/mod.rs"]
mod common;
mod conversation;
mod database;
mod examples;
mod games;
mod gomocup;
mod input;
#[cfg(target_os = "linux")]
mod memory;
mod new_game;
mod queries;
mod uci;
mod yixin;
