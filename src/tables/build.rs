//! Builds a pattern table by breadth-first layers over bit sets.
//!
//! Each block has a set of orders. All distances within a block have one parity, so a layer
//! writes half of the blocks and reads only the other half: every block pulls from its
//! neighbours, with no atomics, on any number of threads.
//!
//! With three tiles a block has six orders. Say that layer 4 is being found for a block with two
//! ways in:
//!
//! ```text
//! orders                    0 1 2 3 4 5
//! layer 3 of a neighbour    1 0 0 1 0 0    a sideways slide keeps each order
//! layer 3 of another        0 1 0 0 0 0    a vertical one may change it, here 1 to 4
//! pulled                    1 0 0 1 1 0
//! seen before               0 0 0 1 0 0
//! layer 4                   1 0 0 0 1 0
//! ```

use std::io;

use rayon::prelude::*;

use super::{
    blocks::{Blocks, Grid, Numbering, places},
    pattern::Pattern,
};
use crate::{
    cancel::CancelToken,
    rank::{Reorder, factorial},
    system::{Words, cpu},
};

/// Building holds this many arrays of the table's size.
pub(super) const ARRAYS: u64 = 3;

/// A slide that leads into a block: where from, and the tile's place in the order before and after.
#[derive(Clone, Copy)]
struct Edge {
    source: u32,
    from: u8,
    to: u8,
}

struct Graph {
    edges: Vec<Edge>,
    /// Where each block's edges begin, and the last one's end.
    starts: Vec<u32>,
}

/// What a block has gained.
#[derive(Clone, Copy, Default)]
struct Progress {
    seen: u32,
    in_last_layer: u32,
}

/// One block's parts of the arrays.
struct Target<'a> {
    edges: &'a [Edge],
    frontier: &'a mut [u64],
    seen: &'a mut [u64],
    bits: &'a mut [u64],
    progress: &'a mut Progress,
}

/// The half of the blocks that a layer reads.
struct Sources<'a> {
    first: usize,
    frontiers: &'a [u64],
    progress: &'a [Progress],
    reorder: &'a Reorder,
    orders: u32,
}

/// The entries that have just been found.
pub(super) struct Layer<'a> {
    pub share_done: f64,
    pub distance: u32,
    first_block: usize,
    frontiers: &'a [u64],
    progress: &'a [Progress],
}

impl Layer<'_> {
    /// Writes its distance into an array with a byte for each bit of the table.
    pub fn record(&self, values: &mut [u8]) {
        let block_bits = 64 * (self.frontiers.len() / self.progress.len());
        self.each_entry(|block, order| values[block * block_bits + order] = self.distance as u8);
    }

    /// Calls `visit` with the block and the order of each.
    pub fn each_entry(&self, mut visit: impl FnMut(usize, usize)) {
        let frontiers = self
            .frontiers
            .chunks(self.frontiers.len() / self.progress.len());
        for ((frontier, progress), block) in frontiers.zip(self.progress).zip(self.first_block..) {
            if progress.in_last_layer > 0 {
                each_bit(frontier, |order| visit(block, order as usize));
            }
        }
    }
}

#[inline(always)]
fn each_bit(words: &[u64], mut visit: impl FnMut(u32)) {
    for (first, &word) in (0..).step_by(64).zip(words) {
        let mut left = word;
        while left != 0 {
            visit(first + left.trailing_zeros());
            left &= left - 1;
        }
    }
}

