//! Weights, and their descent by Adam (Kingma and Ba, 2015).

use super::super::{SCALE, features::Facts};

/// `W` weights for each feature of one kind, and their sums for the shape in hand.
pub struct Table<const W: usize> {
    weights: Vec<[f32; W]>,
    rate: f32,
    /// The running means of each weight's gradient, and of its square.
    moments: Vec<[[f32; W]; 2]>,
    /// The features of each row, such as a tile in a cell.
    features: Vec<Vec<usize>>,
    pub rows: Vec<[f32; W]>,
    pub gradients: Vec<[f32; W]>,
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
            rows: Vec::new(),
            gradients: Vec::new(),
        }
    }

    /// Sums the weights for these rows.
    pub fn lay_out<const K: usize>(&mut self, rows: usize, facts: impl Fn(usize) -> Facts<K>) {
        self.features.resize_with(rows, Vec::new);
        self.rows = vec![[0.0; W]; rows];
        self.gradients = vec![[0.0; W]; rows];
        for (row, features) in self.features.iter_mut().enumerate() {
            features.clear();
            features.extend(facts(row).features());
            for &feature in features.iter() {
                add(&mut self.rows[row], &self.weights[feature]);
            }
        }
    }

    /// Takes one step against the gradients, at this share of the full rate.
    pub fn descend(&mut self, share: f32) {
        let mut gradients = vec![[0.0; W]; self.weights.len()];
        for (features, gradient) in self.features.iter().zip(&self.gradients) {
            for &feature in features {
                add(&mut gradients[feature], gradient);
            }
        }
        let rate = share * self.rate;
        let all = self
            .weights
            .iter_mut()
            .zip(&mut self.moments)
            .zip(gradients);
        for ((weights, [mean, square]), gradient) in all {
            for unit in 0..W {
                // The tiny term keeps both from decaying into numbers that are slow to work with.
                let gradient = gradient[unit] + 1e-12;
                mean[unit] = 0.9 * mean[unit] + 0.1 * gradient;
                square[unit] = 0.998 * square[unit] + 0.002 * gradient * gradient;
                weights[unit] -= rate * mean[unit] / (square[unit].sqrt() + 1e-2);
            }
        }
    }

    /// Little-endian 16-bit numbers.
    pub fn bytes(&self) -> Vec<u8> {
        let stored = |weight: &f32| ((weight * SCALE as f32).round() as i16).to_le_bytes();
        self.weights.iter().flatten().flat_map(stored).collect()
    }
}
