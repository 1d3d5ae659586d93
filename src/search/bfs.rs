//! Breadth-first search (Moore, 1959). It uses no heuristic, and finds the first shortest path in
//! move order.

use super::{
    Spec, Stop, Takes, Task,
    graph::{self, Arena, GraphSearch, Node, Visited},
};

pub(super) const SPEC: Spec = Spec {
    name: "bfs",
    takes: &[Takes::Optimal],
    search: |task, buffers| graph::search(BreadthFirst, task, buffers),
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
        loop {
            next.clear();
            for node in &*layer {
                task.meter.prove(node.depth());
                if node.key == goal {
                    node.path(visited, puzzle, task.moves);
                    return Ok(());
                }
                memory.cover::<V>(|| visited.bytes() + graph::bytes(layer) + graph::bytes(next))?;
                task.meter.expand()?;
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
