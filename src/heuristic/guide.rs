//! A caller's function, such as a neural network, that is asked about many boards at once.

use std::time::Duration;

use crate::board::{Shape, Tile};

/// Takes boards of one shape, end to end and in the user's own terms. `None` means that the work
/// is to stop.
pub(crate) type Ask = Box<dyn Fn(Shape, Vec<Tile>) -> Option<Estimates> + Send + Sync>;

pub(crate) struct Guide {
    /// How many boards a search expands between two questions.
    pub batch: usize,
    /// Whether the caller vouches that it never overestimates. If not, its values prove nothing.
    pub is_admissible: bool,
    pub ask: Ask,
}

pub(crate) struct Estimates {
    /// One for each board, and none is NaN.
    pub values: Vec<f64>,
    /// These boards' share of the function's time.
    pub time: Duration,
}

impl Guide {
    /// Its options, as names and values.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let admissible = self.is_admissible.then(|| ("admissible", String::new()));
        [("batch", self.batch.to_string())]
            .into_iter()
            .chain(admissible)
    }
}
