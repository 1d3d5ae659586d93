//! Iterative-deepening depth-first search (Korf, 1985). It is IDA* with the heuristic `zero`, and
//! its rows say so.

use super::idastar;
use crate::{
    heuristic::{Evaluator, Zero},
    search::{Algorithm, Buffers, Spec, Stop, Takes, Task},
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "iddfs",
    takes: &[Takes::Optimal, Takes::Cost, Takes::Trace],
    search,
};

fn search(task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
    task.algorithm = Some(Algorithm::IdaStar);
    task.heuristic = "zero";
    idastar::search(Algorithm::IdaStar, task, &Evaluator::other(Zero), buffers)
}