/// Runs on the current rayon pool if `parallel`, and reports each layer.
pub(super) fn build(
    pattern: Pattern,
    parallel: bool,
    cancel: &CancelToken,
    mut report: impl FnMut(Layer<'_>),
) -> io::Result<Words> {
    let blocks = &Blocks::new(pattern.shape, pattern.len(), Numbering::ByParity);
    let reorder = &Reorder::new(pattern.len(), pattern.shape.cols());
    let (words, orders) = (pattern.words_per_block(), factorial(pattern.len()) as u32);
    let graph = Graph::new(pattern, blocks);
    let array = || Words::zeroed(blocks.count() * words);
    let (mut bits, mut seen, mut frontiers) = (array()?, array()?, array()?);
    let mut progress = vec![Progress::default(); blocks.count()];

    let goal = blocks.block(pattern.tiles, pattern.home.into());
    (seen[goal * words], frontiers[goal * words]) = (1, 1);
    progress[goal] = Progress {
        seen: 1,
        in_last_layer: 1,
    };

    // With at most one other tile to swap, half of the orders cannot be reached.
    let reachable = blocks.count() as f64 * f64::from(orders)
        / if pattern.len() + 2 >= pattern.shape.cells() {
            2.0
        } else {
            1.0
        };
    let grid = Grid::new(pattern.shape);
    let split = blocks
        .all()
        .take_while(|&(set, _)| grid.parity(set) == 0)
        .count();
    let mut found = 1u64;
    for distance in 1.. {
        let writes_even = (goal < split) == (distance % 2 == 0);
        let (targets, first_source) = if writes_even {
            (0..split, split)
        } else {
            (split..blocks.count(), 0)
        };
        let (target_frontiers, frontiers) = halves(&mut frontiers, split * words, writes_even);
        let (target_progress, progress) = halves(&mut progress, split, writes_even);
        let sources = Sources {
            first: first_source,
            frontiers,
            progress,
            reorder,
            orders,
        };
        let first_block = targets.start;
        let span = targets.start * words..targets.end * words;
        let gained: u64 = {
            let pull = |(block, frontier, seen, bits, progress)| {
                if cancel.is_cancelled() {
                    return 0;
                }
                let target = Target {
                    edges: graph.edges_into(block),
                    frontier,
                    seen,
                    bits,
                    progress,
                };
                cpu::accelerated(
                    #[inline(always)]
                    || sources.pull(target, distance & 2 != 0),
                )
            };
            let (seen, bits) = (&mut seen[span.clone()], &mut bits[span]);
            if parallel {
                let chunks = |array| <[u64]>::par_chunks_exact_mut(array, words);
                (
                    targets,
                    chunks(target_frontiers),
                    chunks(seen),
                    chunks(bits),
                    &mut *target_progress,
                )
                    .into_par_iter()
                    .map(pull)
                    .sum()
            } else {
                let chunks = |array| <[u64]>::chunks_exact_mut(array, words);
                let arrays = chunks(target_frontiers).zip(chunks(seen)).zip(chunks(bits));
                let zipped = targets.zip(arrays).zip(&mut *target_progress);
                zipped
                    .map(|((block, ((frontier, seen), bits)), progress)| {
                        pull((block, frontier, seen, bits, progress))
                    })
                    .sum()
            }
        };
        cancel.check()?;
        if gained == 0 {
            break;
        }
        found += gained;
        let share_done = (found as f64 / reachable).min(1.0);
        report(Layer {
            share_done,
            distance,
            first_block,
            frontiers: target_frontiers,
            progress: target_progress,
        });
    }
    Ok(bits)
}

/// Splits an array into the part to write and the part to read.
fn halves<T>(array: &mut [T], split: usize, writes_first: bool) -> (&mut [T], &[T]) {
    let (first, second) = array.split_at_mut(split);
    if writes_first {
        (first, second)
    } else {
        (second, first)
    }
}

impl Graph {
    fn new(pattern: Pattern, blocks: &Blocks) -> Self {
        let grid = Grid::new(pattern.shape);
        let mut graph = Self {
            edges: Vec::new(),
            starts: vec![0],
        };
        for (cells, region) in blocks.all() {
            // Slides are reversible, so the ways in are the ways out, backwards.
            graph
                .edges
                .extend(grid.slides(cells, region).map(|(from, to)| {
                    let (here, there) = places(cells, from, to);
                    let source = blocks.block(cells ^ (1 << from | 1 << to), from);
                    Edge {
                        source: source as u32,
                        from: there as u8,
                        to: here as u8,
                    }
                }));
            graph.starts.push(graph.edges.len() as u32);
        }
        graph
    }

    fn edges_into(&self, block: usize) -> &[Edge] {
        &self.edges[self.starts[block] as usize..self.starts[block + 1] as usize]
    }
}

impl Sources<'_> {
    /// Gives `target` its next layer, and returns that layer's size.
    #[inline(always)]
    fn pull(&self, target: Target<'_>, stored_bit: bool) -> u64 {
        let Target {
            edges,
            frontier,
            seen,
            bits,
            progress,
        } = target;
        let is_live =
            |edge: &&Edge| self.progress[edge.source as usize - self.first].in_last_layer > 0;
        progress.in_last_layer = 0;
        if progress.seen == self.orders || !edges.iter().any(|edge| is_live(&edge)) {
            return 0;
        }
        frontier.fill(0);
        for edge in edges.iter().filter(is_live) {
            let source = &self.frontiers[(edge.source as usize - self.first) * frontier.len()..]
                [..frontier.len()];
            if edge.from == edge.to {
                frontier
                    .iter_mut()
                    .zip(source)
                    .for_each(|(word, source)| *word |= source);
            } else {
                self.scatter(source, *edge, frontier);
            }
        }
        for ((new, seen), bits) in frontier.iter_mut().zip(seen).zip(bits) {
            *new &= !*seen;
            *seen |= *new;
            if stored_bit {
                *bits |= *new;
            }
            progress.in_last_layer += new.count_ones();
        }
        progress.seen += progress.in_last_layer;
        progress.in_last_layer.into()
    }

    /// Adds to `target` what each order of `source` becomes along `edge`.
    #[inline(always)]
    fn scatter(&self, source: &[u64], edge: Edge, target: &mut [u64]) {
        let jump = self.reorder.jump(edge.from.into(), edge.to.into());
        each_bit(
            source,
            #[inline(always)]
            |order| {
                let order = self.reorder.apply(jump, order);
                target[order as usize / 64] |= 1 << (order % 64);
            },
        );
    }
}
