//! One numeric option that is to be tuned.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use thiserror::Error;

/// Unless a step is given, it is one part in this many of the range.
const STEPS_IN_RANGE: f64 = 10.0;
/// With a smaller step, both sides of most pairs would have the same whole number.
const LEAST_WHOLE_STEP: f64 = 0.5;

/// A numeric option of an engine. It is written `NAME=START,MIN,MAX` or `NAME=START,MIN,MAX,STEP`.
///
/// ```
/// use fivefold::arena::tuning::Parameter;
///
/// let margin: Parameter = "margin=60,0,200".parse()?;
/// assert_eq!((margin.step, margin.is_whole, margin.text(61.7)), (20.0, true, "62".into()));
/// assert!(!"share=0.5,0,1".parse::<Parameter>()?.is_whole);
/// # Ok::<(), fivefold::arena::tuning::ParameterError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// The key of `INFO` or `setoption`.
    pub name: String,
    /// The value to start from.
    pub start: f64,
    /// The least value that the engine is sent.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// How far each side's value is from the middle at the end of the run. Being this far off should cost some Elo.
    pub step: f64,
    /// The engine takes only whole numbers. It is so if the start and the limits are written without a point.
    pub is_whole: bool,
}

/// Why a [`Parameter`] cannot be tuned.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterError {
    /// The text is not a name and three or four numbers.
    #[error("write NAME=START,MIN,MAX or NAME=START,MIN,MAX,STEP, like margin=60,0,200")]
    Syntax,
    /// The start is outside the limits, or they leave no room.
    #[error("the start must lie from MIN to MAX, and MIN below MAX")]
    Range,
    /// The step is not positive, or is wider than the range.
    #[error("the step must be above 0, and within the range")]
    Step,
}

impl Parameter {
    /// A value as the engine is sent it.
    pub fn text(&self, value: f64) -> String {
        // Three more digits than the step's first are enough to tell the sides apart.
        let decimals = if self.is_whole { 0.0 } else { (3.0 - self.step.log10().floor()).max(1.0) };
        let scale = 10_f64.powf(decimals);
        // Adding 0 turns -0 into 0.
        format!("{:.*}", decimals as usize, (value * scale).round() / scale + 0.0)
    }

    pub(super) fn clamp(&self, value: f64) -> f64 {
        value.clamp(self.min, self.max)
    }

    pub(in crate::arena) fn check(&self) -> Result<(), ParameterError> {
        let range = self.max - self.min;
        if !(range.is_finite() && range > 0.0 && (self.min..=self.max).contains(&self.start)) {
            Err(ParameterError::Range)
        } else if self.step > 0.0 && self.step <= range {
            Ok(())
        } else {
            Err(ParameterError::Step)
        }
    }
}

impl FromStr for Parameter {
    type Err = ParameterError;

    fn from_str(text: &str) -> Result<Self, ParameterError> {
        let (name, numbers) = text.split_once('=').ok_or(ParameterError::Syntax)?;
        let words: Vec<&str> = numbers.split(',').map(str::trim).collect();
        let numbers: Result<Vec<f64>, _> = words.iter().map(|word| word.parse()).collect();
        let is_whole = words.iter().take(3).all(|word| word.parse::<i64>().is_ok());
        let least_step = if is_whole { LEAST_WHOLE_STEP } else { 0.0 };
        let [start, min, max, step] = match numbers.as_deref() {
            Ok(&[start, min, max]) => [start, min, max, ((max - min) / STEPS_IN_RANGE).max(least_step)],
            Ok(&[start, min, max, step]) => [start, min, max, step],
            _ => return Err(ParameterError::Syntax),
        };
        let parameter = Self { name: name.trim().to_owned(), start, min, max, step, is_whole };
        parameter.check().map(|()| parameter)
    }
}
