//! Every command that writes a file, against every kind of file that it must leave alone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::common::{Finished, Folder, PBRAIN, assert_holds, fixture};
use crate::{GAMES, main_lines};

const MATCH: &str = "match --engine random --engine random --games 2 --openings list.txt";
const SELFPLAY: &str = "--games 1 --nodes 64 --size 9 --threads 1";
const WIN: &str = "h8h9i8a1i9a15";

/// One of each kind.
const WORK: [&str; 11] = [
    "my.study",
    "my.lib",
    "my.db",
    "games.sgf",
    "list.txt",
    "play.journal",
    "my.weights",
    "my.book",
    "win.proof",
    "bot.sh",
    "plan.json",
];

/// What a command does with an output that exists.
#[derive(Clone, Copy, PartialEq)]
enum Existing {
    NeedsForce,
    /// A picture, page or report is made again.
    IsRemade,
    /// A journal, book or study is added to, so of [`WORK`] only this one is accepted.
    IsResumed(Option<&'static str>),
}

/// Each command that writes a file, with `OUT` for its name.
fn writers() -> Vec<(String, Existing)> {
    use Existing::{IsRemade, IsResumed, NeedsForce};

    let (book, study, journal) = (IsResumed(Some("my.book")), IsResumed(Some("my.study")), IsResumed(None));
    vec![
        ("show h8 --svg OUT".into(), IsRemade),
        ("show h8 --html OUT".into(), IsRemade),
        ("convert win.pos OUT --to sgf".into(), NeedsForce),
        ("convert win.pos OUT --to lib".into(), NeedsForce),
        ("convert win.pos OUT --to csv".into(), IsRemade),
        ("rate rated.sgf --pgn OUT".into(), IsRemade),
        (
            format!("tune --engine '{PBRAIN}' --param strength=50,10,100 --nodes 50 --games 2 --html OUT"),
            IsRemade,
        ),
        ("review h8i9 --nodes 50 --threads 1 --sgf OUT".into(), NeedsForce),
        ("review h8i9 --nodes 50 --threads 1 --html OUT".into(), IsRemade),
        (format!("solve {WIN} --proof OUT"), NeedsForce),
        ("openings --count 1 --nodes 100 --margin 900 --threads 1 --out OUT".into(), NeedsForce),
        ("book build OUT win.pos".into(), book),
        ("book grow OUT --positions 1 --nodes 1000 --threads 1".into(), book),
        ("study import OUT win.pos".into(), study),
        ("study grow OUT --positions 1 --nodes 1000 --threads 1".into(), study),
        ("study games source.study --rule renju --sgf OUT".into(), NeedsForce),
        ("study export source.study OUT --to sgf".into(), NeedsForce),
        ("study export source.study OUT --to lib --rule renju".into(), NeedsForce),
        ("study export source.study OUT --to db".into(), NeedsForce),
        ("study export source.study OUT --to book".into(), NeedsForce),
        (format!("selfplay OUT {SELFPLAY}"), journal),
        ("train play.journal --out OUT".into(), NeedsForce),
        (format!("{MATCH} --html OUT"), IsRemade),
        ("queens count 8 --journal OUT".into(), journal),
        ("queens audit count.journal --sample 1 --journal OUT".into(), journal),
        ("queens find 8 --svg OUT".into(), IsRemade),
        ("queens list 6 --svg OUT".into(), IsRemade),
    ]
}

fn workplace() -> Folder {
    let copy = |name| fs::read(fixture(name)).unwrap();
    Folder::new()
        .with("games.sgf", GAMES)
        .with("list.txt", "0,0, 1,1\n")
        .with("play.journal", copy("training/v1.journal"))
        .with("my.weights", copy("training/v1.weights"))
        .with("my.book", copy("book/v1.book"))
        .with("my.study", copy("study/v1.study"))
        .with("source.study", copy("study/v1.study"))
        .with("my.lib", copy("records/game.lib"))
        .with("my.db", b"\x04\x22\x4d\x18")
        .with("win.proof", copy("solver/version-1.proof"))
        .with("bot.sh", "#!/bin/sh\n")
        .with("plan.json", copy("cluster/plan-v1.json"))
        .with("count.journal", copy("queens/10-join-v1.journal"))
        .with("win.pos", WIN)
        .with("rated.sgf", "(;GM[4]PB[a]PW[b]RE[B+R];B[hh])")
        .with("bot.py", "print('OK')\n")
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.append(&mut contents(&path));
        }
        files.insert(path.clone(), fs::read(path).unwrap_or_default());
    }
    files
}

