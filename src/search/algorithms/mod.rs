//! One published algorithm to a file. To add one, write a file with a [`Spec`], and give it a line
//! in the table below.

pub(super) mod astar;
mod bae;
pub(super) mod best_first;
mod bfs;
mod bidirectional;
pub(super) mod construct;
mod dfs;
mod ees;
pub(crate) mod fast_idastar;
mod greedy;
pub(super) mod idastar;
mod iddfs;
pub(crate) mod lookup;
mod mm;
mod rbfs;
mod ucs;

use super::{Buffers, Spec, Stop, Takes, Task, TieBreak, beam};
use crate::named::spelt_by_name;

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
            const ALL: &[Self] = &[$(Self::$variant),*];
            const SPECS: &[Spec] = &[$($module::SPEC),*];
        }
    };
}

declare_algorithms! {
    /// Breadth-first search.
    Bfs => bfs,
    /// Breadth-first search from both ends.
    Bidirectional => bidirectional,
    /// Best-first search on the heuristic alone. Its paths are seldom the shortest.
    Greedy => greedy,
    /// A*.
    AStar => astar,
    /// Iterative-deepening A* as in the textbook, with the same node counts.
    IdaStar => idastar,
    /// Iterative-deepening A* with every trick that keeps the path shortest.
    FastIdaStar => fast_idastar,
    /// A complete table of distances, for up to 12 cells.
    Lookup => lookup,
    /// Beam search: short paths on large boards, with no proof. With a heuristic it is the
    /// textbook's, and otherwise it has a guide of its own.
    Beam => beam,
    /// Rows and columns, one after another: always succeeds, on any board.
    Construct => construct,
    /// Depth-first graph search. Its paths are very long.
    Dfs => dfs,
    /// Iterative deepening with no heuristic.
    Iddfs => iddfs,
    /// Uniform-cost search.
    Ucs => ucs,
    /// Recursive best-first search.
    Rbfs => rbfs,
    /// MM, a heuristic search from both ends that meets in the middle.
    Mm => mm,
    /// BAE*, a heuristic search from both ends that uses its heuristic's errors.
    Bae => bae,
    /// Explicit estimation search, within a weight.
    Ees => ees,
}

spelt_by_name!(Algorithm, "algorithm");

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

    /// Whether it searches from the goal too, which must then be one board.
    pub(crate) fn starts_at_the_goal(self) -> bool {
        self == Self::Bidirectional || self.takes(Takes::BackwardHeuristic)
    }

    /// The rule that it follows if none is named. `None` if it takes none.
    #[inline]
    pub(crate) fn usual_tie_break(self) -> Option<TieBreak> {
        match self {
            Self::AStar | Self::Bae => Some(TieBreak::Deep),
            Self::Greedy | Self::Mm => Some(TieBreak::Shallow),
            Self::Ucs => Some(TieBreak::Fifo),
            _ => None,
        }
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
