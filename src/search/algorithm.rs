//! What an algorithm says of itself, and the public names that follow from that.

use std::{fmt, str::FromStr};

use super::{Algorithm, Buffers, Stop, Task};
use crate::error::Error;

/// Each algorithm's file has one, as `SPEC`.
pub(super) struct Spec {
    pub name: &'static str,
    /// The options that it honours. A solver refuses the others.
    pub takes: &'static [Takes],
    pub search: fn(&mut Task<'_>, &mut Buffers) -> Result<(), Stop>,
}

/// An option that only some algorithms honour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Heuristic,
    Weight,
    BeamWidth,
    /// One that it aims at the start too.
    BackwardHeuristic,
    /// One other than 1 for each move.
    Cost,
    TieBreak,
    /// The demand for a proof. Whether a path has one is still up to the bound that was proved.
    Optimal,
    /// The wish to hear of each expansion.
    Trace,
}

/// Declares [`Algorithm`] from a table of variants and their modules.
macro_rules! declare_algorithms {
    ($($(#[$doc:meta])* $variant:ident => $module:ident,)*) => {
        /// A way to find a path.
        ///
        /// ```
        /// use tilesolve::Algorithm;
        ///
        /// assert_eq!("fast-idastar".parse::<Algorithm>()?, Algorithm::FastIdaStar);
        /// assert_eq!(Algorithm::AStar.to_string(), "astar");
        /// # Ok::<(), tilesolve::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Algorithm {
            $($(#[$doc])* $variant,)*
        }

        impl Algorithm {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),*];
            pub(super) const SPECS: &[Spec] = &[$($module::SPEC),*];
        }
    };
}

pub(super) use declare_algorithms;

impl Algorithm {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied()
    }

    #[inline]
    pub(crate) fn name(self) -> &'static str {
        Self::SPECS[self as usize].name
    }

    pub(crate) fn takes(self, option: Takes) -> bool {
        Self::SPECS[self as usize].takes.contains(&option)
    }

    /// The names of those that take an option, as in `astar and idastar`.
    pub(crate) fn taking(option: Takes) -> String {
        let takers = Self::all().filter(|algorithm| algorithm.takes(option));
        let names: Vec<&str> = takers.map(Self::name).collect();
        match names.split_last() {
            Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
            _ => names.concat(),
        }
    }

    pub(crate) fn search(self, task: &mut Task<'_>, buffers: &mut Buffers) -> Result<(), Stop> {
        task.algorithm = Some(self);
        (Self::SPECS[self as usize].search)(task, buffers)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::all()
            .find(|algorithm| algorithm.name() == text.trim())
            .ok_or_else(|| Error::unknown("algorithm", text, Self::all().map(Self::name)))
    }
}
