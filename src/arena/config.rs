//! One engine in a match: how it is run, and under which limits.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::stored::as_text;
use super::{SettingsError, TimeControl};

/// One engine, and the limits under which it plays. The runner enforces time and memory, and trusts it with the rest.
///
/// ```
/// use fivefold::arena::EngineConfig;
///
/// let mut engine = EngineConfig::new(["python3", "my bot.py"]);
/// engine.name = Some("Bot".into());
/// engine.time_control = "60+0.5".parse()?;
/// engine.options.push(("style".into(), "bold".into()));
/// # Ok::<(), fivefold::arena::TimeControlError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EngineConfig {
    /// The program, then its arguments. No shell reads them.
    pub command: Vec<String>,
    /// What it speaks.
    pub protocol: Protocol,
    /// Without one, it goes by the name that it gives, or else by its program's.
    pub name: Option<String>,
    /// Its working folder, if that is not the current one.
    pub dir: Option<PathBuf>,
    /// At first 250 ms a move. Allow more with a limit on nodes or depth, so that the clock does not end the search.
    #[serde(with = "as_text", rename = "tc")]
    pub time_control: TimeControl,
    /// The most nodes for a move.
    pub nodes: Option<u64>,
    /// The greatest depth for a move.
    pub depth: Option<u32>,
    /// The most bytes that it and its child processes may use.
    pub memory: Option<u64>,
    /// How many threads it should use.
    pub threads: Option<u16>,
    /// Keys and values for `INFO` or `setoption`, which are sent after all other settings.
    pub options: Vec<(String, String)>,
    /// Under an opening rule, the referee makes its choices at random. That shows what its own are worth.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub opens_at_random: bool,
}

/// How the runner talks to an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Protocol {
    /// The protocol of Gomocup and Piskvork.
    Gomocup,
    /// Fivefold's dialect of UCI.
    Uci,
    /// None: the engine is [the random mover](EngineConfig::random), which runs in this process.
    BuiltIn,
}

impl EngineConfig {
    /// A Gomocup engine with this program and these arguments.
    pub fn new(command: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            command: command.into_iter().map(Into::into).collect(),
            protocol: Protocol::Gomocup,
            name: None,
            dir: None,
            time_control: TimeControl::per_move(Duration::from_millis(250)),
            nodes: None,
            depth: None,
            memory: None,
            threads: None,
            options: Vec::new(),
            opens_at_random: false,
        }
    }

    /// The baseline that plays any legal move, each as likely as the next.
    pub fn random() -> Self {
        Self { protocol: Protocol::BuiltIn, ..Self::new(["random"]) }
    }

    pub(super) fn command_line(&self) -> String {
        self.command.join(" ")
    }

    /// A line break in a value would turn the rest of it into a command.
    pub(super) fn check(&self, number: usize) -> Result<(), SettingsError> {
        let names = self.name.iter().chain(self.options.iter().map(|(key, _)| key));
        let mut texts = names.clone().chain(self.options.iter().map(|(_, value)| value));
        if self.command.is_empty() {
            Err(SettingsError::NoCommand(number))
        } else if names.clone().any(|name| name.trim().is_empty())
            || texts.any(|text| text.contains(char::is_control))
        {
            Err(SettingsError::NotOneLine(number))
        } else {
            Ok(())
        }
    }
}
