//! A large iteration, cut into subtrees that are searched in batches on however many cores are idle.
//!
//! The outcome and the counts are those of one thread taking the subtrees one by one, so work
//! beyond the first that holds a solution is thrown away:
//!
//! ```text
//! subtree    0      1      2       3      4
//! expanded   900    350    40      700    20
//! ending     none   none   found   none   found     the path is that of 2, after 1,290 nodes
//! ```

use std::{
    cmp::Reverse,
    sync::{
        OnceLock,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    batched::{BatchedSearch, Descent, Ending},
    columns::MOST_PARENTS,
    nodes::{self, Chunk},
};
use crate::{
    board::Move,
    search::{Counts, Meter, Stop, checkpoint::FinishedSubtrees},
    system::{CacheAligned, Cores},
};

/// The path, if there is one within the bound.
pub(super) type Found = Result<Option<Vec<Move>>, Stop>;

/// Hears now and then of the first subtrees that are finished, and of the expansions so far.
pub(super) type Watcher<'a> = &'a mut dyn FnMut(FinishedSubtrees, u64);

struct Shared<'a> {
    roots: &'a [&'a [Chunk]],
    descent: Descent,
    meter: &'a Meter<'a>,
    results: Vec<OnceLock<(Ending, Counts)>>,
    next: CacheAligned<AtomicUsize>,
    /// Subtrees from here on no longer matter.
    end: CacheAligned<AtomicUsize>,
    /// In all the subtrees, also those that are under way.
    expanded: CacheAligned<AtomicU64>,
}

