//! Which methods a comparison runs.

use anyhow::{Result, ensure};

use super::Compare;
use crate::{
    analysis::Series,
    board::Shape,
    heuristic::Heuristic,
    solver::{Algorithm, SolverBuilder, Takes},
};

/// Methods that differ in an instructive way, and all end in reasonable time on a random board.
fn useful_set(shape: Shape) -> (&'static [Algorithm], &'static str) {
    match shape.cells() {
        ..=9 => (
            &[Algorithm::AStar],
            "misplaced,manhattan,linear-conflict,walking-distance,pdb",
        ),
        10..=12 if shape.rows().max(shape.cols()) < 6 => {
            (&[Algorithm::IdaStar], "manhattan,linear-conflict,pdb")
        }
        16 if shape.rows() == 4 => (&[Algorithm::FastIdaStar], "pdb-5-5-5,pdb-6-6-3,pdb-7-8"),
        10..=16 => (
            &[
                Algorithm::FastIdaStar,
                Algorithm::Beam,
                Algorithm::Construct,
            ],
            "pdb",
        ),
        _ => (&[Algorithm::Beam, Algorithm::Construct], "pdb"),
    }
}

impl Compare {
    /// Every pairing that makes sense, in the order given. `shape` is the first board's.
    pub(super) fn methods(&self, shape: Option<Shape>) -> Result<Vec<(SolverBuilder, Series)>> {
        let shape = shape.unwrap_or(Shape::EIGHT_PUZZLE);
        let (algorithms, heuristics) = match (&self.algorithms[..], self.heuristics.concat()) {
            ([], given) if given.is_empty() => (
                useful_set(shape).0,
                Heuristic::parse_list(useful_set(shape).1)?,
            ),
            ([], given) if shape.cells() <= 9 => (&[Algorithm::AStar][..], given),
            ([], given) => (&[Algorithm::IdaStar][..], given),
            (algorithms, given) if given.is_empty() => {
                (algorithms, vec![Heuristic::default_for(shape.cells())])
            }
            (algorithms, given) => {
                ensure!(
                    algorithms.iter().any(|one| one.takes(Takes::Heuristic)),
                    "none of these algorithms takes a heuristic"
                );
                (algorithms, given)
            }
        };
        let tuning = &self.tuning;
        ensure!(
            tuning.weight.is_none_or(|weight| weight == 1.0)
                || algorithms.iter().any(|one| one.takes(Takes::Weight)),
            "only {} take a weight",
            Algorithm::taking(Takes::Weight)
        );
        let mut methods = Vec::new();
        for &algorithm in algorithms {
            let own = if algorithm.takes(Takes::Heuristic) {
                heuristics.iter().cloned().map(Some).collect()
            } else {
                vec![None]
            };
            methods.extend(own.into_iter().map(|heuristic| {
                let series = Series::new(
                    algorithm.to_string(),
                    heuristic
                        .as_ref()
                        .map(Heuristic::to_string)
                        .unwrap_or_default(),
                );
                let weight = tuning.weight.filter(|_| algorithm.takes(Takes::Weight));
                let width = tuning
                    .beam_width
                    .filter(|_| algorithm.takes(Takes::BeamWidth));
                let builder = self
                    .limits
                    .builder()
                    .algorithm(algorithm)
                    .maybe(SolverBuilder::heuristic, heuristic)
                    .maybe(SolverBuilder::weight, weight)
                    .maybe(SolverBuilder::beam_width, width)
                    .maybe(SolverBuilder::move_order, tuning.move_order);
                (builder, series)
            }));
        }
        Ok(methods)
    }
}
