//! The mean of some measurements, and how far it can be trusted.

/// A value that was found by sampling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approximation {
    pub value: f64,
    pub standard_error: f64,
}

impl Approximation {
    /// The 95% interval. It is drawn on a logarithmic scale, since the value is positive and its tail is long.
    pub fn range(self) -> [f64; 2] {
        let factor = (1.96 * self.relative_error()).exp();
        [self.value / factor, self.value * factor]
    }

    pub fn relative_error(self) -> f64 {
        if self.value == 0.0 { 0.0 } else { self.standard_error / self.value }
    }
}

/// Measurements, summed as they come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    len: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Sample {
    pub fn add(&mut self, value: f64) {
        self.len += 1.0;
        self.sum += value;
        self.sum_of_squares += value * value;
    }

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn mean(self) -> Approximation {
        let value = self.sum / self.len.max(1.0);
        let variance = (self.sum_of_squares - self.sum * value).max(0.0) / (self.len - 1.0).max(1.0);
        Approximation { value, standard_error: (variance / self.len.max(1.0)).sqrt() }
    }

    /// The sum over a `population`, from which these were drawn without replacement.
    pub fn total_of(self, population: u64) -> Approximation {
        let (mean, population) = (self.mean(), population as f64);
        let standard_error = mean.standard_error * (population * (population - self.len)).sqrt();
        Approximation { value: mean.value * population, standard_error }
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<Values: IntoIterator<Item = f64>>(values: Values) -> Self {
        let mut sample = Self::default();
        values.into_iter().for_each(|value| sample.add(value));
        sample
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_of_a_total_shrinks_to_nothing_as_the_sample_fills_the_population() {
        let sample: Sample = [1.0, 3.0].into_iter().collect();
        assert_eq!(sample.mean(), Approximation { value: 2.0, standard_error: 1.0 });
        assert_eq!(sample.total_of(8), Approximation { value: 16.0, standard_error: 48_f64.sqrt() });
        assert_eq!(sample.total_of(2).range(), [4.0, 4.0]);
    }
}
