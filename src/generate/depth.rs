//! Boards at an exact distance from the goal.
//!
//! Breadth-first search lists whole layers while they are small, and a draw from such a layer is
//! uniform. Beyond, a board climbs from the last whole layer. Every choice rests on true
//! distances alone, never on the path that a search returns, so a seed outlives any change of search.

use rustc_hash::FxHashSet;

use super::Generator;
use crate::{
    board::{Board, Move},
    error::Error,
    solver::{Solver, Workspace},
};

/// The most tiles in a layer that is followed by another. A seed's boards depend on it.
const MOST_LAYER_TILES: usize = 2_000_000;
/// The greatest distances, where they are known and a layer can be too large to list: sides, then moves.
const DIAMETERS: [([usize; 2], usize); 6] = [
    ([2, 6], 80),
    ([2, 7], 108),
    ([2, 8], 140),
    ([3, 4], 53),
    ([3, 5], 84),
    ([4, 4], 80),
];
/// How often a climb may fall back before it gives up.
const MOST_FALLS: u64 = 20_000;

pub(crate) struct AtDepth {
    depth: usize,
    layer: Vec<Board>,
    layer_depth: usize,
    solver: Solver,
    workspace: Workspace,
}

fn neighbours(board: &Board) -> impl Iterator<Item = Board> {
    Move::ALL
        .into_iter()
        .filter(|&step| board.shape().neighbour(board.blank(), step).is_some())
        .map(|step| {
            let mut next = board.clone();
            next.play(&[step]).expect("the move stays on the board");
            next
        })
}

impl AtDepth {
    /// `solver` must find shortest paths to `goal`.
    pub fn new(goal: Board, depth: usize, solver: Solver) -> Result<Self, Error> {
        let shape = goal.shape();
        let too_deep = |most| {
            Error::Options(format!(
                "no {shape} board is {depth} moves from the goal; the most is {most}"
            ))
        };
        let sides = [
            shape.rows().min(shape.cols()),
            shape.rows().max(shape.cols()),
        ];
        if let Some(&(_, most)) = DIAMETERS
            .iter()
            .find(|(known, most)| *known == sides && depth > *most)
        {
            return Err(too_deep(most));
        }
        let (mut before, mut layer, mut layer_depth) = (Vec::new(), vec![goal], 0);
        while layer_depth < depth && layer.len() * shape.cells() <= MOST_LAYER_TILES {
            // A neighbour lies in the layer before or the layer after, never in the same.
            let mut seen = FxHashSet::from_iter(before);
            let next: Vec<Board> = layer
                .iter()
                .flat_map(neighbours)
                .filter(|board| seen.insert(board.clone()))
                .collect();
            if next.is_empty() {
                return Err(too_deep(layer_depth));
            }
            (before, layer, layer_depth) = (layer, next, layer_depth + 1);
        }
        Ok(Self {
            depth,
            layer,
            layer_depth,
            solver,
            workspace: Workspace::new(),
        })
    }

    pub fn draw(&mut self, generator: &mut Generator) -> Result<Board, Error> {
        let mut board = self.layer[generator.below(self.layer.len() as u64) as usize].clone();
        let (mut distance, mut falls) = (self.layer_depth, 0);
        while distance < self.depth {
            if let Some(farther) = self.neighbour_at(&board, distance + 1, generator)? {
                (board, distance) = (farther, distance + 1);
                continue;
            }
            // Every move leads nearer. Go down some way, and climb another slope.
            falls += 1;
            if falls > MOST_FALLS {
                return Err(Error::Options(format!(
                    "boards {} moves from the goal are too rare to find",
                    self.depth
                )));
            }
            for _ in 0..=generator.below(distance.min(16) as u64) {
                board = self
                    .neighbour_at(&board, distance - 1, generator)?
                    .expect("a shortest path has a first move");
                distance -= 1;
            }
        }
        Ok(board)
    }

    /// A random one of the neighbours that are `distance` from the goal.
    fn neighbour_at(
        &mut self,
        board: &Board,
        distance: usize,
        generator: &mut Generator,
    ) -> Result<Option<Board>, Error> {
        let mut untried: Vec<Board> = neighbours(board).collect();
        while !untried.is_empty() {
            let next = untried.remove(generator.below(untried.len() as u64) as usize);
            let outcome = self.solver.solve(&next, &mut self.workspace)?;
            let moves = outcome
                .moves()
                .ok_or_else(|| Error::Options(outcome.reason().unwrap_or_default().into()))?;
            if moves.len() == distance {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }
}
