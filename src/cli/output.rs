//! Results go to stdout; warnings and progress go to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};

use crate::record::picture::TextStyle;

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
