//! `fivefold --help`, with the commands grouped by job. clap itself has only one list.

use clap::Command;

/// Every command is in one group.
pub const GROUPS: [(&str, &[&str]); 6] = [
    ("Play and study", &["play", "analyse", "review", "study", "solve", "verify"]),
    ("Game files and openings", &["show", "convert", "book", "openings"]),
    ("Test and train engines", &["match", "rate", "tune", "conform", "bench", "selfplay", "train"]),
    ("Board puzzles", &["queens", "tour", "route"]),
    ("Run on many machines", &["cluster"]),
    ("Set up", &["completions"]),
];

pub fn grouped(command: Command) -> Command {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let width = command.get_subcommands().map(|subcommand| subcommand.get_name().len()).max().unwrap_or(0);
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (heading, names) in GROUPS {
        template += &format!("\n{header}{heading}:{header:#}\n");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (subcommand.get_name(), subcommand.get_about().cloned().unwrap_or_default());
            template += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    template += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}
