//! Weights as named tensors of fixed-point numbers, stored as safetensors.

use std::collections::BTreeMap;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

pub type Tensors = BTreeMap<String, Tensor>;

/// A matrix, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor {
    pub spec: Spec,
    pub numbers: Vec<i16>,
}

impl Tensor {
    /// The nearest tensor to `floats` that keeps to its precision's limit.
    pub fn rounded(spec: Spec, floats: &[f32]) -> Self {
        let [one, limit] = [spec.precision.one(), spec.precision.limit()].map(f32::from);
        Self {
            spec,
            numbers: floats.iter().map(|float| (float * one).clamp(-limit, limit).round() as i16).collect(),
        }
    }

    pub fn to_floats(&self) -> Vec<f32> {
        self.numbers.iter().map(|&number| f32::from(number) / f32::from(self.spec.precision.one())).collect()
    }
}

/// All about a tensor but its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    pub precision: Precision,
    pub rows: usize,
    pub columns: usize,
}

/// How numbers are quantised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    I8,
    I16,
}

impl Precision {
    /// The integer that stands for 1.
    pub const fn one(self) -> i16 {
        match self {
            Self::I8 => 64,
            Self::I16 => 512,
        }
    }

    /// The largest magnitude that training may give a number: just under 2, or just under 8.
    pub const fn limit(self) -> i16 {
        match self {
            Self::I8 => 127,
            Self::I16 => 4095,
        }
    }
}

pub(super) fn encode(tensors: &Tensors) -> Vec<u8> {
    let stored = |Tensor { spec, numbers }: &Tensor| -> (Dtype, Vec<u8>) {
        match spec.precision {
            Precision::I8 => (Dtype::I8, numbers.iter().map(|&number| number as u8).collect()),
            Precision::I16 => (Dtype::I16, numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
        }
    };
    let stored: Vec<_> = tensors.values().map(stored).collect();
    let views = tensors.iter().zip(&stored).map(|((name, Tensor { spec, .. }), (dtype, bytes))| {
        (
            name,
            TensorView::new(*dtype, vec![spec.rows, spec.columns], bytes).expect("a tensor fills its shape"),
        )
    });
    safetensors::serialize(views, None).expect("the header is small")
}

/// `None` unless `bytes` are safetensors that hold only matrices of our precisions.
pub fn decode(bytes: &[u8]) -> Option<Tensors> {
    let tensor = |view: TensorView| {
        let (precision, numbers) = match view.dtype() {
            Dtype::I8 => (Precision::I8, view.data().iter().map(|&byte| i16::from(byte as i8)).collect()),
            Dtype::I16 => {
                (Precision::I16, view.data().as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
            }
            _ => return None,
        };
        let &[rows, columns] = view.shape() else { return None };
        Some(Tensor { spec: Spec { precision, rows, columns }, numbers })
    };
    let file = SafeTensors::deserialize(bytes).ok()?;
    file.iter().map(|(name, view)| Some((name.to_owned(), tensor(view)?))).collect()
}
