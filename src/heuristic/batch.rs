//! A caller's function, such as a neural network, that estimates many boards in one call.

use crate::{
    board::{Board, Shape, Tile},
    error::Error,
};

type Function = Box<dyn Fn(Shape, &[Tile]) -> Option<Vec<f64>> + Send + Sync>;

pub(crate) struct BatchHeuristic {
    /// How many boards a search expands between two calls.
    pub batch: usize,
    /// Whether the caller vouches that it never overestimates. If not, its values prove nothing.
    pub is_admissible: bool,
    function: Function,
}

impl BatchHeuristic {
    pub(super) fn new(
        batch: usize,
        is_admissible: bool,
        function: Function,
    ) -> Result<Self, Error> {
        const LARGEST_BATCH: usize = 1_000_000;
        if !(1..=LARGEST_BATCH).contains(&batch) {
            return Err(Error::Options(format!(
                "the batch must be from 1 to {LARGEST_BATCH}, not {batch}"
            )));
        }
        Ok(Self {
            batch,
            is_admissible,
            function,
        })
    }

    /// How many searches should be under way at once, so that each call has many boards.
    pub fn side_by_side(&self, beam_width: Option<usize>) -> usize {
        const EXPANSIONS_PER_CALL: usize = 16 << 10;
        const MOST_SEARCHES: usize = 128;
        EXPANSIONS_PER_CALL
            .div_ceil(beam_width.unwrap_or(self.batch))
            .min(MOST_SEARCHES)
    }

    /// Calls the function on boards that lie end to end, and checks that it gave a number for each.
    /// `None` if the function cancels the searches.
    pub fn estimate(&self, shape: Shape, tiles: &[Tile]) -> Option<Result<Vec<f64>, String>> {
        let values = (self.function)(shape, tiles)?;
        let boards = tiles.chunks(shape.cells());
        if values.len() != boards.len() {
            let (given, asked) = (values.len(), boards.len());
            return Some(Err(format!(
                "the heuristic must give a number for each board, but gave {given} for {asked}"
            )));
        }
        if let Some((tiles, _)) = boards.zip(&values).find(|(_, value)| value.is_nan()) {
            let board = Board::new(shape, tiles).expect("a search has only valid boards");
            return Some(Err(format!("the heuristic gave NaN for {board}")));
        }
        Some(Ok(values))
    }

    /// Its options, as names and values.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let admissible = self.is_admissible.then(|| ("admissible", String::new()));
        [("batch", self.batch.to_string())]
            .into_iter()
            .chain(admissible)
    }
}
