//! Sums and products of small vectors, inlined so that they take on their caller's width of vector.

use crate::eval::network::Layer;

/// Adds `factor` times `source` to `target`.
#[inline(always)]
pub fn add_scaled(target: &mut [f32], factor: f32, source: &[f32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

/// Takes copies, which cannot overlap. Through references, the compiler may add one number at a time.
#[inline(always)]
pub fn plus<const LENGTH: usize>(mut a: [f32; LENGTH], b: [f32; LENGTH]) -> [f32; LENGTH] {
    add_scaled(&mut a, 1.0, &b);
    a
}

/// Keeps eight partial sums, since the compiler may not reorder one sum to vectorise it.
#[inline(always)]
pub fn dot<const LENGTH: usize>(a: &[f32; LENGTH], b: &[f32; LENGTH]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}

#[inline(always)]
pub fn forward_layer<const INPUTS: usize, const OUTPUTS: usize>(
    layer: &Layer<f32, INPUTS, OUTPUTS>,
    inputs: &[f32; INPUTS],
) -> [f32; OUTPUTS] {
    add_product(layer.biases, &layer.weights, inputs)
}

#[inline(always)]
pub fn add_product<const INPUTS: usize, const OUTPUTS: usize>(
    mut outputs: [f32; OUTPUTS],
    weights: &[[f32; OUTPUTS]; INPUTS],
    inputs: &[f32; INPUTS],
) -> [f32; OUTPUTS] {
    for (&input, weights) in inputs.iter().zip(weights) {
        add_scaled(&mut outputs, input, weights);
    }
    outputs
}

/// Adds to the layer's gradient, and returns the slopes of its inputs.
#[inline(always)]
pub fn backward_layer<const INPUTS: usize, const OUTPUTS: usize>(
    layer: &Layer<f32, INPUTS, OUTPUTS>,
    gradient: &mut Layer<f32, INPUTS, OUTPUTS>,
    inputs: &[f32; INPUTS],
    slopes: &[f32; OUTPUTS],
) -> [f32; INPUTS] {
    gradient.biases = plus(gradient.biases, *slopes);
    backward_product(&layer.weights, &mut gradient.weights, inputs, slopes)
}

/// As [`backward_layer`], for weights alone.
#[inline(always)]
pub fn backward_product<const INPUTS: usize, const OUTPUTS: usize>(
    weights: &[[f32; OUTPUTS]; INPUTS],
    gradient: &mut [[f32; OUTPUTS]; INPUTS],
    inputs: &[f32; INPUTS],
    slopes: &[f32; OUTPUTS],
) -> [f32; INPUTS] {
    let mut input_slopes = [0.0; INPUTS];
    for input in 0..INPUTS {
        // An input of zero was clipped, and needs no slope. The branch also keeps the compiler from using gathers.
        if inputs[input] == 0.0 {
            continue;
        }
        let mut row = gradient[input];
        add_scaled(&mut row, inputs[input], slopes);
        gradient[input] = row;
        input_slopes[input] = dot(&weights[input], slopes);
    }
    input_slopes
}

/// The slopes that pass back through units that are clipped at zero.
#[inline(always)]
pub fn where_active<const LENGTH: usize>(slopes: [f32; LENGTH], units: &[f32; LENGTH]) -> [f32; LENGTH] {
    std::array::from_fn(|unit| if units[unit] > 0.0 { slopes[unit] } else { 0.0 })
}
