//! One beam, layer by layer.

use std::sync::Arc;

use super::{
    BeamResult, MAX_CELLS, expected_depth,
    learned::Sums,
    scorer::{Scorer, Scores},
    trail::Trail,
};
use crate::{
    board::{Move, Puzzle, Tile},
    search::{Meter, Stop},
    system::{Budget, Lease, Words, cpu},
};

#[derive(Clone, Copy)]
struct Candidate {
    hash: u64,
    /// The scorer's terms that add up move by move, and those with its network's outlook.
    terms: i32,
    score: i32,
    /// The parent's index, above the move from it.
    link: u32,
    blank: u32,
}

impl Candidate {
    fn blank(&self) -> usize {
        self.blank as usize
    }

    fn parent(&self) -> usize {
        self.link as usize >> 2
    }

    fn step(&self) -> Move {
        Move::from_bits(self.link.into())
    }
}

/// `T` holds a tile, and `N` is as for the [`Scorer`].
struct Beam<'a, T, const N: usize> {
    puzzle: &'a Puzzle,
    scorer: Scorer<N>,
    width: usize,
    /// A board's hash is the sum over its tiles of the tile's key times its cell's.
    keys: Box<[[u64; 2]; N]>,
    layer: Vec<Candidate>,
    children: Vec<Candidate>,
    /// The tiles of each board of the layer, and room for the next layer's. `N` more pad the end.
    tiles: [Vec<T>; 2],
    /// The same for the scorer's network, if it has one.
    sums: [Vec<Sums>; 2],
    /// Fingerprints of recent boards. Forgetting one costs only a little width.
    seen: Words,
    trail: Trail,
    memory: Lease,
}

pub(super) struct Effort<'a> {
    pub scores: &'a dyn Scores,
    /// It is cut down to what the budget allows.
    pub width: usize,
    /// A longer path would be of no use.
    pub most_moves: usize,
}

const NO_ROOM: BeamResult = BeamResult {
    moves: Vec::new(),
    is_goal: Err(Stop::Memory),
};

pub(super) fn search(
    puzzle: &Puzzle,
    tiles: &[Tile],
    effort: &Effort<'_>,
    meter: &mut Meter<'_>,
    budget: &Arc<Budget>,
) -> BeamResult {
    if puzzle.cells() <= 256 {
        return watched(puzzle, tiles, effort, meter, budget, |_| {});
    }
    Beam::<Tile, MAX_CELLS>::new(puzzle, tiles.to_vec(), effort, budget)
        .map_or(NO_ROOM, |beam| beam.run(effort.most_moves, meter, |_| {}))
}

/// The same on up to 256 cells. `watch` sees the tiles of each new layer.
pub(super) fn watched(
    puzzle: &Puzzle,
    tiles: &[Tile],
    effort: &Effort<'_>,
    meter: &mut Meter<'_>,
    budget: &Arc<Budget>,
    watch: impl FnMut(&[u8]),
) -> BeamResult {
    let tiles = tiles.iter().map(|&tile| tile as u8).collect();
    Beam::<u8, 256>::new(puzzle, tiles, effort, budget)
        .map_or(NO_ROOM, |beam| beam.run(effort.most_moves, meter, watch))
}

impl<'a, T: Copy + Default + Into<usize>, const N: usize> Beam<'a, T, N> {
    const MAX_WIDTH: usize = 1 << 28;

    fn new(
        puzzle: &'a Puzzle,
        mut tiles: Vec<T>,
        effort: &Effort<'_>,
        budget: &Arc<Budget>,
    ) -> Option<Self> {
        let scorer = Scorer::new(puzzle, effort.scores);
        let mut memory = budget.lease();
        let depth = 2 * expected_depth(puzzle.shape);
        let mut widths = std::iter::successors(Some(effort.width.min(Self::MAX_WIDTH)), |width| {
            Some(width * 3 / 4).filter(|width| *width > 0)
        });
        let width = widths.find(|&width| {
            memory.resize(Self::bytes(puzzle, &scorer, width) + (depth * (width / 2 + 16)) as u64)
        })?;
        let key = |index: usize| xxhash_rust::xxh3::xxh3_64(&(index as u64).to_le_bytes());
        let blank = tiles
            .iter()
            .position(|&tile| tile.into() == usize::from(puzzle.home))?;
        let network = scorer.network.as_ref();
        let sums = network.map(|network| network.sums(tiles.iter().map(|&tile| tile.into())));
        let outlook = network.zip(sums).map(|(it, sums)| it.outlook(&sums, blank));
        tiles.resize(tiles.len() + N, T::default());
        Some(Self {
            puzzle,
            scorer,
            width,
            keys: Box::new(std::array::from_fn(|index| {
                [key(2 * index), key(2 * index + 1)]
            })),
            layer: vec![Candidate {
                hash: 0,
                terms: -outlook.unwrap_or(0),
                score: 0,
                link: 0,
                blank: blank as u32,
            }],
            children: Vec::new(),
            tiles: [tiles, Vec::new()],
            sums: [Vec::from_iter(sums), Vec::new()],
            seen: Words::zeroed(Self::fingerprints(width) / 2).ok()?,
            trail: Trail::default(),
            memory,
        })
    }

