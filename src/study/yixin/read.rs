//! Reads a database.

use lz4_flex::frame::FrameDecoder;

use super::{
    BOUNDS, COUNT_BYTES, FIELD_BYTES, LABEL_RADIX, LABELS_END, LABELS_START, LZ4_MAGIC, PASS, RULES,
    declares_utf8,
};
use crate::game::{Colour, Position};
use crate::grid::{Point, Size};
use crate::record::{Encoding, ReadError, text};
use crate::study::{Note, StudyError, Tag, Value};

/// The key of a record that is about the file.
const NO_BOARD: &[u8] = &[0; 3];

/// The keys and bodies, up to one that is cut short.
#[derive(Clone)]
struct Records<'a>(&'a [u8]);

impl<'a> Iterator for Records<'a> {
    type Item = (&'a [u8], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let field = |bytes: &'a [u8]| {
            let (&length, rest) = bytes.split_first_chunk()?;
            rest.split_at_checked(u16::from_le_bytes(length).into())
        };
        let (key, rest) = field(self.0)?;
        let (body, rest) = if key.is_empty() { (key, rest) } else { field(rest)? };
        self.0 = rest;
        Some((key, body))
    }
}

/// Hands `visit` each position with its note, and returns the warnings.
pub fn read(
    mut bytes: Vec<u8>,
    encoding: Option<Encoding>,
    mut visit: impl FnMut(&Position, Note) -> Result<(), StudyError>,
) -> Result<Vec<String>, StudyError> {
    if bytes.starts_with(LZ4_MAGIC) {
        bytes = text::read_all(FrameDecoder::new(&*bytes)).map_err(|error| match error {
            ReadError::Io(error) => StudyError::unreadable(format_args!("the LZ4 data is damaged: {error}")),
            other => StudyError::unreadable(other),
        })?;
    }
    let foreign = || StudyError::unreadable("it is not a database of Yixin or Rapfi");
    let (&count, rest) = bytes.split_first_chunk::<COUNT_BYTES>().ok_or_else(foreign)?;
    let (count, mut records, mut warnings) = (u32::from_le_bytes(count) as usize, Records(rest), Vec::new());
    let encoding = encoding.or(declares_utf8(&bytes).then_some(Encoding::UTF_8));
    let encoding = encoding.unwrap_or_else(|| {
        let texts: Vec<&[u8]> =
            records.clone().map(|(_, body)| text_in(body)).filter(|text| !text.is_ascii()).collect();
        let guess = Encoding::detect(&texts.join(&b'\n'), None);
        warnings.extend((!guess.is_utf8()).then(|| format!("the text is not UTF-8, and is read as {guess}")));
        guess
    });
    let (mut found, mut kept, mut skipped, mut garbled) = (0, 0, 0, 0);
    for (key, body) in records.by_ref().take(count) {
        found += 1;
        if let Some(position) = position_in(key) {
            let decoded = encoding.decode(text_in(body));
            garbled += usize::from(decoded.is_damaged);
            visit(&position, note_in(body, &decoded.text))?;
            kept += 1;
        } else if !key.is_empty() && key != NO_BOARD {
            skipped += 1;
        }
    }
    let faults = [
        (
            skipped > 0,
            format!("{skipped} records are skipped, as they hold no position of a known rule and size"),
        ),
        (garbled > 0, format!("the text of {garbled} records is not valid {encoding}")),
        (found < count, format!("the file is cut short; the first {found} of {count} records are kept")),
        (found == count && !records.0.is_empty(), "the database ends, but the file goes on".into()),
    ];
    if kept == 0 && faults.iter().any(|fault| fault.0) {
        return Err(foreign());
    }
    warnings.extend(faults.into_iter().filter_map(|(is_there, warning)| is_there.then_some(warning)));
    Ok(warnings)
}

fn position_in(key: &[u8]) -> Option<Position> {
    let (&[rule, width, height], stones) = key.split_first_chunk()?;
    let (pairs, []) = stones.as_chunks() else { return None };
    let mut position =
        Position::new(Size::new(width.into(), height.into()).ok()?, *RULES.get(usize::from(rule))?);
    let (black, white) = pairs.split_at(pairs.len().div_ceil(2));
    for (colour, pairs) in Colour::ALL.into_iter().zip([black, white]) {
        for &[x, y] in pairs.iter().filter(|&&pair| pair != PASS) {
            position.place(Point::new(x, y), colour).ok()?;
        }
    }
    position.set_turn(Colour::after(pairs.len()));
    Some(position)
}

fn text_in(body: &[u8]) -> &[u8] {
    body.get(FIELD_BYTES..).unwrap_or_default()
}

fn note_in(body: &[u8], text: &str) -> Note {
    // A short body leaves its later fields 0.
    let byte = |index| body.get(index).copied().unwrap_or(0);
    let [points, depth_and_bound] = [1, 3].map(|index| i16::from_le_bytes([byte(index), byte(index + 1)]));
    let (depth, bound) = (depth_and_bound >> 2, BOUNDS[(depth_and_bound & 3) as usize]);
    let value =
        Some(Value { points, depth, bound, grown_with: None }).filter(|&value| value != Value::default());

    let text = text.replace('\0', "");
    let (labels, comment) = match text.strip_prefix(LABELS_START) {
        Some(rest) => rest.split_once(LABELS_END).unwrap_or((rest, "")),
        None => ("", &*text),
    };
    let label = |line: &str| {
        let mut characters = line.chars();
        let mut digit = || Some(characters.next()?.to_digit(LABEL_RADIX)? as u8);
        Some((Point::new(digit()?, digit()?), characters.as_str().to_owned()))
    };
    Note {
        tag: Tag::from_character(byte(0)),
        value,
        comment: comment.replace("\r\n", "\n").replace([LABELS_END, '\r'], "\n"),
        labels: labels.lines().filter_map(label).collect(),
        ..Note::default()
    }
}
