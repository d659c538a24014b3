//! What `solve` says of its progress and its result.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::cli::output;
use crate::game::{Colour, Position};
use crate::grid::Size;
use crate::proof::Proof;
use crate::prover::{self, Answer};
use crate::record::Record;
use crate::record::picture::Figure;
use crate::report::Report;
use crate::solver::{Method, Progress, Solution};

pub fn report(
    position: &Position,
    attacker: Colour,
    method: Method,
    solution: &Solution,
    elapsed: Duration,
) -> Result<Report> {
    let (Solution { answer, progress, .. }, size) = (solution, position.size());
    let (proof, shortage) = match answer {
        Answer::Win(proof) => (Some(proof), None),
        Answer::NoWin => (None, None),
        Answer::Unknown(shortage) => (None, Some(shortage)),
    };
    let mut text = describe(position, method, answer)?;
    let mut json = json!({
        "result": answer.name(),
        "attacker": attacker.name(),
        "method": method.to_string(),
        "line": size.names(&proof.map(Proof::main_line).unwrap_or_default()),
        "steps": proof.map(Proof::step_count),
        "reason": shortage.map(ToString::to_string),
        "nodes": progress.nodes,
        "seconds": elapsed.as_secs_f64(),
    });
    if method == Method::Full && shortage.is_some() {
        let open = size.names(&progress.open_defences);
        if progress.defences > 0 {
            text += &format!("\n{}\nOpen: {}", standing(progress, size), open.join(" "));
        }
        json["first_move"] = progress.first_move.map(|point| size.name(point)).into();
        json["open_defences"] = open.into();
        json["hardest_line"] = hardest_line(progress, size).into();
    }
    Ok(Report::new(format!("{text}\n{} nodes in {:.2} s", progress.nodes, elapsed.as_secs_f64()), json))
}

pub fn describe(position: &Position, method: impl Into<Method>, answer: &Answer) -> Result<String> {
    let means = match method.into() {
        Method::Forcing(prover::Method::Vcf) => "by continuous fours",
        Method::Forcing(_) => "by continuous threats",
        Method::Full => "against every defence",
    };
    Ok(match answer {
        Answer::Win(proof) => format!("win: {} wins {means}\n{}", proof.attacker(), draw_main_line(proof)?),
        Answer::NoWin => format!("no-win: {} has no win {means}", position.turn()),
        Answer::Unknown(shortage) => format!("unknown: {shortage}"),
    })
}

/// The main line, as numbered stones and as names.
pub fn draw_main_line(proof: &Proof) -> Result<String> {
    let (line, mut record) = (proof.main_line(), Record::from_setup(proof.position()));
    record.add_line(0, &line)?;
    let board = Figure::new(&record, line.len(), &record.final_position()).text(output::text_style());
    Ok(format!("{board}\nMain line: {}", record.size().names(&line).join(" ")))
}

/// The defences that are left at the top, and the hardest open line.
pub fn standing(progress: &Progress, size: Size) -> String {
    if progress.defences == 0 {
        return "choosing the first move".to_owned();
    }
    let after = progress.first_move.map(|point| format!(" to {}", size.name(point))).unwrap_or_default();
    let mut text =
        format!("{} of {} defences{after} are open", progress.open_defences.len(), progress.defences);
    if !progress.hardest_line.is_empty() {
        text += &format!("; the hardest line is {}", hardest_line(progress, size).join(" "));
    }
    text
}

fn hardest_line(progress: &Progress, size: Size) -> Vec<String> {
    progress
        .hardest_line
        .iter()
        .map(|point| point.map_or("pass".to_owned(), |point| size.name(point)))
        .collect()
}
