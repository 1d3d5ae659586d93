//! Best-first search (Pearl, 1984). A*, weighted A*, uniform-cost search and greedy search differ
//! only in their [`Priority`].
//!
//! [`run`] is the one loop. It is generic over the [`States`] that it has visited
//! and the [`OpenList`], and [`search`] picks the fastest of each that serves the task.

use crate::{
    heuristic::{Estimator, Evaluator, Heuristic},
    search::{
        Buffers, Stop, Task, Weight,
        open_list::{Entry, Heap, OpenList},
        packed::{self, Arena, GraphSearch, PackedStates, Visited},
        space::Graph,
        states::{Reopening, States},
    },
};

/// What a search expands first: the board for which this is least.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::search) enum Priority {
    /// g + h.
    Plain,
    /// g + w * h.
    Weighted(Weight),
    /// h. No board is opened twice, and nothing is proved.
    Greedy,
}

impl Priority {
    #[inline(always)]
    fn of(self, g: u64, h: u32) -> u64 {
        match self {
            Self::Plain => g + u64::from(h),
            Self::Weighted(weight) => weight.priority(g, h),
            Self::Greedy => h.into(),
        }
    }

    #[inline(always)]
    fn reopening(self, task: &Task<'_>) -> Reopening {
        match self {
            Self::Greedy => Reopening::Never,
            _ if task.parameters.reopens => Reopening::Always,
            _ => Reopening::UntilExpanded,
        }
    }

    /// The lower bound that holds once `least` is the least priority on the open list. Some board
    /// of a cheapest path is always open, and its priority cannot be lower.
    #[inline(always)]
    fn proves(self, least: u64) -> u64 {
        match self {
            Self::Plain => least,
            Self::Weighted(weight) => weight.bound(least),
            Self::Greedy => 0,
        }
    }
}

#[inline(always)]
fn run<S: States>(
    task: &mut Task<'_>,
    priority: Priority,
    mut states: S,
    start: Entry<S::Node>,
    open: &mut impl OpenList<S::Node>,
) -> Result<(), Stop> {
    task.begin_graph_search(start.h);
    // Without reopening, only a consistent heuristic keeps the bound (Likhachev and others, 2003).
    let is_proving =
        task.parameters.reopens || task.heuristic_in_use().is_consistent(task.parameters.cost);
    open.push(priority.of(0, start.h), 0, start);
    while let Some(best) = open.pop() {
        let Some(g) = states.g(&best) else { continue };
        let least = priority.of(g, best.h);
        if is_proving {
            task.meter.prove_ticks(priority.proves(least));
        }
        if states.visit(&best, task) {
            return Ok(());
        }
        states.expand(
            &best,
            least,
            task,
            #[inline(always)]
            |g, child| open.push(priority.of(g, child.h), g, child),
        )?;
    }
    unreachable!("a solvable board has a path")
}

pub(in crate::search) fn search(
    task: &mut Task<'_>,
    evaluator: &Evaluator,
    priority: Priority,
    buffers: &mut Buffers,
) -> Result<(), Stop> {
    if task.counts_moves() {
        let search = CountingMoves {
            evaluator,
            priority,
        };
        return packed::search(search, task, &mut buffers.ranked);
    }
    let mut graph = Graph::new(task, evaluator.as_dyn(), task.tiles);
    graph.reopening = priority.reopening(task);
    let (start, ties) = (graph.entry(Graph::ROOT), task.tie_break());
    run(task, priority, graph, start, Heap::default().reset(ties))
}

/// The search on packed boards, for moves that all cost 1.
struct CountingMoves<'a> {
    evaluator: &'a Evaluator,
    priority: Priority,
}

impl GraphSearch for CountingMoves<'_> {
    #[inline(always)]
    fn run<V: Visited>(&self, task: &mut Task<'_>, arena: &mut Arena<V>) -> Result<(), Stop> {
        // A large board, or a heuristic that the user supplies, may need millions of buckets.
        let has_few_values = task.puzzle.cells() <= 25
            && !(task.parameters.heuristic.as_ref()).is_some_and(Heuristic::depends_on_goal);
        match self.priority {
            // Passing a constant gives greedy search a copy of the loop without the other cases.
            Priority::Greedy => return self.with_heap(Priority::Greedy, task, arena),
            Priority::Plain if has_few_values => {}
            priority => return self.with_heap(priority, task, arena),
        }
        match self.evaluator {
            // On small boards a node is so cheap that the heuristic is worth inlining.
            Evaluator::Manhattan(it) if V::IS_FIXED => self.with_buckets(it, task, arena),
            evaluator => self.with_buckets(evaluator.as_dyn(), task, arena),
        }
    }
}

impl CountingMoves<'_> {
    #[inline(always)]
    fn with_heap<V: Visited>(
        &self,
        priority: Priority,
        task: &mut Task<'_>,
        arena: &mut Arena<V>,
    ) -> Result<(), Stop> {
        let (states, start, lists) = PackedStates::new(
            arena,
            self.evaluator.as_dyn(),
            priority.reopening(task),
            task,
        );
        let open = lists.heap.reset(task.tie_break());
        run(task, priority, states, start, open)
    }

    #[inline(always)]
    fn with_buckets<V: Visited>(
        &self,
        estimator: &(impl Estimator + ?Sized),
        task: &mut Task<'_>,
        arena: &mut Arena<V>,
    ) -> Result<(), Stop> {
        let reopening = Priority::Plain.reopening(task);
        let (states, start, lists) = PackedStates::new(arena, estimator, reopening, task);
        let open = lists.buckets.reset(task.tie_break());
        run(task, Priority::Plain, states, start, open)
    }
}