/// Searches below `root` in about `wanted` subtrees, but for those that an `earlier` run has finished.
/// No search may be running.
pub(super) fn search(
    batch: &mut BatchedSearch<'_>,
    (root, wanted): (Vec<Chunk>, usize),
    earlier: FinishedSubtrees,
    (meter, cores): (&mut Meter<'_>, &Cores),
    watcher: Watcher<'_>,
) -> Found {
    let bound = nodes::header(&root).moves_left();
    let layer = frontier(batch, root, wanted, meter)?;
    let mut roots: Vec<&[Chunk]> = layer.chunks(batch.kernel.layout.chunks).collect();
    roots.sort_by_key(|root| Reverse(nodes::header(root).total_slack()));
    let fingerprint = xxh3_64(bytemuck::cast_slice(&roots.concat()));
    let finished = match earlier.fingerprint == fingerprint && earlier.count <= roots.len() {
        true => earlier,
        false => FinishedSubtrees {
            fingerprint,
            ..FinishedSubtrees::default()
        },
    };
    let descent = Descent {
        bound,
        nodes_per_round: MOST_PARENTS / 2,
        // The subtrees are in order of priority already.
        room: 0,
        max_nodes: meter.nodes_left(),
    };
    let shared = Shared {
        roots: &roots,
        descent,
        meter,
        results: roots.iter().map(|_| OnceLock::new()).collect(),
        next: CacheAligned(finished.count.into()),
        end: CacheAligned(roots.len().into()),
        expanded: CacheAligned(finished.expanded.into()),
    };
    shared.share_among(batch, cores, finished, watcher);

    let results = shared.results.into_iter().map(OnceLock::into_inner);
    meter.add_up_to_the_limit(Counts {
        expanded: finished.expanded,
        generated: finished.generated,
        ..Counts::default()
    });
    if let Err(stop) = meter.check_stop() {
        for (_, counts) in results.flatten() {
            meter.add_up_to_the_limit(counts);
        }
        return Err(stop);
    }
    for (root, result) in roots.iter().zip(results).skip(finished.count) {
        let (ending, counts) = match result {
            Some((ending, counts)) if counts.expanded < meter.nodes_left() => (ending, counts),
            // The node limit falls in this subtree, and only now is it known just where.
            _ => {
                let max_nodes = meter.nodes_left();
                alone(
                    batch,
                    root,
                    Descent {
                        max_nodes,
                        ..descent
                    },
                    meter,
                )?
            }
        };
        meter.add(counts);
        match ending {
            Ending::Found(moves) => return Ok(Some(moves)),
            Ending::OutOfNodes => return Err(Stop::Nodes),
            Ending::Exhausted => {}
        }
    }
    Ok(None)
}

fn alone(
    batch: &mut BatchedSearch<'_>,
    root: &[Chunk],
    descent: Descent,
    meter: &Meter<'_>,
) -> Result<(Ending, Counts), Stop> {
    batch.start(0, root, descent);
    loop {
        if let Some(finished) = batch.advance() {
            return Ok((finished.ending, finished.counts));
        }
        meter
            .check_stop()
            .inspect_err(|_| batch.abandon(|_| true, |_, _| {}))?;
    }
}

/// The records of the first whole layer below `root` that has `wanted` boards.
fn frontier(
    batch: &mut BatchedSearch<'_>,
    root: Vec<Chunk>,
    wanted: usize,
    meter: &mut Meter<'_>,
) -> Result<Vec<Chunk>, Stop> {
    let chunks = root.len();
    let mut layer = root;
    while (1..wanted).contains(&(layer.len() / chunks)) && nodes::header(&layer).moves_left() > 0 {
        layer = batch.children(&layer, meter)?;
    }
    Ok(layer)
}

impl Shared<'_> {
    fn share_among(
        &self,
        batch: &mut BatchedSearch<'_>,
        cores: &Cores,
        mut finished: FinishedSubtrees,
        watcher: Watcher<'_>,
    ) {
        /// That is a few milliseconds.
        const ROUNDS_PER_REPORT: u64 = 256;
        let mut report = || {
            self.count_in(&mut finished);
            watcher(finished, self.expanded.load(Relaxed));
        };
        let (kernel, simd) = (batch.kernel, batch.simd);
        thread::scope(|scope| {
            for round in (0..).take_while(|_| self.advance(batch, true)) {
                if round % ROUNDS_PER_REPORT == 0 {
                    report();
                }
                if self.next.load(Relaxed) < self.end.load(Relaxed)
                    && let Some(core) = cores.borrow()
                {
                    let help = move || {
                        let _core = core;
                        let mut batch = BatchedSearch::new(kernel, simd);
                        while self.advance(&mut batch, !cores.are_oversubscribed()) {}
                    };
                    // If the system has no thread to spare, this one does the work.
                    let _ = thread::Builder::new().spawn_scoped(scope, help);
                }
            }
        });
        report();
    }

    /// Moves on past the subtrees that have been searched in vain, within the node limit.
    fn count_in(&self, finished: &mut FinishedSubtrees) {
        while let Some((Ending::Exhausted, counts)) =
            self.results.get(finished.count).and_then(OnceLock::get)
            && finished.expanded + counts.expanded < self.descent.max_nodes
        {
            finished.count += 1;
            finished.expanded += counts.expanded;
            finished.generated += counts.generated;
        }
    }

    /// Does a round. Returns false once this thread has nothing left to do.
    fn advance(&self, batch: &mut BatchedSearch<'_>, takes_more: bool) -> bool {
        let expanded = self.expanded.load(Relaxed);
        if expanded > self.descent.max_nodes || self.meter.check_stop().is_err() {
            self.end.store(0, Relaxed);
        }
        let end = self.end.load(Relaxed);
        batch.abandon(|subtree| subtree >= end, |_, _| {});
        while takes_more && batch.has_room() && self.next.load(Relaxed) < end {
            let subtree = self.next.fetch_add(1, Relaxed);
            if subtree < end {
                batch.start(subtree, self.roots[subtree], self.descent);
            }
        }
        if batch.is_empty() {
            return false;
        }
        if let Some(finished) = batch.advance() {
            if !matches!(finished.ending, Ending::Exhausted) {
                self.end.fetch_min(finished.search_id + 1, Relaxed);
            }
            let _ = self.results[finished.search_id].set((finished.ending, finished.counts));
        }
        (self.expanded).fetch_add(std::mem::take(&mut batch.expanded), Relaxed);
        true
    }
}
