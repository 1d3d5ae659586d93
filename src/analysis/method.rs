//! What a line of a comparison stands for, by every option that shaped it.

use std::fmt;

use crate::{
    board::Cost,
    solver::{Algorithm, GUIDES, Solver, Takes, TieBreak},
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
    /// The rule that it really followed, named or not.
    pub tie_break: Option<String>,
    pub no_reopen: bool,
    /// Which of the beam's own [`GUIDES`] its boards have had.
    pub guides: [bool; GUIDES.len()],
    /// What the user has renamed it to.
    pub name: Option<String>,
    /// The other options that differ from their defaults, as names and values of flags.
    pub others: Vec<(String, String)>,
}

impl Method {
    pub fn of(solver: &Solver) -> Self {
        let settings = solver.settings();
        let settings = settings.iter().map(|(name, value)| (*name, &**value));
        let method = Self::from_settings(settings.filter(|(name, _)| *name != "goal"));
        let mut method = method.expect("a solver's settings can be read");
        method.tie_break = method.tie_break.take().or(method.usual_tie_break());
        method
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
        let mut method = Self::from_settings(settings.collect::<Option<Vec<_>>>()?)?;
        method.tie_break = method.tie_break.take().or(method.earlier_tie_break());
        (method.algorithm.is_some() || method.heuristic.is_some()).then_some(method)
    }

    fn usual_tie_break(&self) -> Option<String> {
        Some(self.known_algorithm()?.usual_tie_break()?.to_string())
    }

    /// The default of the releases whose rows named no tie-break.
    pub fn earlier_tie_break(&self) -> Option<String> {
        let is_astar = self.known_algorithm() == Some(Algorithm::AStar);
        let has_a_function = self.others.iter().any(|(name, _)| name == "batch");
        if !is_astar || !self.counts_moves() || has_a_function {
            return self.usual_tie_break();
        }
        Some(match self.weight.is_none_or(|weight| weight == 1.0) {
            true => TieBreak::Lifo.to_string(),
            false => "deep-oldest".into(),
        })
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
                "tie-break" => this.tie_break = Some(value.into()),
                "no-reopen" => this.no_reopen = true,
                _ => this.others.push((name.into(), value.into())),
            }
        }
        if this.takes(Takes::Weight) {
            this.weight.get_or_insert(1.0);
        }
        Some(this)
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

    /// Whether it only prices its paths, and looks for short ones whatever the cost.
    pub fn ignores_its_cost(&self) -> bool {
        let counts_only_moves = match self.known_algorithm() {
            Some(Algorithm::Beam) => self.heuristic.is_none(),
            other => other == Some(Algorithm::Construct),
        };
        counts_only_moves && !self.counts_moves()
    }

    /// Its heuristic, or else the beam's own guides.
    pub fn guide(&self) -> Option<String> {
        let guides = GUIDES.into_iter().zip(self.guides);
        let used = Vec::from_iter(guides.filter_map(|(name, is_used)| is_used.then_some(name)));
        let own = (!used.is_empty()).then(|| used.join(" or "));
        self.heuristic.clone().or(own)
    }

    /// The options that tell it from other methods, but for a weight or a width: `astar`,
    /// `manhattan`, `ties deep`. A renamed method has only its name.
    pub fn family(&self) -> Vec<String> {
        if let Some(name) = &self.name {
            return vec![name.clone()];
        }
        let cost = |cost| match self.ignores_its_cost() {
            true => "ignores the cost".into(),
            false => format!("cost {cost}"),
        };
        let parts = [
            self.algorithm.clone(),
            self.guide(),
            self.tie_break.as_ref().map(|rule| format!("ties {rule}")),
            self.no_reopen.then(|| "no reopening".into()),
            self.named_cost().map(cost),
        ];
        parts.into_iter().flatten().collect()
    }

    /// Whether it should have an estimate for every board.
    pub fn is_scored(&self) -> bool {
        self.heuristic.is_some()
    }

    fn known_algorithm(&self) -> Option<Algorithm> {
        Algorithm::all().find(|known| self.algorithm.as_deref() == Some(known.name()))
    }

    pub fn takes(&self, option: Takes) -> bool {
        self.known_algorithm()
            .is_some_and(|algorithm| algorithm.takes(option))
    }
}

/// As a saved row has it: `algorithm=astar; heuristic=manhattan; weight=2`.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weight = self.weight.filter(|&weight| weight != 1.0);
        let own = [
            ("algorithm", self.algorithm.clone()),
            ("heuristic", self.heuristic.clone()),
            ("weight", weight.map(|weight| weight.to_string())),
            ("beam-width", self.beam_width.map(|width| width.to_string())),
            ("cost", self.named_cost()),
            ("tie-break", self.tie_break.clone()),
            ("no-reopen", self.no_reopen.then(String::new)),
        ];
        let own = own
            .into_iter()
            .filter_map(|(name, value)| Some(format!("{name}={}", value?)));
        let others = self
            .others
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        f.write_str(&Vec::from_iter(own.chain(others)).join("; "))
    }
}
