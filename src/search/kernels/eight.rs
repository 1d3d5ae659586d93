//! A* for the 8-puzzle with its default tables. It has the textbook's path and counts.
//!
//! A board's entry in the array of 9! says how this search reached it, and also remembers its h
//! from earlier searches. So once a batch is under way, a child costs one read:
//!
//! ```text
//! entry    h + 1   depth, inverted   move
//! bits     8..16   2..8              0..2
//!          21      0                 0        h is 20, and this search has not met the board
//!          21      63 - 3            2        it has, at depth 3 by `r`
//! ```
//!
//! The tables' value changes by exactly 1 with each move, so a child's f is its parent's or 2 more.
//! A child that keeps f is deeper than every open board of that f, and a stack keeps such children
//! in order. The others wait in a second stack, and are sorted by depth when their f comes up.

use std::sync::Mutex;

use crate::{
    board::{Move, Puzzle, Tile},
    heuristic::{Estimator, Pdb},
    rank::factorial,
    search::{Stop, Task, packed::Packed},
    system::cpu,
    tables::order::{order_of, passing},
};

const CELLS: usize = 9;
const ENTRIES: usize = factorial(CELLS) as usize;
const H_SHIFT: u32 = 8;
const MARK: u16 = (1 << H_SHIFT) - 1;

/// One thread's memory, for each home of the blank that it has met.
#[derive(Default)]
pub(in crate::search) struct Arrays([Option<Box<Arena>>; CELLS]);

/// An arena for each home that a dropped workspace has left. Making one costs far more than an easy
/// board, and a caller may make a workspace for every board. Nobody waits for these locks.
static SPARE: [Mutex<Option<Box<Arena>>>; CELLS] = [const { Mutex::new(None) }; CELLS];

impl Drop for Arrays {
    fn drop(&mut self) {
        for (arena, spare) in self.0.iter_mut().zip(&SPARE) {
            if arena.is_some()
                && !std::thread::panicking()
                && let Ok(mut spare) = spare.try_lock()
            {
                *spare = arena.take();
            }
        }
    }
}

struct Arena {
    /// By [`Node::rank`]. Only solvable boards are met, and they fill the first half.
    entries: Box<[u16; ENTRIES]>,
    /// The ranks that this search has marked, to be wiped before the next.
    marked: Stack<u32>,
    /// The children that have kept the least f, and the boards with 2 more.
    open: [Stack<Node>; 2],
    /// The boards that had the least f before it became the least.
    earlier: ByDepth,
    /// By the blank's cell and then [`Node::last`]; for one move order.
    exits: [[Exits; 8]; 16],
    order: [Move; 4],
    /// What the tiles' order gains: by whether a slide is backwards, its tile, and one that it passes.
    gains: [[[i16; 16]; 16]; 2],
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// A nibble for each cell.
    tiles: u64,
    order: u16,
    blank: u8,
    /// 1 more than the move that reached it, or 0 for the start.
    last: u8,
    depth: u8,
}

/// Up to the third, a missing exit is a slide of the blank onto itself. That never finds a shorter
/// way, and costs less than a branch on their number would.
#[derive(Clone, Copy, Default)]
struct Exits {
    list: [Exit; 4],
    real: u8,
}

#[derive(Clone, Copy, Default)]
struct Exit {
    from: u8,
    /// The cells that the tile passes. A sideways slide passes the blank's, which gains nothing.
    passed: [u8; 2],
    is_backwards: bool,
    step: u8,
}

pub(in crate::search) fn search(
    task: &mut Task<'_>,
    pdb: &Pdb,
    arrays: &mut Arrays,
) -> Result<(), Stop> {
    let puzzle = task.puzzle;
    let arena =
        arrays.0[usize::from(puzzle.home)].get_or_insert_with(|| Arena::spare_or_new(puzzle));
    if arena.order != puzzle.order {
        arena.exits = all_exits(puzzle);
        arena.order = puzzle.order;
    }
    task.meter.counts.iterations = 1;
    cpu::accelerated(
        #[inline(always)]
        || arena.search(task, pdb),
    )
}

impl Arena {
    #[cold]
    fn spare_or_new(puzzle: &Puzzle) -> Box<Self> {
        let spare = SPARE[usize::from(puzzle.home)].try_lock().ok();
        let spare = spare.and_then(|mut spare| spare.take());
        spare.unwrap_or_else(|| Self::new(puzzle))
    }

