//! A solver's options: their defaults, and their names in a run record.

use std::time::Duration;

use crate::{
    board::{Cost, Goal, Move},
    heuristic::BatchHeuristic,
    search::{Algorithm, Parameters},
};

/// The choices that shape an outcome. The builder's others only say what to run on.
#[derive(Clone, Debug)]
pub(super) struct Options {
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

impl Default for Options {
    fn default() -> Self {
        Self {
            goal: Goal::Last,
            algorithm: None,
            optimal: false,
            factor: 1.0,
            parameters: Parameters::default(),
            move_order: Move::ALL,
            max_nodes: None,
            timeout: None,
            improve: None,
            timed: true,
            searches: true,
            has_one_heuristic: false,
        }
    }
}

impl Options {
    /// The caller's function, if that guides every search.
    #[inline]
    pub fn batch_heuristic(&self) -> Option<&BatchHeuristic> {
        let (heuristic, _) = self.parameters.heuristic.as_ref()?.batched()?;
        Some(heuristic)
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
