//! Refuses options that do not agree, and fills in those that follow from others.

use super::options::Options;
use crate::{
    board::{Cost, Goal, Move},
    error::{Error, excerpt},
    heuristic::Heuristic,
    search::{Algorithm, GuidedSearch, Takes, Weight},
    tables::CostPattern,
};

/// A beam this wide already takes gigabytes, and minutes for each board.
const MOST_BEAM_WIDTH: usize = 10_000_000;

const PLAIN_BEAM_WIDTH: usize = 1_000;

impl Options {
    pub fn checked(mut self) -> Result<Self, Error> {
        let Some(weight) = Weight::new(self.factor) else {
            let (most, factor) = (Weight::MAX, self.factor);
            let why = format!("the weight must be from 1 to {most}, not {factor}");
            return Err(Error::Options(why));
        };
        self.parameters.weight = weight;
        self.check_ranges()?;
        self.fill_in();
        self.check_heuristic()?;
        self.check_algorithm()?;
        if !self.goal.is_one_board() {
            self.check_for_classes(&self.goal)?;
        }
        Ok(self)
    }

    fn check_ranges(&self) -> Result<(), Error> {
        if !Move::ALL.iter().all(|step| self.move_order.contains(step)) {
            return refuse("the move order must hold each of u, d, l and r once");
        }
        if self.parameters.beam_width == Some(0) {
            return refuse("the beam width must be at least 1");
        }
        if self.parameters.beam_width > Some(MOST_BEAM_WIDTH) {
            return refuse(format!("the beam width must be at most {MOST_BEAM_WIDTH}"));
        }
        if self.optimal && self.parameters.weight != Weight::ONE {
            return refuse("a weight above 1 gives up the proof that a path is optimal");
        }
        Ok(())
    }

    fn fill_in(&mut self) {
        let has_function = self.batch_heuristic().is_some();
        if has_function && self.searches {
            self.algorithm.get_or_insert(Algorithm::AStar);
        }
        let parameters = &mut self.parameters;
        match self.algorithm {
            Some(algorithm) if algorithm.takes(Takes::BackwardHeuristic) => {
                (parameters.heuristic)
                    .get_or_insert_with(|| Heuristic::built_in("linear-conflict"));
            }
            Some(Algorithm::Beam) if parameters.heuristic.is_some() && !has_function => {
                parameters.beam_width.get_or_insert(PLAIN_BEAM_WIDTH);
            }
            _ => {}
        }
        // The default promises an answer. An algorithm that was asked for by name does not.
        parameters.takes_any_path = self.algorithm.is_none();
    }

    fn check_heuristic(&self) -> Result<(), Error> {
        let (algorithm, cost) = (self.algorithm, self.parameters.cost);
        let Some(heuristic) = &self.parameters.heuristic else {
            return Ok(());
        };
        if let Some(function) = self.batch_heuristic() {
            if let Some(other) = algorithm.filter(|it| !GuidedSearch::ALGORITHMS.contains(it)) {
                return refuse(format!(
                    "a function can guide only astar, greedy and beam, not {other}"
                ));
            }
            if self.optimal && !function.is_admissible {
                return refuse("a function proves no path optimal unless it is admissible");
            }
            if self.is_traced() {
                return refuse("a search that a function guides cannot be traced");
            }
        }
        let follows_the_cost = |it: &Heuristic| cost == Cost::Unit || it.follows_costs();
        if !follows_the_cost(heuristic) {
            return refuse(format!(
                "{heuristic} cannot follow the cost {cost}; these can: {}, and groups of up to {} tiles",
                Heuristic::those_that(follows_the_cost),
                CostPattern::MAX_TILES
            ));
        }
        if let Some(algorithm) = algorithm.filter(|it| it.takes(Takes::BackwardHeuristic))
            && !heuristic.aims_at_any_board(cost)
        {
            return refuse(format!(
                "{algorithm} aims its heuristic at the start too, which {heuristic} cannot do under the cost {cost}; these can: {}",
                Heuristic::those_that(|it| it.aims_at_any_board(cost) && follows_the_cost(it))
            ));
        }
        if algorithm == Some(Algorithm::Bae) && !heuristic.is_consistent(cost) {
            return refuse(format!(
                "bae needs a consistent heuristic, and {heuristic} is not; mm can use it"
            ));
        }
        Ok(())
    }