    fn fingerprints(width: usize) -> usize {
        (32 * width)
            .min(4 * width + (1 << 20))
            .max(1 << 15)
            .next_power_of_two()
    }

    /// All but the trail.
    fn bytes(puzzle: &Puzzle, scorer: &Scorer<N>, width: usize) -> u64 {
        let sums = scorer.network.as_ref().map_or(0, |_| size_of::<Sums>());
        let per_board = 2 * (puzzle.cells() * size_of::<T>() + sums + 3 * size_of::<Candidate>());
        ((width + width / 8) * per_board + 4 * Self::fingerprints(width) + scorer.bytes()) as u64
    }

    /// Scores and hashes are counted from the start's, so the goal is known by its hash.
    fn goal_hash(&self) -> u64 {
        let tiles = self.tiles[0][..self.puzzle.cells()]
            .iter()
            .map(|&tile| tile.into())
            .enumerate()
            .filter(|&(_, tile)| tile != usize::from(self.puzzle.home));
        tiles.fold(0, |hash, (cell, tile)| self.rehash(hash, tile, cell, tile))
    }

    #[inline(always)]
    fn rehash(&self, hash: u64, tile: usize, from: usize, to: usize) -> u64 {
        hash.wrapping_add(
            self.keys[tile % N][0]
                .wrapping_mul(self.keys[to % N][1].wrapping_sub(self.keys[from % N][1])),
        )
    }

    fn run(
        mut self,
        most_moves: usize,
        meter: &mut Meter<'_>,
        mut watch: impl FnMut(&[T]),
    ) -> BeamResult {
        let (goal_hash, patience) = (self.goal_hash(), 60 + 2 * self.puzzle.cells());
        // The lowest score so far, with its board's depth and index.
        let mut best = (0, 0, 0);
        let is_goal = loop {
            if let Some(moves) = self.path_to_goal(goal_hash) {
                return BeamResult {
                    moves,
                    is_goal: Ok(true),
                };
            }
            if self.layer.is_empty() || self.trail.depth() >= most_moves.min(best.1 + patience) {
                break Ok(false);
            }
            if let Err(stop) = self.advance(meter, goal_hash) {
                break Err(stop);
            }
            watch(&self.tiles[0][..self.layer.len() * self.puzzle.cells()]);
            for (index, entry) in self.layer.iter().enumerate() {
                if entry.score < best.0 {
                    best = (entry.score, self.trail.depth(), index);
                }
            }
        };
        BeamResult {
            moves: self.trail.path(best.1, best.2),
            is_goal,
        }
    }

    fn path_to_goal(&self, goal_hash: u64) -> Option<Vec<Move>> {
        let mut boards = self
            .layer
            .iter()
            .zip(self.tiles[0].chunks(self.puzzle.cells()));
        let is_goal = |tiles: &[T]| {
            tiles
                .iter()
                .enumerate()
                .all(|(cell, &tile)| tile.into() == cell)
        };
        let index = boards.position(|(entry, tiles)| entry.hash == goal_hash && is_goal(tiles))?;
        Some(self.trail.path(self.trail.depth(), index))
    }

    fn advance(&mut self, meter: &mut Meter<'_>, goal_hash: u64) -> Result<(), Stop> {
        if meter.expand_up_to(self.layer.len())? < self.layer.len() {
            return Err(Stop::Nodes);
        }
        if !self.memory.resize(
            self.memory
                .bytes()
                .max(Self::bytes(self.puzzle, &self.scorer, self.width) + self.trail.bytes()),
        ) {
            return Err(Stop::Memory);
        }
        cpu::accelerated(
            #[inline(always)]
            || {
                let lowest_by_blank = self.expand();
                meter.counts.generated += self.children.len() as u64;
                self.keep_the_best(&lowest_by_blank, goal_hash);
                self.drop_the_seen();
                self.make_boards();
            },
        );
        Ok(())
    }

