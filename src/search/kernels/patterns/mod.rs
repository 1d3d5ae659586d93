//! IDA* over pattern tables, arranged for vectors and so that the processor seldom waits for memory.
//!
//! [`expand`] takes a hundred [`nodes`] at once through the [`kernel`]'s tables. They come from
//! the [`open_list`]s of several searches that are [`batched`] together. While its iterations are
//! small, a board shares a batch with other boards. A [`large`] iteration is cut into [`subtrees`],
//! which share a batch with each other:
//!
//! ```text
//! bound      60      62       64        66
//! expanded   3,000   30,000   310,000   2,900,000
//! runs as    one search each            310 subtrees
//! ```
//!
//! Every such choice looks only at the board's own counts. So its path and counts are the same in
//! any batch, on any number of threads and with any vectors.

mod batched;
mod choose;
mod columns;
mod expand;
mod kernel;
mod large;
mod nodes;
mod open_list;
mod questions;
mod root;
mod sample;
mod scout;
mod subtrees;
#[cfg(test)]
mod tests;
mod tracks;
mod tree;

use self::{
    batched::{BatchedSearch, Descent, Ending},
    large::LargeIterations,
    nodes::Chunk,
    root::root,
};
pub(in crate::search) use self::{kernel::Kernel, questions::paths_within};
use crate::{
    heuristic::Estimator,
    search::{Stop, Task},
    system::cpu::Simd,
};

/// After an iteration of this many expansions, the next is cut into subtrees.
pub(super) const LARGE_ITERATION: u64 = 200_000;
/// More boards than this in order of priority would no longer fit in the processor's cache.
const OPEN_LIST_ROOM: usize = 4_096;

/// One board's progress from iteration to iteration.
struct Deepening {
    memo: Vec<u64>,
    bound: u32,
    /// The expansions of the last iteration.
    previous: u64,
}

impl Deepening {
    fn new(task: &mut Task<'_>, Kernel { pdb, .. }: &Kernel) -> Self {
        let mut memo = vec![0; pdb.memo_words()];
        let bound = pdb.start(task.tiles, &mut memo);
        task.meter.begin(bound);
        Self {
            memo,
            bound,
            previous: 0,
        }
    }

    fn is_large(&self) -> bool {
        self.previous >= LARGE_ITERATION
    }

    /// The round that finds the solution wastes its other nodes, so a small iteration takes few boards at a time.
    fn nodes_per_round(&self) -> usize {
        (8 + self.previous / 512).min(64) as usize
    }

    fn begin_iteration(&self, task: &mut Task<'_>, kernel: &Kernel) -> Vec<Chunk> {
        task.meter.begin_iteration();
        task.meter.prove(self.bound);
        root(kernel, task.tiles, &self.memo, self.bound)
    }

    /// Every table changes by exactly 1 with each move, so all costs have one parity.
    fn raise_bound(&mut self, expanded: u64) {
        self.previous = expanded;
        self.bound += 2;
    }
}

/// Solves boards of one puzzle, and returns how each search ended.
pub(in crate::search) fn search(
    tasks: &mut [&mut Task<'_>],
    kernel: &Kernel,
) -> Vec<Result<(), Stop>> {
    search_with(tasks, kernel, Simd::allowed().unwrap_or(Simd::Off))
}

pub(super) fn search_with(
    tasks: &mut [&mut Task<'_>],
    kernel: &Kernel,
    simd: Simd,
) -> Vec<Result<(), Stop>> {
    let _busy = tasks.first().map(|task| task.store.cores.occupy());
    let mut batch = BatchedSearch::new(kernel, simd);
    let begin = |task: &mut &mut Task<'_>| Deepening::new(task, kernel);
    let mut boards: Vec<Deepening> = tasks.iter_mut().map(begin).collect();
    let early = small_iterations(tasks, &mut boards, &mut batch);
    let mut results = Vec::new();
    for ((task, board), result) in tasks.iter_mut().zip(boards).zip(early) {
        let large =
            || LargeIterations::new(task, kernel, simd, (board.bound, board.previous)).run();
        results.push(result.unwrap_or_else(large));
    }
    results
}

/// Leaves `None` for the boards whose iterations grow large.
fn small_iterations(
    tasks: &mut [&mut Task<'_>],
    boards: &mut [Deepening],
    batch: &mut BatchedSearch<'_>,
) -> Vec<Option<Result<(), Stop>>> {
    let mut results = vec![None; tasks.len()];
    // Last first, so that a board's next iteration goes before the boards that have not begun.
    let mut waiting: Vec<usize> = (0..tasks.len()).rev().collect();
    loop {
        while let Some(index) = waiting.pop_if(|_| batch.has_room()) {
            let (task, board) = (&mut *tasks[index], &boards[index]);
            let root = board.begin_iteration(task, batch.kernel);
            let descent = Descent {
                bound: board.bound,
                nodes_per_round: board.nodes_per_round(),
                room: OPEN_LIST_ROOM,
                max_nodes: task.meter.nodes_left(),
            };
            batch.start(index, &root, descent);
        }
        if batch.is_empty() {
            return results;
        }
        let Some(finished) = batch.advance() else {
            // Boards that have a deadline never share a batch, so any meter speaks for all.
            if let Err(stop) = tasks[0].meter.check_stop() {
                batch.abandon(|_| true, |index, counts| tasks[index].meter.add(counts));
                results
                    .iter_mut()
                    .for_each(|result| _ = result.get_or_insert(Err(stop.clone())));
                return results;
            }
            continue;
        };
        let index = finished.search_id;
        tasks[index].meter.add(finished.counts);
        match finished.ending {
            Ending::Found(moves) => {
                *tasks[index].moves = moves;
                results[index] = Some(Ok(()));
            }
            Ending::OutOfNodes => results[index] = Some(Err(Stop::Nodes)),
            Ending::Exhausted => {
                boards[index].raise_bound(finished.counts.expanded);
                waiting.extend((!boards[index].is_large()).then_some(index));
            }
        }
    }
}
