//! Results go to stdout; warnings and progress go to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};

use crate::record::picture::TextStyle;

const UNITS_OF_TIME: [(&str, f64); 4] =
    [("years", 365.25 * 86_400.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];

/// Colour, if stdout takes it and the user has not declined it.
pub fn text_style() -> TextStyle {
    if AutoStream::choice(&io::stdout()) == ColorChoice::Never {
        TextStyle::Plain
    } else {
        TextStyle::Coloured
    }
}

/// Prints a line of the result. Unlike `println!`, it returns an error when the pipe is closed.
pub fn print(line: impl Display) -> io::Result<()> {
    // Only what `text_style` allowed is in colour. The stream makes Windows's console show it.
    writeln!(AutoStream::always(io::stdout().lock()), "{line}")
}

/// Prints a remark that is no part of the result. A closed stderr must not stop the work.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{line}");
}

pub fn warn(line: impl Display) {
    note(format_args!("warning: {line}"));
}

/// A bar for `total` steps, with the rate and the time left. It is drawn only on a terminal.
pub fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let template =
        format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{per_sec:0}}, {{eta}} left {{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is well formed");
    ProgressBar::new(total).with_style(style)
}

/// A time in the largest unit that it has two of, like `3.5 days`.
pub fn rough_time(seconds: f64) -> String {
    let (name, length) = unit_of_time(seconds);
    format!("{:.1} {name}", seconds / length)
}

/// Steps in a unit of time that suits them, like `12.5 units a minute`.
pub fn rough_rate(per_second: f64, unit: &str) -> String {
    let periods = [("a second", 1.0), ("a minute", 60.0), ("an hour", 3600.0)];
    let period = periods.into_iter().find(|(_, seconds)| per_second * seconds >= 1.0);
    let (name, seconds) = period.unwrap_or(("a day", 86_400.0));
    format!("{:.1} {unit} {name}", per_second * seconds)
}

/// The name of the unit that suits a time, and its length in seconds.
pub fn unit_of_time(seconds: f64) -> (&'static str, f64) {
    UNITS_OF_TIME.into_iter().find(|&(_, length)| seconds >= 2.0 * length).unwrap_or(("seconds", 1.0))
}
