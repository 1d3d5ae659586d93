//! Counts a subtree of Manhattan IDA* without walking it in order.
//!
//! A subtree that holds no solution has the same nodes in any order. So they can be taken a
//! batch at a time, with no branch that depends on the board, at several times the textbook's
//! speed. Only the subtree with the solution has to be walked as the textbook does.
//!
//! A node needs no g or h, only its *slack*, (bound - g - h) / 2. A move towards a tile's home
//! keeps it, and a move away spends one. Every child is written, and kept only by moving on:
//!
//! ```text
//! parent's slack 0    move costs     0   1   0
//!                     child's slack  0  -1   0
//!                     written at     0   1   1    two are kept
//! ```

use crate::{
    board::{Puzzle, Tile},
    search::{Meter, Stop, packed::Packed},
    system::cpu,
    tables::Automaton,
};

const BATCH: usize = 64;

pub(super) struct SubtreeCounter {
    /// By the textbook automaton's state.
    states: Box<[State; 128]>,
    home: Tile,
    goal: u64,
    stack: Vec<Node>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// A nibble for each cell: the tile's name, exclusive-ored with the blank's so that the blank is 0.
    board: u64,
    state: u32,
    /// How many more moves away from home the bound allows.
    slack: i32,
}

#[derive(Clone, Copy, Default)]
struct State {
    exits: [Exit; 3],
    count: u64,
}

#[derive(Clone, Copy)]
struct Exit {
    /// A bit in the nibble of the tile's cell, and one in the blank's.
    both_cells: u64,
    shift: u32,
    state: u32,
    /// What the move costs each tile in slack. An exit that does not exist costs more than there is.
    costs: [u8; 16],
}

impl Default for Exit {
    fn default() -> Self {
        Self {
            both_cells: 0,
            shift: 0,
            state: 0,
            costs: [u8::MAX; 16],
        }
    }
}

fn pack(tiles: &[Tile], home: Tile) -> u64 {
    u64::pack(tiles) ^ u64::pack(&[home; 16][..tiles.len()])
}

impl SubtreeCounter {
    /// A board must fit in a word, and the automaton forbid only the way back.
    pub fn serves(puzzle: &Puzzle, automaton: &Automaton) -> bool {
        puzzle.cells() <= 16 && automaton.forbids_only_reversals()
    }

    pub fn new(puzzle: &Puzzle, automaton: &Automaton) -> Self {
        let (cells, mut states) = (puzzle.cells(), Box::new([State::default(); 128]));
        // The first states are the starts, which have no way back and are never counted here.
        for (number, state) in states.iter_mut().enumerate().take(5 * cells).skip(cells) {
            let (blank, exits) = (number % cells, automaton.exits(number as u32).all());
            state.count = exits.len() as u64;
            for (own, exit) in state.exits.iter_mut().zip(exits) {
                let from = usize::from(exit.cell);
                let cost = |name: usize| {
                    let tile = (name ^ usize::from(puzzle.home)).min(cells - 1);
                    u8::from(puzzle.distance(tile, blank) > puzzle.distance(tile, from))
                };
                let both_cells = 1 << (4 * from) | 1 << (4 * blank);
                *own = Exit {
                    both_cells,
                    shift: 4 * from as u32,
                    state: exit.state,
                    costs: std::array::from_fn(cost),
                };
            }
        }
        Self {
            states,
            home: puzzle.home,
            goal: pack(&puzzle.goal(), puzzle.home),
            stack: vec![Node::default(); 4 * BATCH],
        }
    }

    /// Counts the subtree and returns true, unless it holds the goal or the end of the node limit.
    pub fn count(
        &mut self,
        tiles: &[Tile],
        state: u32,
        slack: u32,
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stop> {
        let mut part = meter.part(u64::MAX);
        self.stack[0] = Node {
            board: pack(tiles, self.home),
            state,
            slack: slack as i32,
        };
        let result = cpu::accelerated(
            #[inline(always)]
            || self.run(&mut part),
        );
        match result {
            Ok(false) | Err(Stop::Nodes) => Ok(false),
            ended => {
                meter.add(part.counts);
                meter.report(meter.counts.expanded);
                meter.check_stop().and(ended)
            }
        }
    }

    #[inline(always)]
    fn run(&mut self, meter: &mut Meter<'_>) -> Result<bool, Stop> {
        let (mut top, mut batch) = (1, [Node::default(); BATCH]);
        while top > 0 {
            let batch = &mut batch[..meter.expand_up_to(top.min(BATCH))?];
            top -= batch.len();
            batch.copy_from_slice(&self.stack[top..][..batch.len()]);
            if self.stack.len() < top + 4 * BATCH {
                self.stack.resize(2 * top + 4 * BATCH, Node::default());
            }
            let (children, mut kept, mut generated) = (&mut self.stack[top..][..4 * BATCH], 0, 0);
            for node in &*batch {
                if node.board == self.goal {
                    return Ok(false);
                }
                let state = &self.states[node.state as usize % 128];
                generated += state.count;
                for exit in &state.exits {
                    let tile = node.board.wrapping_shr(exit.shift) & 15;
                    let slack = node.slack - i32::from(exit.costs[tile as usize]);
                    children[kept % (4 * BATCH)] = Node {
                        board: node.board ^ (tile * exit.both_cells),
                        state: exit.state,
                        slack,
                    };
                    kept += usize::from(slack >= 0);
                }
            }
            meter.counts.generated += generated;
            top += kept;
        }
        Ok(true)
    }
}
