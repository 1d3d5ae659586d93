//! A solver's options once they are checked, and the method that follows for each shape. This is
//! the only place that chooses a method.

use std::time::Duration;

use super::options::Options;
use crate::{
    board::{Cost, Goal, Move, Shape, Target},
    error::{Error, excerpt},
    heuristic::{BatchHeuristic, Heuristic, complete_table_size},
    search::{Algorithm, GuidedSearch, Parameters, Takes, Weight},
    system::Budget,
    tables::{CostPattern, PathTable},
};

#[derive(Debug)]
pub(super) struct Plan {
    pub goal: Goal,
    pub algorithm: Option<Algorithm>,
    pub optimal: bool,
    /// The weight as it was given.
    pub factor: f64,
    pub parameters: Parameters,
    pub move_order: [Move; 4],
    pub max_nodes: Option<u64>,
    pub timeout: Option<Duration>,
    pub improve: Option<Duration>,
    pub timed: bool,
    /// If not, only the heuristic is evaluated.
    pub searches: bool,
    pub has_one_heuristic: bool,
}

/// How the boards of one shape are solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    /// Read the whole path from a table.
    StoredPath,
    Search(Algorithm),
    /// First a short try that needs no tables.
    ShortTryThen(Algorithm),
}

impl Method {
    pub fn algorithm(self) -> Algorithm {
        match self {
            Self::StoredPath => Algorithm::Lookup,
            Self::Search(algorithm) | Self::ShortTryThen(algorithm) => algorithm,
        }
    }
}

/// Up to this many cells, every path is proven shortest by default.
const MOST_CELLS_PROVEN: usize = 16;

/// A beam this wide already takes gigabytes, and minutes for each board.
const MOST_BEAM_WIDTH: usize = 10_000_000;

const PLAIN_BEAM_WIDTH: usize = 1_000;

impl Plan {
    pub fn check(options: Options) -> Result<Self, Error> {
        let Options {
            goal,
            algorithm,
            mut heuristic,
            cost,
            tie_break,
            reopens,
            optimal,
            weight: factor,
            mut beam_width,
            move_order,
            max_nodes,
            timeout,
            improve,
            timed,
            searches,
            has_one_heuristic,
            watch,
        } = options;
        let refuse = |why: String| Err(Error::Options(why));
        let Some(weight) = Weight::new(factor) else {
            return refuse(format!(
                "the weight must be from 1 to {}, not {factor}",
                Weight::MAX
            ));
        };
        if !Move::ALL.iter().all(|step| move_order.contains(step)) {
            return refuse("the move order must hold each of u, d, l and r once".into());
        }
        if beam_width == Some(0) {
            return refuse("the beam width must be at least 1".into());
        }
        if beam_width > Some(MOST_BEAM_WIDTH) {
            return refuse(format!("the beam width must be at most {MOST_BEAM_WIDTH}"));
        }
        if optimal && weight != Weight::ONE {
            return refuse("a weight above 1 gives up the proof that a path is optimal".into());
        }
        let function = heuristic.as_ref().and_then(Heuristic::batched);
        let algorithm = algorithm.or((function.is_some() && searches).then_some(Algorithm::AStar));
        if let Some((function, _)) = function {
            if let Some(other) = algorithm.filter(|it| !GuidedSearch::ALGORITHMS.contains(it)) {
                return refuse(format!(
                    "a function can guide only astar, greedy and beam, not {other}"
                ));
            }
            if optimal && !function.is_admissible {
                return refuse("a function proves no path optimal unless it is admissible".into());
            }
            if watch.as_ref().is_some_and(|watch| watch.tracer.is_some()) {
                return refuse("a search that a function guides cannot be traced".into());
            }
        }
        if tie_break.is_some() && algorithm.is_none() {
            return refuse(format!(
                "a tie-break needs an algorithm; {} take one",
                Algorithm::taking(Takes::TieBreak)
            ));
        }
        if let Some(heuristic) = heuristic
            .as_ref()
            .filter(|it| cost != Cost::Unit && !it.follows_costs())
        {
            return refuse(format!(
                "{heuristic} cannot follow the cost {cost}; these can: {}, and groups of up to {} tiles",
                Heuristic::those_that(Heuristic::follows_costs),
                CostPattern::MAX_TILES
            ));
        }
        if let Some(algorithm) = algorithm.filter(|it| it.takes(Takes::BackwardHeuristic)) {
            let heuristic = heuristic.get_or_insert_with(|| Heuristic::built_in("linear-conflict"));
            if !heuristic.aims_at_any_board(cost) {
                return refuse(format!(
                    "{algorithm} aims its heuristic at the start too, which {heuristic} cannot do under the cost {cost}; these can: {}",
                    Heuristic::those_that(|it| it.aims_at_any_board(cost)
                        && (cost == Cost::Unit || it.follows_costs()))
                ));
            }
            if algorithm == Algorithm::Bae && !heuristic.is_consistent(cost) {
                return refuse(format!(
                    "bae needs a consistent heuristic, and {heuristic} is not; mm can use it"
                ));
            }
        }
        if !reopens {
            let is_consistent = heuristic
                .as_ref()
                .map_or(cost == Cost::Unit, |it| it.is_consistent(cost));
            if algorithm.is_none() {
                return refuse("--no-reopen needs the algorithm astar".into());
            }
            if heuristic.as_ref().is_some_and(Heuristic::is_batched) {
                return refuse("a search that a function guides always reopens boards".into());
            }
            if optimal && !is_consistent {
                return refuse(
                    "without reopening, only a consistent heuristic proves a path optimal".into(),
                );
            }
        }
        if algorithm == Some(Algorithm::Beam)
            && heuristic.as_ref().is_some_and(|it| !it.is_batched())
        {
            beam_width.get_or_insert(PLAIN_BEAM_WIDTH);
        }
        if let Some(algorithm) = algorithm {
            let given = [
                (Takes::Optimal, optimal),
                (Takes::Heuristic, heuristic.is_some()),
                (Takes::Weight, weight != Weight::ONE),
                (Takes::BeamWidth, beam_width.is_some()),
                (Takes::Cost, cost != Cost::Unit),
                (Takes::TieBreak, tie_break.is_some()),
                (Takes::NoReopen, !reopens),
            ];
            let is_unwanted =
                |&(option, is_given): &(Takes, bool)| is_given && !algorithm.takes(option);
            if let Some((option, _)) = given.into_iter().find(is_unwanted) {
                return refuse(refusal(algorithm, option));
            }
        }
        // The default promises an answer. An algorithm that was asked for by name does not.
        let takes_any_path = algorithm.is_none();
        let parameters = Parameters {
            heuristic,
            cost,
            tie_break,
            reopens,
            weight,
            beam_width,
            takes_any_path,
            watch,
            checkpoints: Default::default(),
        };
        let plan = Self {
            goal,
            algorithm,
            optimal,
            factor,
            parameters,
            move_order,
            max_nodes,
            timeout,
            improve,
            timed,
            searches,
            has_one_heuristic,
        };
        if !plan.goal.is_one_board() {
            plan.check_for_classes(&plan.goal)?;
        }
        Ok(plan)
    }

