//! Chooses the end to search from, and the partitions to search with, by sampling.
//!
//! At each end it begins with the partition that values the start most. Then it samples the tree
//! that the partitions so far leave, and adds those that prune most of the sample:
//!
//! ```text
//! partitions         1       2       4
//! from the start   9.1e9   3.0e9   1.4e9
//! from the goal    2.2e9   6.5e8   2.9e8     this tree is searched
//! ```
//!
//! Six partitions leave a fifth fewer nodes than four, but each node takes a third longer.

use rustc_hash::FxHashMap;

use super::{
    Kernel,
    kernel::MOST_VIEWS,
    sample::{Sample, Sampled},
    tree::{End, Tree, load},
};
use crate::{
    board::cell_of,
    heuristic::{Group, Pdb},
    search::{Stop, Task, checkpoint::Choice},
    system::cpu::Simd,
    tables::{Partition, Pattern, Pool, TableSet},
};

/// How many partitions are added after each sample.
const STEPS: [usize; 3] = [1, 1, MOST_VIEWS - 2];

/// A tree, and the expansions that are predicted for it.
pub(super) struct Chosen {
    pub choice: Choice,
    pub tree: Tree,
    pub nodes: f64,
}

pub(super) struct Chooser<'a> {
    pub pool: &'a Pool,
    /// Only partitions of these tables are considered.
    pub tables: TableSet,
    pub like: &'a Kernel,
    pub simd: Simd,
    pub bound: u32,
    /// The boards to a stratum of each sample, and the number of them that judge a partition.
    pub effort: usize,
}

/// The partitions of one end, and those of them that have been taken.
struct Greedy {
    end: End,
    groups: Vec<Group>,
    /// Each one's number in the pool, and its places in `groups`.
    candidates: Vec<(usize, Vec<usize>)>,
    taken: Vec<usize>,
}

impl Choice {
    /// `None` if these are no partitions of the pool, or there is no room for their tables.
    pub(super) fn tree(
        &self,
        task: &mut Task<'_>,
        pool: &Pool,
        like: &Kernel,
    ) -> Result<Option<Tree>, Stop> {
        let end = End::of(task, self.is_backwards);
        let partition = |&at: &usize| Some(pool.candidates(end.home).get(at)?.partition.clone());
        let partitions: Option<Vec<Partition>> = self.partitions.iter().map(partition).collect();
        let Some(partitions) = partitions.filter(|it| !it.is_empty()) else {
            return Ok(None);
        };
        let pdb = load(task, |store| Pdb::new(&partitions, store))?;
        let kernel = pdb.and_then(|pdb| like.with(pdb));
        Ok(kernel.map(|kernel| Tree::new(end, kernel)))
    }
}

impl Chooser<'_> {
    /// `None` if the tables complete no partition.
    pub fn choose(&self, task: &mut Task<'_>) -> Result<Option<Chosen>, Stop> {
        let forwards = self.best_from(End::of(task, false), task)?;
        let backwards = self.best_from(End::of(task, true), task)?;
        let both = forwards.into_iter().chain(backwards);
        Ok(both.min_by(|a, b| a.nodes.total_cmp(&b.nodes)))
    }

    fn best_from(&self, end: End, task: &mut Task<'_>) -> Result<Option<Chosen>, Stop> {
        let mut greedy = self.begin(task, end)?;
        let mut boards = vec![Sampled {
            tiles: greedy.end.tiles.clone(),
            moves_left: self.bound,
            weight: 1.0,
        }];
        let mut chosen = None;
        for count in STEPS {
            let values: Vec<Vec<u32>> = boards.iter().map(|it| greedy.values(it)).collect();
            for _ in 0..count.min(greedy.candidates.len()) {
                greedy.take_the_best(&mut boards, &values);
            }
            let choice = Choice {
                is_backwards: greedy.end.is_backwards,
                partitions: greedy.taken.clone(),
            };
            let Some(tree) = choice.tree(task, self.pool, self.like)? else {
                break;
            };
            let sample = Sample::of(&tree, self.bound, self.effort, self.simd, &mut task.meter)?;
            boards = sample.few(self.effort);
            let nodes = sample.nodes;
            chosen = Some(Chosen {
                choice,
                tree,
                nodes,
            });
        }
        Ok(chosen)
    }

    fn begin(&self, task: &mut Task<'_>, end: End) -> Result<Greedy, Stop> {
        let (mut patterns, mut places) = (Vec::<Pattern>::new(), FxHashMap::default());
        let mut candidates = Vec::new();
        for (number, candidate) in self.pool.candidates(end.home).iter().enumerate() {
            if candidate.tables & !self.tables == 0 {
                let place = |&pattern: &Pattern| {
                    *places.entry(pattern).or_insert_with(|| {
                        patterns.push(pattern);
                        patterns.len() - 1
                    })
                };
                candidates.push((number, candidate.partition.iter().map(place).collect()));
            }
        }
        let groups = load(task, |store| Group::all(&patterns, store))?;
        Ok(Greedy {
            end,
            candidates: groups.as_ref().map_or(Vec::new(), |_| candidates),
            groups: groups.unwrap_or_default(),
            taken: Vec::new(),
        })
    }
}

impl Greedy {
    /// The board's value in each group's table.
    fn values(&self, board: &Sampled) -> Vec<u32> {
        let blank = cell_of(&board.tiles, self.end.home);
        let value = |group: &Group| group.locate(&board.tiles, blank).value();
        self.groups.iter().map(value).map(u32::from).collect()
    }

    /// Takes the partition that leaves least of the boards' weight, and of several the one with the
    /// greatest values. The boards that it prunes lose their weight.
    fn take_the_best(&mut self, boards: &mut [Sampled], values: &[Vec<u32>]) {
        let h = |groups: &[usize], values: &[u32]| groups.iter().map(|&it| values[it]).sum::<u32>();
        let score = |groups: &[usize]| {
            let (mut left, mut total) = (0.0, 0);
            for (board, values) in boards.iter().zip(values) {
                let h = h(groups, values);
                left += board.weight * f64::from(h <= board.moves_left);
                total += h;
            }
            (f64::to_bits(left), u32::MAX - total)
        };
        let places = 0..self.candidates.len();
        let best = places.min_by_key(|&place| score(&self.candidates[place].1));
        let (number, groups) = self.candidates.remove(best.unwrap_or(0));
        self.taken.push(number);
        for (board, values) in boards.iter_mut().zip(values) {
            board.weight *= f64::from(h(&groups, values) <= board.moves_left);
        }
    }
}
