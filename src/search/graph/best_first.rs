//! Best-first search (Pearl, 1984). A*, weighted A* and greedy search differ only in what they take
//! for best.

use super::{Arena, GraphSearch, Node, Visited, frontier::Frontier};
use crate::{
    board::Puzzle,
    heuristic::{Estimator, Evaluator},
    search::{Buffers, Stop, Task},
};

/// What a search takes for best, given a board's depth `g` and its heuristic value `h`.
pub(in crate::search) trait Priority: Copy + Sync {
    /// Whether a known board is opened again when a shorter way to it is found.
    const REOPENS: bool = true;
    /// Whether ranks lie close above the start's h and have no second part. Equals are then taken
    /// newest first, which prefers the deeper board. Otherwise they are taken oldest first.
    const IS_DENSE: bool = false;

    /// The least is expanded first.
    fn rank(self, g: u32, h: u32) -> (u32, u32);

    /// The lower bound that holds once such a board is the best that is open.
    fn proves(self, _g: u32, _h: u32) -> u32 {
        0
    }
}

pub(in crate::search) fn best_first(
    priority: impl Priority,
    task: &mut Task<'_>,
    buffers: &mut Buffers,
) -> Result<(), Stop> {
    let evaluator = task.evaluator()?;
    super::search(
        BestFirst {
            priority,
            evaluator,
        },
        task,
        buffers,
    )
}

#[inline(always)]
fn search<P: Priority, V: Visited>(
    priority: P,
    estimator: &(impl Estimator + ?Sized),
    task: &mut Task<'_>,
    arena: &mut Arena<V>,
) -> Result<(), Stop> {
    let puzzle = task.puzzle;
    let Arena {
        visited: [visited, _],
        open,
        memory,
        ..
    } = arena;
    let start = Node::root(visited, puzzle, task.tiles);
    let mut frontier = task.is_watched().then(|| Frontier::of(&start));
    task.meter
        .begin(open.restart(priority, estimator, start, task.tiles));

    while let Some(best) = open.pop::<P>() {
        let node = &best.node;
        if !node.is_best_known(visited) {
            continue;
        }
        task.meter.prove(priority.proves(node.depth(), best.h));
        if let Some(frontier) = &mut frontier {
            frontier.take(node, task);
        }
        if best.h == 0 && Puzzle::is_goal(open.unpack::<V>(node)) {
            node.path(visited, puzzle, task.moves);
            return Ok(());
        }
        let frontier_bytes = || frontier.as_ref().map_or(0, |it| it.bytes(puzzle));
        memory.cover::<V>(|| visited.bytes() + open.bytes(estimator) + frontier_bytes())?;
        task.meter.expand()?;
        if frontier.is_some() {
            let (f, _) = priority.rank(node.depth(), best.h);
            node.note_expansion::<V>(task, Some(best.h), f);
        }
        open.make_room_for_children::<V>(estimator, node)?;
        for exit in node.onward(puzzle) {
            let (child, slide) = node.child(visited, puzzle, exit);
            task.meter.counts.generated += 1;
            let may_open = P::REOPENS || visited.get(&child.key).is_none();
            if may_open && visited.improve(&child.key, child.mark) {
                if let Some(frontier) = &mut frontier {
                    frontier.add(&child);
                }
                open.push_child(priority, estimator, &best, slide, child);
            }
        }
    }
    unreachable!("a solvable board has a path")
}

struct BestFirst<'a, P> {
    priority: P,
    evaluator: &'a Evaluator,
}

impl<P: Priority> GraphSearch for BestFirst<'_, P> {
    /// Plain A* on small boards gets a copy of the loop for Manhattan distance.
    #[inline(always)]
    fn run<V: Visited>(&self, task: &mut Task<'_>, arena: &mut Arena<V>) -> Result<(), Stop> {
        if const { V::IS_FIXED && P::IS_DENSE }
            && let Evaluator::Manhattan(manhattan) = self.evaluator
        {
            return search(self.priority, manhattan, task, arena);
        }
        search(self.priority, self.evaluator.as_dyn(), task, arena)
    }
}