    /// Refuses whatever cannot follow a goal that many boards meet.
    pub fn check_for_classes(&self, goal: &Goal) -> Result<(), Error> {
        let Parameters {
            heuristic,
            cost,
            watch,
            ..
        } = &self.parameters;
        let refuse = |what: String, others: &str| {
            let goal = excerpt(&goal.to_string(), 60);
            Err(Error::Options(format!(
                "{what} cannot follow the goal '{goal}', which many boards meet{others}"
            )))
        };
        if let Some(algorithm) = self.algorithm.filter(|it| it.starts_at_the_goal()) {
            refuse(algorithm.to_string(), "; use astar or bfs")
        } else if let Some(heuristic) = heuristic.as_ref().filter(|it| !it.follows_classes()) {
            let others = Heuristic::those_that(Heuristic::follows_classes);
            refuse(heuristic.to_string(), &format!("; these can: {others}"))
        } else if cost.has_prices() {
            refuse(format!("the cost {cost}"), "; unit and mtm can")
        } else if watch.as_ref().is_some_and(|watch| watch.tracer.is_some()) {
            refuse("a trace".into(), "")
        } else {
            Ok(())
        }
    }

    /// How boards are solved for such a goal.
    pub fn method_for_classes(&self, target: &Target, budget: &Budget) -> Method {
        /// A table of this size is built in about a second.
        const WORTH_A_TRY: u64 = 8_000_000;
        /// A* can hold so many tiles, in all its boards together.
        const MOST_TILES_HELD: f64 = 3e8;
        let cells = target.shape.cells();
        let wants_a_heuristic = self.parameters.heuristic.is_some() || self.has_one_heuristic;
        let tiles = target
            .named_classes()
            .map(|class| target.count(class) as i32)
            .sum::<i32>();
        let has_few_boards = (cells as f64).powi(tiles + 2) <= MOST_TILES_HELD;
        match (self.algorithm, complete_table_size(target, budget)) {
            (Some(algorithm), _) => Method::Search(algorithm),
            _ if self.parameters.weight != Weight::ONE => Method::Search(Algorithm::AStar),
            (_, Some(..=WORTH_A_TRY)) if !wants_a_heuristic => Method::Search(Algorithm::Lookup),
            (_, Some(_)) if !wants_a_heuristic => Method::ShortTryThen(Algorithm::Lookup),
            _ if has_few_boards || cells <= PathTable::MAX_CELLS => {
                Method::Search(Algorithm::AStar)
            }
            (_, Some(_)) => Method::Search(Algorithm::FastIdaStar),
            (_, None) => self.method(target.shape),
        }
    }

