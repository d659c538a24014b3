//! Writes a record as SGF in UTF-8.

use super::{header, point_name};
use crate::game::Colour;
use crate::record::node::{Move, NodeData, NodeId};
use crate::record::{Property, Record};

/// A line of the file ends at the first node past this many bytes.
const LINE_BYTES: usize = 72;

enum Step {
    /// Write this node, and all that follows it.
    Line(NodeId),
    /// Write this node's line in brackets, and then its later siblings.
    Branch(NodeId),
    Close,
}

#[derive(Default)]
struct Writer {
    text: String,
    line_start: usize,
}

pub(in crate::record) fn write(record: &Record) -> String {
    let mut writer = Writer::default();
    writer.text += "(;";
    writer.header(record);
    let mut steps = vec![Step::Close, Step::Line(NodeId::ROOT)];
    while let Some(step) = steps.pop() {
        match step {
            Step::Line(id) => {
                let node = record.node(id);
                if id == NodeId::ROOT {
                    writer.content(node, |property| is_current(record, property));
                } else {
                    writer.start(";");
                    writer.content(node, |_| true);
                }
                let has_sibling = |child| record.node(child).next_sibling.is_some();
                let next = |child| if has_sibling(child) { Step::Branch(child) } else { Step::Line(child) };
                steps.extend(node.first_child.map(next));
            }
            Step::Branch(id) => {
                writer.start("(");
                steps.extend(record.node(id).next_sibling.map(Step::Branch));
                steps.extend([Step::Close, Step::Line(id)]);
            }
            Step::Close => writer.text.push(')'),
        }
    }
    writer.text + "\n"
}

/// A raw `RU` or `RE` from the file is written back only while it agrees with the record's rule or result.
fn is_current(record: &Record, property: &Property) -> bool {
    match property.name.as_str() {
        "RU" => property.values.first().and_then(|value| header::parse_rule(value)) == record.rule,
        "RE" => record.result.is_none(),
        _ => true,
    }
}

impl Writer {
    fn start(&mut self, mark: &str) {
        if self.text.len() - self.line_start > LINE_BYTES && !self.text.ends_with('(') {
            self.text.push('\n');
            self.line_start = self.text.len();
        }
        self.text += mark;
    }

    /// Writes a property, unless it has no values.
    fn property(&mut self, name: &str, values: impl IntoIterator<Item = impl AsRef<str>>) {
        for (index, value) in values.into_iter().enumerate() {
            if index == 0 {
                self.text += name;
            }
            self.text.push('[');
            for character in value.as_ref().chars() {
                if matches!(character, ']' | '\\') {
                    self.text.push('\\');
                }
                self.text.push(character);
            }
            self.text.push(']');
        }
    }

    fn header(&mut self, record: &Record) {
        self.text += concat!("FF[4]GM[4]CA[UTF-8]AP[Fivefold:", env!("CARGO_PKG_VERSION"), "]");
        self.property("SZ", [record.size().to_string().replace('x', ":")]);
        let names_rule = |property: &Property| property.name == "RU" && is_current(record, property);
        if !record.notes().properties.iter().any(names_rule) {
            self.property("RU", record.rule.map(|rule| rule.name()));
        }
        self.property("PB", &record.players[Colour::Black]);
        self.property("PW", &record.players[Colour::White]);
        self.property(
            "RE",
            record.result.map(|result| header::write_result(result, record.reason.as_deref())),
        );
        self.property("TE", &record.reason);
    }

    fn content(&mut self, node: &NodeData, is_wanted: impl Fn(&Property) -> bool) {
        let letter = |colour| if colour == Colour::Black { "B" } else { "W" };
        match node.played {
            Some(Move::Stone(stone)) => self.property(letter(stone.colour), [point_name(stone.point)]),
            Some(Move::Pass(colour)) => self.property(letter(colour), [""]),
            None => {}
        }
        let details = node.details();
        for (name, colour) in [("AB", Some(Colour::Black)), ("AW", Some(Colour::White)), ("AE", None)] {
            let changes = details.setup.iter().filter(|change| change.1 == colour);
            self.property(name, changes.map(|change| point_name(change.0)));
        }
        self.property("PL", details.turn.map(letter));
        let notes = &details.notes;
        for property in notes.properties.iter().filter(|property| is_wanted(property)) {
            self.property(&property.name, &property.values);
        }
        let time = notes.time.map(|time| format!("{}ms", time.as_millis()));
        let comment = Some(notes.comment.as_str()).filter(|comment| !comment.is_empty());
        let lines: Vec<&str> = time.as_deref().into_iter().chain(comment).collect();
        self.property("C", (!lines.is_empty()).then(|| lines.join("\n")));
    }
}
