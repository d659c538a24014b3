//! The results of matches and counts, as text, JSON and pages.
//!
//! A result is printed by its own command, or saved by a [cluster's](crate::cluster) merge job. Nothing here touches a stream.

pub mod conformance;
pub mod figures;
pub mod matches;
pub mod queens;
pub mod ratings;
pub mod table;
pub mod tuning;

use serde_json::Value;

/// A command's result, in each of its forms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub text: String,
    pub json: Value,
    /// In HTML.
    pub page: Option<String>,
    /// Why the command fails, although it has a result to show.
    pub failure: Option<String>,
}

impl Report {
    pub fn new(text: String, json: Value) -> Self {
        Self { text, json, ..Self::default() }
    }
}
