//! The folder of a split command, which every node can reach. It belongs to one command for good.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{ClusterError, SlurmRequest, quote_all};
use crate::report::Report;
use crate::store::{Shard, replace_file, wait_for_lock};

pub const MOST_SHARDS: u32 = 100_000;
const VERSION: u32 = 1;
const MOST_PLAN_BYTES: u64 = 16 << 20;
const MOST_START_BYTES: u64 = 4096;

const PLAN_FILE: &str = "plan.json";
const LOCK_FILE: &str = ".lock";
const SHARDS_FOLDER: &str = "shards";
const LEASES_FOLDER: &str = "leases";
pub(super) const LOGS_FOLDER: &str = "logs";
const START_EXTENSION: &str = "start";
const TEXT_FILE: &str = "result.txt";
const JSON_FILE: &str = "result.json";

/// What is run, and how it is split.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The words after `fivefold`.
    pub command: Vec<String>,
    /// Where the command's relative paths start.
    pub directory: PathBuf,
    pub shards: u32,
    /// A checksum of what the command reads from files. No shard may run with another.
    pub inputs: u32,
    /// `None` until Slurm is used. It alone may change.
    pub slurm: Option<SlurmRequest>,
}

impl Plan {
    pub fn all_shards(&self) -> impl Iterator<Item = Shard> {
        (1..=self.shards).filter_map(|index| Shard::new(index, self.shards).ok())
    }

    /// The command as the user would type it.
    pub fn command_line(&self) -> String {
        format!("fivefold {}", quote_all(&self.command))
    }

