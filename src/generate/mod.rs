//! Seeded boards. A seed gives the same boards on every platform and in every release, so the
//! draws here use the generator's raw words, and nothing that another crate may change.

mod all;
mod depth;
mod draws;
mod layers;
mod parallel;
mod scramble;
mod sieve;
mod strata;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{RngCore, SeedableRng},
};

pub(crate) use self::{
    all::all_solvable,
    depth::{check_has_boards, depth_of},
    draws::Draws,
    parallel::{in_parallel, solve_all},
    scramble::Scrambler,
    sieve::Sieve,
    strata::{Drawn, Sampling, Strata},
};
use crate::{
    board::{Board, Goal, Shape, Tile},
    cancel::CancelToken,
    error::Error,
};

/// A repeatable source of random boards.
///
/// ```
/// use tilesolve::{Generator, Goal, Shape};
///
/// let mut generator = Generator::new(Shape::new(4, 4)?, &Goal::Last, 1)?;
/// assert!(generator.solvable().is_solvable(&Goal::Last));
/// assert!(!generator.unsolvable().is_solvable(&Goal::Last));
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    goal: Goal,
    solved: Board,
    random: ChaCha8Rng,
}

impl Generator {
    /// Fails if the goal has another shape, or if many boards meet it.
    pub fn new(shape: Shape, goal: &Goal, seed: u64) -> Result<Self, Error> {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Ok(Self {
            goal: goal.clone(),
            solved: goal.board(shape)?,
            random: ChaCha8Rng::from_seed(key),
        })
    }

    /// A board drawn uniformly from those that can reach the goal.
    pub fn solvable(&mut self) -> Board {
        self.shuffled(true)
    }

    /// A board drawn uniformly from those that cannot.
    pub fn unsolvable(&mut self) -> Board {
        self.shuffled(false)
    }

    /// The goal after this many random moves, none of them straight back.
    pub fn walk(&mut self, moves: usize) -> Board {
        self.walk_until(moves, &CancelToken::new())
    }

    /// A walk that ends early if it is cancelled.
    pub(crate) fn walk_until(&mut self, moves: usize, cancel: &CancelToken) -> Board {
        let (shape, mut tiles) = (self.solved.shape(), self.solved.tiles().to_vec());
        let (mut blank, mut previous) = (self.solved.blank(), None);
        for _ in (0..moves).take_while(|_| !cancel.is_cancelled()) {
            let onward = || shape.exits(blank).filter(|exit| Some(exit.1) != previous);
            let drawn = self.below(onward().count() as u64) as usize;
            let (_, next) = onward().nth(drawn).expect("it is below the count");
            tiles.swap(blank, next);
            (previous, blank) = (Some(blank), next);
        }
        self.board(tiles)
    }

    /// A number from 0 up to `bound`, each equally likely.
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        let whole_rounds = u64::MAX - u64::MAX % bound;
        loop {
            let draw = self.random.next_u64();
            if draw < whole_rounds {
                return draw % bound;
            }
        }
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }

    /// Another generator, seeded by this one.
    fn offshoot(&mut self) -> Self {
        let mut key = [0; 32];
        self.random.fill_bytes(&mut key);
        Self {
            random: ChaCha8Rng::from_seed(key),
            ..self.clone()
        }
    }

    fn shuffled(&mut self, solvable: bool) -> Board {
        let mut tiles: Vec<Tile> = (0..self.solved.shape().cells() as Tile).collect();
        self.shuffle(&mut tiles);
        let board = self.board(tiles);
        if board.is_solvable(&self.goal) == solvable {
            return board;
        }
        // Swapping two tiles pairs each board with one of the other kind, so the draw stays uniform.
        let swapped = board.tiles().iter().map(|&tile| match tile {
            1 | 2 => 3 - tile,
            _ => tile,
        });
        self.board(swapped.collect())
    }

    fn board(&self, tiles: Vec<Tile>) -> Board {
        Board::new(self.solved.shape(), tiles).expect("swaps keep a board valid")
    }
}
