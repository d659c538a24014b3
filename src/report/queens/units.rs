//! The finished units of a count, as a table.

use serde_json::{Value, json};

use crate::queens::internal::{Entry, Job, Merged, Method, Numbering, Search};

/// The named values of one unit.
type Fields = Vec<(&'static str, Value)>;

/// A line of JSON for each unit, or else of CSV, after a line of headings.
pub fn unit_lines(merged: &Merged, as_json: bool) -> impl Iterator<Item = String> {
    let definition = definitions(merged.job);
    merged.entries.iter().enumerate().map(move |(index, Entry { unit, subtotal, writer })| {
        let (version, kernel) = writer.as_deref().map(|writer| (&writer.version, &writer.kernel)).unzip();
        let mut fields = vec![("n", json!(merged.job.size.get())), ("unit", json!(unit))];
        fields.push(("subtotal", subtotal.to_string().into()));
        fields.extend(definition(*unit));
        fields.extend([("version", json!(version)), ("kernel", json!(kernel))]);
        if as_json {
            return Value::from_iter(fields).to_string();
        }
        // Every cell is numbers or a plain word, so none needs quotes.
        let (names, cells): (Vec<_>, Vec<_>) =
            fields.iter().map(|(name, value)| (*name, cell(value))).unzip();
        if index == 0 { [names.join(","), cells.join(",")].join("\n") } else { cells.join(",") }
    })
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