    /// The first part in which two plans are for different work, as each has it.
    fn difference(&self, other: &Self) -> Option<(String, String)> {
        let parts = |plan: &Self| {
            let directory = format!("a run from {}", plan.directory.display());
            [plan.command_line(), format!("--shards {}", plan.shards), directory]
        };
        parts(self).into_iter().zip(parts(other)).find(|(ours, theirs)| ours != theirs)
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<P> {
    version: u32,
    #[serde(flatten)]
    plan: P,
}

pub struct Folder {
    path: PathBuf,
    plan: Plan,
}

impl Folder {
    /// What a folder keeps for itself.
    pub const ENTRIES: [&str; 6] = [PLAN_FILE, LOCK_FILE, SHARDS_FOLDER, LOGS_FOLDER, TEXT_FILE, JSON_FILE];

    pub fn open(path: &Path) -> Result<Self, ClusterError> {
        let plan = read_plan(path)?.ok_or_else(|| ClusterError::NoPlan(path.to_owned()))?;
        // Windows's canonical paths are of a kind that shells do not take.
        let full = if cfg!(windows) { path::absolute(path) } else { fs::canonicalize(path) };
        Ok(Self { path: full.map_err(|source| ClusterError::Read { path: path.to_owned(), source })?, plan })
    }

    /// Makes the folder of `plan`, unless it is there already. Any other plan's is refused and left untouched.
    pub fn create(path: &Path, plan: &Plan) -> Result<Self, ClusterError> {
        as_text(&plan.directory)?;
        fs::create_dir_all(path).map_err(cannot_write(path))?;
        let _lock = lock(path)?;
        match read_plan(path)? {
            Some(found) => {
                if let Some((found, wanted)) = found.difference(plan) {
                    return Err(ClusterError::OtherPlan { path: path.to_owned(), found, wanted });
                }
            }
            None => {
                let ours = [SHARDS_FOLDER, TEXT_FILE, JSON_FILE].map(|name| path.join(name));
                if let Some(other) = ours.into_iter().find(|file| file.exists()) {
                    return Err(ClusterError::InTheWay(other));
                }
                write_plan(path, plan)?;
            }
        }
        Self::open(path)
    }

    /// The full path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Waits until no other process is submitting from this folder, and keeps them out until the file is dropped.
    pub fn lock(&self) -> Result<File, ClusterError> {
        lock(&self.path)
    }

    /// Keeps `request` for later submissions, and makes the folder for the logs, which Slurm would not.
    pub fn prepare_for_slurm(&mut self, request: SlurmRequest) -> Result<(), ClusterError> {
        let logs = self.path.join(LOGS_FOLDER);
        fs::create_dir_all(&logs).map_err(cannot_write(&logs))?;
        self.plan.slurm = Some(request);
        write_plan(&self.path, &self.plan)
    }

    /// Where a shard keeps its work.
    pub fn part(&self, shard: Shard, extension: &str) -> PathBuf {
        self.path.join(SHARDS_FOLDER).join(shard.index().to_string()).with_extension(extension)
    }

    /// The folder in which `part` lies.
    pub fn of_part(part: &Path) -> Result<Self, ClusterError> {
        Self::open(part.ancestors().nth(2).unwrap_or(part))
    }

    pub(super) fn leases(&self) -> PathBuf {
        self.path.join(SHARDS_FOLDER).join(LEASES_FOLDER)
    }

    /// The folders that hold the pairs of an SPRT or a tuning run. That of the merge comes first: what it has counted
    /// stands, and it may hold the start of the run from one machine.
    pub(super) fn pair_folders(&self, merged: PathBuf) -> Vec<PathBuf> {
        [merged].into_iter().chain(self.plan.all_shards().map(|shard| self.part(shard, ""))).collect()
    }

    pub fn prepare_for_parts(&self) -> Result<(), ClusterError> {
        let shards = self.path.join(SHARDS_FOLDER);
        fs::create_dir_all(&shards).map_err(cannot_write(&shards))
    }

    /// Records that a run of `shard` starts now, with `done` units behind it. The file's own date is the time, so that
    /// it comes from the same clock as the date of the part.
    pub fn note_start(&self, shard: Shard, done: u64) -> Result<(), ClusterError> {
        let file = self.part(shard, START_EXTENSION);
        replace_file(&file, json!({ "version": VERSION, "done": done }).to_string())
            .map_err(cannot_write(&file))
    }

    /// When the latest run of `shard` started, and how many units were done before it.
    pub(super) fn start(&self, shard: Shard) -> Option<(SystemTime, u64)> {
        let file = File::open(self.part(shard, START_EXTENSION)).ok()?;
        let time = file.metadata().ok()?.modified().ok()?;
        let start: Value = serde_json::from_reader(BufReader::new(file.take(MOST_START_BYTES))).ok()?;
        Some((time, start["done"].as_u64().filter(|_| start["version"] == VERSION)?))
    }

    pub fn save_report(&self, report: &Report) -> Result<(), ClusterError> {
        [(TEXT_FILE, report.text.clone()), (JSON_FILE, report.json.to_string())].into_iter().try_for_each(
            |(name, text)| {
                let file = self.path.join(name);
                replace_file(&file, text + "\n").map_err(cannot_write(&file))
            },
        )
    }

    /// The result of a whole merge. If it cannot be read, merging again makes it anew.
    pub fn report(&self) -> Option<Report> {
        let read = |name| fs::read_to_string(self.path.join(name)).ok();
        let json = serde_json::from_str(&read(JSON_FILE)?).ok()?;
        Some(Report::new(read(TEXT_FILE)?.trim_end().to_owned(), json))
    }

    /// The last part of the path, fit to name a job.
    pub(super) fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        name.chars()
            .take(32)
            .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' })
            .collect()
    }

    /// What the names of this folder's jobs end in.
    pub(super) fn tag(&self) -> String {
        format!("-{:08x}", crc32fast::hash(self.path.as_os_str().as_encoded_bytes()))
    }
}

/// A missing folder must not fail a merge that has waited for days.
pub fn make_folder_for(file: &Path) -> Result<(), ClusterError> {
    file.parent().map_or(Ok(()), fs::create_dir_all).map_err(cannot_write(file))
}

pub(super) fn as_text(path: &Path) -> Result<&str, ClusterError> {
    path.to_str().ok_or_else(|| ClusterError::NotUnicode(path.to_owned()))
}

fn read_plan(folder: &Path) -> Result<Option<Plan>, ClusterError> {
    let (path, mut bytes) = (folder.join(PLAN_FILE), Vec::new());
    match File::open(&path).and_then(|file| file.take(MOST_PLAN_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(_) => decode_plan(&bytes).map(Some).map_err(|detail| ClusterError::BadPlan { path, detail }),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(source) => Err(ClusterError::Read { path, source }),
    }
}

fn decode_plan(bytes: &[u8]) -> Result<Plan, String> {
    if bytes.len() as u64 > MOST_PLAN_BYTES {
        return Err(format!("a plan has at most {} MiB", MOST_PLAN_BYTES >> 20));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let malformed = |error: serde_json::Error| error.to_string();
    let Versioned::<Value> { version, plan } = serde_json::from_slice(bytes).map_err(malformed)?;
    if version > VERSION {
        return Err(format!("it has version {version}, which needs a newer Fivefold"));
    }
    match serde_json::from_value::<Plan>(plan).map_err(malformed)? {
        plan if (1..=MOST_SHARDS).contains(&plan.shards) => Ok(migrate(plan)),
        plan => Err(format!("it has {} shards, and a plan has from 1 to {MOST_SHARDS}", plan.shards)),
    }
}

/// A stored match may have `--swap2`, which stands for that opening rule with freestyle as the default rule.
fn migrate(mut plan: Plan) -> Plan {
    if let Some(index) = plan.command.iter().position(|word| word == "--swap2") {
        let has_rule = plan.command.iter().any(|word| word == "--rule" || word.starts_with("--rule="));
        let rule = (!has_rule).then_some(["--rule", "freestyle"]).into_iter().flatten();
        plan.command
            .splice(index..=index, ["--opening-rule", "swap2"].into_iter().chain(rule).map(String::from));
    }
    plan
}

fn write_plan(folder: &Path, plan: &Plan) -> Result<(), ClusterError> {
    let path = folder.join(PLAN_FILE);
    let text = serde_json::to_string_pretty(&Versioned { version: VERSION, plan }).map_err(io::Error::from);
    text.and_then(|text| replace_file(&path, text + "\n")).map_err(cannot_write(&path))
}

fn lock(folder: &Path) -> Result<File, ClusterError> {
    let path = folder.join(LOCK_FILE);
    wait_for_lock(&path).map_err(cannot_write(&path))
}

pub(super) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> ClusterError {
    move |source| ClusterError::Write { path: path.to_owned(), source }
}
