//! Batch weighted A* (Agostinelli, McAleer, Shmakov and Baldi, 2019), for a heuristic that is cheap
//! only when it is asked about many boards at once.
//!
//! Each round expands the `batch` open boards of least f = g + w * h, and then asks about all their
//! new children together. The search ends when a round begins with the goal. Ending as soon as the
//! goal is taken would be too early, since the boards taken before it have children yet unseen.
//!
//! So every round begins as a step of plain weighted A* does. If the guide never overestimates, the
//! least f over w is then a lower bound, and the path costs at most w times the least.

use super::{
    Stop, Task,
    space::{Graph, Id, Queue, TieBreak},
};
use crate::heuristic::{Guide, Zero};

/// Ranks count in so many parts of a tick, since a guide's fractions order the boards too.
const PARTS: u64 = 1 << 10;
/// Estimates are kept from 0 to this, so that no rank overflows.
const LARGEST_ESTIMATE: f64 = (1 << 22) as f64;
/// By this share, a 32-bit float may lie above the estimate that it stands for.
const ROUNDING: f64 = 1e-6;

struct Search<'a> {
    guide: &'a Guide,
    graph: Graph<'a>,
    open: Queue,
    /// In ticks, for each board of the graph but those that are new in this round.
    estimates: Vec<f64>,
}

impl<'a> Task<'a> {
    /// The heuristic, if it is a guide. The row will name it.
    #[inline]
    pub(super) fn guide(&mut self) -> Option<&'a Guide> {
        let (guide, name) = self.parameters.heuristic.as_ref()?.guide()?;
        self.heuristic = name;
        Some(guide)
    }
}

/// Asks about the start alone, in place of a search.
pub(super) fn estimate<'a>(task: &mut Task<'a>, guide: &'a Guide) -> Result<(), Stop> {
    Search::begin(task, guide).and(Err(Stop::Estimated))
}

pub(super) fn search<'a>(task: &mut Task<'a>, guide: &'a Guide) -> Result<(), Stop> {
    task.meter.counts.iterations = 1;
    task.prove_linear_conflict();
    let mut search = Search::begin(task, guide)?;
    let result = search.run(task);
    // A search that meets a limit may have seen the goal already. But one that ran short of memory
    // must say so, since it may then be run again alone.
    let goal = search.graph.find(&task.puzzle.goal());
    match goal.filter(|_| result != Err(Stop::Memory)) {
        Some(goal) => *task.moves = search.graph.path(goal),
        None => result?,
    }
    Ok(())
}

impl<'a> Search<'a> {
    fn begin(task: &mut Task<'a>, guide: &'a Guide) -> Result<Self, Stop> {
        let mut search = Self {
            guide,
            graph: Graph::new(task, &Zero, task.tiles),
            open: Queue::new(task.parameters.tie_break.unwrap_or(TieBreak::Deep)),
            estimates: Vec::new(),
        };
        search.enqueue(&[Graph::ROOT], task)?;
        task.meter.counts.initial_h = Some(search.estimates[0].round() as u32);
        Ok(search)
    }

    fn run(&mut self, task: &mut Task<'_>) -> Result<(), Stop> {
        loop {
            let first = self.open.first(&self.graph);
            let (best, rank) = first.expect("a solvable board has a path");
            if self.guide.is_admissible {
                self.prove(best, rank, task);
            }
            if self.graph.is_goal(best) {
                return Ok(());
            }
            let children = self.expand_a_batch(task)?;
            self.enqueue(&children, task)?;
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
        for _ in 0..self.guide.batch {
            let first = self.open.first(&self.graph);
            let Some((best, rank)) = first.filter(|&(best, _)| !self.graph.is_goal(best)) else {
                break;
            };
            task.note_waiting(self.graph.waiting());
            children.extend(self.graph.expand(best, rank / PARTS, task)?);
        }
        Ok(children)
    }

    fn enqueue(&mut self, opened: &[Id], task: &mut Task<'_>) -> Result<(), Stop> {
        if let Some(&newest) = opened.iter().max() {
            self.estimate_up_to(newest, task)?;
        }
        for &id in opened {
            let h = (self.estimates[id as usize] * PARTS as f64) as u64;
            let rank = self.graph[id].g * PARTS + task.parameters.weight.inflate_ticks(h);
            self.open.push(&self.graph, id, rank);
        }
        Ok(())
    }

    /// A board keeps its estimate, so the guide is asked about none twice, and never about the goal.
    fn estimate_up_to(&mut self, newest: Id, task: &mut Task<'_>) -> Result<(), Stop> {
        task.meter.check_stop()?;
        let new = self.estimates.len() as Id..=newest;
        self.estimates.extend(new.clone().map(|_| 0.0));
        let asked: Vec<Id> = new.filter(|&id| !self.graph.is_goal(id)).collect();
        if asked.is_empty() {
            return Ok(());
        }
        let mut boards = Vec::new();
        for &id in &asked {
            let tiles = self.graph.tiles(id);
            boards.extend(task.frame.outer_board(|cell| tiles[cell]).tiles());
        }
        // Other searches run meanwhile, and their boards go into the same call.
        let ask = || (self.guide.ask)(task.frame.outer_shape(), boards);
        let answer = task.meter.off_the_clock(ask).ok_or(Stop::Cancelled)?;
        task.meter.charge(answer.time);
        let ticks = f64::from(task.parameters.cost.ticks());
        for (id, value) in asked.into_iter().zip(answer.values) {
            self.estimates[id as usize] = value.clamp(0.0, LARGEST_ESTIMATE) * ticks;
        }
        Ok(())
    }
}