    fn check_algorithm(&self) -> Result<(), Error> {
        let given = &self.parameters;
        let (heuristic, cost) = (given.heuristic.as_ref(), given.cost);
        let Some(algorithm) = self.algorithm else {
            return match (given.tie_break, given.reopens) {
                (Some(_), _) => refuse(format!(
                    "a tie-break needs an algorithm; {} take one",
                    Algorithm::taking(Takes::TieBreak)
                )),
                (_, false) => refuse("--no-reopen needs the algorithm astar"),
                _ => Ok(()),
            };
        };
        if !given.reopens && self.batch_heuristic().is_some() {
            return refuse("a search that a function guides always reopens boards");
        }
        let is_consistent = heuristic.map_or(cost == Cost::Unit, |it| it.is_consistent(cost));
        if !given.reopens && self.optimal && !is_consistent {
            return refuse("without reopening, only a consistent heuristic proves a path optimal");
        }
        let options = [
            (Takes::Optimal, self.optimal),
            (Takes::Heuristic, heuristic.is_some()),
            (Takes::Weight, given.weight != Weight::ONE),
            (Takes::BeamWidth, given.beam_width.is_some()),
            (Takes::Cost, cost != Cost::Unit),
            (Takes::TieBreak, given.tie_break.is_some()),
            (Takes::NoReopen, !given.reopens),
        ];
        let is_unwanted = |&(option, is_given): &_| is_given && !algorithm.takes(option);
        match options.into_iter().find(is_unwanted) {
            Some((option, _)) => refuse(refusal(algorithm, option)),
            None => Ok(()),
        }
    }

    /// Refuses whatever cannot follow a goal that many boards meet.
    pub fn check_for_classes(&self, goal: &Goal) -> Result<(), Error> {
        let (heuristic, cost) = (&self.parameters.heuristic, self.parameters.cost);
        let cannot = |what: String, others: &str| {
            let goal = excerpt(&goal.to_string(), 60);
            refuse(format!(
                "{what} cannot follow the goal '{goal}', which many boards meet{others}"
            ))
        };
        if let Some(algorithm) = self.algorithm.filter(|it| it.starts_at_the_goal()) {
            cannot(algorithm.to_string(), "; use astar or bfs")
        } else if let Some(heuristic) = heuristic.as_ref().filter(|it| !it.follows_classes()) {
            let others = Heuristic::those_that(Heuristic::follows_classes);
            cannot(heuristic.to_string(), &format!("; these can: {others}"))
        } else if cost.has_prices() {
            cannot(format!("the cost {cost}"), "; unit and mtm can")
        } else if self.is_traced() {
            cannot("a trace".into(), "")
        } else {
            Ok(())
        }
    }

    fn is_traced(&self) -> bool {
        (self.parameters.watch.as_ref()).is_some_and(|watch| watch.tracer.is_some())
    }
}

fn refuse(why: impl Into<String>) -> Result<(), Error> {
    Err(Error::Options(why.into()))
}

fn refusal(algorithm: Algorithm, option: Takes) -> String {
    let takers = Algorithm::taking(option);
    match option {
        Takes::Optimal => format!("{algorithm} cannot prove a path optimal"),
        Takes::Cost => format!("{algorithm} counts only moves; {takers} accept a cost"),
        Takes::TieBreak => format!("{algorithm} takes no tie-break; {takers} do"),
        Takes::Heuristic | Takes::BackwardHeuristic => format!("{algorithm} takes no heuristic"),
        Takes::Weight => format!("{algorithm} takes no weight; {takers} do"),
        Takes::NoReopen => format!("--no-reopen is for {takers}, not {algorithm}"),
        Takes::Trace => format!("{algorithm} cannot be traced"),
        Takes::BeamWidth => format!("{algorithm} takes no beam width"),
    }
}
