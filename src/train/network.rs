//! All that the trainer asks of the network: one sample forwards, and backwards.

use super::algebra::{
    add_product, add_scaled, backward_layer, backward_product, dot, forward_layer, plus, where_active,
};
use super::features::Features;
use super::pass::Outputs;
use super::pooling::Pooling;
use super::sample::Sample;
use crate::eval::network::{FEATURES, HIDDEN, HIDDEN_INPUTS, Network};

/// What each stage made of the last sample.
pub struct Activations {
    features: Features,
    pooling: Pooling,
    inputs: [f32; HIDDEN_INPUTS],
    pub hidden: [f32; HIDDEN],
    second: [f32; HIDDEN],
    query: [f32; FEATURES],
}

impl Activations {
    pub fn new() -> Self {
        Self {
            features: Features::default(),
            pooling: Pooling::default(),
            inputs: [0.0; HIDDEN_INPUTS],
            hidden: [0.0; HIDDEN],
            second: [0.0; HIDDEN],
            query: [0.0; FEATURES],
        }
    }

    /// Adds the network's share to `outputs`.
    #[inline(always)]
    pub fn forward(&mut self, network: &Network<f32>, sample: &Sample, outputs: &mut Outputs) {
        self.features.forward(network, sample);
        self.inputs[..FEATURES].copy_from_slice(&self.features.of_board());
        self.inputs[FEATURES..]
            .copy_from_slice(&self.pooling.forward(&network.segment_rows, &sample.segments));
        let role = sample.roles[0] as usize;
        let mut hidden = forward_layer(&network.hidden, &self.inputs);
        hidden = add_product(plus(hidden, network.roles[role]), &network.role_weights[role], &self.inputs);
        add_scaled(&mut hidden, 1.0, &network.threat_buckets[sample.threat_bucket]);
        self.hidden = hidden.map(|unit| unit.max(0.0));
        self.second = forward_layer(&network.second, &self.hidden).map(|unit| unit.max(0.0));
        outputs.value += dot(&self.second, &network.value);
        outputs.draw = Some(network.draw_bias[0] + dot(&self.second, &network.draw));
        outputs.swings =
            Some([0, 1].map(|way| network.swing_biases[way] + dot(&self.second, &network.swings[way])));
        self.query = forward_layer(&network.query, &self.hidden);
        for (index, logit) in outputs.logits.iter_mut().enumerate() {
            *logit += dot(&self.features.of_move(sample, index), &self.query);
        }
    }

    /// Adds to `gradient`, given the `slopes` of the loss for the outputs of the last [`forward`](Self::forward).
    #[inline(always)]
    pub fn backward(
        &mut self,
        network: &Network<f32>,
        gradient: &mut Network<f32>,
        sample: &Sample,
        slopes: &Outputs,
    ) {
        let mut query_slopes = [0.0; FEATURES];
        for (index, &slope) in slopes.logits.iter().enumerate() {
            add_scaled(&mut query_slopes, slope, &self.features.of_move(sample, index));
        }
        add_scaled(&mut gradient.value, slopes.value, &self.second);
        let (mut second_slopes, draw_slope) =
            (network.value.map(|weight| weight * slopes.value), slopes.draw.unwrap_or(0.0));
        add_scaled(&mut gradient.draw, draw_slope, &self.second);
        gradient.draw_bias[0] += draw_slope;
        add_scaled(&mut second_slopes, draw_slope, &network.draw);
        for (way, slope) in slopes.swings.into_iter().flatten().enumerate() {
            add_scaled(&mut gradient.swings[way], slope, &self.second);
            gradient.swing_biases[way] += slope;
            add_scaled(&mut second_slopes, slope, &network.swings[way]);
        }
        let second_slopes = where_active(second_slopes, &self.second);
        let mut hidden_slopes =
            backward_layer(&network.second, &mut gradient.second, &self.hidden, &second_slopes);
        add_scaled(
            &mut hidden_slopes,
            1.0,
            &backward_layer(&network.query, &mut gradient.query, &self.hidden, &query_slopes),
        );
        let hidden_slopes = where_active(hidden_slopes, &self.hidden);
        let role = sample.roles[0] as usize;
        add_scaled(&mut gradient.roles[role], 1.0, &hidden_slopes);
        add_scaled(&mut gradient.threat_buckets[sample.threat_bucket], 1.0, &hidden_slopes);
        let input_slopes = plus(
            backward_layer(&network.hidden, &mut gradient.hidden, &self.inputs, &hidden_slopes),
            backward_product(
                &network.role_weights[role],
                &mut gradient.role_weights[role],
                &self.inputs,
                &hidden_slopes,
            ),
        );
        let (&of_board, of_segments) = input_slopes.split_first_chunk().expect("the board's sums come first");
        let of_segments = of_segments.try_into().expect("those of the segments follow");
        self.features.backward(gradient, sample, of_board, (&slopes.logits, self.query));
        self.pooling.backward(&mut gradient.segment_rows, &sample.segments, of_segments);
    }
}
