//! What `distil.py` needs of the library: the student's layout, samples from files of labels, and its weights file.

use std::ffi::{CString, c_char};
use std::mem::offset_of;
use std::path::Path;
use std::slice;

use fivefold::eval::nnue::{self, MOST_NODES, NODE_ROWS, Output};
use fivefold::eval::tensors::{Spec, Tensor};
use fivefold::eval::{Score, Swing, Weights};
use fivefold::store::replace_file;
use fivefold::train::labels::{LabelFile, is_held_out};
use fivefold::train::loss::LossSettings;
use fivefold::train::sample::{self, Sample};
use serde_json::json;

use crate::ffi::{reported, with_path};

/// Room for all but the most crowded positions, which are left out.
const MOST_EDGES: usize = 352;
const MOST_COUNTED: usize = 256;
const MOST_MOVES: usize = 304;
/// Fills what a list leaves unused, and stands for what is unknown.
const NONE: i16 = -1;

/// A sample in a fixed size, so that a batch is a matrix.
#[repr(C)]
pub struct Packed {
    expected_score: f32,
    weight: f32,
    deeper_points: f32,
    draw: f32,
    /// From the lowest bits up: a byte for each end, and the kind.
    edges: [i32; MOST_EDGES],
    situation: i16,
    best: i16,
    nodes: [[i16; NODE_ROWS]; MOST_NODES],
    /// Each side's rows in the accumulator.
    counted: [[i16; MOST_COUNTED]; 2],
    /// The rows in the policy's table, for each node that is a move, and then for the other moves.
    moves: [[i16; 2]; MOST_MOVES],
}

impl Packed {
    fn new(Sample { features, best, expected_score, weight, deeper_points, draw }: Sample) -> Option<Self> {
        let mut packed = Self {
            expected_score,
            weight,
            deeper_points,
            draw: draw.unwrap_or(NONE.into()),
            edges: [NONE.into(); _],
            situation: features.situation as i16,
            best: NONE,
            nodes: [[NONE; _]; _],
            counted: [[NONE; _]; _],
            moves: [[NONE; _]; _],
        };
        for (index, edge) in features.edges.iter().enumerate() {
            *packed.edges.get_mut(index)? =
                i32::from(edge.ends[0]) | i32::from(edge.ends[1]) << 8 | i32::from(edge.kind) << 16;
        }
        packed
            .nodes
            .iter_mut()
            .zip(&features.nodes)
            .for_each(|(place, rows)| *place = rows.map(|row| row as i16));
        for (places, rows) in packed.counted.iter_mut().zip(&features.counted) {
            places.get_mut(..rows.len())?.iter_mut().zip(rows).for_each(|(place, &row)| *place = row as i16);
        }
        let mut later_places = MOST_NODES..;
        for (index, each) in features.moves.iter().enumerate() {
            let place = each.node.map(usize::from).or_else(|| later_places.next())?;
            *packed.moves.get_mut(place)? = each.rows.map(|row| row as i16);
            if best == Some(index) {
                packed.best = place as i16;
            }
        }
        Some(packed)
    }
}

/// JSON that describes a student with `depth` layers, and its samples. It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn student_describe(depth: usize) -> *const c_char {
    let tensor = |(name, Spec { precision, rows, columns })| {
        (name, json!({ "shape": [rows, columns], "one": precision.one(), "limit": precision.limit() }))
    };
    let (combos, windows) = nnue::embedding_traits();
    let description = json!({
        "tensors": nnue::layout(depth).into_iter().map(tensor).collect::<serde_json::Map<_, _>>(),
        "sample_bytes": size_of::<Packed>(),
        "fields": {
            "expected_score": [offset_of!(Packed, expected_score), "float32", []],
            "weight": [offset_of!(Packed, weight), "float32", []],
            "deeper_points": [offset_of!(Packed, deeper_points), "float32", []],
            "draw": [offset_of!(Packed, draw), "float32", []],
            "edges": [offset_of!(Packed, edges), "int32", [MOST_EDGES]],
            "situation": [offset_of!(Packed, situation), "int16", []],
            "best": [offset_of!(Packed, best), "int16", []],
            "nodes": [offset_of!(Packed, nodes), "int16", [MOST_NODES, NODE_ROWS]],
            "counted": [offset_of!(Packed, counted), "int16", [2, MOST_COUNTED]],
            "moves": [offset_of!(Packed, moves), "int16", [MOST_MOVES, 2]],
        },
        "outputs": {
            "eval": Output::Eval as usize,
            "draw": Output::Draw as usize,
            "rise": Output::Rise as usize,
            "fall": Output::Fall as usize,
            "node_logit": Output::NodeLogit as usize,
        },
        "combos": combos,
        "windows": windows,
        "border_rows": nnue::BORDER_ROWS,
        "edge_kinds": nnue::edge_kind_traits(),
        "situations": nnue::situation_traits(),
        "activation_limit": nnue::ACTIVATION_LIMIT,
        "pool_divisor": nnue::POOL_DIVISOR,
        "points_per_logit": Score::POINTS_PER_LOGIT,
        "usual_swing": Swing::USUAL_POINTS,
        "loss": LossSettings::default(),
    });
    CString::new(description.to_string()).expect("JSON has no NUL").into_raw()
}

/// A file of labels, which is never freed, or null.
///
/// # Safety
///
/// `path` must end with a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn labels_open(path: *const c_char) -> Option<Box<LabelFile>> {
    // SAFETY: the caller vouches for it.
    unsafe { with_path(path, |path| Ok(Box::new(LabelFile::open(path)?))) }
}

#[unsafe(no_mangle)]
pub extern "C" fn labels_block_count(file: &LabelFile) -> usize {
    file.block_count()
}

#[unsafe(no_mangle)]
pub extern "C" fn labels_is_held_out(block: usize) -> bool {
    is_held_out(block)
}

/// Writes up to `room` samples of a block, and returns how many, or -1 after an error. A `seed` of 0 is none.
///
/// # Safety
///
/// `samples` must have that room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn labels_samples(
    file: &LabelFile,
    block: usize,
    seed: u64,
    samples: *mut Packed,
    room: usize,
) -> isize {
    let Some(rows) = reported(file.block(block).map_err(Into::into)) else { return -1 };
    let mut count = 0;
    for packed in
        sample::of_labels(&rows, (seed != 0).then_some(seed)).into_iter().filter_map(Packed::new).take(room)
    {
        // SAFETY: the caller vouches for the room.
        unsafe { samples.offset(count).write(packed) };
        count += 1;
    }
    count
}

/// Writes a weights file, and says whether it could. `numbers` are those of every tensor, in the order of their names.
///
/// # Safety
///
/// `path` must end with a NUL, and there must be `count` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn student_write(
    depth: usize,
    numbers: *const i16,
    count: usize,
    path: *const c_char,
) -> bool {
    // SAFETY: the caller vouches for it.
    let mut numbers = unsafe { slice::from_raw_parts(numbers, count) };
    let tensor = |(name, spec): (String, Spec)| {
        Some((name, Tensor { spec, numbers: numbers.split_off(..spec.rows * spec.columns)?.to_vec() }))
    };
    let tensors: Option<_> = nnue::layout(depth).into_iter().map(tensor).collect();
    let write =
        |path: &Path| Ok(replace_file(path, Weights::encode(&tensors.ok_or("there are too few numbers")?))?);
    // SAFETY: the caller vouches for it.
    unsafe { with_path(path, write) }.is_some()
}