    fn new(puzzle: &Puzzle) -> Box<Self> {
        let passing = passing(all_tiles(puzzle));
        let gains = |sign: i32| {
            std::array::from_fn(|tile| {
                std::array::from_fn(|passed| (sign * passing[tile][passed]) as i16)
            })
        };
        Box::new(Self {
            entries: vec![0; ENTRIES].try_into().expect("that is its length"),
            marked: Stack::default(),
            open: Default::default(),
            earlier: ByDepth::default(),
            exits: all_exits(puzzle),
            order: puzzle.order,
            gains: [1, -1].map(gains),
        })
    }

    #[inline(always)]
    fn search(&mut self, task: &mut Task<'_>, pdb: &Pdb) -> Result<(), Stop> {
        let Self {
            entries,
            marked,
            open,
            earlier,
            exits,
            gains,
            ..
        } = self;
        let home = u64::from(task.puzzle.home);
        for &rank in marked.drain() {
            entries[rank as usize] &= !MARK;
        }
        let [now, later] = open;
        now.drain();
        later.drain();
        earlier.depths = 0;

        let start = Node::start(task.puzzle, task.tiles);
        let entry = known(&mut entries[start.rank()], start, pdb);
        entries[start.rank()] = entry | start.mark();
        marked.make_room();
        marked.push_if(true, start.rank() as u32);
        now.make_room();
        now.push_if(true, start);
        let mut f = h(entry);
        task.meter.begin(f);

        loop {
            let Some(node) = now.pop().or_else(|| earlier.pop()) else {
                earlier.refill(later);
                f += 2;
                continue;
            };
            if entries[node.rank()] & MARK != node.mark() {
                continue;
            }
            task.meter.prove(f);
            if u32::from(node.depth) == f {
                self.retrace(node, task);
                return Ok(());
            }
            task.meter.expand()?;
            marked.make_room();
            now.make_room();
            later.make_room();
            let Exits { list, real } =
                &exits[usize::from(node.blank) % 16][usize::from(node.last) % 8];
            task.meter.counts.generated += u64::from(*real);
            for &exit in &list[..usize::from(*real).max(3)] {
                let child = node.child(exit, home, gains);
                let old = known(&mut entries[child.rank()], child, pdb);
                let is_shorter = child.mark() >> 2 > (old & MARK) >> 2;
                let new = old & !MARK | child.mark();
                entries[child.rank()] = std::hint::select_unpredictable(is_shorter, new, old);
                marked.push_if(is_shorter, child.rank() as u32);
                let keeps_f = u32::from(child.depth) + h(old) == f;
                now.push_if(is_shorter & keeps_f, child);
                later.push_if(is_shorter & !keeps_f, child);
            }
        }
    }

    /// Follows the marks back from the goal.
    #[inline(always)]
    fn retrace(&self, goal: Node, task: &mut Task<'_>) {
        task.moves.resize(goal.depth.into(), Move::Up);
        let mut node = goal;
        for step in task.moves.iter_mut().rev() {
            *step = Move::from_bits(self.entries[node.rank()].into());
            let back = BY_MOVE[usize::from(node.blank) % CELLS][step.opposite() as usize];
            node = node.child(back, task.puzzle.home.into(), &self.gains);
        }
    }
}

#[inline(always)]
fn h(entry: u16) -> u32 {
    u32::from(entry >> H_SHIFT) - 1
}

/// The board's entry, with its h filled in if this is the first time.
#[inline(always)]
fn known(entry: &mut u16, node: Node, pdb: &Pdb) -> u16 {
    #[cold]
    fn evaluate(tiles: u64, pdb: &Pdb) -> u16 {
        let tiles: [Tile; CELLS] = std::array::from_fn(|cell| (tiles >> (4 * cell) & 15) as Tile);
        // There are at most two views of two tables, and a sum for each view.
        let h = pdb.start(&tiles, &mut [0; 6][..pdb.memo_words()]);
        (h as u16 + 1) << H_SHIFT
    }
    if *entry == 0 {
        *entry = evaluate(node.tiles, pdb);
    }
    *entry
}

fn all_tiles(puzzle: &Puzzle) -> u32 {
    ((1 << CELLS) - 1) ^ 1 << puzzle.home
}

impl Node {
    #[inline(always)]
    fn start(puzzle: &Puzzle, tiles: &[Tile]) -> Self {
        let blank = puzzle.blank(tiles);
        let placed = (0..CELLS - 1).map(|nth| tiles[nth + usize::from(nth >= blank)].into());
        Self {
            tiles: u64::pack(tiles),
            order: order_of(all_tiles(puzzle), placed) as u16,
            blank: blank as u8,
            last: 0,
            depth: 0,
        }
    }

    /// Solvability fixes the order's lowest digit, so that is left out. A sideways move leads to the next entry.
    #[inline(always)]
    fn rank(self) -> usize {
        usize::from(self.order / 2) * CELLS + usize::from(self.blank)
    }

