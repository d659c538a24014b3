//! Why a request is not carried out.

use std::error::Error;
use std::str::FromStr;

use crate::quoting::excerpt;

/// It displays as the line that the client gets.
#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
pub enum Refusal {
    /// No such command exists.
    #[strum(to_string = "UNKNOWN {0}")]
    Unknown(String),
    /// The command is known, but cannot be done.
    #[strum(to_string = "ERROR {0}")]
    Error(String),
}

impl Refusal {
    pub fn unknown(command: &str) -> Self {
        Self::Unknown(format!("'{}' is not a command", excerpt(command)))
    }

    pub fn error(reason: impl Into<String>) -> Self {
        Self::Error(reason.into())
    }

    pub fn full_board() -> Self {
        Self::error("the board is full")
    }

    /// `text` was found where `wanted` should be.
    pub fn expected(wanted: &str, text: &str) -> Self {
        Self::Error(format!("expected {wanted}, not '{}'", excerpt(text)))
    }

    /// Puts the name of a setting first, which is how a match runner knows that the setting was refused.
    pub fn of_setting(self, command: &str, name: &str) -> Self {
        Self::Error(format!("{command} {name}: {}", self.reason()))
    }

    pub fn reason(&self) -> &str {
        let (Self::Unknown(reason) | Self::Error(reason)) = self;
        reason
    }
}

impl<E: Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::Error(error.to_string())
    }
}

pub fn number<N: FromStr>(text: &str) -> Result<N, Refusal> {
    text.trim().parse().map_err(|_| Refusal::expected("a whole number in range", text))
}

pub fn switch(text: &str) -> Result<bool, Refusal> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "on" => Ok(true),
        "0" | "false" | "off" => Ok(false),
        _ => Err(Refusal::expected("1, 0, true or false", text)),
    }
}
