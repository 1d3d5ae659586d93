//! Batch weighted A* (Agostinelli, McAleer, Shmakov and Baldi, 2019), for a heuristic that is cheap
//! only when it is asked about many boards at once.
//!
//! Each round expands the `batch` open boards of least f = g + w * h, and then asks about all their
//! new children together. The search ends when a round begins with the goal. Ending as soon as the
//! goal is taken would be too early, since the boards taken before it have children yet unseen.
//!
//! So every round begins as a step of plain weighted A* does. If the heuristic never overestimates, the
//! least f over w is then a lower bound, and the path costs at most w times the least.
//!
//! Greedy search is the same loop on h alone. A beam's round expands only boards that the round
//! before has opened, and goes back to those that it left out only if there are none. Neither has a
//! bound to keep, so both end as soon as they see the goal, and open no board twice.

use super::{
    Algorithm, Stop, Task,
    space::{Graph, Id, Queue},
    states::Reopening,
};
use crate::{
    board::Tile,
    heuristic::{BatchHeuristic, Zero},
};

/// Ranks count in so many parts of a tick, since an estimate's fractions order the boards too.
const PARTS: u64 = 1 << 10;
/// Estimates are kept from 0 to this, so that no rank overflows.
const LARGEST_ESTIMATE: f64 = (1 << 22) as f64;
/// By this share, a 32-bit float may lie above the estimate that it stands for.
const ROUNDING: f64 = 1e-6;

/// One board's search. It never calls the heuristic: each [`Self::step`] returns the boards that it
/// needs estimates for, so that a caller can put the boards of many searches into one call.
pub(crate) struct GuidedSearch<'a> {
    heuristic: &'a BatchHeuristic,
    /// With `None`, it ends once the start is estimated.
    algorithm: Option<Algorithm>,
    graph: Graph<'a>,
    open: Queue,
    /// For a beam, what it has left out of each earlier layer.
    left_out: Vec<Queue>,
    /// The boards that this round has opened. They join the queue once all have estimates.
    opened: Vec<Id>,
    /// The boards that the last step returned.
    asked: Vec<Id>,
    /// In ticks, by id. A board keeps its estimate, so none is asked about twice.
    estimates: Vec<f64>,
}

pub(crate) enum Step {
    /// The search needs an estimate for each of these boards: end to end, in the user's terms.
    Needs(Vec<Tile>),
    /// With `Ok`, the path is in the task.
    Ended(Result<(), Stop>),
}

impl<'a> GuidedSearch<'a> {
    pub const ALGORITHMS: [Algorithm; 3] = [Algorithm::AStar, Algorithm::Greedy, Algorithm::Beam];

    /// The task's heuristic must be a [`BatchHeuristic`], and the `algorithm` one of [`Self::ALGORITHMS`].
    pub fn new(task: &mut Task<'a>, algorithm: Option<Algorithm>) -> Self {
        let named = task
            .parameters
            .heuristic
            .as_ref()
            .and_then(|it| it.batched());
        let (heuristic, name) = named.expect("only a batch heuristic guides a search");
        task.heuristic = name;
        task.algorithm = algorithm;
        if algorithm.is_some() {
            task.meter.counts.iterations = 1;
            task.prove_plain_bound();
        }
        let mut graph = Graph::new(task, &Zero, task.tiles);
        if algorithm != Some(Algorithm::AStar) {
            graph.reopening = Reopening::Never;
        }
        Self {
            heuristic,
            algorithm,
            graph,
            open: empty_queue(task),
            left_out: Vec::new(),
            opened: vec![Graph::ROOT],
            asked: Vec::new(),
            estimates: Vec::new(),
        }
    }

