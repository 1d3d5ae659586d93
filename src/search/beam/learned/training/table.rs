//! Weights, and their descent by Adam (Kingma and Ba, 2015).

use crate::search::beam::{learned::features::Facts, network::SCALE};

/// `W` weights for each feature of one kind, and their sums for the shape in hand.
pub struct Table<const W: usize> {
    weights: Vec<[f32; W]>,
    rate: f32,
    /// The running means of each weight's gradient, and of its square.
    moments: Vec<[[f32; W]; 2]>,
    /// The features of each row, such as a tile in a cell.
    features: Vec<u32>,
    /// Of each weight, since the last step.
    collected: Vec<[f32; W]>,
    pub rows: Vec<[f32; W]>,
    gradients: Vec<[f32; W]>,
}

#[inline(always)]
pub fn add<const W: usize>(sum: &mut [f32; W], other: &[f32; W]) {
    for unit in 0..W {
        sum[unit] += other[unit];
    }
}

impl<const W: usize> Table<W> {
    pub fn new(features: usize, rate: f32, mut initial: impl FnMut(usize) -> f32) -> Self {
        let weights = (0..features).map(|feature| std::array::from_fn(|_| initial(feature)));
        Self {
            weights: weights.collect(),
            rate,
            moments: vec![[[0.0; W]; 2]; features],
            features: Vec::new(),
            collected: vec![[0.0; W]; features],
            rows: Vec::new(),
            gradients: Vec::new(),
        }
    }

    /// Sums the weights for each row. The rows are numbered as in an array with these three `sides`.
    #[inline(always)]
    pub fn lay_out<const K: usize>(
        &mut self,
        sides: [usize; 3],
        facts: impl Fn([usize; 3]) -> Facts<K>,
    ) {
        self.collect();
        self.features.clear();
        self.rows.clear();
        for (first, second) in (0..sides[0] * sides[1]).map(|it| (it / sides[1], it % sides[1])) {
            for third in 0..sides[2] {
                let (features, mut sum) = (facts([first, second, third]).features(), [0.0; W]);
                for feature in features {
                    add(&mut sum, &self.weights[feature]);
                }
                self.features
                    .extend(features.iter().map(|&feature| feature as u32));
                self.rows.push(sum);
            }
        }
        self.gradients.resize(self.rows.len(), [0.0; W]);
    }

    #[inline(always)]
    pub fn add_to_rows(&mut self, rows: &[usize], gradient: &[f32; W]) {
        for &row in rows {
            add(&mut self.gradients[row], gradient);
        }
    }

    /// Passes each row's gradient on to its features.
    #[inline(always)]
    fn collect(&mut self) {
        let each = self.features.len() / self.rows.len().max(1);
        for (row, gradient) in self.gradients.drain(..).enumerate() {
            if gradient.iter().fold(0, |bits, it| bits | it.to_bits()) != 0 {
                for &feature in &self.features[row * each..][..each] {
                    add(&mut self.collected[feature as usize], &gradient);
                }
            }
        }
    }

    /// Takes one step against the gradients, at this share of the full rate.
    #[inline(always)]
    pub fn descend(&mut self, share: f32) {
        self.collect();
        let rate = share * self.rate;
        let all = self
            .weights
            .iter_mut()
            .zip(&mut self.moments)
            .zip(&mut self.collected);
        for ((weights, [mean, square]), gradient) in all {
            for unit in 0..W {
                // The tiny term keeps both from decaying into numbers that are slow to work with.
                let gradient = std::mem::take(&mut gradient[unit]) + 1e-12;
                mean[unit] = 0.9 * mean[unit] + 0.1 * gradient;
                square[unit] = 0.998 * square[unit] + 0.002 * gradient * gradient;
                weights[unit] -= rate * mean[unit] / (square[unit].sqrt() + 1e-2);
            }
        }
    }

    /// Appends its weights as little-endian 16-bit numbers.
    #[inline(always)]
    pub fn write(&self, bytes: &mut Vec<u8>) {
        for weight in self.weights.as_flattened() {
            bytes.extend(((weight * SCALE as f32).round_ties_even() as i16).to_le_bytes());
        }
    }
}
