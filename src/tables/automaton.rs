//! An automaton that tells a depth-first search which moves are worth making.
//!
//! Two move sequences from the same cell can leave the same board. A search needs only one of
//! them: the shorter, or the first in move order. The others are found once by breadth-first
//! search and compiled into an Aho-Corasick automaton that rejects them (Taylor and Korf).
//!
//! Six moves round a 2x2 square leave the same board in either direction:
//!
//! ```text
//! . a    rdlurd    c b    druldr
//! b c    ----->    a .    ------>  the same
//! ```
//!
//! So `druldr` is forbidden from that cell. A state stands for the longest end of the path so far
//! that begins a forbidden sequence. After `druld` the state simply has no exit `r`.

use std::{collections::VecDeque, io};

use rustc_hash::FxHashSet;

use crate::{
    board::{Move, Puzzle, Shape, Tile},
    system::{AlignedVec, aligned},
};

/// State `c` is the start for a blank on cell `c`.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Automaton {
    states: AlignedVec<Exits>,
    forbids_only_reversals: bool,
}

/// The moves that one state allows, in move order.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Exits {
    list: [Exit; 4],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub state: u32,
    /// Where the blank goes.
    pub cell: Tile,
    pub step: Move,
    /// How many of the state's exits are real. The rest repeat a harmless one, so that a search
    /// may work on all four without a branch.
    count: u8,
}

impl Default for Exit {
    fn default() -> Self {
        Self {
            state: 0,
            cell: 0,
            step: Move::Up,
            count: 0,
        }
    }
}

impl Exits {
    fn new(exits: impl Iterator<Item = (Move, usize, u32)>) -> Self {
        let (mut this, mut count) = (Self::default(), 0);
        for (step, cell, state) in exits {
            this.list[count..].fill(Exit {
                state,
                cell: cell as Tile,
                step,
                count: 0,
            });
            count += 1;
        }
        this.list[0].count = count as u8;
        this
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.list[0].count.into()
    }

    #[inline(always)]
    pub fn padded(&self) -> &[Exit; 4] {
        &self.list
    }

    #[inline(always)]
    pub fn all(&self) -> &[Exit] {
        &self.list[..self.len()]
    }
}

const NONE: u32 = u32::MAX;
const FORBIDDEN: u32 = u32::MAX - 1;

/// The forbidden sequences as a trie with a root for each cell.
struct Trie {
    children: Vec<[u32; 4]>,
    cells: Vec<usize>,
}

impl Automaton {
    fn pruning(states: impl IntoIterator<Item = Exits>) -> Self {
        Self {
            states: aligned(states),
            forbids_only_reversals: false,
        }
    }

    /// What one with so many states takes.
    pub fn bytes(states: usize) -> u64 {
        (states * size_of::<Exits>()) as u64
    }

    pub fn forbids_only_reversals(&self) -> bool {
        self.forbids_only_reversals
    }

    #[inline(always)]
    pub fn exits(&self, state: u32) -> &Exits {
        &self.states[state as usize]
    }

    pub fn states(&self) -> u32 {
        self.states.len() as u32
    }

    /// The textbook rule: anything but straight back.
    pub fn without_reversals(puzzle: &Puzzle) -> Self {
        let cells = puzzle.cells();
        let state = |cell: usize, last: usize| {
            let onward = puzzle.exits_after(cell, last);
            Exits::new(
                onward
                    .map(|(step, next)| (step, next, ((step as usize + 1) * cells + next) as u32)),
            )
        };
        let lasts = 0..=Move::ALL.len();
        let states = lasts.flat_map(|last| (0..cells).map(move |cell| state(cell, last)));
        Self {
            states: aligned(states),
            forbids_only_reversals: true,
        }
    }

    /// The longest sequences that are compared. Each two moves more prune more, and cost five
    /// times the time to learn and the room in the processor's cache.
    fn depth(shape: Shape) -> usize {
        match (shape.cells(), shape.cols().min(shape.rows())) {
            (..=9, _) => 10,
            (_, 2) => 18,
            (16, 4) => 10,
            _ => 12,
        }
    }

