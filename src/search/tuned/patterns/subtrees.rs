//! Searches a fixed list of subtrees on however many cores are idle.
//!
//! The outcome and the counts are those of one thread taking the list in order: work beyond the
//! first subtree that holds a solution is thrown away.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use super::{node::Node, walker::Walker};
use crate::{
    search::{Counts, Meter, Stop},
    system::Cores,
};

type Found<const CELLS: usize, const TRACKS: usize> = Result<Option<Node<CELLS, TRACKS>>, Stop>;

struct Shared<'a, const CELLS: usize, const TRACKS: usize> {
    roots: &'a [Node<CELLS, TRACKS>],
    meter: &'a Meter<'a>,
    results: Vec<OnceLock<Box<(Found<CELLS, TRACKS>, Counts)>>>,
    next: AtomicUsize,
    /// Subtrees from here on no longer matter.
    end: AtomicUsize,
    expanded: AtomicU64,
}

pub(super) fn search<const CELLS: usize, const TRACKS: usize>(
    roots: &[Node<CELLS, TRACKS>],
    walker: &mut Walker<'_, CELLS, TRACKS>,
    meter: &mut Meter<'_>,
    cores: &Cores,
) -> Found<CELLS, TRACKS> {
    let results = roots.iter().map(|_| OnceLock::new()).collect();
    let shared = Shared {
        roots,
        meter,
        results,
        next: 0.into(),
        end: roots.len().into(),
        expanded: 0.into(),
    };
    thread::scope(|scope| {
        loop {
            while shared.next.load(Relaxed) + 1 < shared.end.load(Relaxed)
                && let Some(core) = cores.borrow()
            {
                let (shared, mut walker) = (&shared, walker.twin());
                let help = move || {
                    let _core = core;
                    while !cores.are_oversubscribed() && shared.search_next(&mut walker) {}
                };
                // If the system has no thread to spare, this one does the work.
                if thread::Builder::new().spawn_scoped(scope, help).is_err() {
                    break;
                }
            }
            if !shared.search_next(walker) {
                break;
            }
        }
    });

    for (root, result) in roots.iter().zip(shared.results) {
        let found = match result.into_inner().map(|result| *result) {
            Some((found, counts)) if counts.expanded < meter.nodes_left() => {
                meter.add(counts);
                found
            }
            // The node limit falls in this subtree, and only the real meter knows just where.
            _ => walker.search(*root, meter, || false),
        };
        if !matches!(found, Ok(None)) {
            return found;
        }
    }
    Ok(None)
}

impl<const CELLS: usize, const TRACKS: usize> Shared<'_, CELLS, TRACKS> {
    /// Returns false once there is nothing left to do.
    fn search_next(&self, walker: &mut Walker<'_, CELLS, TRACKS>) -> bool {
        let index = self.next.fetch_add(1, Relaxed);
        let is_moot = || index >= self.end.load(Relaxed);
        if is_moot() || self.expanded.load(Relaxed) > self.meter.nodes_left() {
            return false;
        }
        let mut part = self.meter.part(u64::MAX);
        let found = part
            .check_stop()
            .and_then(|()| walker.search(self.roots[index], &mut part, is_moot));
        if !matches!(found, Ok(None)) {
            self.end.fetch_min(index + 1, Relaxed);
        }
        let expanded = self.expanded.fetch_add(part.counts.expanded, Relaxed);
        self.meter.report(self.meter.counts.expanded + expanded);
        self.results[index]
            .set(Box::new((found, part.counts)))
            .is_ok()
    }
}
