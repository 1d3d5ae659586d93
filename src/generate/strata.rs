//! Boards at each of several depths, in rising order.
//!
//! A depth whose whole [`Layer`] can be listed is drawn from that, uniformly. For a deeper one,
//! batches of candidates are solved in parallel, and each is kept for whichever depth it turns out
//! to have. They are random walks, which grow until they reach the depth as often as not; and once
//! that takes a walk that has forgotten its start, uniform boards. Only a depth that even those
//! seldom have is climbed to. Every choice rests on true distances alone, so the boards are the
//! same for any number of threads and any search.

use std::collections::{BTreeMap, VecDeque};

use super::{
    Generator, Sieve,
    depth::{check_is_within_reach, climb, depth_of},
    in_parallel,
    layers::Layer,
    solve_all,
};
use crate::{
    board::Board,
    error::Error,
    solver::{Outcome, Solver},
};

const LARGEST_BATCH: u64 = 256;

/// After so many moves for each cell, a walk is taken to have forgotten its start.
const MIXING_MOVES: usize = 8;

/// If so many uniform boards in a row miss a depth, climbing to it is the quicker way.
const MOST_MISSES: u64 = 1000;

/// The tiles of all the boards that are kept for later depths.
const MOST_SPARE_TILES: usize = 4 << 20;

/// How a board was found, which says how near to uniform the boards of its depth are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sampling {
    List,
    Uniform,
    Walk,
    Climb,
}

pub(crate) struct Drawn {
    pub board: Board,
    pub sampling: Sampling,
    /// The search that showed its depth, if there was one and it has been kept.
    pub outcome: Option<Box<Outcome>>,
}

impl Drawn {
    pub fn new(board: Board, sampling: Sampling) -> Self {
        Self {
            board,
            sampling,
            outcome: None,
        }
    }
}

pub(crate) struct Strata<'a> {
    solver: &'a Solver,
    goal: Board,
    /// How many boards each depth wants.
    count: u64,
    /// For each depth that is not done, the boards that have been found and passed.
    found: BTreeMap<usize, VecDeque<Drawn>>,
    depth: usize,
    /// How many have been given out at that depth.
    given: u64,
    layer: Layer,
    /// The places in the layer that have yet to be tried.
    untried: Vec<u32>,
    walk: usize,
    /// Candidates in a row that had another depth.
    misses: u64,
    /// Candidates in a row that had this depth, but did not pass the sieve.
    repeats: u64,
    /// Whether a board comes with the outcome of its search, which takes several times its memory.
    pub keeps_outcomes: bool,
}

impl<'a> Strata<'a> {
    /// `solver` must find shortest paths to `goal`.
    pub fn new(
        goal: Board,
        depths: &[usize],
        count: u64,
        solver: &'a Solver,
    ) -> Result<Self, Error> {
        for &depth in depths {
            check_is_within_reach(goal.shape(), depth)?;
        }
        Ok(Self {
            solver,
            layer: Layer::towards(&goal, 0, solver.budget())?,
            goal,
            count,
            found: depths
                .iter()
                .map(|&depth| (depth, VecDeque::new()))
                .collect(),
            depth: 0,
            given: 0,
            untried: Vec::new(),
            walk: 0,
            misses: 0,
            repeats: 0,
            keeps_outcomes: false,
        })
    }

    /// Turns to the next depth.
    pub fn begin(&mut self, depth: usize) -> Result<(), Error> {
        self.found = self.found.split_off(&depth);
        if self.layer.is_small() {
            self.layer = Layer::towards(&self.goal, depth, self.solver.budget())?;
        }
        self.untried.clear();
        if self.layer.depth == depth {
            self.untried.extend(0..self.layer.len() as u32);
        }
        self.depth = depth;
        self.walk = self.walk.max(depth);
        (self.given, self.misses, self.repeats) = (0, 0, 0);
        Ok(())
    }

    /// Whether a draw at this depth has to search, and so may take any time.
    pub fn searches(&self) -> bool {
        self.layer.depth < self.depth && !self.layer.is_small()
    }