    /// The most memory that learning one takes, as measured. Loading one takes under half of that.
    pub fn learning_bytes(shape: Shape) -> u64 {
        let kib_for_each_cell = match Self::depth(shape) {
            ..=10 => 48,
            11..=12 => 400,
            _ => 1500,
        };
        (shape.cells() as u64 * kib_for_each_cell) << 10
    }

    pub fn name(shape: Shape) -> String {
        format!("automaton-{shape}-depth{}", Self::depth(shape))
    }

    /// Learns the duplicates of a shape of up to 25 cells. It gives up if `progress` fails.
    pub fn learn(shape: Shape, progress: impl Fn(f64) -> io::Result<()>) -> io::Result<Self> {
        let puzzle = Puzzle::new(shape, 0, Move::ALL);
        let mut trie = Trie {
            children: vec![[NONE; 4]; shape.cells()],
            cells: (0..shape.cells()).collect(),
        };
        let mut automaton = Self::without_reversals(&puzzle);
        for cell in 0..shape.cells() {
            for (step, _) in puzzle.exits(cell) {
                trie.forbid(&puzzle, cell, &[step, step.opposite()]);
            }
        }
        // Each round searches under the rules so far, so that it finds only sequences with no
        // forbidden part. Duplicates have equal parity, so two depths can share a round.
        let depth = Self::depth(shape);
        for round in (2..=depth).step_by(2) {
            for cell in 0..shape.cells() {
                automaton.find_duplicates(cell, round, |moves| trie.forbid(&puzzle, cell, moves));
                progress(
                    (cell + 1) as f64
                        / shape.cells() as f64
                        / 5f64.powi((depth - round) as i32 / 2),
                )?;
            }
            automaton = trie.compile(&puzzle);
        }
        Ok(automaton.minimised(shape.cells()))
    }

    /// Reports each allowed sequence from `start` that leaves a board which an earlier one left.
    fn find_duplicates(&self, start: usize, depth: usize, mut report: impl FnMut(&[Move])) {
        // Five bits to a cell. The blank is 0, and the tile of cell 0 is named after the start.
        let name = |cell: usize| {
            if cell == start {
                0
            } else if cell == 0 {
                start
            } else {
                cell
            }
        };
        let board = (0..25).fold(0u128, |board, cell| {
            board | (name(cell) as u128) << (5 * cell)
        });
        let mut seen = FxHashSet::from_iter([board]);
        let mut layer = vec![(board, start, start as u32, 0u64)];
        for length in 1..=depth {
            let mut next = Vec::new();
            for (board, blank, state, trail) in layer {
                for exit in self.exits(state).all() {
                    let cell = usize::from(exit.cell);
                    let tile = board >> (5 * cell) & 31;
                    let (board, trail) = (
                        board ^ tile << (5 * cell) ^ tile << (5 * blank),
                        trail << 2 | exit.step as u64,
                    );
                    if seen.insert(board) {
                        next.push((board, cell, exit.state, trail));
                    } else {
                        report(
                            &(0..length)
                                .rev()
                                .map(|age| Move::from_bits(trail >> (2 * age)))
                                .collect::<Vec<_>>(),
                        );
                    }
                }
            }
            layer = next;
        }
    }

    /// Merges the states that allow the same futures, so that more of them stay in the cache.
    fn minimised(&self, starts: usize) -> Self {
        // Each start stays apart, and so do the dead ends of different cells.
        let mut classes: Vec<u32> = (0..self.states.len())
            .map(|state| state.min(starts) as u32)
            .collect();
        for exit in self
            .states
            .iter()
            .flat_map(Exits::all)
            .filter(|exit| exit.state as usize >= starts)
        {
            classes[exit.state as usize] = starts as u32 + 1 + u32::from(exit.cell);
        }
        let mut count = 0;
        loop {
            let mut numbers = rustc_hash::FxHashMap::default();
            let refined = self.states.iter().zip(&classes).map(|(exits, &class)| {
                let future = exits.list.map(|exit| {
                    (
                        exit.cell,
                        exit.step,
                        exit.count,
                        classes[exit.state as usize],
                    )
                });
                let fresh = numbers.len() as u32;
                *numbers.entry((class, future)).or_insert(fresh)
            });
            classes = refined.collect();
            if std::mem::replace(&mut count, numbers.len()) == numbers.len() {
                break;
            }
        }
        let mut states = vec![Exits::default(); count];
        for (exits, &class) in self.states.iter().zip(&classes) {
            states[class as usize].list = exits.list.map(|exit| Exit {
                state: classes[exit.state as usize],
                ..exit
            });
        }
        Self::pruning(states)
    }

