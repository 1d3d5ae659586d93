//! Lower bounds on the distance to the goal, one to a file.
//!
//! To add one, implement [`Estimator`] in a new file and give it a line in [`PLAIN`].

mod batch;
mod class_bound;
mod class_pdb;
mod classic;
mod context;
mod cost_pdb;
mod custom;
mod estimator;
mod evaluator;
mod gaschnig;
mod groups;
mod linear_conflict;
mod manhattan;
mod max;
mod misplaced;
mod pdb;
mod priced;
#[cfg(test)]
mod tests;
mod walking_distance;
mod zero;

use std::{fmt, str::FromStr, sync::Arc};

pub(crate) use self::{
    batch::BatchHeuristic,
    class_bound::ClassBound,
    class_pdb::complete_table_size,
    context::Context,
    cost_pdb::{CostPdb, Keys},
    estimator::{Estimator, Parent, evaluate},
    evaluator::Evaluator,
    linear_conflict::LinearConflict,
    manhattan::Manhattan,
    pdb::{Group, Pdb},
    priced::{Priced, Relaxation},
    zero::Zero,
};
use self::{
    classic::Classic, custom::Closure, gaschnig::Gaschnig, groups::Groups, misplaced::Misplaced,
    walking_distance::WalkingDistance,
};
use crate::{
    board::{Board, Cost, Shape},
    error::Error,
    tables::{CostPattern, Pattern, Preset},
};

