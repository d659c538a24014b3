//! Jobs of one kind, whose questions make up a batch for the network.

use std::ffi::{CStr, c_char};
use std::path::PathBuf;
use std::slice;

use fivefold::engine::Weights;
use fivefold::game::Position;
use fivefold::grid::Cell;
use rand::SeedableRng;
use rayon::prelude::{
    IndexedParallelIterator, IntoParallelRefMutIterator, ParallelIterator, ParallelSlice, ParallelSliceMut,
};
use serde::Deserialize;

use crate::answer::Answer;
use crate::duel::Duel;
use crate::ffi::{Fallible, reported};
use crate::inputs::CELL_BYTES;
use crate::job::{Job, Random, Settings};
use crate::label::Labeller;
use crate::selfplay::SelfPlay;
use crate::variant::{Variant, cells};
use crate::verdict::Verdict;

const SIDES: [usize; 2] = [15, 20];
/// A step is so short that fewer would not repay handing them to a thread.
const STEPS_PER_TASK: usize = 16;

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Task {
    SelfPlay,
    Label,
    Duel,
    Verdict,
}

/// `pool.py` describes the fields.
#[derive(Deserialize)]
struct Request {
    task: Task,
    count: usize,
    side: usize,
    rule: String,
    playouts: u32,
    nodes: u64,
    trust: f32,
    openings: Vec<String>,
    engine_weights: PathBuf,
    seed: u64,
}

/// A job, and what it has written in this step.
type Slot = (Box<dyn Job>, Vec<u8>);

pub struct Pool {
    variant: Variant,
    /// Endless jobs run in many pools of one thread each, since waiting for a pool's slowest job wastes a third of the CPU.
    is_parallel: bool,
    slots: Vec<Slot>,
    out: Vec<u8>,
}

fn read_opening(variant: Variant, text: &str) -> Fallible<Vec<Cell>> {
    let (moves, mut position) =
        (variant.size().parse_points(text)?, Position::new(variant.size(), variant.rule));
    for &point in &moves {
        position.play(point)?;
    }
    if position.outcome().is_some() {
        return Err("the game is over".into());
    }
    Ok(cells(&moves))
}

impl Pool {
    fn new(
        Request { task, count, side, rule, playouts, nodes, trust, openings, engine_weights, seed }: Request,
    ) -> Fallible<Self> {
        if !SIDES.contains(&side) {
            return Err(format!("the side must be one of {SIDES:?}").into());
        }
        let (variant, is_parallel) =
            (Variant { rule: rule.parse()?, side }, matches!(task, Task::Duel | Task::Verdict));
        let read = |text: &String| {
            read_opening(variant, text).map_err(|error| format!("the opening '{text}': {error}"))
        };
        let openings = openings.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        if is_parallel && playouts == 0 {
            return Err("the teacher needs at least one playout".into());
        }
        if task == Task::Duel && openings.is_empty() {
            return Err("a duel needs openings".into());
        }
        let (settings, weights) =
            (Settings { variant, playouts, nodes, trust }, Weights::named(&engine_weights)?);
        let mut seeds = Random::seed_from_u64(seed);
        let job = |index: usize| -> Box<dyn Job> {
            let random = Random::from_rng(&mut seeds);
            match task {
                Task::SelfPlay => Box::new(SelfPlay::new(settings, random)),
                Task::Label => Box::new(Labeller::new(settings, random)),
                // The teacher takes each side of an opening in turn.
                Task::Duel => Box::new(Duel::new(
                    settings,
                    openings[index / 2 % openings.len()].clone(),
                    index % 2,
                    weights.clone(),
                )),
                Task::Verdict => Box::new(Verdict::new(settings, openings.get(index).cloned(), random)),
            }
        };
        let slots = (0..count).map(job).map(|job| (job, Vec::new())).collect();
        Ok(Self { variant, is_parallel, slots, out: Vec::new() })
    }

    /// The numbers in a job's answer, and the bytes in its input.
    fn lengths(&self) -> (usize, usize) {
        (Answer::length(self.variant), self.variant.area() * CELL_BYTES)
    }

    fn step(&mut self, answers: &[f32], inputs: &mut [u8]) -> usize {
        let (answer_length, input_length) = self.lengths();
        let step = |((job, out), (answer, input)): (&mut Slot, (&[f32], &mut [u8]))| {
            usize::from(job.step(Answer(answer), input, out))
        };
        let waiting = if self.is_parallel {
            let rows = answers.par_chunks(answer_length).zip(inputs.par_chunks_mut(input_length));
            self.slots.par_iter_mut().zip(rows).with_min_len(STEPS_PER_TASK).map(step).sum()
        } else {
            let rows = answers.chunks(answer_length).zip(inputs.chunks_mut(input_length));
            self.slots.iter_mut().zip(rows).map(step).sum()
        };
        self.slots.iter_mut().for_each(|(_, out)| self.out.append(out));
        waiting
    }

    /// Gives every job its idle time, and says whether any had a use for it.
    fn idle(&mut self) -> bool {
        self.is_parallel
            && self
                .slots
                .par_iter_mut()
                .with_max_len(1)
                .map(|(job, _)| job.idle())
                .reduce(|| false, |a, b| a || b)
    }
}

/// The pool that a [`Request`] in JSON asks for, or null.
///
/// # Safety
///
/// `request` must end with a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pool_new(request: *const c_char) -> Option<Box<Pool>> {
    // SAFETY: the caller vouches for it.
    let request = serde_json::from_slice(unsafe { CStr::from_ptr(request) }.to_bytes());
    reported(request.map_err(Into::into).and_then(Pool::new)).map(Box::new)
}

/// Runs every job until it needs the network, and returns how many do.
///
/// # Safety
///
/// `answers` and `inputs` must have a row for each job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pool_step(pool: &mut Pool, answers: *const f32, inputs: *mut u8) -> usize {
    let (count, (answer_length, input_length)) = (pool.slots.len(), pool.lengths());
    // SAFETY: the caller vouches for it.
    let answers = unsafe { slice::from_raw_parts(answers, count * answer_length) };
    // SAFETY: the caller vouches for it.
    let inputs = unsafe { slice::from_raw_parts_mut(inputs, count * input_length) };
    loop {
        let waiting = pool.step(answers, inputs);
        if waiting > 0 || !pool.idle() {
            return waiting;
        }
    }
}

/// The bytes that the jobs have written, and that have not been taken.
#[unsafe(no_mangle)]
pub extern "C" fn pool_output_length(pool: &Pool) -> usize {
    pool.out.len()
}

/// # Safety
///
/// `to` must have room for [`pool_output_length`] bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pool_take(pool: &mut Pool, to: *mut u8) {
    // SAFETY: the caller vouches for it.
    unsafe { to.copy_from_nonoverlapping(pool.out.as_ptr(), pool.out.len()) };
    pool.out.clear();
}

#[unsafe(no_mangle)]
pub extern "C" fn pool_free(pool: Option<Box<Pool>>) {
    drop(pool);
}