    /// Takes the estimates that the last step asked for (none at first), and searches until it
    /// needs more or ends.
    pub fn step(&mut self, task: &mut Task<'_>, estimates: &[f64]) -> Step {
        let ticks = f64::from(task.parameters.cost.ticks());
        for (id, value) in self.asked.drain(..).zip(estimates) {
            self.estimates[id as usize] = value.clamp(0.0, LARGEST_ESTIMATE) * ticks;
        }
        let result = match self.run(task) {
            Ok(Some(boards)) => return Step::Needs(boards),
            Ok(None) => Ok(()),
            Err(stop) => Err(stop),
        };
        // A search that meets a limit may have seen the goal already. But one that ran short of
        // memory must say so, since it may then be run again alone.
        let wants_path = self.algorithm.is_some() && result != Err(Stop::Memory);
        match self.graph.find(&task.puzzle.goal()).filter(|_| wants_path) {
            Some(goal) => {
                *task.moves = self.graph.path(goal);
                Step::Ended(Ok(()))
            }
            None => Step::Ended(result),
        }
    }

    /// Returns the boards that need estimates, or `None` once the search has its path.
    fn run(&mut self, task: &mut Task<'_>) -> Result<Option<Vec<Tile>>, Stop> {
        loop {
            let boards = self.boards_to_estimate(task)?;
            if !boards.is_empty() {
                return Ok(Some(boards));
            }
            task.meter.counts.initial_h = Some(self.estimates[0].round() as u32);
            let is_astar = self.algorithm.ok_or(Stop::Estimated)? == Algorithm::AStar;
            if !is_astar && self.opened.iter().any(|&id| self.graph.is_goal(id)) {
                return Ok(None);
            }
            self.enqueue_opened(task);
            let (best, rank) = loop {
                match self.open.first(&self.graph) {
                    Some(first) => break first,
                    None => self.open = self.left_out.pop().expect("a solvable board has a path"),
                }
            };
            if self.heuristic.is_admissible && (is_astar || best == Graph::ROOT) {
                self.prove(best, rank, task);
            }
            if self.graph.is_goal(best) {
                return Ok(None);
            }
            self.opened = self.expand_a_batch(task)?;
        }
    }

    fn prove(&self, best: Id, rank: u64, task: &mut Task<'_>) {
        let f = (rank as f64 / PARTS as f64 * (1.0 - ROUNDING)) as u64;
        // No estimate is in the cost so far, and so no rounding.
        let f = f.max(self.graph[best].g).min(u32::MAX.into());
        (task.meter).prove_ticks(task.parameters.weight.deflate_ticks(f));
    }

    /// Returns the children that it opens. No board behind the goal is worth expanding.
    fn expand_a_batch(&mut self, task: &mut Task<'_>) -> Result<Vec<Id>, Stop> {
        let mut children = Vec::new();
        for _ in 0..task.parameters.beam_width.unwrap_or(self.heuristic.batch) {
            let first = self.open.first(&self.graph);
            let Some((best, rank)) = first.filter(|&(best, _)| !self.graph.is_goal(best)) else {
                break;
            };
            task.note_waiting(self.graph.waiting());
            children.extend(self.graph.expand(best, rank / PARTS, task)?);
        }
        Ok(children)
    }

    fn enqueue_opened(&mut self, task: &Task<'_>) {
        if self.algorithm == Some(Algorithm::Beam) {
            (self.left_out).push(std::mem::replace(&mut self.open, empty_queue(task)));
        }
        let counts_g = u64::from(self.algorithm != Some(Algorithm::Greedy));
        for id in self.opened.drain(..) {
            let h = (self.estimates[id as usize] * PARTS as f64) as u64;
            let rank =
                counts_g * self.graph[id].g * PARTS + task.parameters.weight.inflate_ticks(h);
            self.open.push(&self.graph, id, rank);
        }
    }

    /// The opened boards that have not been asked about, but for the goal, whose estimate is 0.
    fn boards_to_estimate(&mut self, task: &Task<'_>) -> Result<Vec<Tile>, Stop> {
        let known = self.opened.iter().max().map_or(0, |newest| newest + 1);
        let new = self.estimates.len() as Id..known;
        if !new.is_empty() {
            task.meter.check_stop()?;
        }
        let mut boards = Vec::new();
        for id in new {
            self.estimates.push(0.0);
            if !self.graph.is_goal(id) {
                self.asked.push(id);
                let tiles = self.graph.tiles(id);
                boards.extend(task.frame.outer_board(|cell| tiles[cell]).tiles());
            }
        }
        Ok(boards)
    }
}

fn empty_queue(task: &Task<'_>) -> Queue {
    Queue::new(task.tie_break())
}
