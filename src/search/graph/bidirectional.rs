//! Breadth-first search from both ends, a whole layer of the smaller side at a time.
//!
//! The sides share no board until they meet, so the first meeting is on a shortest path.

use super::{Arena, Node, Visited, layer_bytes};
use crate::search::{Stop, Task};

/// Layers 0 and 1 are the two sides' frontiers.
const NEXT: usize = 2;

pub(super) fn search<V: Visited>(task: &mut Task<'_>, arena: &mut Arena<V>) -> Result<(), Stop> {
    let (
        puzzle,
        Arena {
            visited,
            layers,
            memory,
            ..
        },
    ) = (task.puzzle, arena);
    layers.iter_mut().for_each(Vec::clear);
    layers[0].push(Node::root(&mut visited[0], puzzle, task.tiles));
    layers[1].push(Node::root(&mut visited[1], puzzle, &puzzle.goal()));
    if layers[0][0].key == layers[1][0].key {
        return Ok(());
    }
    for length in 1.. {
        task.meter.raise_bound(length);
        let side = usize::from(layers[1].len() < layers[0].len());
        for index in 0..layers[side].len() {
            let node = layers[side][index].clone();
            memory.cover::<V>(|| visited[0].bytes() + visited[1].bytes() + layer_bytes(layers))?;
            task.meter.expand()?;
            for exit in node.onward(puzzle) {
                let (child, _) = node.child(&visited[side], puzzle, exit);
                task.meter.counts.generated += 1;
                if !visited[side].improve(&child.key, child.mark) {
                    continue;
                }
                if visited[1 - side].get(&child.key).is_some() {
                    child.clone().path(&visited[0], puzzle, task.moves);
                    child.retrace(&visited[1], puzzle, task.moves);
                    return Ok(());
                }
                layers[NEXT].push(child);
            }
        }
        layers.swap(side, NEXT);
        layers[NEXT].clear();
    }
    unreachable!("a solvable board has a path")
}
