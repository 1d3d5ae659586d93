//! Draws a dataset's boards, and labels them.

use std::{collections::BTreeMap, mem};

use anyhow::Result;

use crate::{
    board::{Board, Move, Notation},
    error::Error,
    generate::{Drawn, Sampling, depth_of, in_parallel, solve_all},
    ops::Session,
    output::Moves,
    solver::{Problem, Solver},
    system::Lease,
};

/// So many boards are labelled together.
const AT_ONCE: usize = 1024;

pub struct Sample {
    pub board: Board,
    pub sampling: Sampling,
    pub path: Vec<Move>,
    pub best_moves: Vec<Move>,
}

impl Sample {
    pub fn spelt<'a>(&'a self, moves: &'a [Move]) -> Moves<'a> {
        Moves {
            moves,
            from: &self.board,
            notation: Notation::Blank,
        }
    }
}

pub struct Samples<'a> {
    pub by_depth: BTreeMap<usize, Vec<Sample>>,
    solver: &'a Solver,
    session: &'a Session,
    drawn: u64,
    /// How many boards there will be, as far as is known.
    total: u64,
    memory: Lease,
}

impl<'a> Samples<'a> {
    /// The `solver` must find shortest paths.
    pub fn new(total: u64, solver: &'a Solver, session: &'a Session) -> Self {
        Self {
            by_depth: BTreeMap::new(),
            solver,
            session,
            drawn: 0,
            total,
            memory: solver.budget().lease(),
        }
    }

    /// Adds `count` boards, unless the draws end before. Returns whether they were enough.
    pub fn add(
        &mut self,
        count: u64,
        mut draw: impl FnMut() -> Result<Option<Drawn>, Error>,
    ) -> Result<bool> {
        let (mut unlabelled, mut left) = (Vec::new(), count);
        while left > 0 {
            self.session.reporter.progress(self.drawn, Some(self.total));
            let drawn = draw();
            // A search that was cut short may have gone wrong.
            self.session.cancel.check()?;
            let Some(drawn) = drawn? else { break };
            unlabelled.push(drawn);
            (self.drawn, left) = (self.drawn + 1, left - 1);
            if unlabelled.len() == AT_ONCE {
                self.keep(mem::take(&mut unlabelled))?;
            }
        }
        self.keep(unlabelled)?;
        self.total -= left;
        self.session.reporter.progress(self.drawn, Some(self.total));
        Ok(left == 0)
    }

    fn keep(&mut self, drawn: Vec<Drawn>) -> Result<()> {
        /// The allocator's share of three vectors, and the spare room of the list.
        const OVERHEAD: usize = 2 * size_of::<Sample>() + 64;
        let samples = label(drawn, self.solver);
        self.session.cancel.check()?;
        let mut bytes = self.memory.bytes();
        for sample in samples? {
            bytes += (OVERHEAD + size_of_val(sample.board.tiles()) + sample.path.len()) as u64;
            self.by_depth
                .entry(sample.path.len())
                .or_default()
                .push(sample);
        }
        let need = format!("a dataset of {} boards or more", self.drawn);
        self.memory.keep(bytes, &need).map_err(anyhow::Error::msg)
    }
}

/// A board that was solved when it was drawn is not solved again.
fn label(mut drawn: Vec<Drawn>, solver: &Solver) -> Result<Vec<Sample>, Error> {
    let unsolved = Vec::from_iter(drawn.iter_mut().filter(|it| it.outcome.is_none()));
    let outcomes = solve_all(solver, unsolved.iter().map(|it| it.board.clone()))?;
    for (drawn, outcome) in unsolved.into_iter().zip(outcomes) {
        drawn.outcome = Some(Box::new(outcome));
    }
    in_parallel(solver, drawn, |workspace, drawn: Drawn| {
        let outcome = drawn.outcome.expect("every board has been solved");
        depth_of(&outcome)?;
        let (board, goal) = (&drawn.board, solver.goal());
        let labels = solver.labels(Problem { board, goal }, (&outcome, 0), false, workspace);
        Ok(Sample {
            best_moves: labels.map_err(Error::Options)?.best_moves,
            path: outcome.moves().unwrap_or_default().into(),
            board: drawn.board,
            sampling: drawn.sampling,
        })
    })
}
