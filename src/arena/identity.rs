//! Starts each engine once before the match: does it run, does it take its settings, and what is it?

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::launch::Launch;
use super::log::ProtocolLog;
use super::played_game::Failure;
use super::player::{About, Player};
use super::program;
use super::slot::EngineSlot;
use super::{EngineConfig, MatchError, MatchSettings, RunOptions};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineIdentity {
    /// No other engine in the match has it.
    pub name: String,
    /// What the engine says of itself.
    #[serde(default)]
    pub about: Option<About>,
    /// The CRC-32 of its program, which shows if that is rebuilt in the middle of a match.
    checksum: Option<u32>,
    /// Likewise for each file that an argument or an option names, such as a script or weights.
    #[serde(default)]
    file_checksums: BTreeMap<String, u32>,
}

impl EngineIdentity {
    pub fn is_fivefold(&self) -> bool {
        self.about.as_ref().is_some_and(About::is_fivefold)
    }

    pub fn version(&self) -> Option<String> {
        let about =
            self.about.iter().flat_map(|about| [Some(about.name.clone()), about.version.clone()]).flatten();
        let words: Vec<_> = about.chain(self.build().map(|build| format!("(build {build:08x})"))).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    /// The CRC-32 of the program, carried on over the checksums of its files. So it tells two scripts apart although
    /// one interpreter runs both.
    fn build(&self) -> Option<u32> {
        let mut crc = crc32fast::Hasher::new_with_initial(self.checksum?);
        self.file_checksums.values().for_each(|checksum| crc.update(&checksum.to_le_bytes()));
        Some(crc.finalize())
    }

    /// A file that both have read, and found different.
    pub fn changed_file<'a>(&'a self, other: &Self, config: &'a EngineConfig) -> Option<&'a str> {
        if self.checksum.zip(other.checksum).is_some_and(|(own, others)| own != others) {
            return Some(&config.command[0]);
        }
        let differs = |file, own| other.file_checksums.get(file).is_some_and(|others| others != own);
        self.file_checksums.iter().find(|&(file, own)| differs(file, own)).map(|(file, _)| file.as_str())
    }
}

/// Each engine's identity, and what it complained of as it started.
pub fn identify(
    settings: &MatchSettings,
    options: &RunOptions,
) -> Result<(Vec<EngineIdentity>, Vec<Vec<String>>), MatchError> {
    let (mut identities, mut complaints) = (Vec::new(), Vec::new());
    for (engine, config) in settings.engines.iter().enumerate() {
        let launch = Launch::new(settings, options, engine, ProtocolLog::default().writer(engine, ""));
        let mut slot = EngineSlot::new(launch);
        let about =
            slot.new_game(settings.seed).and_then(|()| slot.about()).map_err(|failure| match failure {
                Failure::Forfeit(cause, detail) => MatchError::cannot_start(config, cause, &detail),
                Failure::Abandoned => MatchError::Stopped,
                Failure::Fatal(error) => error,
            })?;
        complaints.push(slot.take_complaints().1);
        let name = config.name.clone().or_else(|| Some(about.as_ref()?.name.clone()));
        let checksum = |(word, path): (&str, PathBuf)| Some((word.to_owned(), program::checksum(&path)?));
        identities.push(EngineIdentity {
            name: name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| program_name(config)),
            about,
            checksum: program::locate(config).and_then(|path| program::checksum(&path)),
            file_checksums: program::named_files(config).filter_map(checksum).collect(),
        });
    }
    let names =
        tell_apart(identities.iter().map(|identity| identity.name.clone()).collect(), &settings.engines);
    identities.iter_mut().zip(names).for_each(|(identity, name)| identity.name = name);
    Ok((identities, complaints))
}

/// The first engines get the names under which they have played, and the rest give way to those.
pub fn keep_names(earlier: &[EngineIdentity], identities: &mut [EngineIdentity]) {
    for engine in 0..identities.len() {
        let mut name = earlier.get(engine).unwrap_or(&identities[engine]).name.clone();
        while identities[..engine].iter().any(|other| other.name == name) {
            name += &format!(" #{}", engine + 1);
        }
        identities[engine].name = name;
    }
}

fn program_name(config: &EngineConfig) -> String {
    let file = Path::new(&config.command[0]).file_name().unwrap_or_default().to_string_lossy();
    file.strip_suffix(".exe").unwrap_or(&file).to_owned()
}

/// Engines that share a name go by their programs' names, as `new` and `old` would, and failing that are numbered.
fn tell_apart(mut names: Vec<String>, configs: &[EngineConfig]) -> Vec<String> {
    let is_shared =
        |names: &[String], engine| names.iter().filter(|&name| name == &names[engine]).count() > 1;
    let programs: Vec<_> = configs.iter().map(program_name).collect();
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
