//! Matrices of floats, for training.

use std::ops::{Deref, DerefMut};

use multiversion::multiversion;

pub const LANES: usize = 16;

/// As a slice, it has its numbers row by row.
#[derive(Debug, Default)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    numbers: Vec<f32>,
    /// The first number that starts a cache line, so that no load of a vector straddles two.
    first: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let mut numbers = Vec::<f32>::with_capacity(rows * columns + LANES - 1);
        let first = numbers.as_ptr().align_offset(size_of::<[f32; LANES]>());
        numbers.resize(first + rows * columns, 0.0);
        Self { rows, columns, numbers, first }
    }

    pub fn zeros_like(&self) -> Self {
        Self::zeros(self.rows, self.columns)
    }

    pub fn transposed(&self) -> Self {
        let mut transposed = Self::zeros(self.columns, self.rows);
        for row in 0..self.rows {
            let numbers = &self[row * self.columns..][..self.columns];
            transposed
                .iter_mut()
                .skip(row)
                .step_by(self.rows)
                .zip(numbers)
                .for_each(|(to, from)| *to = *from);
        }
        transposed
    }

    #[inline(always)]
    pub fn as_rows<const COLUMNS: usize>(&self) -> &[[f32; COLUMNS]] {
        assert_eq!(self.columns, COLUMNS);
        self.as_chunks().0
    }

    #[inline(always)]
    pub fn as_rows_mut<const COLUMNS: usize>(&mut self) -> &mut [[f32; COLUMNS]] {
        assert_eq!(self.columns, COLUMNS);
        self.as_chunks_mut().0
    }
}

impl Clone for Matrix {
    fn clone(&self) -> Self {
        let mut copy = self.zeros_like();
        copy.copy_from_slice(self);
        copy
    }
}

impl Deref for Matrix {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.numbers[self.first..]
    }
}

impl DerefMut for Matrix {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.numbers[self.first..]
    }
}

/// Runs `work`, which must be inlined, with the widest vectors that the CPU has.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2+fma"))]
pub fn vectorised<Output>(work: impl FnOnce() -> Output) -> Output {
    work()
}

/// Like `std::array::from_fn`, but sure to be inlined, and so to take on its caller's width of vector.
#[inline(always)]
pub fn lanes<T: Copy + Default, const COUNT: usize>(lane: impl Fn(usize) -> T) -> [T; COUNT] {
    let mut row = [T::default(); COUNT];
    for (index, place) in row.iter_mut().enumerate() {
        *place = lane(index);
    }
    // Without this fence, the compiler may vectorise across rows, with gathers that are many times slower.
    std::hint::black_box(());
    row
}

#[inline(always)]
pub fn add_lanes<const COUNT: usize>(sums: &mut [f32; COUNT], lane: impl Fn(usize) -> f32) {
    let terms: [f32; COUNT] = lanes(lane);
    *sums = lanes(|lane| sums[lane] + terms[lane]);
}

/// Unlike `max`, it spends no instruction on NaN.
#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn kept_if(condition: bool, number: f32) -> f32 {
    if condition { number } else { 0.0 }
}

/// The nearest whole number of `step`s, to a number that is far below 2^22 of them.
#[inline(always)]
pub fn round_to(step: f32, number: f32) -> f32 {
    // Adding this leaves a float no bits for a fraction, and unlike `round` it needs no call.
    const WHOLE: f32 = (3 << 22) as f32;
    (number * step.recip() + WHOLE - WHOLE) * step
}
