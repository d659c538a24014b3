//! `fivefold queens units`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::queens::internal::{Entry, Job, Merged, Method, Numbering, Search};

/// Print each finished unit of a count as CSV: its subtotal, its definition, and what counted it
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  fivefold queens units 1.journal 2.journal 3.journal > units.csv")]
pub struct Args {
    /// The journals of one count, finished or not
    #[arg(value_name = "JOURNAL", required = true)]
    journals: Vec<PathBuf>,
    /// Print a line of JSON for each unit
    #[arg(long)]
    json: bool,
}

/// The named values of one unit.
type Fields = Vec<(&'static str, Value)>;

pub fn run(args: Args) -> Result<()> {
    let merged = Merged::read(&args.journals)?;
    let definition = definitions(merged.job);
    let fields = |Entry { unit, subtotal, writer }: &Entry| {
        let (version, kernel) = writer.as_deref().map(|writer| (&writer.version, &writer.kernel)).unzip();
        let mut fields = vec![("n", json!(merged.job.size.get())), ("unit", json!(unit))];
        fields.push(("subtotal", subtotal.to_string().into()));
        fields.extend(definition(*unit));
        fields.extend([("version", json!(version)), ("kernel", json!(kernel))]);
        fields
    };
    let mut out = BufWriter::new(io::stdout().lock());
    for (index, fields) in merged.entries.iter().map(fields).enumerate() {
        if args.json {
            let object: Map<_, _> =
                fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
            writeln!(out, "{}", Value::Object(object))?;
            continue;
        }
        // Every cell is numbers or a plain word, so none needs quotes.
        let (names, cells): (Vec<_>, Vec<_>) =
            fields.iter().map(|(name, value)| (*name, cell(value))).unzip();
        if index == 0 {
            writeln!(out, "{}", names.join(","))?;
        }
        writeln!(out, "{}", cells.join(","))?;
    }
    Ok(out.flush()?)
}

fn definitions(Job { size, method }: Job) -> Box<dyn Fn(u64) -> Fields> {
    if method == Method::Search {
        let search = Search::new(size.get());
        return Box::new(move |unit| {
            let (queens, weight) = search.definition(unit);
            let (rows, columns): (Vec<_>, Vec<_>) = queens.into_iter().unzip();
            vec![("edge_rows", json!(rows)), ("edge_columns", json!(columns)), ("weight", json!(weight))]
        });
    }
    let numbering = Numbering::new(size);
    Box::new(move |unit| {
        let unit = numbering.unit(unit);
        let [weight, marked_weight] = unit.weights();
        vec![
            ("kind", json!(unit.kind.name())),
            ("left", json!(unit.left)),
            ("right", json!(unit.right)),
            ("top_columns", unit.top_columns().collect()),
            ("weight", json!(weight)),
            ("marked_weight", json!(marked_weight)),
        ]
    })
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        number => number.to_string(),
    }
}
