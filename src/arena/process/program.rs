//! Finds the program that an engine's command line names.

use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use crate::arena::Entrant;

pub fn command(entrant: &Entrant) -> io::Result<Command> {
    let dir = working_folder(entrant);
    if !dir.is_dir() {
        return Err(io::Error::new(ErrorKind::NotFound, format!("there is no folder {}", dir.display())));
    }
    // Systems disagree on which folder a relative path would start from.
    let program = find(entrant).map_or(Ok(PathBuf::from(&entrant.command[0])), path::absolute)?;
    let mut command = Command::new(program);
    command.args(&entrant.command[1..]).current_dir(dir);
    Ok(command)
}

/// The CRC-32 of the program, unless it is left to the `PATH` or cannot be read.
pub fn checksum(entrant: &Entrant) -> Option<u32> {
    let mut file = BufReader::new(File::open(find(entrant)?).ok()?);
    let mut crc = crc32fast::Hasher::new();
    while let chunk @ [_, ..] = file.fill_buf().ok()? {
        let length = chunk.len();
        crc.update(chunk);
        file.consume(length);
    }
    Some(crc.finalize())
}

/// Looks from here, and then from the engine's working folder. On Windows the name may lack its `.exe`.
fn find(entrant: &Entrant) -> Option<PathBuf> {
    let names = [EXE_SUFFIX, ""].map(|suffix| format!("{}{suffix}", entrant.command[0]));
    let folders = [Path::new(""), working_folder(entrant)].into_iter();
    folders.flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|path| path.is_file())
}

fn working_folder(entrant: &Entrant) -> &Path {
    entrant.dir.as_deref().unwrap_or(Path::new("."))
}
