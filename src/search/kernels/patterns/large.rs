//! The large iterations of one board. Each takes these steps:
//!
//! 1. Predict its size from a [`Sample`].
//! 2. Send a [`scout`] ahead, whose path may make the search needless.
//! 3. On 5x5, [`choose`](super::choose) the tree to search.
//! 4. Search its [`subtrees`], and meanwhile report the progress and save [`Checkpoint`]s.
//!
//! A checkpoint holds all that the first steps have decided, so a resumed search goes on at step 4.

use std::time::{Duration, Instant};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    Kernel,
    batched::BatchedSearch,
    choose::Chooser,
    sample::Sample,
    scout,
    subtrees::{self, Found},
    tree::{End, Tree},
};
use crate::{
    board::Move,
    search::{
        Stop, Task,
        checkpoint::{Checkpoint, FinishedSubtrees},
    },
    system::cpu::Simd,
    tables::{Pattern, Pool},
};

/// Counted in the iteration before.
const EXPANSIONS_PER_SUBTREE: u64 = 1_000;
const MOST_SUBTREES: u64 = 32_768;
/// After an iteration of this many expansions, a sample costs little beside the next.
const WORTH_PREDICTING: u64 = 500_000;
/// The first choice of a tree takes less time than half of this many, and saves more than half of all.
const WORTH_CHOOSING: u64 = 10_000_000;
/// A later one has a better sample and perhaps more tables, but gains less.
const WORTH_CHOOSING_AGAIN: u64 = 60_000_000;
/// Building a table of the pool takes as long as a quarter of this many.
const EARNS_A_TABLE: f64 = 1.2e8;
/// For the tables that are earned under a deadline.
const NODES_PER_SECOND: f64 = 1.5e7;
const SAVE_EVERY: Duration = Duration::from_secs(10);

pub(super) struct LargeIterations<'a, 't> {
    task: &'a mut Task<'t>,
    simd: Simd,
    /// The heuristic's own tables, from the start's end.
    default: Tree,
    chosen: Option<Tree>,
    /// Only for the default tables, and only if a kernel for those can read the pool's.
    pool: Option<&'a Pool>,
    state: Checkpoint,
    /// What tells this search from the others of its run.
    key: u64,
    /// When this began, and how long the board had waited for tables by then.
    began: (Instant, Duration),
}

impl<'a, 't> LargeIterations<'a, 't> {
    /// The first has this `bound`, and follows one of `previous` expansions.
    pub fn new(
        task: &'a mut Task<'t>,
        kernel: &Kernel,
        simd: Simd,
        (bound, previous): (u32, u64),
    ) -> Self {
        let is_default = task.has_default_tables() && kernel.common.finder.sizes() == [6];
        let (Task { puzzle, tiles, .. }, so_far) = (&*task, task.meter.counts.expanded);
        let method = format!(
            "{} {} {} {so_far}",
            puzzle.shape, puzzle.home, task.heuristic
        );
        Self {
            key: xxh3_64_with_seed(bytemuck::cast_slice(tiles), xxh3_64(method.as_bytes())),
            simd,
            default: Tree::new(End::of(task, false), kernel.clone()),
            chosen: None,
            pool: is_default
                .then(|| Pool::for_shape(task.puzzle.shape))
                .flatten(),
            state: Checkpoint {
                bound,
                previous,
                ..Checkpoint::default()
            },
            began: (Instant::now(), task.meter.waited()),
            task,
        }
    }

