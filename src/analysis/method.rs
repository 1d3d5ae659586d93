//! What a line of a comparison stands for, by every option that shaped it.

use std::fmt;

use crate::{
    board::Cost,
    solver::{Algorithm, Solver, Takes, TieBreak},
};

/// A search with its options, or else a source of estimates, which has no algorithm.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Method {
    pub algorithm: Option<String>,
    pub heuristic: Option<String>,
    /// 1 if the algorithm takes a weight and was given none.
    pub weight: Option<f64>,
    pub beam_width: Option<usize>,
    pub cost: Cost,
    pub tie_break: Option<TieBreak>,
    /// The other options that differ from their defaults, as names and values of flags.
    pub others: Vec<(String, String)>,
}

impl Method {
    pub fn of(solver: &Solver) -> Self {
        let settings = solver.settings();
        let settings = settings.iter().map(|(name, value)| (*name, &**value));
        let method = Self::from_settings(settings.filter(|(name, _)| *name != "goal"));
        method.expect("a solver's settings can be read")
    }

    /// A heuristic that guides no search, or a column of the input.
    pub fn of_estimates(name: &str, cost: Cost) -> Self {
        Self {
            heuristic: Some(name.to_owned()),
            cost,
            ..Self::default()
        }
    }

    /// Reads what `Display` writes. `None` for other text.
    pub fn parse(text: &str) -> Option<Self> {
        let settings = text.split("; ").map(|setting| setting.split_once('='));
        let method = Self::from_settings(settings.collect::<Option<Vec<_>>>()?)?;
        (method.algorithm.is_some() || method.heuristic.is_some()).then_some(method)
    }

    fn from_settings<'a>(settings: impl IntoIterator<Item = (&'a str, &'a str)>) -> Option<Self> {
        let mut this = Self::default();
        for (name, value) in settings {
            match name {
                "algorithm" => this.algorithm = Some(value.into()),
                "heuristic" => this.heuristic = Some(value.into()),
                "weight" => this.weight = value.parse().ok(),
                "beam-width" => this.beam_width = value.parse().ok(),
                "cost" => this.cost = value.parse().ok()?,
                "tie-break" => this.tie_break = Some(value.parse().ok()?),
                _ => this.others.push((name.into(), value.into())),
            }
        }
        if this.takes(Takes::Weight) {
            this.weight.get_or_insert(1.0);
        }
        Some(this)
    }

    /// The names and values of its flags.
    pub fn settings(&self) -> Vec<(String, String)> {
        let weight = self.weight.filter(|&weight| weight != 1.0);
        let own = [
            ("algorithm", self.algorithm.clone()),
            ("heuristic", self.heuristic.clone()),
            ("weight", weight.map(|weight| weight.to_string())),
            ("beam-width", self.beam_width.map(|width| width.to_string())),
            ("cost", self.named_cost()),
            ("tie-break", self.tie_break.map(|rule| rule.to_string())),
        ];
        let given = |(name, value): (&str, Option<String>)| Some((name.to_owned(), value?));
        let own = own.into_iter().filter_map(given);
        own.chain(self.others.iter().cloned()).collect()
    }

    /// Whether every move costs 1.
    pub fn counts_moves(&self) -> bool {
        self.cost == Cost::Unit
    }

    /// The name of its cost, unless that is the default.
    pub fn named_cost(&self) -> Option<String> {
        (!self.counts_moves()).then(|| self.cost.to_string())
    }

    pub fn is_search(&self) -> bool {
        self.algorithm.is_some()
    }

    /// Whether it should have an estimate for every board.
    pub fn is_scored(&self) -> bool {
        self.heuristic.is_some() || self.takes(Takes::Heuristic)
    }

    pub fn takes(&self, option: Takes) -> bool {
        let mut algorithms = Algorithm::all();
        let named = algorithms.find(|known| self.algorithm.as_deref() == Some(known.name()));
        named.is_some_and(|algorithm| algorithm.takes(option))
    }
}

/// As a saved row has it: `algorithm=astar; heuristic=manhattan; weight=2`.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (name, value)) in self.settings().iter().enumerate() {
            let separator = if index > 0 { "; " } else { "" };
            write!(f, "{separator}{name}={value}")?;
        }
        Ok(())
    }
}
