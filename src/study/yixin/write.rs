//! Writes a database.

use std::cmp::Reverse;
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

/// Each colour's stones by columns, with a column's first row in its highest bit. A database holds the image whose list
/// of stones is the least, which is the one whose columns are the greatest.
type Image = [[u32; Size::MAX_SIDE as usize]; 2];
const FIRST_ROW: u32 = 1 << 31;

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
        let (size, images) = (position.size(), images(position));
        let view = View::new(size, |symmetry| &images[symmetry.index()], |&image| Reverse(image));
        let stones = stones_of(view.stored(), position.turn());
        let key = [&[rule as u8, size.width(), size.height()], stones.as_flattened()].concat();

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

fn images(position: &Position) -> [Image; 8] {
    let mut images = [Image::default(); 8];
    for stone in position.stones() {
        for symmetry in Symmetry::eight() {
            let Point { x, y } = symmetry.apply(stone.point, position.size());
            images[symmetry.index()][stone.colour as usize][usize::from(x)] |= FIRST_ROW >> y;
        }
    }
    images
}

/// Each colour's stones in order, with as many passes as make their number tell the turn.
fn stones_of(image: &Image, turn: Colour) -> Vec<[u8; 2]> {
    let [mut black, mut white] = image.each_ref().map(|columns| {
        let mut pairs = Vec::with_capacity(columns.len());
        for (x, mut column) in (0..).zip(columns.iter().copied()) {
            while column != 0 {
                pairs.push([x, column.leading_zeros() as u8]);
                column ^= FIRST_ROW >> column.leading_zeros();
            }
        }
        pairs
    });
    let lead = usize::from(turn == Colour::White);
    black.resize(black.len().max(white.len() + lead), PASS);
    white.resize(black.len() - lead, PASS);
    [black, white].concat()
}

/// Of points that are mirror images, Rapfi looks for a label only on the first by the rows of the stored image.
fn move_labels_to_first_twins(note: &mut Note, view: &View<&Image>, size: Size) {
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

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::SliceRandom;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::game::Rule;

    #[test]
    fn the_key_is_the_least_of_the_sorted_lists_of_stones() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (size, stones) in ["5", "22", "7x5"].into_iter().cycle().zip((0..10).cycle()).take(300) {
            let size: Size = size.parse().unwrap();
            let mut points: Vec<Point> = size.points().collect();
            points.shuffle(&mut random);
            let list = |symmetry: Symmetry| {
                let images = points[..stones].iter().map(|&point| symmetry.apply(point, size));
                let mut list: Vec<_> =
                    (0..).zip(images).map(|(ply, Point { x, y })| (ply % 2, [x, y])).collect();
                list.sort_unstable();
                list.into_iter().flat_map(|(_, pair)| pair).collect::<Vec<_>>()
            };
            let mut writer = Writer::default();
            writer.add(&Position::from_moves(size, Rule::Renju, &points[..stones]).unwrap(), Note::default());
            assert_eq!(writer.records[0].0[BOARD_BYTES..], Symmetry::all(size).map(list).min().unwrap());
        }
    }
}
