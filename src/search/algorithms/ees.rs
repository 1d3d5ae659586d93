//! Explicit estimation search (Thayer and Ruml, 2011): of the boards that look cheap enough, the one
//! that looks nearest to the goal. The path costs at most w times the cheapest.
//!
//! The heuristic must never overestimate, and only it is trusted for the bound. The guesses that
//! guide the search correct it by its mean error for each step of the path so far (Thayer, Dionne
//! and Ruml, 2011).

use std::{
    collections::BTreeSet,
    ops::Bound::{Excluded, Included},
};

use crate::{
    heuristic::{Manhattan, evaluate},
    search::{
        Buffers, Spec, Stop, Takes, Task, Weight,
        space::{Graph, Id, Queue, TieBreak},
    },
};

pub(in crate::search) const SPEC: Spec = Spec {
    name: "ees",
    takes: &[
        Takes::Heuristic,
        Takes::Weight,
        Takes::Optimal,
        Takes::Cost,
        Takes::Trace,
    ],
    search,
};

fn search(task: &mut Task<'_>, _: &mut Buffers) -> Result<(), Stop> {
    let weight = task.parameters.weight;
    let estimator = task.evaluator()?.as_dyn();
    let mut graph = Graph::new(task, estimator, task.tiles);
    task.begin_graph_search(graph[Graph::ROOT].h);
    // The paper's d. Where tiles have prices, h says little about the number of moves.
    let has_prices = task.tables.metric.cost.has_prices();
    let manhattan = has_prices.then(|| Manhattan::new(&task.tables.puzzle));
    let edges_left = |graph: &Graph<'_>, id: Id| match &manhattan {
        Some(manhattan) => evaluate(manhattan, graph.tiles(id)),
        None => graph[id].h,
    };
    let root_d = edges_left(&graph, Graph::ROOT);
    let mut by_f = Queue::new(TieBreak::Deep);
    let mut guesses = Guesses::default();
    let mut children = vec![Graph::ROOT];
    loop {
        for child in children {
            by_f.push(&graph, child, graph[child].f());
            let d = edges_left(&graph, child);
            guesses.insert(child, Guess::new(&graph, child, d.into(), root_d.into()));
        }
        let (best_f, least_f) = by_f.first(&graph).expect("a solvable board has a path");
        task.meter.prove_ticks(least_f);
        task.note_waiting(graph.waiting());

        let (nearest, cheapest) = guesses.best(weight);
        // A guess is never below f, so a goal that passes this test is within the weight.
        let is_safe = |&id: &Id| guesses.of(id).cost <= weight.inflate_ticks(least_f);
        let chosen = [nearest, cheapest]
            .into_iter()
            .find(is_safe)
            .unwrap_or(best_f);
        if graph.is_goal(chosen) {
            *task.moves = graph.path(chosen);
            return Ok(());
        }
        guesses.remove(chosen);
        children = graph.expand(chosen, weight.priority(guesses.of(chosen).cost, 0), task)?;
    }
}

/// The paper's f-hat, and its d-hat in sixteenths of an edge.
#[derive(Clone, Copy, Default)]
struct Guess {
    cost: u64,
    distance: u64,
}

impl Guess {
    fn new(graph: &Graph<'_>, id: Id, d: f64, root_d: f64) -> Self {
        /// At an error of 1 for each step, the goal would never come nearer.
        const MOST_ERROR: f64 = 0.95;
        let node = &graph[id];
        let depth = f64::from(node.depth);
        // Summed along a path, the errors of single steps leave only those of its ends.
        let d_error = (depth + d - root_d) / depth.max(1.0);
        let h_error = node.f().saturating_sub(graph[Graph::ROOT].f()) as f64 / depth.max(1.0);
        let distance = d / (1.0 - d_error.clamp(0.0, MOST_ERROR));
        Self {
            cost: node.f() + (distance * h_error) as u64,
            distance: (16.0 * distance) as u64,
        }
    }
}

/// The open boards by their guesses.
#[derive(Default)]
struct Guesses {
    by_id: Vec<Guess>,
    by_cost: BTreeSet<(u64, Id)>,
    /// Those whose guessed cost is within `focal_bound`, nearest first.
    focal: BTreeSet<(u64, u64, Id)>,
    focal_bound: u64,
}

impl Guesses {
    fn of(&self, id: Id) -> Guess {
        self.by_id[id as usize]
    }

    fn insert(&mut self, id: Id, guess: Guess) {
        self.by_id
            .resize(self.by_id.len().max(id as usize + 1), Guess::default());
        self.remove(id);
        self.by_id[id as usize] = guess;
        self.by_cost.insert((guess.cost, id));
        if guess.cost <= self.focal_bound {
            self.focal.insert((guess.distance, guess.cost, id));
        }
    }

    fn remove(&mut self, id: Id) {
        let Guess { cost, distance } = self.of(id);
        self.by_cost.remove(&(cost, id));
        self.focal.remove(&(distance, cost, id));
    }

    /// The board that looks nearest among those within `weight` of the cheapest, and that cheapest.
    fn best(&mut self, weight: Weight) -> (Id, Id) {
        let &(least_cost, cheapest) = self.by_cost.first().expect("a board is open");
        let bound = weight.inflate_ticks(least_cost);
        if bound > self.focal_bound {
            let newly_within = (
                Excluded((self.focal_bound, Id::MAX)),
                Included((bound, Id::MAX)),
            );
            for &(cost, id) in self.by_cost.range(newly_within) {
                self.focal.insert((self.of(id).distance, cost, id));
            }
        }
        self.focal_bound = bound;
        // When the bound falls, boards leave only as they come up.
        loop {
            let &(_, cost, nearest) = self.focal.first().expect("the cheapest is within");
            if cost <= bound {
                return (nearest, cheapest);
            }
            self.focal.pop_first();
        }
    }
}
