//! Prints a report.

use anyhow::{Result, bail};

use super::claims::Output;
use super::output::print;
use crate::report::Report;

/// Every step is taken even if one fails, so that a closed pipe costs neither the page nor the exit status.
pub fn show(report: &Report, as_json: bool, page_file: Option<&Output>) -> Result<()> {
    let drawn = page_file.zip(report.page.as_ref()).map_or(Ok(()), |(file, page)| file.write(page));
    let printed = if as_json { print(&report.json) } else { print(&report.text) };
    drawn?;
    if let Some(failure) = &report.failure {
        bail!("{failure}");
    }
    Ok(printed?)
}
