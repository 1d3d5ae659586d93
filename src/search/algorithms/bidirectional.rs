//! Breadth-first search from both ends, a whole layer of the smaller side at a time (Pohl, 1971).
//! It uses no heuristic.
//!
//! The sides share no board until they meet, so the first meeting is on a shortest path.

use crate::search::{
    Spec, Stop, Takes, Task,
    packed::{self, Arena, GraphSearch, Node, Visited},
    space::{BACKWARDS, FORWARDS},
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "bidirectional",
    takes: &[Takes::Optimal, Takes::Trace],
    search: |task, buffers| packed::search(Bidirectional, task, &mut buffers.ranked),
};

struct Bidirectional;

impl GraphSearch for Bidirectional {
    fn run<V: Visited>(&self, task: &mut Task<'_>, arena: &mut Arena<V>) -> Result<(), Stop> {
        let puzzle = task.puzzle;
        let Arena {
            visited,
            layers: [frontiers @ .., next],
            memory,
            ..
        } = arena;
        for (side, tiles) in [(FORWARDS, task.tiles), (BACKWARDS, &puzzle.goal())] {
            frontiers[side].clear();
            frontiers[side].push(Node::root(&mut visited[side], puzzle, tiles));
        }
        let is_watched = task.is_watched();
        task.note_waiting(frontiers.len());
        if frontiers[FORWARDS][0].key == frontiers[BACKWARDS][0].key {
            return Ok(());
        }
        for length in 1.. {
            task.meter.prove(length);
            let side = usize::from(frontiers[BACKWARDS].len() < frontiers[FORWARDS].len());
            let frontier_bytes: u64 = frontiers.iter().map(packed::bytes).sum();
            next.clear();
            for (taken, node) in frontiers[side].iter().enumerate() {
                let visited_bytes = || visited.iter().map(V::bytes).sum::<u64>();
                memory.cover::<V>(|| visited_bytes() + frontier_bytes + packed::bytes(next))?;
                task.meter.expand()?;
                if is_watched {
                    let waiting: usize = frontiers.iter().map(Vec::len).sum();
                    task.note_frontier(waiting - taken + next.len());
                    node.note_expansion::<V>(task, None, node.depth().into());
                }
                for exit in node.onward(puzzle) {
                    let (child, _) = node.child(&visited[side], puzzle, exit);
                    task.meter.counts.generated += 1;
                    if !visited[side].improve(&child.key, child.mark) {
                        continue;
                    }
                    if visited[1 - side].get(&child.key).is_some() {
                        child.path(&visited[FORWARDS], puzzle, task.moves);
                        child.retrace(&visited[BACKWARDS], puzzle, task.moves);
                        return Ok(());
                    }
                    next.push(child);
                }
            }
            std::mem::swap(&mut frontiers[side], next);
        }
        unreachable!("a solvable board has a path")
    }
}