    pub fn run(mut self) -> Result<(), Stop> {
        let mut is_prepared = self.resume()?;
        loop {
            let bound = self.state.bound;
            if !std::mem::take(&mut is_prepared) {
                self.task.meter.begin_iteration();
                self.task.meter.prove(bound);
                if self.task.length_in_hand == Some(bound) {
                    return Ok(());
                }
                self.prepare()?;
                if self.state.shortest.len() == bound as usize {
                    let step = |&bits: &u8| Move::from_bits(bits.into());
                    *self.task.moves = self.state.shortest.iter().map(step).collect();
                    return Ok(());
                }
            }
            let before = self.task.meter.counts.expanded;
            let found = self.search()?;
            if let Some(path) = found {
                *self.task.moves = self.tree().end.forwards(path);
                return Ok(());
            }
            self.state.previous = self.task.meter.counts.expanded - before;
            self.state.finished = FinishedSubtrees::default();
            // Every table changes by exactly 1 with each move, so all costs have one parity.
            self.state.bound += 2;
        }
    }

    fn tree(&self) -> &Tree {
        self.chosen.as_ref().unwrap_or(&self.default)
    }

    /// Takes over the state that an earlier run saved, and returns whether there was one.
    fn resume(&mut self) -> Result<bool, Stop> {
        let checkpoints = self.task.parameters.checkpoints.get();
        let saved = checkpoints.and_then(|all| all.load(self.key));
        let Some(saved) = saved.filter(|saved| self.can_go_on_from(saved)) else {
            return Ok(false);
        };
        if let Some((choice, pool)) = saved.choice.as_ref().zip(self.pool) {
            self.chosen = choice.tree(self.task, pool, &self.default.kernel)?;
        }
        let meter = &mut self.task.meter;
        meter.prove(saved.bound);
        meter.resume_after(saved.time);
        meter.counts.iterations = saved.iterations;
        meter.iteration_starts.clone_from(&saved.iteration_starts);
        meter.counts.expanded = saved.counts[0].min(meter.max_nodes);
        meter.counts.generated = saved.counts[1];
        self.state = saved;
        Ok(true)
    }

    /// A record that has been edited must not crash the search, or give it a path that is none.
    fn can_go_on_from(&self, saved: &Checkpoint) -> bool {
        let (puzzle, mut tiles) = (self.task.puzzle, self.task.tiles.to_vec());
        let is_legal = saved.shortest.iter().all(|&bits| {
            let step = Move::from_bits(bits.into());
            let has_room = puzzle.room(puzzle.blank(&tiles), step) > 0;
            has_room.then(|| puzzle.play(&mut tiles, &[step])).is_some()
        });
        let mut bounds = (self.state.bound..=self.default.kernel.layout.most_moves).step_by(2);
        self.task.length_in_hand.is_none()
            && bounds.any(|bound| bound == saved.bound)
            && (saved.shortest.is_empty() || is_legal && puzzle.is_goal(&tiles))
    }

    /// Steps 1 to 3.
    fn prepare(&mut self) -> Result<(), Stop> {
        let Checkpoint {
            bound, previous, ..
        } = self.state;
        if self.state.shortest.len() == bound as usize {
            return Ok(());
        }
        if previous >= WORTH_PREDICTING || self.state.predicted > 0 {
            let tree = self.chosen.as_ref().unwrap_or(&self.default);
            let width = (previous / 10_000).clamp(100, 1_000) as usize;
            let sample = Sample::of(tree, bound, width, self.simd, &mut self.task.meter)?;
            self.state.predicted = sample.nodes as u64;
        }

        let known = &mut self.state.shortest;
        let path = scout::search(self.task, self.state.predicted)?;
        if let Some(path) = path.filter(|path| known.is_empty() || path.len() < known.len()) {
            *known = path.into_iter().map(|step| step as u8).collect();
        }

        let least = match self.state.tables {
            None => WORTH_CHOOSING,
            Some(_) => WORTH_CHOOSING_AGAIN,
        };
        match self.pool {
            Some(pool) if self.state.predicted >= least && known.len() != bound as usize => {
                self.choose(pool)
            }
            _ => Ok(()),
        }
    }

