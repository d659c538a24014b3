//! Finds the program and the other files that an engine's configuration names.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use super::{EngineConfig, Protocol};

impl EngineConfig {
    /// Its program, and each file that an argument or an option names.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        locate(self).into_iter().chain(named_files(self).map(|(_, path)| path))
    }
}

pub fn command(config: &EngineConfig) -> io::Result<Command> {
    let dir = working_folder(config);
    if !dir.is_dir() {
        return Err(io::Error::new(ErrorKind::NotFound, format!("there is no folder {}", dir.display())));
    }
    // Systems disagree on which folder a relative path would start from.
    let program = find(config).map_or(Ok(PathBuf::from(&config.command[0])), path::absolute)?;
    let mut command = Command::new(program);
    command.args(&config.command[1..]).current_dir(dir);
    Ok(command)
}

/// The program's file, wherever it is.
pub fn locate(config: &EngineConfig) -> Option<PathBuf> {
    let on_path = || find_in(env::split_paths(&env::var_os("PATH")?), config);
    (config.protocol != Protocol::BuiltIn).then(|| find(config).or_else(on_path)).flatten()
}

/// Each argument or option's value that names a file, with that file. `--key=FILE` counts too.
pub fn named_files(config: &EngineConfig) -> impl Iterator<Item = (&str, PathBuf)> {
    let arguments = config.command.iter().skip(1);
    let words =
        arguments.flat_map(|word| [Some(word.as_str()), word.split_once('=').map(|(_, value)| value)]);
    let words = words.flatten().chain(config.options.iter().map(|(_, value)| value.as_str()));
    let folder = config.dir.as_deref().unwrap_or(Path::new(""));
    words.map(|word| (word, folder.join(word))).filter(|(_, path)| path.is_file())
}

/// The CRC-32 of a file, unless it cannot be read.
pub fn checksum(path: &Path) -> Option<u32> {
    let mut file = BufReader::new(File::open(path).ok()?);
    let mut crc = crc32fast::Hasher::new();
    while let chunk @ [_, ..] = file.fill_buf().ok()? {
        let length = chunk.len();
        crc.update(chunk);
        file.consume(length);
    }
    Some(crc.finalize())
}

/// Looks from here, and then from the engine's working folder.
fn find(config: &EngineConfig) -> Option<PathBuf> {
    find_in([PathBuf::new(), working_folder(config).into()].into_iter(), config)
}

/// On Windows the name may lack its `.exe`.
fn find_in(folders: impl Iterator<Item = PathBuf>, config: &EngineConfig) -> Option<PathBuf> {
    let program = config.command.first()?;
    let names = [EXE_SUFFIX, ""].map(|suffix| format!("{program}{suffix}"));
    folders.flat_map(|folder| names.each_ref().map(|name| folder.join(name))).find(|path| path.is_file())
}

fn working_folder(config: &EngineConfig) -> &Path {
    config.dir.as_deref().unwrap_or(Path::new("."))
}