    /// Scores every child without making its board. Returns the lowest score for each cell of the blank.
    #[inline(always)]
    fn expand(&mut self) -> Vec<i32> {
        let (cells, has_moved) = (self.puzzle.cells(), usize::from(self.trail.depth() > 0));
        let (mut lowest, mut children) = ([i32::MAX; N], std::mem::take(&mut self.children));
        children.clear();
        for (index, parent) in self.layer.iter().enumerate() {
            let (blank, tiles) = (
                parent.blank(),
                self.tiles[0][index * cells..]
                    .first_chunk()
                    .expect("the end is padded"),
            );
            for (step, from) in self
                .puzzle
                .exits_after(blank, parent.step() as usize + has_moved)
            {
                let tile = tiles[from % N].into();
                let terms = parent.terms + self.scorer.change(tiles, blank, step, from);
                let mut score = terms;
                if let Some(network) = &self.scorer.network {
                    let sums = network.after(&self.sums[0][index], tile, from, blank);
                    score += network.outlook(&sums, from);
                }
                lowest[from % N] = lowest[from % N].min(score);
                let hash = self.rehash(parent.hash, tile, from, blank);
                children.push(Candidate {
                    hash,
                    terms,
                    score,
                    link: (index as u32) << 2 | step as u32,
                    blank: from as u32,
                });
            }
        }
        self.children = children;
        lowest[..cells].to_vec()
    }

    /// On a large board the blank soon sorts its own neighbourhood, and leaving that looks like a
    /// loss. So a child competes mostly with those whose blank is in the same cell, which keeps
    /// some of the beam everywhere.
    #[inline(always)]
    fn keep_the_best(&mut self, lowest_by_blank: &[i32], goal_hash: u64) {
        const SAMPLED: usize = 1024;
        if self.children.len() <= self.width {
            return;
        }
        let percent_local = self.scorer.percent_local;
        let handicap = |(cell, &lowest): (usize, &i32)| {
            (i64::from(self.scorer.blank_bias[cell]) * (100 - percent_local)
                - i64::from(lowest) * percent_local)
                / 100
        };
        let handicaps: Vec<i64> = lowest_by_blank.iter().enumerate().map(handicap).collect();
        // The hash breaks ties.
        let rank = |child: &Candidate| {
            (i64::from(child.score) + handicaps[child.blank()]) << 16 | (child.hash >> 48) as i64
        };
        let mut sample: Vec<i64> = self
            .children
            .iter()
            .step_by((self.children.len() / SAMPLED) | 1)
            .map(rank)
            .collect();
        let place = (sample.len() * self.width).div_ceil(self.children.len()) - 1;
        let cut = *sample.select_nth_unstable(place).1;
        retain(&mut self.children, |_, child| {
            (rank(child) <= cut) | (child.hash == goal_hash)
        });
        self.children.truncate(self.width + self.width / 8 + 1);
    }

    #[inline(always)]
    fn drop_the_seen(&mut self) {
        const AHEAD: usize = 24;
        let seen: &mut [u32] = bytemuck::cast_slice_mut(&mut self.seen);
        let shift = u64::BITS - seen.len().ilog2();
        retain(&mut self.children, |later, child| {
            cpu::prefetch(
                seen,
                later.get(AHEAD).map_or(0, |later| later.hash >> shift) as usize,
            );
            let fingerprint = (child.hash >> 8) as u32 | 1;
            std::mem::replace(&mut seen[(child.hash >> shift) as usize], fingerprint) != fingerprint
        });
    }

    /// Makes the children that are left the layer.
    #[inline(always)]
    fn make_boards(&mut self) {
        let (cells, [parents, boards]) = (self.puzzle.cells(), &mut self.tiles);
        boards.resize(self.children.len() * cells + N, T::default());
        for (child, board) in self.children.iter().zip(boards.chunks_exact_mut(cells)) {
            let parent = &parents[child.parent() * cells..][..cells];
            let (from, to) = (child.blank(), self.layer[child.parent()].blank());
            board.copy_from_slice(parent);
            (board[from], board[to]) = (parent[to], parent[from]);
        }
        if let Some(network) = &self.scorer.network {
            let [parents_sums, sums] = &mut self.sums;
            sums.resize(self.children.len(), Sums::default());
            for (child, sums) in self.children.iter().zip(sums) {
                let (from, to) = (child.blank(), self.layer[child.parent()].blank());
                let tile = parents[child.parent() * cells + from].into();
                *sums = network.after(&parents_sums[child.parent()], tile, from, to);
            }
        }
        self.trail.push(
            self.layer.len(),
            self.children
                .iter()
                .map(|child| (child.parent(), child.step())),
        );
        self.tiles.swap(0, 1);
        self.sums.swap(0, 1);
        std::mem::swap(&mut self.layer, &mut self.children);
    }
}

/// `Vec::retain` with no branch to mispredict. `keep` also sees the entries from this one on.
#[inline(always)]
fn retain(entries: &mut Vec<Candidate>, mut keep: impl FnMut(&[Candidate], &Candidate) -> bool) {
    let mut kept = 0;
    for index in 0..entries.len() {
        let entry = entries[index];
        entries[kept] = entry;
        kept += usize::from(keep(&entries[index..], &entry));
    }
    entries.truncate(kept);
}
