//! A heuristic made ready for one puzzle.

use super::{CostPdb, Estimator, Manhattan, Pdb};
use crate::system::CacheAligned;

/// The heuristics that must be fastest have searches of their own.
pub(crate) enum Evaluator {
    Manhattan(Manhattan),
    Pdb(Pdb),
    CostPdb(CostPdb),
    Other(Box<CacheAligned<dyn Estimator>>),
}

impl Evaluator {
    pub fn other(estimator: impl Estimator + 'static) -> Self {
        Self::Other(Box::new(CacheAligned(estimator)))
    }

    pub fn as_dyn(&self) -> &dyn Estimator {
        match self {
            Self::Manhattan(manhattan) => manhattan,
            Self::Pdb(pdb) => pdb,
            Self::CostPdb(pdb) => pdb,
            Self::Other(other) => &other.0,
        }
    }
}