    /// Changes to a smaller tree, if one can be found.
    fn choose(&mut self, pool: &Pool) -> Result<(), Stop> {
        let nodes = self.state.predicted as f64;
        let (store, meter) = (self.task.store, &self.task.meter);
        let groups = self.default.kernel.pdb.groups.iter();
        let in_use: Vec<Pattern> = groups.map(|it| it.table.pattern.canonical()).collect();
        let affordable = pool.affordable(&in_use, store);
        let at_hand = || pool.tables_where(|it| in_use.contains(&it) || store.was_cached(it));
        let held = self.state.tables.unwrap_or_else(at_hand) & affordable;

        let time_left = (meter.deadline).map(|it| it.saturating_duration_since(Instant::now()));
        let in_time = time_left.map_or(nodes, |time| time.as_secs_f64() * NODES_PER_SECOND);
        let earned = nodes.min(in_time).min(meter.nodes_left() as f64) / EARNS_A_TABLE;
        let homes = [true, false].map(|is_backwards| End::of(self.task, is_backwards).home);
        let tables = pool.extend(held, &homes, affordable, earned as u32);
        self.state.tables = Some(tables);

        let chooser = Chooser {
            pool,
            tables,
            like: &self.default.kernel,
            simd: self.simd,
            bound: self.state.bound,
            effort: ((nodes.sqrt() / 50.0) as usize).clamp(80, 1_000),
        };
        if let Some(better) = chooser.choose(self.task)?.filter(|it| it.nodes < nodes) {
            self.chosen = Some(better.tree);
            self.state.choice = Some(better.choice);
            self.state.predicted = better.nodes as u64;
        }
        Ok(())
    }

    /// Step 4.
    fn search(&mut self) -> Found {
        let (key, task, state) = (self.key, &mut *self.task, &mut self.state);
        let tree = self.chosen.as_ref().unwrap_or(&self.default);
        let Some(root) = tree.root(state.bound) else {
            return Ok(None);
        };
        let (observer, checkpoints) = (&task.store.observer, task.parameters.checkpoints.get());
        let before = task.meter.clone();
        state.counts = [before.counts.expanded, before.counts.generated];
        state.iterations = before.counts.iterations;
        state.iteration_starts.clone_from(&before.iteration_starts);
        let (began, waited) = (self.began.0, before.waited() - self.began.1);
        let save = |state: &mut Checkpoint| {
            state.time = before.earlier + began.elapsed().saturating_sub(waited);
            checkpoints.inspect(|all| all.save(key, state));
        };

        let wanted =
            (state.previous.max(state.predicted / 8) / EXPANSIONS_PER_SUBTREE).min(MOST_SUBTREES);
        let shortest = Some(state.shortest.len() as u32).filter(|&length| length > 0);
        let shortest = shortest.into_iter().chain(task.length_in_hand).min();
        let earlier = state.finished;
        let (started, mut saved) = (Instant::now(), Instant::now());
        let mut watcher = |finished, expanded: u64| {
            state.finished = finished;
            before.report(before.counts.expanded + expanded);
            if let Some(own) = expanded
                .checked_sub(earlier.expanded)
                .filter(|&own| own > 0)
                && state.predicted > 0
            {
                // A tree that is larger than predicted is still not finished.
                let all = (state.predicted as f64).max(expanded as f64 / 0.99);
                let time = started.elapsed().mul_f64(all / own as f64);
                let shortest = shortest.map(|length| length as usize);
                observer.iterating(state.bound, shortest, expanded as f64 / all, time);
            }
            if saved.elapsed() >= SAVE_EVERY {
                save(state);
                saved = Instant::now();
            }
        };
        let found = subtrees::search(
            &mut BatchedSearch::new(&tree.kernel, self.simd),
            (root, wanted as usize),
            earlier,
            (&mut task.meter, &task.store.cores),
            &mut watcher,
        );
        let is_worth_saving = found == Ok(None) && started.elapsed() >= SAVE_EVERY / 10;
        if is_worth_saving || found == Err(Stop::Cancelled) {
            save(state);
        }
        found
    }
}
