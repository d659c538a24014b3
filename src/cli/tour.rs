//! `fivefold tour`.

use anyhow::Result;
use serde_json::json;

use super::output;
use crate::grid::{Point, diagram};
use crate::puzzle::knights_tour;

/// Find a knight's tour
///
/// The knight visits every square once. The board shows the order.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  fivefold tour 8")]
pub struct Args {
    /// The side of the board, from 1 to 26
    #[arg(value_name = "N", value_parser = clap::value_parser!(u8).range(1..=26))]
    side: u8,
    /// Print the path as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { side, json }: Args) -> Result<()> {
    let tour: Option<Vec<Point>> = knights_tour(side.into())
        .map(|squares| squares.iter().map(|square| Point::new(square.x as u8, square.y as u8)).collect());
    if json {
        let path = tour.map(|tour| tour.iter().map(|point| point.name(side)).collect::<Vec<_>>());
        output::print(json!({ "size": side, "path": path }))?;
    } else if let Some(tour) = tour {
        let width = tour.len().to_string().len() + 1;
        let label =
            |point| format!("{:^width$}", 1 + tour.iter().take_while(|&&other| other != point).count());
        output::print(diagram(side, side, width, label).trim_end())?;
    } else {
        output::print(format_args!("There is no knight's tour of a {side}x{side} board."))?;
    }
    Ok(())
}
