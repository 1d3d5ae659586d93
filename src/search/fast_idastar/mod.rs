//! IDA* over pattern tables, arranged so that the processor seldom waits for memory.
//!
//! [`walker`] expands many boards at once and overlaps their table reads. An automaton prunes
//! duplicate paths. A large iteration is cut into subtrees, which [`subtrees`] shares among idle cores.

mod subtrees;
mod walker;

use self::walker::{Node, Walker};
use super::{Stop, Task};
use crate::{
    heuristic::{Estimator, Pdb},
    system::Cores,
    tables::Automaton,
};

/// An iteration is cut up once the one before it took this many expansions. The rule looks
/// only at counts, never at threads, so that the result is the same for any number of them.
const WORTH_CUTTING: u64 = 30_000;
/// Expansions of the previous iteration for each subtree of this one.
const PER_SUBTREE: u64 = 1_000;
const MOST_SUBTREES: u64 = 8_192;

pub(crate) fn search(task: &mut Task<'_>, pdb: &Pdb, automaton: &Automaton, cores: &Cores) -> Result<(), Stop> {
    let _busy = cores.occupy();
    match (task.puzzle.cells(), pdb.tables.len()) {
        (..=16, ..=4) => deepen::<16, 4>(task, pdb, automaton, cores),
        (_, ..=8) => deepen::<32, 8>(task, pdb, automaton, cores),
        (_, ..=24) => deepen::<32, 24>(task, pdb, automaton, cores),
        _ => deepen::<32, 48>(task, pdb, automaton, cores),
    }
}

fn deepen<const CELLS: usize, const SLOTS: usize>(
    task: &mut Task<'_>,
    pdb: &Pdb,
    automaton: &Automaton,
    cores: &Cores,
) -> Result<(), Stop> {
    let mut memo = vec![0; pdb.memo_words()];
    let mut bound = pdb.start(task.tiles, &mut memo);
    task.meter.begin(bound);
    let mut walker = Walker::<CELLS, SLOTS>::new(pdb, automaton);
    let mut previous = 0;
    loop {
        task.meter.counts.iterations += 1;
        task.meter.raise_bound(bound);
        walker.set_bound(bound);
        let root = Node::root(task.tiles, task.puzzle.blank(task.tiles), memo.split_at(pdb.tables.len()), bound);
        let before = task.meter.counts.expanded;
        let goal = if previous < WORTH_CUTTING {
            walker.search(&[root], &mut task.meter, || false)?
        } else {
            let roots = walker.frontier(root, (previous / PER_SUBTREE).min(MOST_SUBTREES) as usize, &mut task.meter)?;
            subtrees::search(&roots, &mut walker, &mut task.meter, cores)?
        };
        if let Some(goal) = goal {
            task.moves.extend(goal.path());
            return Ok(());
        }
        previous = task.meter.counts.expanded - before;
        // Every table changes by exactly 1 with each move, so all costs have one parity.
        bound += 2;
    }
}
