//! Iterative-deepening A* (Korf): depth-first searches under a rising bound on g + h.
//!
//! With an automaton that forbids only the way back, this is the textbook algorithm, node for node.

mod sweep;

use self::sweep::Sweep;
use super::{Stop, Task, Weight};
use crate::{
    board::{Puzzle, Slide, Tile},
    heuristic::{Estimator, Parent},
    tables::Automaton,
};

/// One thread's memory for this search, kept from board to board.
#[derive(Default)]
pub(crate) struct Scratch {
    tiles: Vec<Tile>,
    levels: Vec<Level>,
    /// Four memos for each depth, one for each child. The start's is the very first.
    memos: Vec<u64>,
}

/// A board on the current path, with its children evaluated.
#[derive(Clone, Copy, Default)]
struct Level {
    values: [u32; 4],
    state: u32,
    blank: Tile,
    /// A bit for each child within the bound that has yet to be entered.
    pending: u8,
    entered: u8,
}

/// What stays the same through one iteration.
struct Iteration<'a, E: ?Sized> {
    estimator: &'a E,
    automaton: &'a Automaton,
    weight: Weight,
    initial_h: u32,
    bound: u32,
    /// Subtrees from this depth down are offered to the sweep first.
    sweep_depth: usize,
}

/// `is_plain_manhattan` says that the estimator is Manhattan distance and the automaton the textbook's.
pub(crate) fn search<E: Estimator + ?Sized>(
    task: &mut Task<'_>,
    (estimator, automaton): (&E, &Automaton),
    is_plain_manhattan: bool,
    weight: Weight,
    scratch: &mut Scratch,
) -> Result<(), Stop> {
    /// Smaller iterations do not repay the sweep's tables.
    const WORTH_SWEEPING: u64 = 1024;
    scratch.tiles.clear();
    scratch.tiles.extend_from_slice(task.tiles);
    scratch.reserve(64, estimator.memo_words());
    let initial_h = estimator.start(task.tiles, &mut scratch.memos[..estimator.memo_words()]);
    task.meter.begin(initial_h);
    let can_sweep =
        is_plain_manhattan && weight == Weight::ONE && task.puzzle.cells() <= Sweep::MAX_CELLS;
    let (bound, mut sweep) = (weight.inflate(initial_h), None);
    let mut iteration = Iteration {
        estimator,
        automaton,
        weight,
        initial_h,
        bound,
        sweep_depth: usize::MAX,
    };
    loop {
        task.meter.counts.iterations += 1;
        task.meter.raise_bound(weight.deflate(iteration.bound));
        let Some(next_bound) = descend(task, &iteration, sweep.as_mut(), scratch)? else {
            return Ok(());
        };
        iteration.bound = next_bound;
        if can_sweep && task.meter.counts.expanded >= WORTH_SWEEPING {
            // The subtree with the solution is searched more than once, so it must be a small share.
            iteration.sweep_depth =
                2 + (task.meter.counts.expanded / WORTH_SWEEPING).ilog2() as usize;
            sweep.get_or_insert_with(|| Sweep::new(task.puzzle, automaton));
        }
    }
}

impl Scratch {
    #[cold]
    fn reserve(&mut self, depth: usize, words: usize) {
        self.levels
            .resize(self.levels.len().max(depth), Level::default());
        self.memos
            .resize(self.memos.len().max((self.levels.len() + 1) * 4 * words), 0);
    }
}

/// One iteration. Returns the least cost beyond the bound, or `None` with the path in the task.
fn descend<E: Estimator + ?Sized>(
    task: &mut Task<'_>,
    &Iteration {
        estimator,
        automaton,
        weight,
        initial_h,
        bound,
        sweep_depth,
    }: &Iteration<'_, E>,
    mut sweep: Option<&mut Sweep>,
    scratch: &mut Scratch,
) -> Result<Option<u32>, Stop> {
    let (words, home) = (estimator.memo_words(), task.puzzle.home);
    let (mut blank, mut value) = (task.puzzle.blank(task.tiles), initial_h);
    let (mut state, mut depth, mut sibling, mut least_excess) = (blank as u32, 0, 0, u32::MAX);
    loop {
        if value == 0 && blank == usize::from(home) && Puzzle::is_goal(&scratch.tiles) {
            record_path(task, automaton, &scratch.levels[..depth]);
            return Ok(None);
        }
        if depth == scratch.levels.len() {
            scratch.reserve(2 * depth, words);
        }
        let (tiles, levels) = (&mut scratch.tiles[..], &mut scratch.levels[..]);
        let (mut values, mut pending) = ([0; 4], 0);
        if let Some(sweep) = sweep.as_mut().filter(|_| depth >= sweep_depth)
            && sweep.count(
                tiles,
                state,
                (bound - value - depth as u32) / 2,
                &mut task.meter,
            )?
        {
            // Under Manhattan distance, a cost beyond the bound is 2 beyond.
            least_excess = 1;
        } else {
            task.meter.expand()?;
            let exits = automaton.exits(state).all();
            let (above, below) = scratch.memos.split_at_mut((depth + 1) * 4 * words);
            let parent = Parent {
                tiles,
                value,
                memo: &above[(depth * 4 + sibling) * words..][..words],
            };
            for (child, exit) in exits.iter().enumerate() {
                let slide = Slide {
                    tile: parent.tiles[usize::from(exit.cell)],
                    from: exit.cell.into(),
                    to: blank,
                };
                values[child] = estimator.step(parent, slide, &mut below[child * words..][..words]);
                // A cost within the bound wraps round to a huge excess, so one minimum serves without a branch.
                let cost = depth as u32 + 1 + weight.inflate(values[child]);
                least_excess = least_excess.min(cost.wrapping_sub(bound + 1));
                pending |= u8::from(cost <= bound) << child;
            }
            task.meter.counts.generated += exits.len() as u64;
        }
        levels[depth] = Level {
            values,
            state,
            blank: blank as Tile,
            pending,
            entered: 0,
        };

        while pending == 0 {
            if depth == 0 {
                tiles[blank] = home;
                return Ok(Some(bound + 1 + least_excess));
            }
            depth -= 1;
            let back = usize::from(levels[depth].blank);
            tiles[blank] = tiles[back];
            (blank, pending) = (back, levels[depth].pending);
        }
        let level = &mut levels[depth];
        sibling = pending.trailing_zeros() as usize % 4;
        (level.pending, level.entered) = (pending & (pending - 1), sibling as u8);
        let exit = automaton.exits(level.state).padded()[sibling];
        tiles[blank] = tiles[usize::from(exit.cell)];
        (blank, state, value) = (exit.cell.into(), exit.state, level.values[sibling]);
        tiles[blank] = home;
        depth += 1;
    }
}

fn record_path(task: &mut Task<'_>, automaton: &Automaton, path: &[Level]) {
    for level in path {
        let (exits, entered) = (
            automaton.exits(level.state).all(),
            usize::from(level.entered),
        );
        task.moves.push(exits[entered].step);
        // The textbook makes children one at a time, so it never gets to those after the path's own.
        task.meter.counts.generated -= (exits.len() - 1 - entered) as u64;
    }
}
