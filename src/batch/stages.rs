//! What a front end gives the engine: where inputs come from, what is done, and where rows go.

use std::{collections::BTreeMap, ops::Range, time::Duration};

use super::{BatchError, Block, Work};
use crate::solver::Solver;

pub enum Next<B> {
    Ready(Work<B>),
    /// Nothing yet; ask again.
    Pending,
    End,
}

/// Hands out the inputs by rising place, on the thread that called [`run`](super::run).
pub trait Feed {
    type Block: Block;
    type Error;

    /// Should not wait longer than `patience`, since this thread also watches for a cancellation.
    fn next(&mut self, patience: Duration) -> Result<Next<Self::Block>, Self::Error>;

    /// A bound on the inputs to come, if one is known.
    fn most_left(&self) -> Option<usize>;

    /// A guess at the number of places in all.
    fn expected(&self) -> Option<u64> {
        None
    }
}

/// How many inputs a [`Job`] is shown at once.
#[derive(Clone, Copy)]
pub struct Window {
    pub most: usize,
    /// It gets this many if there are so many, even when they are slow.
    pub least: usize,
}

impl Window {
    /// Some dozens of boards fill the rounds of a vector kernel, and share the cost of a window. A
    /// heuristic that is asked about many boards at once needs far more searches under way.
    pub fn for_solvers(solvers: &[Solver]) -> Self {
        let side_by_side = solvers.iter().filter_map(Solver::side_by_side).max();
        let least = side_by_side.map_or(1, |searches| 2 * searches);
        let most = least.max(64);
        Self { most, least }
    }
}

/// What the workers do with each window of inputs.
pub trait Job: Sync {
    type Block: Block;
    /// One thread's scratch memory and tallies, made once and handed back at the end.
    type Worker: Send;
    /// Typed results, or the bytes that the worker has already made of them.
    type Rows: RowBuffer;

    fn worker(&self) -> Self::Worker;

    /// How many inputs it wants to be shown at once.
    fn window(&self) -> Window;

    /// Gets a window ready. Returns how many of its inputs, from the first, are quick: as a rule
    /// they take no more than milliseconds.
    fn load(&self, worker: &mut Self::Worker, block: &Self::Block, window: Range<usize>) -> usize;

    /// Appends the rows of the window that was loaded last, or of a leading part of it: quick
    /// inputs, or a slow one alone.
    fn process(
        &self,
        worker: &mut Self::Worker,
        block: &Self::Block,
        window: Range<usize>,
        rows: &mut Self::Rows,
    );

    /// No more will be appended to these rows before they go to the sink.
    fn finish(&self, _rows: &mut Self::Rows) {}

    /// Whether the rows that were made last are whole, though the run was cancelled meanwhile.
    fn outlasts_cancellation(&self, _worker: &Self::Worker) -> bool {
        false
    }
}

/// A buffer of results, which a worker reuses.
pub trait RowBuffer: Default + Send {
    fn clear(&mut self);

    /// The memory that it holds, which bounds how many may wait.
    fn bytes(&self) -> usize;

    /// Moves the results to a buffer with no spare room, in which they may have to wait.
    fn take(&mut self) -> Self;
}

/// The rows of some consecutive places.
#[derive(Default)]
pub struct Piece<R> {
    pub places: Range<u64>,
    pub rows: R,
}

/// The finished pieces that wait for an earlier one, by their first place.
pub type Waiting<R> = BTreeMap<u64, Piece<R>>;

/// Takes the finished rows. It is called from any thread, but from one at a time.
pub trait Sink: Send {
    type Rows: RowBuffer;
    type Error: From<BatchError> + Send;

    /// The first place that it lacks, or `None` if it takes pieces in any order.
    fn first_place(&self) -> Option<u64>;

    /// The pieces that an earlier run finished and could not yet write. The feed leaves them out.
    fn take_held(&mut self) -> Vec<Piece<Self::Rows>> {
        Vec::new()
    }

    /// It is this piece's turn. The sink may take its buffer.
    fn write(&mut self, piece: &mut Piece<Self::Rows>) -> Result<(), Self::Error>;

    /// This piece is finished, but has to wait for an earlier one.
    fn note_waiting(&mut self, _piece: &Piece<Self::Rows>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A worker has run out of work, so no more rows may come for a while.
    fn flush(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Called ten times a second.
    fn tick(&mut self, _waiting: &Waiting<Self::Rows>) -> Result<(), Self::Error> {
        Ok(())
    }

    /// The run ends early, and this is the last call: the moment to keep what is finished.
    fn salvage(&mut self, _waiting: &Waiting<Self::Rows>) {}
}