    /// `None` if the depth has no more boards that pass.
    pub fn draw(
        &mut self,
        generator: &mut Generator,
        sieve: &mut Sieve,
    ) -> Result<Option<Drawn>, Error> {
        if !self.searches() {
            return self.draw_from_the_layer(generator, sieve);
        }
        loop {
            if let Some(board) = self
                .found
                .get_mut(&self.depth)
                .and_then(VecDeque::pop_front)
            {
                self.given += 1;
                return Ok(Some(board));
            }
            if self.repeats > Sieve::patience(self.given) {
                return Ok(None);
            }
            let wanted = self.count.saturating_sub(self.given).max(1);
            let measured = match self.misses {
                ..MOST_MISSES => self.try_walks((4 * wanted).min(LARGEST_BATCH), generator)?,
                _ => self.climb(wanted.min(LARGEST_BATCH / 8), generator)?,
            };
            for (board, depth) in measured {
                self.keep(board, depth, sieve)?;
            }
        }
    }

    fn draw_from_the_layer(
        &mut self,
        generator: &mut Generator,
        sieve: &mut Sieve,
    ) -> Result<Option<Drawn>, Error> {
        while !self.untried.is_empty() {
            let place = generator.below(self.untried.len() as u64) as usize;
            let board = self.layer.board(self.untried[place] as usize);
            let passes = sieve.passes(&board)?;
            if !passes || sieve.is_unique() {
                self.untried.swap_remove(place);
            }
            if passes {
                return Ok(Some(Drawn::new(board, Sampling::List)));
            }
        }
        Ok(None)
    }

    fn keep(&mut self, drawn: Drawn, depth: usize, sieve: &mut Sieve) -> Result<(), Error> {
        let most_spare = MOST_SPARE_TILES / self.goal.shape().cells() / self.found.len();
        let is_due = depth == self.depth;
        let has_room = |kept: &&mut VecDeque<Drawn>| {
            is_due || kept.len() < most_spare.min(self.count as usize)
        };
        let Some(kept) = self.found.get_mut(&depth).filter(has_room) else {
            return Ok(());
        };
        let passes = sieve.passes(&drawn.board)?;
        kept.extend(passes.then_some(drawn));
        if is_due {
            self.repeats = if passes { 0 } else { self.repeats + 1 };
        }
        Ok(())
    }

    fn is_mixed(&self) -> bool {
        self.walk >= (MIXING_MOVES * self.goal.shape().cells()).max(3 * self.depth)
    }

    /// Some candidates, each with its depth.
    fn try_walks(
        &mut self,
        count: u64,
        generator: &mut Generator,
    ) -> Result<Vec<(Drawn, usize)>, Error> {
        // Every path between two boards has the parity of the blank's trip.
        let moves = self.walk + (self.walk + self.depth) % 2;
        let trip = |board: &Board| board.shape().distance(board.blank(), self.goal.blank());
        let has_the_parity = |board: &Board| trip(board) % 2 == self.depth % 2;
        let draws = std::iter::repeat_with(|| match self.is_mixed() {
            true => generator.solvable(),
            false => generator.walk(moves),
        });
        let candidates: Vec<Board> = draws.filter(has_the_parity).take(count as usize).collect();
        let outcomes = solve_all(self.solver, candidates.iter().cloned())?;
        let depths: Vec<usize> = outcomes.iter().map(depth_of).collect::<Result<_, _>>()?;
        let sampling = if self.is_mixed() {
            let is_hit = depths.contains(&self.depth);
            self.misses = if is_hit { 0 } else { self.misses + count };
            Sampling::Uniform
        } else {
            let mean = depths.iter().sum::<usize>().div_ceil(depths.len());
            let corrected = (self.walk + 2 * self.depth).saturating_sub(2 * mean);
            self.walk = corrected.max(self.depth);
            Sampling::Walk
        };
        let drawn = |(board, outcome)| Drawn {
            board,
            sampling,
            outcome: self.keeps_outcomes.then(|| Box::new(outcome)),
        };
        let solved = candidates.into_iter().zip(outcomes);
        Ok(solved.map(drawn).zip(depths).collect())
    }

    /// Each climb has a generator of its own, so that they can go on side by side.
    fn climb(&self, count: u64, generator: &mut Generator) -> Result<Vec<(Drawn, usize)>, Error> {
        let generators: Vec<Generator> = (0..count).map(|_| generator.offshoot()).collect();
        in_parallel(self.solver, generators, |workspace, generator| {
            let board = climb(&self.layer, self.depth, self.solver, workspace, generator)?;
            Ok((Drawn::new(board, Sampling::Climb), self.depth))
        })
    }
}
