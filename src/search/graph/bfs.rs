//! Breadth-first search. It finds the first shortest path in move order.

use super::{Arena, Node, Visited, layer_bytes};
use crate::search::{Stop, Task};

pub(super) fn search<V: Visited>(task: &mut Task<'_>, arena: &mut Arena<V>) -> Result<(), Stop> {
    let (
        puzzle,
        Arena {
            visited: [visited, _],
            layers,
            memory,
            ..
        },
    ) = (task.puzzle, arena);
    layers.iter_mut().for_each(Vec::clear);
    layers[0].push(Node::root(visited, puzzle, task.tiles));
    let goal = visited.key(puzzle, &puzzle.goal());
    loop {
        for index in 0..layers[0].len() {
            let node = layers[0][index].clone();
            if node.key == goal {
                node.path(visited, puzzle, task.moves);
                return Ok(());
            }
            task.meter.raise_bound(node.mark.depth());
            memory.cover::<V>(|| visited.bytes() + layer_bytes(layers))?;
            task.meter.expand()?;
            for exit in node.onward(puzzle) {
                let (child, _) = node.child(visited, puzzle, exit);
                task.meter.counts.generated += 1;
                if visited.improve(&child.key, child.mark) {
                    layers[1].push(child);
                }
            }
        }
        layers.swap(0, 1);
        layers[1].clear();
    }
}
