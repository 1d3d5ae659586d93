//! Iterative-deepening A* (Korf, 1985): depth-first searches under a rising bound on g + h.
//!
//! With an automaton that forbids only the way back, this is the textbook algorithm, node for node.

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

/// `PADDED` evaluates three children whether or not they exist. For a heuristic that costs less
/// than a mispredicted branch, that is faster than counting them.
pub(crate) fn search<E: Estimator + ?Sized, const PADDED: bool>(
    task: &mut Task<'_>,
    estimator: &E,
    automaton: &Automaton,
    weight: Weight,
    scratch: &mut Scratch,
) -> Result<(), Stop> {
    scratch.tiles.clear();
    scratch.tiles.extend_from_slice(task.tiles);
    scratch.reserve(64, estimator.memo_words());
    let value = estimator.start(task.tiles, &mut scratch.memos[..estimator.memo_words()]);
    task.meter.begin(value);
    let mut bound = weight.inflate(value);
    loop {
        task.meter.counts.iterations += 1;
        task.meter.raise_bound(weight.deflate(bound));
        let next_bound = if weight == Weight::ONE {
            descend::<E, PADDED>(task, estimator, automaton, scratch, value, bound, |h| h)?
        } else {
            descend::<E, PADDED>(task, estimator, automaton, scratch, value, bound, |h| weight.inflate(h))?
        };
        match next_bound {
            Some(next_bound) => bound = next_bound,
            None => return Ok(()),
        }
    }
}

impl Scratch {
    #[cold]
    fn reserve(&mut self, depth: usize, words: usize) {
        self.levels.resize(self.levels.len().max(depth), Level::default());
        self.memos.resize(self.memos.len().max((self.levels.len() + 1) * 4 * words), 0);
    }
}

/// One iteration. Returns the least cost beyond the bound, or `None` with the path in the task.
fn descend<E: Estimator + ?Sized, const PADDED: bool>(
    task: &mut Task<'_>,
    estimator: &E,
    automaton: &Automaton,
    scratch: &mut Scratch,
    mut value: u32,
    bound: u32,
    inflate: impl Fn(u32) -> u32,
) -> Result<Option<u32>, Stop> {
    let (words, home) = (estimator.memo_words(), task.puzzle.home);
    let mut blank = task.puzzle.blank(task.tiles);
    let (mut state, mut depth, mut sibling, mut least_excess) = (blank as u32, 0, 0, u32::MAX);
    loop {
        if value == 0 && blank == usize::from(home) && Puzzle::is_goal(&scratch.tiles) {
            record_path(task, automaton, &scratch.levels[..depth]);
            return Ok(None);
        }
        task.meter.expand()?;
        if depth == scratch.levels.len() {
            scratch.reserve(2 * depth, words);
        }
        let (tiles, levels) = (&mut scratch.tiles[..], &mut scratch.levels[..]);

        let exits = automaton.exits(state);
        let (above, below) = scratch.memos.split_at_mut((depth + 1) * 4 * words);
        let parent = Parent { tiles, value, memo: &above[(depth * 4 + sibling) * words..][..words] };
        let (mut values, mut pending) = ([0; 4], 0);
        let mut evaluate = |child: usize| {
            let from = usize::from(exits.padded()[child].cell);
            let slide = Slide { tile: parent.tiles[from], from, to: blank };
            values[child] = estimator.step(parent, slide, &mut below[child * words..][..words]);
            // A cost within the bound wraps round to a huge excess, so one minimum serves without a branch.
            let cost = depth as u32 + 1 + inflate(values[child]);
            least_excess = least_excess.min(cost.wrapping_sub(bound + 1));
            pending |= u8::from(cost <= bound) << child;
        };
        if PADDED && exits.len() < 4 {
            evaluate(0);
            evaluate(1);
            evaluate(2);
        } else {
            (0..exits.len()).for_each(evaluate);
        }
        pending &= (1 << exits.len()) - 1;
        task.meter.counts.generated += exits.len() as u64;
        levels[depth] = Level { values, state, blank: blank as Tile, pending, entered: 0 };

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
        let (exits, entered) = (automaton.exits(level.state).all(), usize::from(level.entered));
        task.moves.push(exits[entered].step);
        // The textbook makes children one at a time, so it never gets to those after the path's own.
        task.meter.counts.generated -= (exits.len() - 1 - entered) as u64;
    }
}
