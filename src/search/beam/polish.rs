//! Tries [`stretch`](super::stretch)es of the best path so far, on every idle core.

use std::{
    sync::{Arc, Mutex},
    thread,
};

use super::stretch::{Shortcut, Stretches};
use crate::{
    board::{Metric, Move, Puzzle, Tile},
    search::{Meter, Stop, Task},
    system::lock,
    tables::Store,
};

/// What the threads that try stretches have in common.
struct Polish<'a> {
    puzzle: &'a Puzzle,
    metric: &'a Metric,
    start: &'a [Tile],
    store: &'a Store,
    nodes_per_try: u64,
    /// No path costs less.
    bound: u64,
    best: Mutex<Best<'a>>,
}

struct Best<'a> {
    moves: Arc<Vec<Move>>,
    cost: u64,
    meter: Meter<'a>,
    /// The nodes that the tries under way may still take.
    reserved: u64,
}

pub(super) fn polish(task: &mut Task<'_>, nodes_per_try: u64) {
    let (puzzle, tiles, tables, store) = (task.puzzle, task.tiles, task.tables, task.store);
    let polish = Polish {
        puzzle,
        metric: &tables.metric,
        start: tiles,
        store,
        nodes_per_try,
        bound: task.meter.counts.bound.into(),
        best: Mutex::new(Best {
            cost: tables.metric.of_path(puzzle, tiles, task.moves),
            moves: Arc::new(std::mem::take(task.moves)),
            meter: task.meter.clone(),
            reserved: 0,
        }),
    };
    let _busy = store.cores.occupy();
    thread::scope(|scope| {
        let polish = &polish;
        let mut seeds = 1..;
        let mut own = Stretches::new(puzzle, tiles, 0);
        loop {
            while let Some((core, seed)) = store.cores.borrow().zip(seeds.next()) {
                let help = move || {
                    let _core = core;
                    let mut stretches = Stretches::new(puzzle, tiles, seed);
                    while polish.try_one(&mut stretches) && !store.cores.are_oversubscribed() {}
                };
                if thread::Builder::new().spawn_scoped(scope, help).is_err() {
                    break;
                }
            }
            if !polish.try_one(&mut own) {
                break;
            }
        }
    });
    let best = lock(&polish.best);
    task.moves.extend_from_slice(&best.moves);
    task.meter.counts = best.meter.counts;
}

impl Polish<'_> {
    /// Returns false once there is no point in another try, or no time or nodes for one.
    fn try_one(&self, stretches: &mut Stretches<'_>) -> bool {
        let mut best = lock(&self.best);
        let nodes_left = best.meter.nodes_left() - best.reserved;
        if best.cost <= self.bound || nodes_left == 0 || best.meter.check_stop().is_err() {
            return false;
        }
        self.store.observer.improving(best.moves.len());
        let path = Arc::clone(&best.moves);
        let mut meter = best.meter.part(nodes_left.min(2 * self.nodes_per_try));
        best.reserved += meter.max_nodes;
        drop(best);

        let found = stretches.try_one(&path, self.nodes_per_try, &mut meter, self.store);
        let mut best = lock(&self.best);
        best.reserved -= meter.max_nodes;
        best.meter.add(meter.counts);
        match found {
            Ok(Some(shortcut)) => self.take(shortcut, &path, &mut best),
            Ok(None) => {}
            Err(stop) => return stop == Stop::Nodes && meter.max_nodes < nodes_left,
        }
        true
    }

    /// A path that costs the same is taken too, since its stretches are new ones.
    fn take(&self, Shortcut { stretch, moves }: Shortcut, tried: &[Move], best: &mut Best<'_>) {
        let (before, after) = (&tried[..stretch.start], &tried[stretch.end..]);
        // Another thread may have changed the path meanwhile, before the stretch or after it.
        let changed_after = best.moves.strip_prefix(&tried[..stretch.end]);
        let changed_before = best.moves.strip_suffix(&tried[stretch.start..]);
        let spliced = match (changed_before, changed_after) {
            (Some(new_before), _) => [new_before, &moves, after],
            (_, Some(new_after)) => [before, &moves, new_after],
            _ => [before, &moves, after],
        }
        .concat();
        let cost = self.metric.of_path(self.puzzle, self.start, &spliced);
        if cost <= best.cost {
            best.moves = Arc::new(spliced);
            best.cost = cost;
        }
    }
}