    /// Two words to a state: where each of the four moves leads, in 32 bits.
    pub(super) fn encode(&self) -> Vec<u64> {
        let encode = |exits: &Exits| {
            let mut next = [u64::from(NONE); 4];
            exits
                .all()
                .iter()
                .for_each(|exit| next[exit.step as usize] = exit.state.into());
            [next[0] | next[1] << 32, next[2] | next[3] << 32]
        };
        self.states.iter().flat_map(encode).collect()
    }

    /// Trusts nothing: every move must stay on the board and lead to a state of the right cell.
    pub(super) fn decode(shape: Shape, words: &[u64]) -> io::Result<Self> {
        let invalid = || io::Error::new(io::ErrorKind::InvalidData, "it is not an automaton");
        let mut states = vec![Exits::default(); words.len() / 2];
        let mut cells: Vec<Option<usize>> = (0..states.len())
            .map(|state| (state < shape.cells()).then_some(state))
            .collect();
        let mut queue: VecDeque<_> = (0..shape.cells()).map(|cell| (cell, cell)).collect();
        while let Some((state, cell)) = queue.pop_front() {
            let pair = words.get(2 * state..2 * state + 2).ok_or_else(invalid)?;
            let mut exits = Vec::with_capacity(4);
            for step in Move::ALL {
                let next = (pair[step as usize / 2] >> (step as usize % 2 * 32)) as u32;
                if next == NONE {
                    continue;
                }
                let next_cell = shape.neighbour(cell, step).ok_or_else(invalid)?;
                match cells
                    .get_mut(next as usize)
                    .ok_or_else(invalid)?
                    .replace(next_cell)
                {
                    None => queue.push_back((next as usize, next_cell)),
                    Some(known) if known != next_cell => return Err(invalid()),
                    Some(_) => {}
                }
                exits.push((step, next_cell, next));
            }
            states[state] = Exits::new(exits.into_iter());
        }
        Ok(Self::pruning(states))
    }
}

impl Trie {
    fn forbid(&mut self, puzzle: &Puzzle, start: usize, moves: &[Move]) {
        let Some((&last, path)) = moves.split_last() else {
            return;
        };
        let mut node = start;
        for &step in path {
            if self.children[node][step as usize] == NONE {
                self.children[node][step as usize] = self.children.len() as u32;
                self.children.push([NONE; 4]);
                self.cells.push(puzzle.after(self.cells[node], step));
            }
            node = self.children[node][step as usize] as usize;
        }
        self.children[node][last as usize] = FORBIDDEN;
    }

    /// Completes each node's moves from its longest proper suffix in the trie.
    fn compile(&self, puzzle: &Puzzle) -> Automaton {
        let mut next = vec![[FORBIDDEN; 4]; self.children.len()];
        let mut queue: VecDeque<(usize, Option<usize>)> =
            (0..puzzle.cells()).map(|root| (root, None)).collect();
        while let Some((node, suffix)) = queue.pop_front() {
            for (step, cell) in puzzle.exits(self.cells[node]) {
                let fallback = suffix.map_or(cell as u32, |suffix| next[suffix][step as usize]);
                next[node][step as usize] = match self.children[node][step as usize] {
                    NONE => fallback,
                    child if child == FORBIDDEN || fallback == FORBIDDEN => FORBIDDEN,
                    child => {
                        queue.push_back((child as usize, Some(fallback as usize)));
                        child
                    }
                };
            }
        }
        let exits_of = |(next, &cell): (&[u32; 4], &usize)| {
            let all = puzzle
                .exits(cell)
                .map(|(step, cell)| (step, cell, next[step as usize]));
            Exits::new(all.filter(|&(_, _, state)| state != FORBIDDEN))
        };
        Automaton::pruning(next.iter().zip(&self.cells).map(exits_of))
    }
}
