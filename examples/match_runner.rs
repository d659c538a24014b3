//! Tests one engine against another: `cargo run --example match_runner -- NEW OLD FOLDER`.
//!
//! It plays renju until a sequential test decides whether NEW is nearer 0 or 50 Elo ahead. Run again, it resumes.

use std::env;
use std::error::Error;
use std::time::Duration;

use fivefold::arena::{EngineConfig, Event, Match, MatchSettings, RunOptions, Sprt, SprtStatus, TimeControl};
use fivefold::game::Rule;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [new, old, folder] = arguments.as_slice() else {
        return Err("give two engines and a folder".into());
    };

    let mut settings = MatchSettings::new([("new", new), ("old", old)].map(|(name, program)| {
        let mut engine = EngineConfig::new([program]);
        engine.name = Some(name.into());
        engine.time_control = TimeControl::per_move(Duration::from_millis(50));
        engine
    }));
    settings.rule = Rule::Renju;
    settings.games = 1000;
    settings.draw_after = Some(200);
    settings.sprt = Some(Sprt::new(0.0, 50.0, 0.05, 0.05)?);

    let mut options = RunOptions::default();
    options.folder = Some(folder.into());
    options.concurrency = 2;

    let mut contest = Match::open(settings, options, |notice| eprintln!("{notice}"))?;
    contest.play(|contest, event| match event {
        Event::Game(game) => {
            let winner = game.winner.map_or("nobody", |engine| &contest.names()[engine]);
            println!("game {}: {winner} wins ({})", game.number, game.reason);
        }
        Event::Notice(notice) => eprintln!("{notice}"),
        _ => {}
    })?;

    if let Some(estimate) = contest.standings().pairings()[0].pairs.estimate() {
        println!("new is {:+.0} Elo ahead", estimate.elo);
    }
    match contest.sprt_status() {
        Some(SprtStatus::Accepted(hypothesis)) => println!("{hypothesis:?} is accepted"),
        _ => println!("there is no verdict"),
    }
    Ok(())
}