    /// The depth is inverted so that 0 can stand for a board that has not been met.
    #[inline(always)]
    fn mark(self) -> u16 {
        u16::from(!self.depth << 2 | self.last.wrapping_sub(1) & 3)
    }

    #[inline(always)]
    fn child(self, exit: Exit, home: u64, gains: &[[[i16; 16]; 16]; 2]) -> Self {
        let tile_at = |cell: u8| self.tiles.wrapping_shr(4 * u32::from(cell)) & 15;
        let tile = tile_at(exit.from);
        let gains = &gains[usize::from(exit.is_backwards)][tile as usize];
        let gain =
            gains[tile_at(exit.passed[0]) as usize] + gains[tile_at(exit.passed[1]) as usize];
        let swap = tile ^ home;
        Self {
            tiles: self.tiles ^ swap << (4 * exit.from) ^ swap << (4 * self.blank),
            order: self.order.wrapping_add_signed(gain),
            blank: exit.from,
            last: exit.step + 1,
            depth: self.depth + 1,
        }
    }
}

/// By the blank's cell and its move. A move off the board leads nowhere that is used.
const BY_MOVE: [[Exit; 4]; CELLS] = {
    let mut exits = [[Exit {
        from: 0,
        passed: [0; 2],
        is_backwards: false,
        step: 0,
    }; 4]; CELLS];
    let mut at = 0;
    while at < 4 * CELLS {
        let (blank, step) = (at as u8 / 4, at as u8 % 4);
        let from = blank.wrapping_add_signed([-3, -1, 1, 3][step as usize]);
        let passed = match Move::from_bits(step as u64) {
            Move::Up => [blank.wrapping_sub(1), blank.wrapping_sub(2)],
            Move::Down => [blank + 1, blank + 2],
            Move::Left | Move::Right => [blank; 2],
        };
        exits[at / 4][at % 4] = Exit {
            from,
            passed,
            is_backwards: from > blank,
            step,
        };
        at += 1;
    }
    exits
};

fn all_exits(puzzle: &Puzzle) -> [[Exits; 8]; 16] {
    let mut all = [[Exits::default(); 8]; 16];
    for (blank, by_last) in all.iter_mut().enumerate().take(CELLS) {
        let stay = Exit {
            from: blank as u8,
            passed: [blank as u8; 2],
            ..Exit::default()
        };
        for (last, exits) in by_last.iter_mut().enumerate().take(Move::ALL.len() + 1) {
            exits.list = [stay; 4];
            for (step, _) in puzzle.exits_after(blank, last) {
                exits.list[usize::from(exits.real)] = BY_MOVE[blank][step as usize];
                exits.real += 1;
            }
        }
    }
    all
}

/// Boards in a linked list for each depth, so that those which never get their turn are not sorted.
#[derive(Default)]
struct ByDepth {
    nodes: Stack<Node>,
    /// For each node, the place of the next older one of its depth.
    older: Vec<u32>,
    newest: [u32; 32],
    /// A bit for each depth that has a node left.
    depths: u32,
}

impl ByDepth {
    const NONE: u32 = u32::MAX;

    /// Takes all the nodes of `stack`. It must have none left itself.
    #[inline(always)]
    fn refill(&mut self, stack: &mut Stack<Node>) {
        std::mem::swap(&mut self.nodes, stack);
        self.newest.fill(Self::NONE);
        self.older.resize(self.older.len().max(self.nodes.len), 0);
        let mut depths = 0;
        for ((node, older), place) in self.nodes.drain().iter().zip(&mut self.older).zip(0..) {
            *older = std::mem::replace(&mut self.newest[usize::from(node.depth) % 32], place);
            depths |= 1 << (node.depth % 32);
        }
        self.depths = depths;
    }

    /// The newest of the deepest.
    #[inline(always)]
    fn pop(&mut self) -> Option<Node> {
        let depth = self.depths.checked_ilog2()? as usize;
        let place = self.newest[depth] as usize;
        self.newest[depth] = self.older[place];
        self.depths ^= u32::from(self.older[place] == Self::NONE) << depth;
        Some(self.nodes.items[place])
    }
}

/// A stack that can be pushed on without a branch.
#[derive(Default)]
struct Stack<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Stack<T> {
    /// For the children of one board.
    #[inline(always)]
    fn make_room(&mut self) {
        if self.items.len() < self.len + Move::ALL.len() {
            self.items.resize(2 * self.len + 64, T::default());
        }
    }

    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, item: T) {
        self.items[self.len] = item;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[self.len])
    }

    /// Empties it, and returns what it held.
    #[inline(always)]
    fn drain(&mut self) -> &[T] {
        &self.items[..std::mem::take(&mut self.len)]
    }
}
