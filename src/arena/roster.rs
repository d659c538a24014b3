//! Meets each engine before the match: does it run, and what is it called?

use std::path::Path;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::game::Failure;
use super::player::Player;
use super::process::{self, Transcript};
use super::seat::Seat;
use super::{ArenaError, Entrant, Protocol, Settings};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// No other engine in the match has it.
    pub name: String,
    /// The CRC-32 of its program, which shows if that is rebuilt in the middle of a match.
    pub checksum: Option<u32>,
}

/// Starts and ends each engine once. One that runs but does not get ready is reported to `warn`, and stays in the match.
pub fn introduce(
    settings: &Settings,
    stop: &AtomicBool,
    mut warn: impl FnMut(String),
) -> Result<Vec<Identity>, ArenaError> {
    let mut names = Vec::new();
    for (engine, entrant) in settings.engines.iter().enumerate() {
        let mut seat = Seat::new(entrant, settings, Transcript::default().channel(engine, ""), stop);
        let is_ready = match seat.new_game(settings.seed) {
            Ok(()) => true,
            Err(Failure::Forfeit(cause, detail)) => {
                warn(format!("{} did not get ready ({cause}: {detail})", entrant.command.join(" ")));
                false
            }
            Err(Failure::Abandoned) => false,
            Err(Failure::Fatal(error)) => return Err(error),
        };
        let name = entrant.name.clone().or_else(|| is_ready.then(|| seat.name()).flatten());
        names.push(name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| program_name(entrant)));
    }
    let identity = |(name, entrant): (String, &Entrant)| {
        let checksum = (entrant.protocol != Protocol::BuiltIn).then(|| process::checksum(entrant)).flatten();
        Identity { name, checksum }
    };
    Ok(tell_apart(names, &settings.engines).into_iter().zip(&settings.engines).map(identity).collect())
}

fn program_name(entrant: &Entrant) -> String {
    let file = Path::new(&entrant.command[0]).file_name().unwrap_or_default().to_string_lossy();
    file.strip_suffix(".exe").unwrap_or(&file).to_owned()
}

/// Engines that share a name go by their programs' names, as `new` and `old` would, and failing that are numbered.
fn tell_apart(mut names: Vec<String>, entrants: &[Entrant]) -> Vec<String> {
    let is_shared =
        |names: &[String], engine| names.iter().filter(|&name| name == &names[engine]).count() > 1;
    let programs: Vec<_> = entrants.iter().map(program_name).collect();
    while (0..names.len()).any(|engine| is_shared(&names, engine)) {
        let rename = |engine: usize| match &names[engine] {
            name if !is_shared(&names, engine) => name.clone(),
            name if is_shared(&programs, engine) || names.contains(&programs[engine]) => {
                format!("{name} #{}", engine + 1)
            }
            _ => programs[engine].clone(),
        };
        names = (0..names.len()).map(rename).collect();
    }
    names
}
