//! Chooses the bounds of an iterative deepening.
//!
//! If every move costs 1, the next bound is the least f beyond this one, as in the textbook. Under
//! other costs nearly every path has a cost of its own, and that rule would let in one new board at
//! a time. So the bound rises by a stride that makes the work grow geometrically (after Sarkar and
//! others, 1991, and Helmert and others, 2019). An iteration that overshoots goes on as branch and
//! bound:
//!
//! ```text
//! bound   expanded   so
//!  400        900
//!  404      1,400    too little growth: the stride doubles
//!  412      5,000
//!  420     11,000    a path of 418 lowers the bound to 417, and one of 414 to 413
//! ```

use crate::{
    board::Move,
    search::{Stop, Task},
};

/// One iteration's bound on f, and what the iteration has learnt.
pub(in crate::search) struct Contour {
    bound: u64,
    least_beyond: u64,
    /// Earlier iterations have shown that no path stays below this.
    floor: u64,
    best: Option<(u64, Vec<Move>)>,
}

impl Contour {
    /// Whether a board with this f is to be searched.
    #[inline(always)]
    pub fn admits(&mut self, f: u64) -> bool {
        let is_within = f <= self.bound;
        if !is_within {
            self.least_beyond = self.least_beyond.min(f);
        }
        is_within
    }

    /// Takes a path that it admitted. From now on it admits only cheaper ones.
    pub fn found(&mut self, cost: u64, moves: Vec<Move>) {
        self.bound = cost.saturating_sub(1);
        self.best = Some((cost, moves));
    }

    /// Whether the rest of the iteration could find nothing cheaper.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        self.best
            .as_ref()
            .is_some_and(|&(cost, _)| cost <= self.floor)
    }
}

/// Calls `iterate` until it has found a path. It must search every board that its contour admits.
pub(in crate::search) fn deepen<'a>(
    task: &mut Task<'a>,
    initial_h: u32,
    mut iterate: impl FnMut(&mut Task<'a>, &mut Contour) -> Result<(), Stop>,
) -> Result<(), Stop> {
    const LEAST_GROWTH: u64 = 2;
    const MOST_GROWTH: u64 = 6;
    let weight = task.parameters.weight;
    task.meter.begin(initial_h);
    let mut bound = weight.priority(0, initial_h);
    let mut floor = bound;
    let mut stride = 1;
    let mut last_work = 0;
    loop {
        task.meter.begin_iteration();
        let before = task.meter.counts.expanded;
        let mut contour = Contour {
            bound,
            least_beyond: u64::MAX,
            floor,
            best: None,
        };
        let ending = iterate(task, &mut contour);
        if let Some((cost, moves)) = contour.best {
            *task.moves = moves;
            // A search that met a limit still has this path, though without a proof.
            if ending.is_ok() {
                task.meter.prove_ticks(weight.bound(cost));
            }
            return Ok(());
        }
        ending?;
        floor = contour.least_beyond;
        task.meter.prove_ticks(weight.bound(floor));

        let work = task.meter.counts.expanded - before;
        if task.counts_moves() {
            stride = 0;
        } else if work < LEAST_GROWTH * last_work {
            // Small iterations grow by fits, and must not make the bound leap.
            stride = (2 * stride).min(bound.div_ceil(16));
        } else if work > MOST_GROWTH * last_work {
            stride -= stride / 3;
        }
        stride = stride.max(floor - bound);
        bound += stride;
        last_work = work;
    }
}
