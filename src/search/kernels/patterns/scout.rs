//! A beam that runs ahead of a large iteration.
//!
//! The last iteration is the largest, and a path as long as its bound makes it needless:
//!
//! ```text
//! bound   the beam's best   so
//!  94          100          search, and fail
//!  96           98          search, and fail
//!  98           98          done, with no search
//! ```

use crate::{
    board::{Move, Puzzle},
    search::{Stop, Task, beam},
};

/// Each beam expands this many times fewer boards than the last iteration did.
const THRIFT: u64 = 8;
/// A narrower beam hardly ever finds a shortest path.
const LEAST_WIDTH: u64 = 1_000;
const MOST_WIDTH: u64 = 200_000;

#[derive(Default)]
pub(super) struct Scout {
    shortest: Option<Vec<Move>>,
}

impl Scout {
    /// A path of `bound` moves, if one is known or can be found with an effort that is small beside
    /// that of an iteration which follows one of `previous` expansions.
    pub fn path(
        &mut self,
        task: &mut Task<'_>,
        bound: u32,
        previous: u64,
    ) -> Result<Option<Vec<Move>>, Stop> {
        let fits = |moves: &Vec<Move>| moves.len() == bound as usize;
        let width = (previous / THRIFT / u64::from(bound.max(1))).min(MOST_WIDTH);
        // Up to 16 cells the last iteration ends so early that this gains nothing.
        if width >= LEAST_WIDTH
            && task.puzzle.cells() > 16
            && !self.shortest.as_ref().is_some_and(fits)
        {
            self.search(task, width as usize)?;
        }
        Ok(self.shortest.take_if(|moves| fits(moves)))
    }

    fn search(&mut self, task: &mut Task<'_>, width: usize) -> Result<(), Stop> {
        let puzzle = Puzzle::new(task.puzzle.shape, task.puzzle.home, Move::ALL);
        let beam = beam::thoroughly(
            &puzzle,
            task.tiles,
            width,
            &mut task.meter,
            &task.store.budget,
        );
        let is_better = self
            .shortest
            .as_ref()
            .is_none_or(|known| beam.moves.len() < known.len());
        match beam.is_goal {
            Ok(true) if is_better => self.shortest = Some(beam.moves),
            Ok(_) | Err(Stop::Memory) => {}
            Err(stop) => return Err(stop),
        }
        Ok(())
    }
}
