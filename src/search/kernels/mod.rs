//! Kernels: searches that give up plainness for speed. [`pick`] decides which of them serves a task,
//! and each is tested against its textbook algorithm.

mod costs;
pub(super) mod eight;
pub(super) mod idastar;
pub(super) mod patterns;
mod subtree_counter;
#[cfg(test)]
mod tests;

use super::{Algorithm, Buffers, Stop, Task, Weight};
use crate::{
    board::Shape,
    heuristic::{CostPdb, Evaluator, LinearConflict, Pdb},
    tables::Automaton,
};

/// A kernel, with the tables that it reads.
pub(super) enum Choice<'a> {
    /// A* on the 8-puzzle with its default pattern databases.
    EightPuzzle(&'a Pdb),
    /// IDA* with pattern databases, in vectors.
    Patterns(&'a patterns::Kernel),
    /// IDA* with pattern databases of costs.
    Costs(&'a CostPdb),
    /// IDA* with any heuristic, along the moves that the automaton allows.
    IdaStar(&'a Evaluator, &'a Automaton),
    /// The same, with the textbook's counts even at a limit.
    ExactIdaStar(&'a Evaluator, &'a Automaton),
    /// The same, compiled for linear conflict.
    LinearConflict(&'a LinearConflict, &'a Automaton),
}

/// The kernel that stands in for `algorithm` on this task, or `None` if the plain search must run.
#[inline]
pub(super) fn pick<'t: 'a, 'a>(
    algorithm: Algorithm,
    task: &mut Task<'t>,
    evaluator: &'a Evaluator,
) -> Result<Option<Choice<'a>>, Stop> {
    Ok(match (algorithm, evaluator) {
        (Algorithm::FastIdaStar, Evaluator::CostPdb(pdb)) => Some(Choice::Costs(pdb)),
        _ if !task.counts_moves() => None,
        (Algorithm::FastIdaStar, _) => Some(match task.kernel()? {
            Some(kernel) => Choice::Patterns(kernel),
            None => Choice::IdaStar(evaluator, task.without_duplicates()?),
        }),
        (Algorithm::IdaStar, Evaluator::Pdb(_) | Evaluator::Other(_))
            if task.puzzle.cells() <= 25 && task.parameters.weight == Weight::ONE =>
        {
            Some(Choice::ExactIdaStar(evaluator, task.without_reversals()))
        }
        (Algorithm::IdaStar, _) => Some(Choice::IdaStar(evaluator, task.without_reversals())),
        (Algorithm::AStar, Evaluator::Pdb(pdb))
            if task.puzzle.shape == Shape::EIGHT_PUZZLE
                && task.heuristic == "pdb"
                && task.parameters.weight == Weight::ONE
                && task.parameters.tie_break.is_none()
                && !task.is_watched() =>
        {
            Some(Choice::EightPuzzle(pdb))
        }
        _ => None,
    })
}

/// The kernel for IDA* with linear conflict, which waits for no pattern database.
pub(super) fn pick_without_tables<'a>(task: &mut Task<'a>) -> Option<Choice<'a>> {
    let heuristic = &task.tables.linear_conflict;
    (task.counts_moves()).then(|| Choice::LinearConflict(heuristic, task.without_reversals()))
}

impl Choice<'_> {
    #[inline]
    pub fn search(self, task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
        let Buffers { eight, stack, .. } = buffers;
        match self {
            Self::EightPuzzle(pdb) => eight::search(task, pdb, eight),
            Self::Patterns(kernel) => patterns::search(&mut [task], kernel).remove(0),
            Self::Costs(pdb) => costs::search(task, pdb),
            Self::IdaStar(evaluator, moves) => idastar::search(task, evaluator, moves, stack),
            Self::ExactIdaStar(it, moves) => {
                idastar::search_with_exact_counts(task, it.as_dyn(), moves, stack)
            }
            Self::LinearConflict(it, moves) => idastar::search_with(task, it, moves, stack),
        }
    }
}
