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

use super::{
    batched::{BatchedSearch, Descent, Ending},
    columns::MOST_PARENTS,
    nodes::{self, Line},
};
use crate::{
    board::Move,
    search::{Counts, Meter, Stop},
    system::{CacheAligned, Cores},
};

/// The path, if there is one within the bound.
type Found = Result<Option<Vec<Move>>, Stop>;

struct Shared<'a> {
    roots: &'a [&'a [Line]],
    descent: Descent,
    meter: &'a Meter<'a>,
    results: Vec<OnceLock<(Ending, Counts)>>,
    next: CacheAligned<AtomicUsize>,
    /// Subtrees from here on no longer matter.
    end: CacheAligned<AtomicUsize>,
    /// In the subtrees that have ended.
    expanded: CacheAligned<AtomicU64>,
}

/// Searches below `root` in about `wanted` subtrees. No search may be running.
pub(super) fn search(
    batch: &mut BatchedSearch<'_>,
    root: Vec<Line>,
    bound: u32,
    wanted: usize,
    meter: &mut Meter<'_>,
    cores: &Cores,
) -> Found {
    let layer = frontier(batch, root, bound, wanted, meter)?;
    let mut roots: Vec<&[Line]> = layer.chunks(batch.kernel.layout.lines).collect();
    roots.sort_by_key(|root| Reverse(nodes::header(root).total_slack()));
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
        next: CacheAligned(0.into()),
        end: CacheAligned(roots.len().into()),
        expanded: CacheAligned(0.into()),
    };
    shared.share_among(batch, cores);

    let results = shared.results.into_iter().map(OnceLock::into_inner);
    if let Err(stop) = meter.check_stop() {
        for (_, counts) in results.flatten() {
            meter.add_up_to_the_limit(counts);
        }
        return Err(stop);
    }
    for (root, result) in roots.iter().zip(results) {
        let (ending, counts) = match result {
            Some((ending, counts)) if counts.expanded < meter.nodes_left() => (ending, counts),
            // The node limit falls in this subtree, and only now is it known just where.
            _ => alone(
                batch,
                root,
                Descent {
                    max_nodes: meter.nodes_left(),
                    ..descent
                },
                meter,
            )?,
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
    root: &[Line],
    descent: Descent,
    meter: &Meter<'_>,
) -> Result<(Ending, Counts), Stop> {
    batch.start(0, root, descent);
    loop {
        if let Some(finished) = batch.run_rounds() {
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
    root: Vec<Line>,
    bound: u32,
    wanted: usize,
    meter: &mut Meter<'_>,
) -> Result<Vec<Line>, Stop> {
    let lines = root.len();
    let mut layer = root;
    for _ in 0..bound {
        if !(1..wanted).contains(&(layer.len() / lines)) {
            break;
        }
        let mut rest = &layer[..];
        let mut next = Vec::new();
        while !rest.is_empty() {
            let count = meter.expand_up_to(MOST_PARENTS.min(rest.len() / lines))?;
            let parents;
            (parents, rest) = rest.split_at(count * lines);
            meter.counts.generated += batch.children(parents, &mut next);
        }
        layer = next;
    }
    Ok(layer)
}

impl Shared<'_> {
    fn share_among(&self, batch: &mut BatchedSearch<'_>, cores: &Cores) {
        let (kernel, simd) = (batch.kernel, batch.simd);
        thread::scope(|scope| {
            while self.advance(batch, true) {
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
    }

    /// Does a few rounds. Returns false once this thread has nothing left to do.
    fn advance(&self, batch: &mut BatchedSearch<'_>, takes_more: bool) -> bool {
        let expanded = self.expanded.load(Relaxed);
        if expanded > self.descent.max_nodes || self.meter.check_stop().is_err() {
            self.end.store(0, Relaxed);
        }
        self.meter.report(self.meter.counts.expanded + expanded);
        let end = self.end.load(Relaxed);
        batch.abandon(|subtree| subtree >= end, |_, _| {});
        while takes_more
            && batch.has_room_for(self.descent.nodes_per_round)
            && self.next.load(Relaxed) < end
        {
            let subtree = self.next.fetch_add(1, Relaxed);
            if subtree < end {
                batch.start(subtree, self.roots[subtree], self.descent);
            }
        }
        if batch.is_empty() {
            return false;
        }
        if let Some(finished) = batch.run_rounds() {
            if !matches!(finished.ending, Ending::Exhausted) {
                self.end.fetch_min(finished.search_id + 1, Relaxed);
            }
            self.expanded.fetch_add(finished.counts.expanded, Relaxed);
            let _ = self.results[finished.search_id].set((finished.ending, finished.counts));
        }
        true
    }
}
