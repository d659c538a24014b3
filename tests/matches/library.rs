//! Matches run from Rust.

use fivefold::arena::{EngineConfig, Event, Match, MatchError, MatchSettings, Notice, Openings, RunOptions};

use crate::common::PATIENCE;
use crate::support::{faulty_engine, match_folder};

fn settings(fault: &str) -> MatchSettings {
    let faulty = EngineConfig::new([faulty_engine().to_str().unwrap(), fault]);
    let mut settings = MatchSettings::new([faulty, EngineConfig::random()]);
    (settings.games, settings.openings) = (6, Openings::Listed(vec![Vec::new(); 3]));
    (settings.tolerance, settings.startup) = (PATIENCE, PATIENCE);
    settings
}

#[test]
fn a_match_that_its_callback_stopped_resumes() {
    let folder = match_folder();
    let options = || {
        let mut options = RunOptions::default();
        (options.folder, options.keep_games) = (Some(folder.path("out")), true);
        options
    };
    let first_run = options();
    let stop = first_run.stop.clone();
    let mut contest = Match::open(settings(""), first_run, |_| {}).unwrap();
    let played = contest.play(|_, event| {
        if matches!(event, Event::Game(game) if game.number == 2) {
            stop.request();
        }
    });
    assert!(matches!(played, Err(MatchError::Stopped)));
    assert_eq!(contest.games_left(), 4);
    drop(contest);

    let (second_run, mut notices) = (options(), Vec::new());
    let stop = second_run.stop.clone();
    let mut contest = Match::open(settings(""), second_run, |notice| notices.push(notice)).unwrap();
    contest.play(|_, _| {}).unwrap();
    assert_eq!(notices, [Notice::Resumed(2)]);
    assert!(contest.games().map(|game| game.number).eq(1..=6));
    assert!(!stop.is_requested(), "the flag may serve for another match");
}

#[test]
fn errors_have_types() {
    let open = |settings| Match::open(settings, RunOptions::default(), |_| {}).unwrap_err();
    assert!(matches!(open(settings("crash-at-start")), MatchError::CannotStart { .. }));
    assert!(matches!(open(MatchSettings::new([])), MatchError::Settings(_)));
    let merged = Match::merge(&[] as &[&str], RunOptions::default(), |_| {});
    assert!(matches!(merged, Err(MatchError::NothingToMerge)));
}
