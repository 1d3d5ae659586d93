//! Breadth-first search (Moore, 1959). It uses no heuristic, and finds the first shortest path in
//! move order.

use crate::search::{
    Spec, Stop, Takes, Task,
    packed::{self, Arena, GraphSearch, Node, Visited},
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "bfs",
    takes: &[Takes::Optimal, Takes::Trace],
    search: |task, buffers| packed::search(BreadthFirst, task, &mut buffers.ranked),
};

struct BreadthFirst;

impl GraphSearch for BreadthFirst {
    fn run<V: Visited>(&self, task: &mut Task<'_>, arena: &mut Arena<V>) -> Result<(), Stop> {
        let puzzle = task.puzzle;
        let Arena {
            visited: [visited, _],
            layers: [layer, next, _],
            memory,
            ..
        } = arena;
        layer.clear();
        layer.push(Node::root(visited, puzzle, task.tiles));
        let goal = visited.key(puzzle, &puzzle.goal());
        let is_watched = task.is_watched();
        loop {
            next.clear();
            for (taken, node) in layer.iter().enumerate() {
                task.meter.prove(node.depth());
                if is_watched {
                    task.note_frontier(layer.len() - taken + next.len());
                }
                let is_goal = match &puzzle.target {
                    Some(target) => target.is_met(|cell| V::tile(&node.key, cell)),
                    None => node.key == goal,
                };
                if is_goal {
                    node.path(visited, puzzle, task.moves);
                    return Ok(());
                }
                memory
                    .cover::<V>(|| visited.bytes() + packed::bytes(layer) + packed::bytes(next))?;
                task.meter.expand()?;
                if is_watched {
                    node.note_expansion::<V>(task, None, node.depth().into());
                }
                for exit in node.onward(puzzle) {
                    let (child, _) = node.child(visited, puzzle, exit);
                    task.meter.counts.generated += 1;
                    if visited.improve(&child.key, child.mark) {
                        next.push(child);
                    }
                }
            }
            std::mem::swap(layer, next);
        }
    }
}
