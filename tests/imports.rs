//! A module imports only from those that `src/lib.rs` declares above it.

use std::fs;
use std::path::{Path, PathBuf};

fn source(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path)
}

fn modules() -> Vec<String> {
    let library = fs::read_to_string(source("lib.rs")).unwrap();
    let name = |line: &str| Some(line.trim_start_matches("pub ").strip_prefix("mod ")?.replace(';', ""));
    library.lines().filter_map(name).collect()
}

/// The files of the module at `path`, each with the number of `super`s that lead from it to the crate's root.
fn files(path: &Path, depth: usize) -> Vec<(PathBuf, usize)> {
    let own = [path.with_extension("rs"), path.join("mod.rs")].into_iter().filter(|file| file.is_file());
    let entries =
        fs::read_dir(path).into_iter().flatten().map(|entry| entry.unwrap().path().with_extension(""));
    let children = entries.filter(|child| !child.ends_with("mod")).flat_map(|child| files(&child, depth + 1));
    own.map(|file| (file, depth)).chain(children).collect()
}

/// The lines of `code` that reach one of the `later` modules. A group or glob at the root would hide one, so it counts.
fn upward_imports<'a>(code: &'a str, depth: usize, later: &[String]) -> Vec<&'a str> {
    let names_later = |path: &str| {
        let first = path.split(|c: char| !c.is_alphanumeric() && c != '_').next();
        later.iter().any(|module| Some(module.as_str()) == first)
    };
    let climb = "super::".repeat(depth);
    let is_upward = |line: &&str| {
        line.split("crate::").skip(1).any(|path| path.starts_with(['{', '*']) || names_later(path))
            || line.split(&climb).skip(1).any(|path| names_later(path.trim_start_matches("super::")))
    };
    code.lines().map(str::trim).filter(|line| !line.starts_with("//")).filter(is_upward).collect()
}

#[test]
fn imports_run_one_way() {
    let (modules, mut faults) = (modules(), Vec::new());
    assert_eq!(modules.last().unwrap(), "cli");
    for (index, module) in modules.iter().enumerate() {
        let files = files(&source(module), 1);
        assert!(!files.is_empty(), "{module} has no files");
        for (file, depth) in files {
            let code = fs::read_to_string(&file).unwrap();
            let lines = upward_imports(&code, depth, &modules[index + 1..]);
            faults.extend(lines.into_iter().map(|line| format!("{}: {line}", file.display())));
        }
    }
    assert!(
        faults.is_empty(),
        "these lines reach a module that lib.rs declares later:\n{}",
        faults.join("\n")
    );
}

#[test]
fn each_way_to_reach_a_later_module_is_seen() {
    let is_upward = |line| !upward_imports(line, 2, &["search".to_owned()]).is_empty();
    for line in [
        "use crate::search::Table;",
        "let table = crate::search::Table::new(crate::grid::CELLS);",
        "use crate::{grid, search};",
        "use super::super::search;",
    ] {
        assert!(is_upward(line), "{line}");
    }
    for line in ["use crate::grid::Size;", "use super::search::Prover;", "/// See [`crate::search`]."] {
        assert!(!is_upward(line), "{line}");
    }
}
