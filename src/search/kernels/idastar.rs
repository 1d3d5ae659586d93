//! IDA* with a stack of its own, so that a path may be of any length, and with few branches.
//!
//! The textbook tests each child as it is made, and the processor cannot guess the answer. Here all
//! children are evaluated first, and those within the bound become bits. With a bound of 20:
//!
//! ```text
//! child    u    l    r
//! f        22   20   20
//! pending  0    1    1     enter l, and come back for r
//! ```
//!
//! With an automaton that forbids only the way back, the path and the counts are the textbook's.

use super::subtree_counter::SubtreeCounter;
use crate::{
    board::{Move, Slide, Tile},
    heuristic::{Estimator, Evaluator, Parent},
    search::{Stop, Task, Weight},
    tables::Automaton,
};

/// One thread's memory for this search, kept from board to board.
#[derive(Default)]
pub(crate) struct Stack {
    tiles: Vec<Tile>,
    levels: Vec<Level>,
    /// Four memos for each depth, one for each child. The start's is the very first.
    memos: Vec<u64>,
    /// The length of the path on which the last search met a limit.
    stopped_at: usize,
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

impl Level {
    /// The move to the child that was entered.
    fn step(&self, automaton: &Automaton) -> Move {
        automaton.exits(self.state).all()[usize::from(self.entered)].step
    }
}

/// What stays the same through one iteration.
struct Iteration<'a, E: ?Sized> {
    estimator: &'a E,
    automaton: &'a Automaton,
    weight: Weight,
    initial_h: u32,
    bound: u64,
    /// Subtrees from this depth down are offered to the counter first.
    counter_depth: usize,
}

pub(in crate::search) fn search(
    task: &mut Task<'_>,
    evaluator: &Evaluator,
    automaton: &Automaton,
    stack: &mut Stack,
) -> Result<(), Stop> {
    let Evaluator::Manhattan(manhattan) = evaluator else {
        return deepen(task, evaluator.as_dyn(), automaton, stack, false);
    };
    let can_count = task.parameters.weight == Weight::ONE
        && !task.is_watched()
        && SubtreeCounter::serves(task.puzzle, automaton);
    deepen(task, manhattan, automaton, stack, can_count)
}

/// Has the textbook's counts even if it meets a limit. [`search`] then also counts the children
/// that it has evaluated ahead.
pub(in crate::search) fn search_with_exact_counts(
    task: &mut Task<'_>,
    estimator: &dyn Estimator,
    stack: &mut Stack,
) -> Result<(), Stop> {
    let automaton = task.without_reversals();
    deepen(task, estimator, automaton, stack, false)
        .inspect_err(|_| uncount_siblings(task, automaton, &stack.levels[..stack.stopped_at]))
}

/// With `can_count`, subtrees that hold no solution go to the [`SubtreeCounter`].
pub(super) fn deepen(
    task: &mut Task<'_>,
    estimator: &(impl Estimator + ?Sized),
    automaton: &Automaton,
    stack: &mut Stack,
    can_count: bool,
) -> Result<(), Stop> {
    /// Smaller iterations do not repay the counter's tables.
    const WORTH_COUNTING: u64 = 1024;
    stack.tiles.clear();
    stack.tiles.extend_from_slice(task.tiles);
    stack.reserve(64, estimator.memo_words());
    let initial_h = estimator.start(task.tiles, &mut stack.memos[..estimator.memo_words()]);
    task.meter.begin(initial_h);
    let weight = task.parameters.weight;
    let bound = weight.priority(0, initial_h);
    let mut counter = None;
    let mut iteration = Iteration {
        estimator,
        automaton,
        weight,
        initial_h,
        bound,
        counter_depth: usize::MAX,
    };
    loop {
        task.meter.begin_iteration();
        task.meter.prove_ticks(weight.bound(iteration.bound));
        let Some(next_bound) = descend(task, &iteration, counter.as_mut(), stack)? else {
            return Ok(());
        };
        iteration.bound = next_bound;
        if can_count && task.meter.counts.expanded >= WORTH_COUNTING {
            // The subtree with the solution is searched more than once, so it must be a small share.
            iteration.counter_depth =
                2 + (task.meter.counts.expanded / WORTH_COUNTING).ilog2() as usize;
            counter.get_or_insert_with(|| SubtreeCounter::new(task.puzzle, automaton));
        }
    }
}

impl Stack {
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
        counter_depth,
    }: &Iteration<'_, E>,
    mut counter: Option<&mut SubtreeCounter>,
    stack: &mut Stack,
) -> Result<Option<u64>, Stop> {
    let words = estimator.memo_words();
    let home = task.puzzle.home;
    // The board in hand, and which of its parent's children it is.
    let mut blank = task.puzzle.blank(task.tiles);
    let mut value = initial_h;
    let mut state = blank as u32;
    let mut depth = 0;
    let mut sibling = 0;
    // By how much the least cost beyond the bound passes `bound + 1`.
    let mut least_excess = u64::MAX;
    let is_watched = task.is_watched();
    loop {
        if is_watched {
            task.note_frontier(depth + 1);
        }
        if value == 0 && task.puzzle.is_goal(&stack.tiles) {
            record_path(task, automaton, &stack.levels[..depth]);
            return Ok(None);
        }
        if depth == stack.levels.len() {
            stack.reserve(2 * depth, words);
        }
        let (tiles, levels) = (&mut stack.tiles[..], &mut stack.levels[..]);
        let (mut values, mut pending) = ([0; 4], 0);
        if let Some(counter) = counter.as_mut().filter(|_| depth >= counter_depth)
            && counter.count(
                tiles,
                state,
                (bound as u32 - value - depth as u32) / 2,
                &mut task.meter,
            )?
        {
            // Under Manhattan distance, a cost beyond the bound is 2 beyond.
            least_excess = 1;
        } else {
            task.meter
                .expand()
                .inspect_err(|_| stack.stopped_at = depth)?;
            if is_watched {
                let last = levels[..depth].last().map(|level| level.step(automaton));
                let f = weight.priority(depth as u64, value);
                task.note_expansion(&|cell| tiles[cell], last, depth as u32, Some(value), f);
            }
            let exits = automaton.exits(state).all();
            let (above, below) = stack.memos.split_at_mut((depth + 1) * 4 * words);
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
                let cost = weight.priority(depth as u64 + 1, values[child]);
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
    task.moves
        .extend(path.iter().map(|level| level.step(automaton)));
    uncount_siblings(task, automaton, path);
}

/// The textbook makes children one at a time, so it never gets to those after the path's own.
fn uncount_siblings(task: &mut Task<'_>, automaton: &Automaton, path: &[Level]) {
    for level in path {
        let children = automaton.exits(level.state).all().len() as u64;
        task.meter.counts.generated -= children - 1 - u64::from(level.entered);
    }
}
