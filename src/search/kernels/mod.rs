//! Kernels: searches that give up plainness for speed. [`run`] decides which of them serves a task,
//! and each is tested against its textbook algorithm. Boards that share one search come by way of
//! `fast_idastar::search_together` instead.

mod costs;
pub(super) mod eight;
pub(super) mod idastar;
pub(super) mod patterns;
mod subtree_counter;
#[cfg(test)]
mod tests;

use super::{Algorithm, Buffers, Stop, Task, TieBreak, Weight};
use crate::{board::Shape, heuristic::Evaluator};

/// Runs the kernel that stands in for `algorithm` on this task. Returns false, having done nothing,
/// if there is none and the plain search must run.
#[inline]
pub(super) fn run(
    algorithm: Algorithm,
    task: &mut Task<'_>,
    evaluator: &Evaluator,
    buffers: &mut Buffers,
) -> Result<bool, Stop> {
    let (stack, is_unweighted) = (&mut buffers.stack, task.parameters.weight == Weight::ONE);
    match (algorithm, evaluator) {
        (Algorithm::FastIdaStar, Evaluator::CostPdb(pdb)) => costs::search(task, pdb)?,
        _ if !task.counts_moves() => return Ok(false),
        (Algorithm::FastIdaStar, _) => match task.kernel()? {
            Some(kernel) => patterns::search(&mut [task], kernel).remove(0)?,
            None => {
                let automaton = task.without_duplicates()?;
                idastar::search(task, evaluator, automaton, stack)?;
            }
        },
        (Algorithm::IdaStar, Evaluator::Pdb(_) | Evaluator::Other(_))
            if is_unweighted && task.puzzle.cells() <= 25 =>
        {
            idastar::search_with_exact_counts(task, evaluator.as_dyn(), stack)?;
        }
        (Algorithm::IdaStar, _) => {
            let automaton = task.without_reversals();
            idastar::search(task, evaluator, automaton, stack)?;
        }
        // It remembers the values of the default tables from board to board.
        (Algorithm::AStar, Evaluator::Pdb(pdb))
            if task.puzzle.shape == Shape::EIGHT_PUZZLE
                && task.heuristic == "pdb"
                // Other tables may be labelled so.
                && task.parameters.heuristic.as_ref().is_none_or(crate::Heuristic::is_strong)
                && is_unweighted
                && task.tie_break() == TieBreak::Deep
                && !task.is_watched() =>
        {
            eight::search(task, pdb, &mut buffers.eight)?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// The IDA* kernel compiled for linear conflict, which waits for no tables. Every move must cost 1.
pub(super) fn run_without_tables(task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
    let (heuristic, automaton) = (&task.tables.linear_conflict, task.without_reversals());
    idastar::deepen(task, heuristic, automaton, &mut buffers.stack, false)
}
