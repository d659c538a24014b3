//! Dialogues with the real engine, as its clients hold them.

mod client;
mod examples;
mod gomocup;
mod input;
mod uci;
mod yixin;
