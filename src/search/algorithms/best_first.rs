//! Best-first search (Pearl, 1984). A*, weighted A*, uniform-cost search and greedy search differ
//! only in their [`Priority`].
//!
//! [`run`] is the one loop. It is generic over the [`States`] that it has visited, their cost's type
//! and the [`OpenList`], and [`search`] picks the fastest of each that serves the task.

use crate::{
    heuristic::{Estimator, Evaluator, Heuristic},
    search::{
        Buffers, Stop, Task, TieBreak, Weight,
        open_list::{Entry, Heap, OpenList, Ticks, Ties},
        packed::{self, Arena, GraphSearch, PackedStates, Visited},
        space::Graph,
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
    fn of<C: Ticks>(self, g: C, h: u32) -> C {
        C::truncate(match self {
            Self::Plain => g.into() + u64::from(h),
            Self::Weighted(weight) => g.into() + weight.inflate_ticks(h.into()),
            Self::Greedy => h.into(),
        })
    }

    /// The lower bound that holds once `least` is the least priority on the open list. Some board
    /// of a cheapest path is always open, and its priority cannot be lower.
    #[inline(always)]
    fn proves(self, least: u64) -> u64 {
        match self {
            Self::Plain => least,
            Self::Weighted(weight) => weight.deflate_ticks(least),
            Self::Greedy => 0,
        }
    }
}

/// The boards that a search has visited, each with the cheapest known way to it.
pub(in crate::search) trait States {
    /// What an open list holds of a board.
    type Node;
    type Cost: Ticks;

    /// The cost of the path to the entry's board, or `None` if a cheaper one has been found since.
    fn g(&self, entry: &Entry<Self::Node>) -> Option<Self::Cost>;

    /// Takes a board off the frontier. Returns true, with the path in the task, if it is the goal.
    fn visit(&mut self, entry: &Entry<Self::Node>, task: &mut Task<'_>) -> bool;

    /// Counts and traces the expansion, and calls `open` with the g of each child that it opens.
    fn expand(
        &mut self,
        entry: &Entry<Self::Node>,
        priority: Self::Cost,
        task: &mut Task<'_>,
        open: impl FnMut(Self::Cost, Entry<Self::Node>),
    ) -> Result<(), Stop>;
}

#[inline(always)]
fn run<S: States>(
    task: &mut Task<'_>,
    priority: Priority,
    mut states: S,
    start: Entry<S::Node>,
    open: &mut impl OpenList<S::Node, S::Cost>,
) -> Result<(), Stop> {
    task.begin_graph_search(start.h);
    let zero = S::Cost::truncate(0);
    open.push(priority.of(zero, start.h), zero, start);
    while let Some(best) = open.pop() {
        let Some(g) = states.g(&best) else { continue };
        let least = priority.of(g, best.h);
        task.meter.prove_ticks(priority.proves(least.into()));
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

/// With no `tie_break`, ties go the way that is fastest.
pub(in crate::search) fn search(
    task: &mut Task<'_>,
    evaluator: &Evaluator,
    priority: Priority,
    tie_break: Option<TieBreak>,
    buffers: &mut Buffers,
) -> Result<(), Stop> {
    /// On larger boards a weighted priority may not fit 32 bits, and the order would not be exact.
    const MOST_CELLS_FOR_A_TIE_BREAK: usize = 25;
    let is_small = task.puzzle.cells() <= MOST_CELLS_FOR_A_TIE_BREAK;
    if task.counts_moves() && (is_small || tie_break.is_none()) {
        let search = CountingMoves {
            evaluator,
            priority,
            tie_break,
        };
        return packed::search(search, task, buffers);
    }
    let mut graph = Graph::new(task, evaluator.as_dyn(), task.tiles);
    graph.reopens = priority != Priority::Greedy;
    let usual = match priority {
        Priority::Greedy => TieBreak::Shallow,
        _ => TieBreak::Deep,
    };
    let start = graph.entry(Graph::ROOT);
    let ties = tie_break.unwrap_or(usual).into();
    run(task, priority, graph, start, Heap::default().reset(ties))
}

/// The search on packed boards, for moves that all cost 1.
struct CountingMoves<'a> {
    evaluator: &'a Evaluator,
    priority: Priority,
    tie_break: Option<TieBreak>,
}

impl GraphSearch for CountingMoves<'_> {
    #[inline(always)]
    fn run<V: Visited>(&self, task: &mut Task<'_>, arena: &mut Arena<V>) -> Result<(), Stop> {
        // A heuristic that the user supplies may spread its values over millions of buckets.
        let is_custom =
            (task.parameters.heuristic.as_ref()).is_some_and(Heuristic::depends_on_goal);
        match self.priority {
            // Passing a constant gives greedy search a copy of the loop without the other cases.
            Priority::Greedy => return self.with_heap(Priority::Greedy, task, arena),
            Priority::Plain if !is_custom || self.tie_break.is_none() => {}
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
        let reopens = priority != Priority::Greedy;
        let usual = Ties {
            by_cost: true,
            costliest_first: reopens,
            newest_first: false,
        };
        let (states, start, lists) =
            PackedStates::new(arena, self.evaluator.as_dyn(), reopens, task);
        let open = lists.heap.reset(self.tie_break.map_or(usual, Ties::from));
        run(task, priority, states, start, open)
    }

    #[inline(always)]
    fn with_buckets<V: Visited>(
        &self,
        estimator: &(impl Estimator + ?Sized),
        task: &mut Task<'_>,
        arena: &mut Arena<V>,
    ) -> Result<(), Stop> {
        let (states, start, lists) = PackedStates::new(arena, estimator, true, task);
        let open = lists.buckets.reset(self.tie_break.map(Ties::from), start.h);
        run(task, Priority::Plain, states, start, open)
    }
}