    pub fn method(&self, shape: Shape) -> Method {
        let is_small = shape.cells() <= PathTable::MAX_CELLS;
        let needs_proof = shape.cells() <= MOST_CELLS_PROVEN || self.optimal;
        let Parameters {
            heuristic, weight, ..
        } = &self.parameters;
        match self.algorithm {
            Some(Algorithm::Lookup) if is_small && self.counts_moves() => Method::StoredPath,
            Some(algorithm) => Method::Search(algorithm),
            None if is_small || *weight != Weight::ONE => Method::Search(Algorithm::AStar),
            None if !needs_proof => Method::ShortTryThen(Algorithm::Beam),
            None if heuristic.is_some() || self.has_one_heuristic => {
                Method::Search(Algorithm::FastIdaStar)
            }
            None => Method::ShortTryThen(Algorithm::FastIdaStar),
        }
    }

    /// The caller's function, if that guides every search.
    #[inline]
    pub fn batch_heuristic(&self) -> Option<&BatchHeuristic> {
        let (heuristic, _) = self.parameters.heuristic.as_ref()?.batched()?;
        Some(heuristic)
    }

    fn counts_moves(&self) -> bool {
        self.parameters.cost == Cost::Unit
    }

    /// Whether the IDA* searches of this shape are best run several at a time. A board with a
    /// deadline has the thread to itself, and a slow one would keep the others waiting.
    pub fn is_interleaved(&self, shape: Shape) -> bool {
        let heuristic = self.parameters.heuristic.as_ref();
        self.searches
            && self.counts_moves()
            && self.method(shape).algorithm() == Algorithm::FastIdaStar
            && heuristic.is_none_or(Heuristic::is_strong)
            && shape.cells() <= MOST_CELLS_PROVEN
            && self.timeout.is_none()
    }

    /// Whether a board of this shape takes microseconds, or as a rule no more than milliseconds.
    #[inline]
    pub fn is_quick(&self, shape: Shape) -> bool {
        let is_small = shape.cells() <= PathTable::MAX_CELLS;
        match self.algorithm {
            _ if !self.searches => true,
            Some(Algorithm::Lookup) => true,
            _ if self.improve.is_some() && self.parameters.weight != Weight::ONE => false,
            None if is_small => self.parameters.heuristic.is_none(),
            _ => self.is_interleaved(shape),
        }
    }

    /// All that shapes a row and differs from its default, as names and values of flags. Their
    /// spellings are part of the run record's format.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        fn text(value: &Option<impl ToString>) -> Option<String> {
            value.as_ref().map(ToString::to_string)
        }
        // No `..` here: a new option must not compile until it has been thought about.
        let Self {
            goal,
            algorithm,
            optimal,
            factor,
            parameters,
            move_order,
            max_nodes,
            timeout,
            improve,
            timed: _,
            searches: _,
            has_one_heuristic: _,
        } = self;
        let Parameters {
            heuristic,
            cost,
            tie_break,
            reopens,
            beam_width,
            weight: _,
            takes_any_path: _,
            watch: _,
            checkpoints: _,
        } = parameters;
        let seconds = |time: Duration| format!("{}s", time.as_secs_f64());
        let letters = || move_order.iter().map(Move::to_string).collect();
        let settings = [
            ("algorithm", text(algorithm)),
            ("heuristic", text(heuristic)),
            ("cost", (*cost != Cost::Unit).then(|| cost.to_string())),
            ("tie-break", text(tie_break)),
            ("no-reopen", (!reopens).then(String::new)),
            ("optimal", optimal.then(String::new)),
            ("weight", (*factor != 1.0).then(|| factor.to_string())),
            ("beam-width", text(beam_width)),
            ("move-order", (*move_order != Move::ALL).then(letters)),
            ("max-nodes", text(max_nodes)),
            ("timeout", timeout.map(seconds)),
            ("improve", improve.map(seconds)),
            ("goal", (*goal != Goal::Last).then(|| goal.to_string())),
        ];
        let function = self.batch_heuristic();
        settings
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .chain(function.into_iter().flat_map(BatchHeuristic::settings))
            .collect()
    }
}

fn refusal(algorithm: Algorithm, option: Takes) -> String {
    match option {
        Takes::Optimal => format!("{algorithm} cannot prove a path optimal"),
        Takes::Cost => format!(
            "{algorithm} counts only moves; {} accept a cost",
            Algorithm::taking(option)
        ),
        Takes::TieBreak => format!(
            "{algorithm} takes no tie-break; {} do",
            Algorithm::taking(option)
        ),
        Takes::Heuristic | Takes::BackwardHeuristic => format!("{algorithm} takes no heuristic"),
        Takes::Weight => format!(
            "{algorithm} takes no weight; {} do",
            Algorithm::taking(option)
        ),
        Takes::NoReopen => format!(
            "--no-reopen is for {}, not {algorithm}",
            Algorithm::taking(option)
        ),
        Takes::Trace => format!("{algorithm} cannot be traced"),
        Takes::BeamWidth => format!("{algorithm} takes no beam width"),
    }
}
