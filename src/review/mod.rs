//! Scoring a finished game.
