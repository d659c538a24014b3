//! The result of a match.

mod conditions;
mod json;
mod page;
mod table;

use super::Report;
use crate::arena::{Match, Notice, SprtStatus};
pub use json::game as game_json;
pub use table::{game_line, live_score};

/// A page needs a match that has [kept its games](crate::arena::RunOptions::keep_games).
pub fn report(contest: &Match, with_page: bool) -> Report {
    let is_void = contest.sprt_status() == Some(SprtStatus::DecidedByForfeits);
    Report {
        text: table::text(contest),
        json: json::result(contest),
        page: with_page.then(|| page::html(contest)),
        failure: is_void.then(|| "forfeits decided the test, so it has no verdict".into()),
    }
}

pub fn notice_line(notice: &Notice) -> String {
    format!("{}{notice}", if notice.is_warning() { "warning: " } else { "" })
}
