//! The conditions under which a match was played, without which its result cannot be compared with another.

use std::time::SystemTime;

use bytesize::ByteSize;
use serde_json::{Value, json};

use crate::arena::{Adjudication, EngineConfig, Match, MatchSettings, Openings, Protocol, ScoreRule};

/// A line for the match, and one for each engine.
pub fn lines(contest: &Match) -> Vec<String> {
    let settings = contest.settings();
    let mut general = vec![openings(settings)];
    general.extend(settings.draw_after.map(|stones| format!("drawn after {stones} moves")));
    general.extend(adjudication(settings.adjudication));
    general.push(format!("tolerance {} ms", settings.tolerance.as_millis()));
    general.extend(settings.restart.then(|| "new processes for each game".into()));
    general.extend(contest.standings().period().map(|period| match period.map(date) {
        [first, last] if first == last => format!("played on {first}"),
        [first, last] => format!("played from {first} to {last}"),
    }));
    let engines =
        contest.names().iter().zip(&settings.engines).enumerate().map(|(engine, (name, config))| {
            let facts: Vec<_> = contest.version(engine).into_iter().chain(limits(config)).collect();
            format!("{name}: {}", facts.join(", "))
        });
    [format!("Conditions: {}", general.join(", "))].into_iter().chain(engines).collect()
}

pub fn json(contest: &Match) -> Value {
    let settings = contest.settings();
    let engines = settings.engines.iter().enumerate().map(|(engine, config)| {
        let mut value = json!(config);
        value["name"] = json!(contest.names()[engine]);
        value["version"] = json!(contest.version(engine));
        value
    });
    json!({
        "rule": settings.rule.name(),
        "size": settings.size.to_string(),
        "openings": openings(settings),
        "seed": settings.seed.to_string(),
        "draw_after": settings.draw_after,
        "adjudication": settings.adjudication,
        "tolerance_ms": settings.tolerance.as_millis() as u64,
        "restart": settings.restart,
        "dates": contest.standings().period().map(|period| period.map(date)),
        "engines": engines.collect::<Value>(),
    })
}

fn openings(settings: &MatchSettings) -> String {
    match &settings.openings {
        Openings::Balanced => format!("balanced openings from seed {}", settings.seed),
        Openings::Listed(list) if list.len() == 1 => "1 listed opening".into(),
        Openings::Listed(list) => format!("{} listed openings", list.len()),
        Openings::Rule(rule) => rule.to_string(),
    }
}

fn adjudication(Adjudication { resign, draw, proof_nodes }: Adjudication) -> impl Iterator<Item = String> {
    let describe = |words: &str, ScoreRule { moves, points, from_stones }| {
        let start = if from_stones > 0 { format!(" from {from_stones} stones") } else { String::new() };
        format!("{words} {points} points for {moves} moves{start}")
    };
    let proof = proof_nodes.map(|nodes| format!("won by a proof in {nodes} nodes"));
    [resign.map(|rule| describe("resigned at", rule)), draw.map(|rule| describe("drawn within", rule)), proof]
        .into_iter()
        .flatten()
}

/// In the words of an engine's keys.
fn limits(config: &EngineConfig) -> Vec<String> {
    if config.protocol == Protocol::BuiltIn {
        return vec!["the random mover".into()];
    }
    let limits = [
        Some(format!("tc={}", config.time_control)),
        config.nodes.map(|nodes| format!("nodes={nodes}")),
        config.depth.map(|depth| format!("depth={depth}")),
        config.threads.map(|threads| format!("threads={threads}")),
        config.memory.map(|bytes| format!("memory={}", ByteSize(bytes))),
    ];
    let options = config.options.iter().map(|(key, value)| format!("option.{key}={value}"));
    limits.into_iter().flatten().chain(options).collect()
}

/// In UTC.
fn date(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string().split('T').next().unwrap_or_default().to_owned()
}