/// The command must refuse, and change nothing at all.
#[track_caller]
fn assert_refused(folder: &Folder, line: &str, message: &str) {
    let before = contents(folder.root());
    folder.refuses(line, message);
    assert!(contents(folder.root()) == before, "{line} changed a file");
}

#[test]
fn work_is_left_alone() {
    let folder = workplace();
    for (command, existing) in writers() {
        for name in WORK.into_iter().filter(|&name| existing != Existing::IsResumed(Some(name))) {
            assert_refused(&folder, &command.replace("OUT", name), name);
        }
    }
}

#[test]
fn a_second_run_needs_force_unless_nothing_is_lost() {
    for (command, existing) in writers() {
        // An empty file is what `mktemp` leaves. A book is never empty.
        let folder = if command.starts_with("book") { workplace() } else { workplace().with("out", "") };
        let line = command.replace("OUT", "out");
        folder.run(&line);
        assert!(!folder.read_bytes("out").is_empty(), "{command}");
        if existing == Existing::NeedsForce {
            assert_refused(&folder, &line, "out exists: choose another name, or add --force");
        } else {
            folder.run(&line);
        }
    }
}

#[test]
fn force_replaces_any_file_that_is_not_read_only() {
    let folder = workplace().with("locked", "mine");
    let mut permissions = folder.path("locked").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("locked"), permissions).unwrap();
    for (command, existing) in writers() {
        assert_refused(&folder, &command.replace("OUT", "locked"), "cannot write locked: it is read-only");
        if !matches!(existing, Existing::IsResumed(_)) {
            assert_refused(&folder, &command.replace("OUT", "locked --force"), "it is read-only");
            folder.write("old.txt", "mine");
            folder.run(&command.replace("OUT", "old.txt --force"));
            assert_ne!(folder.read_bytes("old.txt"), b"mine", "{command}");
        }
    }
}

#[test]
fn a_page_replaces_any_page_but_a_report_only_its_like() {
    let folder = workplace().with("a.HTML", "old").with("result.pgn", "[Event \"Gomocup\"]\n");
    folder.run("show h8 --html a.HTML");
    assert_refused(&folder, "rate rated.sgf --pgn result.pgn", "--force");
    folder.run("convert win.pos a.csv");
    folder.write("a.csv", folder.read("a.csv").replacen('\n', ",my remarks\n", 1));
    assert_refused(&folder, "convert win.pos a.csv", "--force");
}

#[test]
fn a_place_that_cannot_be_written_is_found_first() {
    let folder = workplace();
    fs::create_dir(folder.path("folder")).unwrap();
    for (command, _) in writers() {
        assert_refused(&folder, &command.replace("OUT", "missing/out"), "there is no folder missing");
        assert_refused(&folder, &command.replace("OUT", "folder"), "it is a folder");
    }
    for command in ["show h8 --svg", "queens find 8 --svg"] {
        assert_refused(&folder, &format!("{command} board.PNG"), "an SVG picture, not a .png file");
    }
}

