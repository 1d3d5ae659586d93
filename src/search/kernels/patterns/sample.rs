//! Predicts the size of an iteration by stratified sampling (Chen, 1992).
//!
//! The tree is walked layer by layer. Boards with the same least slack have subtrees of about one
//! size, so a few of them stand for the rest, and take over their weight:
//!
//! ```text
//! weights of a stratum    1  1  2  4      thinned to two boards, each for a weight of 4
//! marks every 4              ^     ^
//! kept                       4     4      the tree's size is the sum of all weights
//! ```

use super::{
    batched::BatchedSearch,
    nodes::{self, Chunk},
    tree::Tree,
};
use crate::{
    board::Tile,
    search::{Meter, Stop},
    system::cpu::Simd,
};

pub(super) struct Sample {
    /// The predicted number of expansions.
    pub nodes: f64,
    boards: Vec<Sampled>,
}

#[derive(Clone)]
pub(super) struct Sampled {
    pub tiles: Vec<Tile>,
    pub moves_left: u32,
    /// How many of the tree's nodes it stands for.
    pub weight: f64,
}

/// The records of one depth, and a weight for each.
#[derive(Default)]
struct Layer {
    records: Vec<Chunk>,
    weights: Vec<f64>,
}

impl Sample {
    /// Expands at most `width` boards for each depth and least slack.
    pub fn of(
        tree: &Tree,
        bound: u32,
        width: usize,
        simd: Simd,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Stop> {
        let (mut batch, layout) = (BatchedSearch::new(&tree.kernel, simd), tree.kernel.layout);
        let (mut layer, views) = (Layer::default(), tree.kernel.pdb.views.len());
        if let Some(root) = tree.root(bound) {
            layer.push(&root, 1.0);
        }
        let mut boards = Vec::new();
        for moves_left in (1..=bound).rev() {
            let records = layer.records.chunks(layout.chunks);
            boards.extend(
                records
                    .zip(&layer.weights)
                    .map(|(record, &weight)| Sampled {
                        tiles: layout.tiles(record, tree.end.home),
                        moves_left,
                        weight,
                    }),
            );
            let children = batch.children(&layer.records, meter)?;
            let mut ranked = Vec::new();
            for child in children.chunks(layout.chunks) {
                let header = nodes::header(child);
                let slacks = (header.least_slack(views), header.total_slack());
                ranked.push((slacks, child, layer.weights[header.slot()]));
            }
            ranked.sort_by_key(|&(slacks, ..)| slacks);

            layer = Layer::default();
            for stratum in ranked.chunk_by(|a, b| a.0.0 == b.0.0) {
                let weights: Vec<f64> = stratum.iter().map(|&(.., weight)| weight).collect();
                for (index, weight) in thin(&weights, width, moves_left) {
                    layer.push(stratum[index].1, weight);
                }
            }
        }
        let nodes = boards.iter().map(|board| board.weight).sum();
        Ok(Self { nodes, boards })
    }

    /// At most `count` boards that stand for the whole tree.
    pub fn few(&self, count: usize) -> Vec<Sampled> {
        let weights: Vec<f64> = self.boards.iter().map(|board| board.weight).collect();
        let kept = |(index, weight): (usize, f64)| Sampled {
            weight,
            ..self.boards[index].clone()
        };
        thin(&weights, count, 1).into_iter().map(kept).collect()
    }
}

impl Layer {
    /// A child inherits its parent's slot, so that is where a record keeps its number.
    fn push(&mut self, record: &[Chunk], weight: f64) {
        let start = self.records.len();
        self.records.extend_from_slice(record);
        nodes::header_mut(&mut self.records[start..]).set_slot(self.weights.len());
        self.weights.push(weight);
    }
}

/// Systematic sampling: at most `count` indexes, with new weights that have the same sum.
fn thin(weights: &[f64], count: usize, seed: u32) -> Vec<(usize, f64)> {
    /// Its multiples fall evenly between the whole numbers.
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    if weights.len() <= count {
        return weights.iter().copied().enumerate().collect();
    }
    let step = weights.iter().sum::<f64>() / count as f64;
    let (mut end, mut marks_before) = ((f64::from(seed) * GOLDEN_RATIO).fract(), 0);
    let mut kept = Vec::new();
    for (index, weight) in weights.iter().enumerate() {
        end += weight / step;
        let marks = end as u32 - std::mem::replace(&mut marks_before, end as u32);
        kept.extend((marks > 0).then(|| (index, f64::from(marks) * step)));
    }
    kept
}
