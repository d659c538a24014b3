//! Dialogues with the real engine, as its clients hold them.

mod client;
mod examples;
mod gomocup;
mod input;
mod new_game;
mod uci;
mod yixin;
