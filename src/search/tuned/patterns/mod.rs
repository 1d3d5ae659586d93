//! IDA* over pattern tables, arranged so that the processor seldom waits for memory.
//!
//! [`batch`] expands many boards at once and overlaps their table reads. An automaton prunes
//! duplicate paths. A large iteration is cut into subtrees, which [`subtrees`] shares among idle cores.

mod agenda;
mod batch;
mod node;
mod subtrees;
mod walker;

use self::{
    batch::{Batch, View},
    node::Node,
    walker::Walker,
};

use crate::{
    board::{Move, Puzzle},
    heuristic::{Estimator, Pdb},
    search::{Stop, Task, beam},
    tables::{Automaton, Store},
};

/// An iteration is cut up once the one before it took this many expansions. The rule looks
/// only at counts, never at threads, so that the result is the same for any number of them.
const WORTH_CUTTING: u64 = 30_000;
/// Expansions of the previous iteration for each subtree of this one.
const PER_SUBTREE: u64 = 1_000;
const MOST_SUBTREES: u64 = 8_192;

pub(crate) fn search(task: &mut Task<'_>, pdb: &Pdb, automaton: &Automaton) -> Result<(), Stop> {
    let store = task.store;
    let _busy = store.cores.occupy();
    match (task.puzzle.cells(), pdb.tables.len()) {
        (..=16, ..=4) => deepen::<16, 4>(task, pdb, automaton, store),
        (_, ..=8) => deepen::<32, 8>(task, pdb, automaton, store),
        (_, ..=16) => deepen::<32, 16>(task, pdb, automaton, store),
        _ => deepen::<32, 64>(task, pdb, automaton, store),
    }
}

fn deepen<const CELLS: usize, const TRACKS: usize>(
    task: &mut Task<'_>,
    pdb: &Pdb,
    automaton: &Automaton,
    store: &Store,
) -> Result<(), Stop> {
    let mut memo = vec![0; pdb.memo_words()];
    let mut bound = pdb.start(task.tiles, &mut memo);
    task.meter.begin(bound);
    let probes: Vec<_> = pdb.tables.iter().map(|table| table.probe()).collect();
    let views = View::all(task.puzzle, pdb, &probes);
    let mut walker = Walker::<CELLS, TRACKS>::new(Batch::new(&views, automaton));
    let (mut previous, mut shortest_known) = (0, None);
    loop {
        task.meter.counts.iterations += 1;
        task.meter.prove(bound);
        scout(task, previous, &mut shortest_known, store)?;
        if let Some(moves) = shortest_known.take_if(|moves| moves.len() == bound as usize) {
            *task.moves = moves;
            return Ok(());
        }
        walker.begin_iteration(bound, previous);
        let root = Node::root(
            task.tiles,
            task.puzzle.blank(task.tiles),
            memo.split_at(pdb.tables.len()),
            bound,
        );
        let before = task.meter.counts.expanded;
        let goal = if previous < WORTH_CUTTING {
            walker.search(root, &mut task.meter, || false)?
        } else {
            let roots = walker.frontier(
                root,
                (previous / PER_SUBTREE).min(MOST_SUBTREES) as usize,
                &mut task.meter,
            )?;
            subtrees::search(&roots, &mut walker, &mut task.meter, &store.cores)?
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

/// The last iteration is the largest, and a path as long as its bound makes it needless. So a beam
/// looks for one, with an effort that is small beside the coming iteration's.
fn scout(
    task: &mut Task<'_>,
    previous: u64,
    shortest_known: &mut Option<Vec<Move>>,
    store: &Store,
) -> Result<(), Stop> {
    /// A narrower beam hardly ever finds a shortest path.
    const LEAST_WIDTH: u64 = 1_000;
    const MOST_WIDTH: u64 = 200_000;
    let bound = task.meter.counts.bound;
    let width = (previous / 8 / u64::from(bound.max(1))).min(MOST_WIDTH);
    let is_known = shortest_known
        .as_ref()
        .is_some_and(|moves| moves.len() == bound as usize);
    // Up to 16 cells the last iteration ends so early that this gains nothing.
    if width < LEAST_WIDTH || is_known || task.puzzle.cells() <= 16 {
        return Ok(());
    }
    let puzzle = Puzzle::new(task.puzzle.shape, task.puzzle.home, Move::ALL);
    let reach = beam::from_both_ends(
        &puzzle,
        task.tiles,
        width as usize,
        &mut task.meter,
        &store.budget,
    );
    match reach.is_goal {
        Ok(true)
            if shortest_known
                .as_ref()
                .is_none_or(|moves| reach.moves.len() < moves.len()) =>
        {
            *shortest_known = Some(reach.moves)
        }
        Ok(_) | Err(Stop::Memory) => {}
        Err(stop) => return Err(stop),
    }
    Ok(())
}
