//! Writes a database.

use std::io::Write;

use lz4_flex::frame::{FrameEncoder, FrameInfo};

use super::{FIELD_BYTES, LABEL_RADIX, LABELS_END, LABELS_START, NO_TAG, PASS, RULES, UTF_8_RECORD};
use crate::game::{Colour, Position};
use crate::grid::view::View;
use crate::grid::{Point, Size, Symmetry};
use crate::record::text::one_line;
use crate::study::{Note, Tag, Value};

const LONGEST_TEXT: usize = u16::MAX as usize - FIELD_BYTES;
/// The rule, the width and the height.
const BOARD_BYTES: usize = 3;

#[derive(Default)]
pub struct Writer {
    /// Keys and bodies.
    records: Vec<(Vec<u8>, Vec<u8>)>,
    under_other_rules: usize,
    cut_texts: usize,
}

impl Writer {
    pub fn add(&mut self, position: &Position, mut note: Note) {
        let Some(rule) = RULES.iter().position(|&rule| rule == position.rule()) else {
            self.under_other_rules += 1;
            return;
        };
        let size = position.size();
        let view = View::new(size, |symmetry| stones_of(position, symmetry), Vec::clone);
        let key = [&[rule as u8, size.width(), size.height()], view.stored().as_flattened()].concat();

        move_labels_to_first_twins(&mut note, &view, size);
        let note = note.turned(|point| view.to_stored(point));
        let mut text = text_of(&note);
        self.cut_texts += usize::from(text.len() > LONGEST_TEXT);
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        let Value { points, depth, bound, .. } = note.value.unwrap_or_default();
        let fields = [points, depth.saturating_mul(4) & !3 | bound.code()].map(i16::to_le_bytes);
        let body =
            [&[note.tag.map_or(NO_TAG, Tag::character)], fields.as_flattened(), text.as_bytes()].concat();
        self.records.push((key, body));
    }

    /// The file, and warnings of what it lacks.
    pub fn finish(mut self, is_packed: bool) -> (Vec<u8>, Vec<String>) {
        fn rank(key: &[u8]) -> impl Ord {
            (&key[..BOARD_BYTES], key.len(), key)
        }
        self.records.sort_unstable_by(|a, b| rank(&a.0).cmp(&rank(&b.0)));
        let mut bytes = [&(self.records.len() as u32 + 1).to_le_bytes(), UTF_8_RECORD].concat();
        for field in self.records.into_iter().flat_map(<[_; 2]>::from) {
            bytes.extend((field.len() as u16).to_le_bytes());
            bytes.extend(field);
        }
        if is_packed {
            let mut packer =
                FrameEncoder::with_frame_info(FrameInfo::new().content_checksum(true), Vec::new());
            packer.write_all(&bytes).expect("memory takes any write");
            bytes = packer.finish().expect("memory takes any write");
        }
        let losses = [
            (self.under_other_rules, "positions are left out, as a database has no caro"),
            (self.cut_texts, "comments are cut to 64 KiB"),
        ];
        let losses = losses.into_iter().filter(|loss| loss.0 > 0);
        (bytes, losses.map(|(count, loss)| format!("{count} {loss}")).collect())
    }
}

/// Each colour's stones in order, with as many passes as make their number tell the turn.
fn stones_of(position: &Position, symmetry: Symmetry) -> Vec<[u8; 2]> {
    let [mut black, mut white] = Colour::ALL.map(|colour| {
        let stones = position.stones().iter().filter(|stone| stone.colour == colour);
        let points = stones.map(|stone| symmetry.apply(stone.point, position.size()));
        let mut pairs: Vec<[u8; 2]> = points.map(|Point { x, y }| [x, y]).collect();
        pairs.sort_unstable();
        pairs
    });
    let lead = usize::from(position.turn() == Colour::White);
    black.resize(black.len().max(white.len() + lead), PASS);
    white.resize(black.len() - lead, PASS);
    [black, white].concat()
}

/// Of points that are mirror images, Rapfi looks for a label only on the first by the rows of the stored image.
fn move_labels_to_first_twins(note: &mut Note, view: &View<Vec<[u8; 2]>>, size: Size) {
    for (point, label) in std::mem::take(&mut note.labels) {
        let free = view.twins(point).into_iter().filter(|twin| !note.labels.contains_key(twin));
        let first = free.min_by_key(|&twin| size.index(view.to_stored(twin)));
        note.labels.insert(first.unwrap_or(point), label);
    }
}

fn text_of(note: &Note) -> String {
    let digit = |number: u8| char::from_digit(number.into(), LABEL_RADIX).unwrap_or('0').to_ascii_uppercase();
    let line = |(point, label): (&Point, &String)| {
        format!("{}{}{}", digit(point.x), digit(point.y), one_line(label))
    };
    let comment = note.comment.replace(LABELS_END, "\n");
    if note.labels.is_empty() && !comment.starts_with(LABELS_START) {
        return comment;
    }
    format!(
        "{LABELS_START}{}{LABELS_END}{comment}",
        note.labels.iter().map(line).collect::<Vec<_>>().join("\n")
    )
}