type Constructor = fn(&Context<'_>) -> Result<Evaluator, String>;

/// The heuristics that take no arguments and need no cache, each with what it is under other costs.
const PLAIN: &[(&str, Constructor, Option<Relaxation>)] = &[
    (
        "zero",
        |_| Ok(Evaluator::other(Zero)),
        Some(Relaxation::Zero),
    ),
    (
        "misplaced",
        |it| Ok(Evaluator::other(Misplaced(Arc::clone(it.puzzle)))),
        Some(Relaxation::Misplaced),
    ),
    (
        "gaschnig",
        |it| Ok(Evaluator::other(Gaschnig(Arc::clone(it.puzzle)))),
        None,
    ),
    (
        "manhattan",
        |it| Ok(Evaluator::Manhattan(Manhattan::new(it.puzzle))),
        Some(Relaxation::Manhattan),
    ),
    (
        "linear-conflict",
        |it| Ok(Evaluator::other(LinearConflict::new(it.puzzle))),
        Some(Relaxation::LinearConflict),
    ),
    (
        "walking-distance",
        |it| WalkingDistance::new(it).map(Evaluator::other),
        None,
    ),
];

/// An estimate of the moves that a board still needs, which guides a search.
///
/// Parse one from its name on the command line: `zero`, `misplaced`, `gaschnig`, `manhattan`,
/// `linear-conflict`, `walking-distance`, `pdb`, a preset such as `pdb-7-8`, groups of your own as
/// `pdb(1 2 3 4/5 6 7 8)`, Korf and Felner's form of any of those tables as `classic(pdb-7-8)`, or
/// `max(a,b)`. None of these ever overestimates.
///
/// ```
/// use tilesolve::{Heuristic, Solver, Workspace};
///
/// let heuristic: Heuristic = "max(linear-conflict,walking-distance)".parse()?;
/// let solver = Solver::builder().heuristic(heuristic).build()?;
/// let outcome = solver.solve(&"8 6 7/2 5 4/3 0 1".parse()?, &mut Workspace::new())?;
/// assert_eq!(outcome.moves().map(<[_]>::len), Some(31));
/// # Ok::<(), tilesolve::Error>(())
/// ```
#[derive(Clone)]
pub struct Heuristic {
    name: Arc<str>,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    Plain(Constructor, Option<Relaxation>),
    Pdb(Groups),
    Classic(Groups),
    Max(Vec<Heuristic>),
    Custom(Closure),
    Batch(Arc<BatchHeuristic>),
}

impl Heuristic {
    /// A heuristic of your own. Paths are shortest, as `Optimal` claims, only if it never overestimates.
    ///
    /// ```
    /// use tilesolve::{Board, Heuristic};
    ///
    /// let blank_astray = Heuristic::from_fn("blank-astray", |board: &Board| u32::from(board.tiles().last() != Some(&0)));
    /// assert_eq!(blank_astray.to_string(), "blank-astray");
    /// ```
    pub fn from_fn(name: &str, estimate: impl Fn(&Board) -> u32 + Send + Sync + 'static) -> Self {
        Self {
            name: name.into(),
            kind: Kind::Custom(Arc::new(estimate)),
        }
    }

    /// A heuristic of your own that estimates many boards in one call, such as a neural network.
    ///
    /// It guides a weighted A*, a greedy search or a beam, which expands `batch` boards between two
    /// calls unless a beam has a width of its own. Its values prove nothing about a path unless `is_admissible`, which is your word
    /// that it never overestimates.
    ///
    /// `function` gets the tiles of boards of one shape, end to end, and returns an estimate for
    /// each board. It runs on the thread that solves, and under a [`Batch`](crate::Batch) one call
    /// has the boards of many searches. If it returns `None`, the searches end as cancelled. A wrong
    /// count or a NaN ends them as [`Status::Limit`](crate::Status::Limit), with a reason. A negative
    /// value counts as 0.
    ///
    /// Fails unless `batch` is from 1 to 1,000,000.
    ///
    /// ```
    /// use tilesolve::{Heuristic, Solver, Status, Workspace};
    ///
    /// let misplaced = Heuristic::from_batch_fn("misplaced", 100, true, |shape, tiles| {
    ///     let count = |board: &[u16]| (1..).zip(board).filter(|&(home, &tile)| tile != 0 && tile != home).count();
    ///     Some(tiles.chunks(shape.cells()).map(|board| count(board) as f64).collect())
    /// })?;
    /// let solver = Solver::builder().heuristic(misplaced).build()?;
    /// let outcome = solver.solve(&"4 1 3/7 2 6/0 5 8".parse()?, &mut Workspace::new())?;
    /// assert_eq!(outcome.status(), Status::Optimal);
    /// # Ok::<(), tilesolve::Error>(())
    /// ```
    pub fn from_batch_fn(
        name: &str,
        batch: usize,
        is_admissible: bool,
        function: impl Fn(Shape, &[u16]) -> Option<Vec<f64>> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let heuristic = BatchHeuristic::new(batch, is_admissible, Box::new(function))?;
        Ok(Self {
            name: name.into(),
            kind: Kind::Batch(Arc::new(heuristic)),
        })
    }

    /// The same heuristic under another name, which results then show.
    ///
    /// ```
    /// let baseline = "manhattan".parse::<tilesolve::Heuristic>()?.labelled("baseline");
    /// assert_eq!(baseline.to_string(), "baseline");
    /// # Ok::<(), tilesolve::Error>(())
    /// ```
    #[must_use]
    pub fn labelled(self, name: &str) -> Self {
        Self {
            name: name.into(),
            ..self
        }
    }

    /// Whether it came from [`Self::from_batch_fn`].
    pub(crate) fn is_batched(&self) -> bool {
        self.batched().is_some()
    }

    /// Its function and its name, if it came from [`Self::from_batch_fn`].
    pub(crate) fn batched(&self) -> Option<(&BatchHeuristic, &str)> {
        match &self.kind {
            Kind::Batch(heuristic) => Some((heuristic, &self.name)),
            _ => None,
        }
    }

    pub(crate) fn default_for(cells: usize, cost: Cost) -> Self {
        let most_cells = match cost {
            Cost::Unit => Pattern::MAX_CELLS,
            _ => CostPattern::MAX_CELLS,
        };
        Self::built_in(if cells <= most_cells {
            "pdb"
        } else {
            "linear-conflict"
        })
    }

    pub(crate) fn built_in(name: &str) -> Self {
        name.parse().expect("the name of a built-in heuristic")
    }

    /// Whether it can estimate costs other than 1.
    pub(crate) fn follows_costs(&self) -> bool {
        match &self.kind {
            Kind::Plain(_, relaxation) => relaxation.is_some(),
            Kind::Pdb(groups) => groups.follows_costs(),
            Kind::Max(parts) => parts.iter().all(Self::follows_costs),
            Kind::Classic(_) | Kind::Custom(_) => false,
            Kind::Batch(_) => true,
        }
    }

    /// Whether it can estimate the way to a goal that many boards meet.
    pub(crate) fn follows_classes(&self) -> bool {
        match &self.kind {
            Kind::Plain(_, relaxation) => {
                relaxation.is_some_and(|it| it != Relaxation::LinearConflict)
            }
            Kind::Max(parts) => parts.iter().all(Self::follows_classes),
            _ => self.is_default_pdb(),
        }
    }

    /// Whether it is sure that no move lowers it by more than the move costs. Tables that take the least
    /// over the blank's cells may.
    pub(crate) fn is_consistent(&self, cost: Cost) -> bool {
        match &self.kind {
            Kind::Plain(..) => true,
            Kind::Pdb(_) => cost == Cost::Unit,
            Kind::Max(parts) => parts.iter().all(|part| part.is_consistent(cost)),
            Kind::Classic(_) | Kind::Custom(_) | Kind::Batch(_) => false,
        }
    }

    /// Whether it can take any board as its goal. Under a cost, tables would be built for each.
    pub(crate) fn aims_at_any_board(&self, cost: Cost) -> bool {
        match &self.kind {
            Kind::Classic(_) => true,
            Kind::Max(parts) => parts.iter().all(|part| part.aims_at_any_board(cost)),
            _ => self.is_consistent(cost),
        }
    }

    /// The names of the built-in ones that pass a test, separated by commas.
    pub(crate) fn those_that(test: impl Fn(&Self) -> bool) -> String {
        let names = Self::names().filter(|name| test(&Self::built_in(name)));
        names.collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn names() -> impl Iterator<Item = &'static str> {
        PLAIN
            .iter()
            .map(|(name, ..)| *name)
            .chain(["pdb"])
            .chain(Preset::ALL.iter().map(|preset| preset.name))
    }

    pub(crate) fn is_default_pdb(&self) -> bool {
        matches!(self.kind, Kind::Pdb(Groups::Best))
    }

    /// Whether it is `pdb` or a preset: tables that are known to be strong.
    pub(crate) fn is_strong(&self) -> bool {
        matches!(self.kind, Kind::Pdb(Groups::Best | Groups::Preset(_)))
    }

    /// Whether it speaks of the user's own tile numbers, so that goals cannot share its evaluator.
    pub(crate) fn depends_on_goal(&self) -> bool {
        match &self.kind {
            Kind::Custom(_) | Kind::Pdb(Groups::Own(_)) | Kind::Classic(Groups::Own(_)) => true,
            Kind::Max(parts) => parts.iter().any(Self::depends_on_goal),
            Kind::Plain(..) | Kind::Pdb(_) | Kind::Classic(_) | Kind::Batch(_) => false,
        }
    }

    /// Makes it ready, building any tables. Returns the name of what is really used, or why it cannot serve.
    pub(crate) fn prepare(&self, context: &Context<'_>) -> Result<(Evaluator, String), String> {
        let mut name = self.name.to_string();
        let Context {
            puzzle,
            metric,
            store,
            ..
        } = *context;
        let is_unit = metric.cost == Cost::Unit;
        let evaluator = match (&self.kind, &puzzle.target) {
            (Kind::Plain(_, Some(relaxation)), Some(target)) if *relaxation != Relaxation::Zero => {
                Evaluator::other(ClassBound::new(*relaxation, target, metric.cost))
            }
            (Kind::Pdb(_), Some(target)) => class_pdb::prepare(target, context)?,
            (Kind::Plain(_, Some(relaxation)), _) if !is_unit => {
                Evaluator::other(Priced::new(*relaxation, puzzle, metric))
            }
            (Kind::Plain(construct, _), _) => construct(context)?,
            (Kind::Pdb(groups), _) => {
                let (partitions, substitute) = groups.choose(context)?;
                name = substitute.unwrap_or(name);
                if is_unit {
                    Evaluator::Pdb(Pdb::mirrored(puzzle, &partitions, store)?)
                } else {
                    Evaluator::CostPdb(CostPdb::new(context, &partitions)?)
                }
            }
            (Kind::Classic(groups), _) => {
                let classic = Classic::new(&groups.classic(context)?, store);
                Evaluator::other(classic?)
            }
            (Kind::Max(parts), _) => {
                let evaluators = parts
                    .iter()
                    .map(|part| part.prepare(context).map(|(evaluator, _)| evaluator));
                Evaluator::other(max::Max(evaluators.collect::<Result<_, _>>()?))
            }
            (Kind::Batch(_), _) => {
                return Err(format!("{name} can guide only astar, greedy and beam"));
            }
            (Kind::Custom(closure), _) => Evaluator::other(custom::Custom {
                closure: Arc::clone(closure),
                frame: context.frame.clone(),
            }),
        };
        Ok((evaluator, name))
    }

    /// Reads names separated by commas. Commas inside parentheses do not split the list.
    ///
    /// ```
    /// let heuristics = tilesolve::Heuristic::parse_list("zero,max(manhattan,gaschnig)")?;
    /// assert_eq!(heuristics.len(), 2);
    /// # Ok::<(), tilesolve::Error>(())
    /// ```
    pub fn parse_list(text: &str) -> Result<Vec<Self>, Error> {
        let mut depth = 0i64;
        let ends_an_item = |character| {
            depth += i64::from(character == '(') - i64::from(character == ')');
            character == ',' && depth == 0
        };
        text.split(ends_an_item).map(str::parse).collect()
    }
}

impl FromStr for Heuristic {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = match text.trim() {
            "hamming" => "misplaced",
            name => name,
        };
        let arguments = |function: &str| {
            name.strip_prefix(function)?
                .trim_start()
                .strip_prefix('(')?
                .strip_suffix(')')
        };
        let kind = if let Some(&(_, construct, relaxation)) =
            PLAIN.iter().find(|(known, ..)| *known == name)
        {
            Kind::Plain(construct, relaxation)
        } else if name == "pdb" {
            Kind::Pdb(Groups::Best)
        } else if let Some(preset) = Preset::ALL.iter().find(|preset| preset.name == name) {
            Kind::Pdb(Groups::Preset(preset))
        } else if name.matches('(').count() > 32 {
            return Err(Error::Syntax(
                "the heuristic has too many parentheses".into(),
            ));
        } else if let Some(groups) = arguments("pdb") {
            Kind::Pdb(Groups::parse(groups)?)
        } else if let Some(tables) = arguments("classic") {
            let Kind::Pdb(groups) = tables.parse::<Self>()?.kind else {
                return Err(Error::Syntax(format!(
                    "cannot read '{name}': classic takes pattern tables, as in classic(pdb-6-6-3)"
                )));
            };
            Kind::Classic(groups)
        } else if let Some(parts) = arguments("max") {
            Kind::Max(Self::parse_list(parts)?)
        } else if name.contains(['(', ')']) {
            return Err(Error::Syntax(format!(
                "cannot read '{name}': write pdb(1 2 3/4 5 6), classic(pdb-6-6-3) or max(manhattan,gaschnig)"
            )));
        } else {
            return Err(Error::unknown("heuristic", name, Self::names()));
        };
        Ok(Self {
            name: name.into(),
            kind,
        })
    }
}

impl fmt::Display for Heuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Debug for Heuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Heuristic").field(&self.name).finish()
    }
}
