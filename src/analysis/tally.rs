//! The counts behind the closing summary of a run.

use super::{Grade, Verdict, sums::Mean};
use crate::{
    board::{Board, Goal, Notation},
    search::lookup,
    solver::{Outcome, Status},
};

/// The earliest row that went wrong, and why.
#[derive(Clone, Default)]
pub struct FirstTrouble(Option<(u64, String)>);

impl FirstTrouble {
    /// `why` is called only if the row is the earliest so far.
    pub fn note(&mut self, row: u64, why: impl FnOnce() -> String) {
        if self.0.as_ref().is_none_or(|(earliest, _)| row < *earliest) {
            self.0 = Some((row, why()));
        }
    }

    pub fn why(&self) -> Option<&str> {
        self.0.as_ref().map(|(_, why)| why.as_str())
    }

    fn merge(&mut self, other: &Self) {
        self.0 = self.0.iter().chain(&other.0).min().cloned();
    }
}

fn add_each(sums: &mut [u64], counts: &[u64]) {
    for (sum, count) in sums.iter_mut().zip(counts) {
        *sum += count;
    }
}

#[derive(Clone, Default)]
pub struct OutcomeTally {
    /// By [`Status`].
    statuses: [u64; 4],
    pub invalid: u64,
    moves: u64,
    /// Of the paths that were found under a cost other than 1.
    cost: Mean,
    pub expanded: u64,
    /// Boards that a table could have answered.
    pub small_boards: u64,
    pub first_trouble: FirstTrouble,
    /// For each of [`Goal::NAMED`], whether some board is unsolvable for it too.
    goal_fails: [bool; Goal::NAMED.len()],
}

impl OutcomeTally {
    #[inline(always)]
    pub fn add(&mut self, outcome: &Outcome, board: &Board, has_own_goal: bool) {
        self.statuses[outcome.status() as usize] += 1;
        self.moves += outcome.moves().map_or(0, <[_]>::len) as u64;
        self.expanded += outcome.nodes_expanded();
        self.small_boards += u64::from(board.shape().cells() <= lookup::MAX_CELLS);
        if outcome.status() == Status::Unsolvable && self.are_all_unsolvable() {
            self.try_other_goals(board, has_own_goal);
        }
    }

    #[cold]
    pub fn add_cost(&mut self, outcome: &Outcome) {
        self.cost.extend(outcome.path_cost());
    }

    #[cold]
    fn try_other_goals(&mut self, board: &Board, has_own_goal: bool) {
        /// After so many boards, chance has had its say.
        const SAMPLED: u64 = 1000;
        if self.count(Status::Unsolvable) <= SAMPLED {
            for ((_, goal), fails) in Goal::NAMED.iter().zip(&mut self.goal_fails) {
                *fails = *fails || has_own_goal || !board.is_solvable(goal);
            }
        }
    }

    pub fn sum<'a>(tallies: impl Iterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for tally in tallies {
            add_each(&mut sum.statuses, &tally.statuses);
            sum.invalid += tally.invalid;
            sum.moves += tally.moves;
            sum.cost.merge(tally.cost);
            sum.expanded += tally.expanded;
            sum.small_boards += tally.small_boards;
            sum.first_trouble.merge(&tally.first_trouble);
            for (any, fails) in sum.goal_fails.iter_mut().zip(tally.goal_fails) {
                *any |= fails;
            }
        }
        sum
    }

    pub fn count(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    pub fn mean_length(&self) -> Option<f64> {
        let paths = self.count(Status::Optimal) + self.count(Status::Solved);
        (paths > 0).then(|| self.moves as f64 / paths as f64)
    }

    pub fn mean_cost(&self) -> Option<f64> {
        self.cost.get()
    }

    /// If every board was unsolvable, the names of the goals that they could all reach. Half of all
    /// boards can reach any goal, so a few are no evidence.
    pub fn goals_probably_meant(&self) -> Vec<&'static str> {
        const FEWEST: u64 = 6;
        if !self.are_all_unsolvable() || self.count(Status::Unsolvable) < FEWEST {
            return Vec::new();
        }
        let goals = Goal::NAMED.iter().zip(self.goal_fails);
        goals
            .filter_map(|((name, _), fails)| (!fails).then_some(*name))
            .collect()
    }

    pub fn are_all_unsolvable(&self) -> bool {
        self.statuses.iter().sum::<u64>() == self.count(Status::Unsolvable)
    }
}

#[derive(Default)]
pub struct GradeTally {
    verdicts: [u64; Verdict::ALL.len()],
    /// The cost beyond the cheapest, over the answers that pass.
    pub excess: Mean,
    /// The replies in which no answer was found.
    pub not_found: u64,
    /// The cells of the known distances that hold something else.
    pub unusable_known: u64,
    /// How many failed answers would pass in each notation.
    passes_in: [u64; Notation::ALL.len()],
    /// The legal paths that end elsewhere than at the goal, and where the first of them does.
    astray: u64,
    end: Option<Goal>,
    /// Whether some path speaks against that as the goal of all.
    has_other_ends: bool,
    pub first_trouble: FirstTrouble,
}

impl GradeTally {
    pub fn add(&mut self, grade: &Grade, has_own_goal: bool) {
        self.has_other_ends |= grade.verdict.passes() && grade.path_cost.is_some();
        if let Some(end) = grade.ends_at.as_ref().filter(|_| !self.has_other_ends) {
            self.astray += 1;
            self.has_other_ends = has_own_goal;
            self.add_end(Goal::of(end));
        }
        self.verdicts[grade.verdict as usize] += 1;
        self.excess.extend(grade.excess());
        if let Some(notation) = grade.passes_in {
            self.passes_in[notation as usize] += 1;
        }
    }

    fn add_end(&mut self, end: Goal) {
        self.has_other_ends |= *self.end.get_or_insert_with(|| end.clone()) != end;
    }

    pub fn sum<'a>(tallies: impl Iterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for tally in tallies {
            sum.astray += tally.astray;
            sum.has_other_ends |= tally.has_other_ends;
            tally.end.iter().for_each(|end| sum.add_end(end.clone()));
            add_each(&mut sum.verdicts, &tally.verdicts);
            add_each(&mut sum.passes_in, &tally.passes_in);
            sum.excess.merge(tally.excess);
            sum.not_found += tally.not_found;
            sum.unusable_known += tally.unusable_known;
            sum.first_trouble.merge(&tally.first_trouble);
        }
        sum
    }

    pub fn count(&self, verdict: Verdict) -> u64 {
        self.verdicts[verdict as usize]
    }

    pub fn are_mostly_unreadable(&self) -> bool {
        let has_no_other_cause = self.notation_probably_meant().is_none();
        has_no_other_cause && 2 * self.count(Verdict::Invalid) > self.verdicts.iter().sum()
    }

    /// The board on which all legal paths end, if there are several or it is a goal with a name.
    pub fn goal_probably_meant(&self) -> Option<&Goal> {
        let is_no_chance = |end: &&Goal| self.astray > 1 || end.name().is_some();
        (self.end.as_ref().filter(is_no_chance)).filter(|_| !self.has_other_ends)
    }

    /// The notation in which most failed answers would pass, and how many.
    pub fn notation_probably_meant(&self) -> Option<(Notation, u64)> {
        let passes = Notation::ALL.map(|notation| (notation, self.passes_in[notation as usize]));
        let best = passes.into_iter().rev().max_by_key(|(_, count)| *count);
        best.filter(|(_, count)| *count > 0)
    }
}
