//! The examples and groups in `--help`.

use clap::{Command, CommandFactory, Parser};

use super::{Arguments, help};

/// Each example's words, up to where the shell would take over.
fn examples(command: &Command) -> Vec<Vec<String>> {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default().replace("\\\n", "");
    let lines = help.lines().filter(|line| line.starts_with("  fivefold "));
    let words = |line| shlex::split(line).unwrap_or_else(|| panic!("a quote is not closed: {line}"));
    let is_argument = |word: &String| ![">", "|"].contains(&word.as_str());
    lines.map(|line| words(line).into_iter().take_while(is_argument).collect()).collect()
}

fn check_examples(command: &Command, parents: &[String]) {
    let path = [parents, &[command.get_name().to_owned()]].concat();
    let examples = examples(command);
    assert!(examples.iter().any(|words| words.starts_with(&path)), "`{}` has no example", path.join(" "));
    for words in examples {
        if let Err(error) = Arguments::try_parse_from(&words) {
            panic!("{}\n{error}", words.join(" "));
        }
    }
    for subcommand in command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set()) {
        check_examples(subcommand, &path);
    }
}

#[test]
fn every_command_has_examples_that_parse() {
    check_examples(&Arguments::command(), &[]);
}

#[test]
fn every_command_is_in_one_group_of_the_help() {
    let command = Arguments::command();
    let mut all: Vec<_> = command.get_subcommands().map(Command::get_name).collect();
    let mut grouped = help::GROUPS.map(|(_, names)| names).concat();
    all.sort_unstable();
    grouped.sort_unstable();
    assert_eq!(grouped, all);
    let text = help::grouped(Arguments::command()).render_help().to_string();
    assert!(text.contains("Board puzzles:\n  queens       Count,"), "{text}");
}