#[test]
fn an_input_is_known_under_any_name() {
    for (input, command) in [
        ("games.sgf", "show games.sgf --html OUT".into()),
        ("games.sgf", "show games.sgf --game 1 --svg OUT".into()),
        ("games.sgf", "convert games.sgf OUT --to sgf --game 1 --force".into()),
        ("games.sgf", "review games.sgf --nodes 50 --html OUT".into()),
        ("games.sgf", "book build OUT games.sgf".into()),
        ("games.sgf", "study import OUT games.sgf".into()),
        ("my.study", "study import OUT my.study".into()),
        ("my.study", "study export my.study OUT --to db --force".into()),
        ("win.pos", "solve win.pos --proof OUT --force".into()),
        ("list.txt", format!("{MATCH} --html OUT")),
        ("bot.py", "match --engine random --engine 'python3 bot.py' --html OUT".into()),
        ("play.journal", "train play.journal --out OUT".into()),
        ("my.weights", "selfplay OUT --weights my.weights".into()),
        ("my.weights", "book grow OUT --weights my.weights".into()),
    ] {
        let folder = workplace();
        fs::create_dir(folder.path("sub")).unwrap();
        fs::hard_link(folder.path(input), folder.path("hard")).unwrap();
        let mut names = vec![input.to_owned(), format!("./sub/../{input}"), "hard".into()];
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(input, folder.path("soft")).unwrap();
            names.push("soft".into());
        }
        names.push(shlex::try_quote(folder.path(input).to_str().unwrap()).unwrap().into());
        for name in names {
            assert_refused(&folder, &str::replace(&command, "OUT", &name), "this command reads");
        }
    }
}

#[test]
fn two_outputs_cannot_share_a_name() {
    let folder = workplace();
    for command in [
        "show h8 --svg new --html ./new".into(),
        "review h8i9 --nodes 50 --sgf new --html ./new".into(),
        format!("{MATCH} --out m --html m/match.journal"),
        format!("{MATCH} --out m --html m/games/00001.sgf"),
        format!("cluster plan c --shards 1 -- {MATCH} --html c/result.txt"),
        format!("cluster plan c --shards 1 -- {MATCH} --out c/shards/1"),
        format!("cluster plan c --shards 1 -- selfplay c/shards/1.journal {SELFPLAY}"),
    ] {
        assert_refused(&folder, &command, "this command also writes");
    }
    folder.run(&format!("{MATCH} --out m --html m/page.html"));
    for name in ["match.journal", "settings.json", "games/00001.sgf"] {
        assert_refused(&folder, &format!("match --merge m --html m/{name}"), name);
        assert_refused(&folder, &format!("show h8 --html m/{name}"), name);
    }
}

#[test]
fn an_input_is_written_over_where_nothing_is_lost() {
    let folder = workplace();
    let games = main_lines(&folder, "games.sgf");
    for line in ["convert games.sgf games.sgf", "review games.sgf --game 2 --nodes 50 --sgf games.sgf"] {
        folder.run(line);
        assert_eq!(main_lines(&folder, "games.sgf"), games);
        assert_holds(&folder.read("games.sgf"), "aside");
    }
    folder.write("my.weights", include_bytes!("../../assets/default.weights"));
    folder.run("train play.journal --from my.weights --out my.weights");
}

#[test]
fn an_input_that_holds_more_than_games_is_not_converted_in_place() {
    let folder = workplace().with("notes.pos", "# mine\nh8i9\n");
    for name in ["win.proof", "play.journal", "notes.pos"] {
        for format in ["sgf", "pos"] {
            let line = format!("convert {name} {name} --to {format} --force");
            assert_refused(&folder, &line, "it is the input, and not all of it would be kept");
        }
    }
}

#[test]
fn redirected_input_is_an_input() {
    let folder = workplace();
    let mut command = folder.command("convert - games.sgf --game 1 --force");
    command.stdin(File::open(folder.path("games.sgf")).unwrap());
    Finished::of(command).with_status(1).saying("reads it from standard input");
    assert_eq!(folder.read("games.sgf"), GAMES);
}

#[cfg(unix)]
#[test]
fn devices_are_written_to_and_not_replaced() {
    let folder = Folder::new().with("log", "earlier\n");
    folder.run("show h8 --svg /dev/null --html /dev/null");
    assert!(folder.run("show h8 --svg /dev/stdout").stdout.starts_with("<svg"));
    let mut command = folder.command("show h8 --svg /dev/stdout");
    command.stdout(File::options().append(true).open(folder.path("log")).unwrap());
    Finished::of(command).with_status(0);
    assert!(folder.read("log").starts_with("earlier\n<svg"));
}
