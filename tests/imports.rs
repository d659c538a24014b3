//! A module imports only from those that `src/lib.rs` declares above it, and the parts of a layered module do not
//! import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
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

/// For each part of a module, the other parts that it imports from.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// The modules whose parts, at every depth, are layers. In the others, types that work closely together know each other.
const LAYERED: &[&str] = &[
    "grid",
    "store",
    "puzzle",
    "game",
    "record",
    "threats",
    "study",
    "preparation",
    "play",
    "protocol",
    "arena/conformance",
    "arena/player",
    "arena/process",
    "report",
    "cli",
];
const ROOT: &str = "(root)";

fn identifier(text: &str) -> &str {
    text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// The code of a file, without its comments and unit tests.
fn product_code(file: &Path) -> String {
    let code = fs::read_to_string(file).unwrap();
    let lines = code.lines().take_while(|&line| line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// The names that come straight after `prefix`, alone or in a group.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let starts = code.match_indices(prefix).filter(|&(at, _)| !code[..at].ends_with(':'));
    let mut names = Vec::new();
    for path in starts.map(|(at, _)| &code[at + prefix.len()..]) {
        names.push(identifier(path));
        let mut depth = 0;
        for (at, mark) in path.char_indices() {
            depth += i32::from(mark == '{') - i32::from(mark == '}');
            match (depth, mark) {
                (0, _) => break,
                (1, '{' | ',') => names.push(identifier(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// The name that a line defines at the top level of its file.
fn defined_name(line: &str) -> Option<&str> {
    let keywords = ["fn", "struct", "enum", "trait", "type", "const", "static"];
    let mut words = line.split(' ').skip_while(|word| word.starts_with("pub") || word.ends_with(')'));
    let (keyword, name) = (words.next()?, words.find(|word| !keywords.contains(word))?);
    keywords.contains(&keyword).then(|| identifier(name))
}

/// A name that the module takes from one of its parts counts as that part. Its own code is the part [`ROOT`].
fn imports_between_parts(module: &Path) -> Graph {
    let root = files(&source(module), 0).first().map(|(file, _)| product_code(file)).unwrap_or_default();
    let declared = root.lines().filter_map(|line| line.strip_suffix(';')?.rsplit_once("mod "));
    let parts: Vec<&str> = declared.map(|(_, name)| name).filter(|name| !name.ends_with("tests")).collect();
    let mut owners: BTreeMap<&str, &str> =
        root.lines().filter_map(defined_name).map(|name| (name, ROOT)).collect();
    owners.extend(parts.iter().map(|&part| (part, part)));
    for import in root.split("use ").skip(1).filter_map(|rest| rest.split(';').next()) {
        let Some(&part) = parts.iter().find(|&&part| part == identifier(import)) else { continue };
        for name in import.split(['{', ',']).filter_map(|path| path.rsplit("::").next()).map(identifier) {
            owners.entry(name).or_insert(part);
        }
    }
    // A `pub use` only passes a name on.
    let own_code: String =
        root.lines().filter(|line| !(line.starts_with("pub") && line.contains(" use "))).collect();
    let is_used = |part: &&str| {
        own_code
            .match_indices(&format!("{part}::"))
            .any(|(at, _)| !own_code[..at].ends_with(|c: char| c.is_alphanumeric() || "_:".contains(c)))
    };
    let used_by_root = parts.iter().copied().filter(is_used).map(str::to_owned).collect();
    let full_path: String = module.iter().map(|name| format!("{}::", name.display())).collect();
    let imports_of = |part: &str| {
        let mut imported = BTreeSet::new();
        for (file, depth) in files(&source(module).join(part), 1) {
            let code = if file.ends_with("tests.rs") { String::new() } else { product_code(&file) };
            let prefixes = [format!("crate::{full_path}"), "super::".repeat(depth)];
            let names = prefixes.iter().flat_map(|prefix| names_after(&code, prefix));
            imported.extend(names.filter_map(|name| owners.get(name)).map(|&owner| owner.to_owned()));
        }
        imported.remove(part);
        imported
    };
    parts
        .iter()
        .map(|&part| (part.to_owned(), imports_of(part)))
        .chain([(ROOT.to_owned(), used_by_root)])
        .collect()
}

/// What is left once the parts that start or end a chain of imports have been dropped, again and again.
fn circles(mut graph: Graph) -> Graph {
    loop {
        let before = graph.clone();
        graph.retain(|part, imports| {
            imports.retain(|import| before.contains_key(import));
            !imports.is_empty() && before.values().any(|others| others.contains(part))
        });
        if graph == before {
            return graph;
        }
    }
}

#[test]
fn the_parts_of_a_layered_module_import_in_no_circle() {
    let (mut pending, mut faults) = (Vec::from_iter(LAYERED.iter().map(PathBuf::from)), Vec::new());
    assert!(pending.iter().all(|module| source(module).is_dir()), "a module of {LAYERED:?} has gone");
    while let Some(module) = pending.pop() {
        let graph = imports_between_parts(&module);
        pending.extend(graph.keys().filter(|&part| part != ROOT).map(|part| module.join(part)));
        let circles = circles(graph);
        if !circles.is_empty() {
            faults.push(format!("{}: {circles:?}", module.display()));
        }
    }
    assert!(faults.is_empty(), "these parts import each other:\n{}", faults.join("\n"));
}

#[test]
fn a_circle_is_seen_through_groups_and_exports() {
    let code = "use super::{Alpha, beta::{self, Gamma}, delta};\nlet x = super::zeta::f(super::super::far);";
    assert_eq!(names_after(code, "super::"), ["Alpha", "beta", "delta", "zeta", "super"]);
    // `builder.rs` knows `Record` only as `super::Record`.
    assert!(imports_between_parts(Path::new("record"))["builder"].contains("tree"));
    assert!(imports_between_parts(Path::new("record/picture"))["svg"].contains(ROOT));

    let graph = |edges: &[(&str, &str)]| -> Graph {
        edges.iter().map(|&(from, to)| (from.to_owned(), BTreeSet::from([to.to_owned()]))).collect()
    };
    let circle = [("a", "b"), ("b", "c"), ("c", "a")];
    assert_eq!(circles(graph(&[&circle[..], &[("d", "a"), ("e", "f")]].concat())), graph(&circle));
    assert_eq!(circles(graph(&circle[..2])), Graph::new());
}
