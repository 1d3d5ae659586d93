//! Where the solvable boards of `generate` come from.

use super::{Generator, Sieve, Strata};
use crate::{board::Board, cancel::CancelToken, error::Error};

/// A walk of this many moves takes far longer than writing its board does.
const SLOW_WALK: usize = 10_000;

pub(crate) enum Draws<'a> {
    Uniform,
    Walks(usize),
    Listed(Box<dyn Iterator<Item = Board>>),
    Strata(Box<Strata<'a>>),
}

impl Draws<'_> {
    pub fn begin(&mut self, depth: Option<usize>) -> Result<(), Error> {
        match (self, depth) {
            (Self::Strata(strata), Some(depth)) => strata.begin(depth),
            _ => Ok(()),
        }
    }

    /// Whether each board is worth writing at once.
    pub fn are_slow(&self) -> bool {
        match self {
            Self::Uniform | Self::Listed(_) => false,
            Self::Walks(moves) => *moves >= SLOW_WALK,
            Self::Strata(strata) => strata.searches(),
        }
    }

    /// `None` if there are no more that pass the sieve.
    pub fn next(
        &mut self,
        generator: &mut Generator,
        sieve: &mut Sieve,
        cancel: &CancelToken,
    ) -> Result<Option<Board>, Error> {
        match self {
            Self::Uniform => sieve.sift(|| generator.solvable()),
            Self::Walks(moves) => sieve.sift(|| generator.walk_until(*moves, cancel)),
            Self::Listed(boards) => {
                for board in boards {
                    if sieve.passes(&board)? {
                        return Ok(Some(board));
                    }
                }
                Ok(None)
            }
            Self::Strata(strata) => Ok(strata.draw(generator, sieve)?.map(|it| it.board)),
        }
    }
}
