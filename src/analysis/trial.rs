//! What a comparison needs to know of one board, whether it comes from a search or a saved row.

use std::sync::OnceLock;

use crate::{
    board::Cost,
    solver::{GUIDES, Outcome, Status},
};

/// One record of the input, under every method.
pub enum BoardResults {
    Invalid,
    Unsolvable,
    Solvable(Trials),
}

pub struct Trials {
    pub row: u64,
    /// What a cheapest path costs, if that is known. By default it is the shortest length.
    pub distance: Option<f64>,
    /// The values of the columns that the comparison is grouped by.
    pub group: Vec<String>,
    /// One for each series.
    pub each: Vec<Trial>,
}

/// What one method made of a solvable board.
#[derive(Clone, Copy, Default)]
pub struct Trial {
    pub path: Option<FoundPath>,
    pub time_ns: u64,
    pub estimate: Option<f64>,
    /// The place among [`GUIDES`] of the beam's own guide.
    pub guide: Option<u8>,
}

/// A path, and the nodes that it took.
#[derive(Clone, Copy)]
pub struct FoundPath {
    pub(super) length: u64,
    pub(super) cost: f64,
    is_proven: bool,
    pub(super) expanded: u64,
    pub(super) generated: u64,
    /// `None` for the goal itself.
    pub(super) branching: Option<f64>,
}

impl Trial {
    pub fn of(outcome: &Outcome, kind: Cost) -> Self {
        let is_proven = outcome.status() == Status::Optimal;
        let nodes = [outcome.nodes_expanded(), outcome.nodes_generated()];
        let found = |(moves, cost): (&[_], f64)| {
            FoundPath::new(moves.len() as u64, (cost, kind), is_proven, nodes)
        };
        Self {
            path: outcome.moves().zip(outcome.path_cost()).map(found),
            time_ns: outcome.elapsed().as_nanos() as u64,
            estimate: outcome.initial_estimate(),
            guide: Self::guide_named(outcome.heuristic()),
        }
    }

    pub fn guide_named(name: Option<&str>) -> Option<u8> {
        let place = GUIDES.iter().position(|&guide| Some(guide) == name)?;
        Some(place as u8)
    }

    pub fn of_estimate(estimate: Option<f64>) -> Self {
        Self {
            estimate,
            ..Self::default()
        }
    }

    pub fn proven_distance(&self) -> Option<f64> {
        let path = self.path.filter(|path| path.is_proven)?;
        Some(path.cost)
    }
}

impl FoundPath {
    pub fn new(
        length: u64,
        (cost, kind): (f64, Cost),
        is_proven: bool,
        [expanded, generated]: [u64; 2],
    ) -> Self {
        // Under `mtm` a level of the search's tree slides a whole line.
        let levels = match kind {
            Cost::MultiTile => cost as u64,
            _ => length,
        };
        let branching = || match generated > levels {
            true => branching_factor(generated, levels as usize),
            false => 1.0,
        };
        Self {
            length,
            cost,
            is_proven,
            expanded,
            generated,
            branching: (levels > 0).then(branching),
        }
    }
}

/// Working it out takes 100 ns, a twentieth of a quick 8-puzzle's search, so small cases are kept.
fn branching_factor(generated: u64, depth: usize) -> f64 {
    static KNOWN: [[OnceLock<f64>; 256]; 32] = [const { [const { OnceLock::new() }; 256] }; 32];
    let work_out = || effective_branching_factor(generated as f64, depth);
    match KNOWN.get(depth).and_then(|row| row.get(generated as usize)) {
        Some(known) => *known.get_or_init(work_out),
        None => work_out(),
    }
}

/// The b with b + b^2 + ... + b^depth = `generated` (Russell and Norvig), by Newton's method from above.
fn effective_branching_factor(generated: f64, depth: usize) -> f64 {
    let mut factor = generated.max(1.0).powf(1.0 / depth as f64);
    for _ in 0..100 {
        let power = factor.powi(depth as i32);
        let sum = factor * (power - 1.0) / (factor - 1.0);
        let slope = ((depth + 1) as f64 * power - 1.0 - sum) / (factor - 1.0);
        // Logarithms make the curve nearly straight.
        let step = (sum / generated).ln() * sum / slope;
        if factor - step <= 1.0 || step.is_nan() {
            return 1.0;
        }
        factor -= step;
        if step.abs() < 1e-4 {
            break;
        }
    }
    factor
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_branching_factor_solves_its_equation() {
        // The textbook's example: 52 nodes at depth 5.
        assert!((effective_branching_factor(52.0, 5) - 1.92).abs() < 0.005);
        for (generated, depth) in [
            (3.0, 1),
            (20.0, 20),
            (21.0, 20),
            (45.0, 20),
            (1e11, 66),
            (1e7, 300_000),
        ] {
            let factor = effective_branching_factor(generated, depth);
            let sum = |factor: f64| {
                (1..=depth)
                    .map(|power| factor.powi(power as i32))
                    .sum::<f64>()
            };
            assert!(
                sum(factor - 1e-3) < generated && generated < sum(factor + 1e-3),
                "{generated} at {depth}: {factor}"
            );
        }
    }
}
