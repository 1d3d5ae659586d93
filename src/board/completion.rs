//! Picks one of the boards that meet a goal, and so decides whether a board can reach any.
//!
//! A board reaches just those arrangements of its tiles that have its parity. If two tiles are of
//! one class, they can trade their cells in the goal, which changes the parity. So only a goal with
//! no such pair can be out of reach, and it has at most two boards.

use super::{ANY, Move, Puzzle, Target, Tile};

impl Target {
    /// Whether any path takes a board of classes to the goal.
    pub fn is_reachable(&self, classes: &[Tile]) -> bool {
        classes.iter().any(|&class| self.count(class) > 1) || self.complete(classes).is_some()
    }

    /// A plain puzzle and a solvable board of it, whose paths take `classes` to the goal. Each tile
    /// is given a cell near to it.
    pub fn complete(&self, classes: &[Tile]) -> Option<(Puzzle, Vec<Tile>)> {
        // A board is solved towards the blank's home, so that is best far from the cells that matter.
        let named = self
            .named_classes()
            .map(|class| usize::from(self.homes(class)[0]));
        let named = Vec::from_iter(named.take(256));
        let remoteness = |&cell: &usize| -> usize {
            named
                .iter()
                .map(|&other| self.shape.distance(cell, other))
                .sum()
        };
        let mut homes = Vec::from_iter(self.blank_cells());
        homes.sort_by_cached_key(|cell| std::cmp::Reverse(remoteness(cell)));
        homes.into_iter().find_map(|home| {
            let puzzle = Puzzle::new(self.shape, home as Tile, Move::ALL);
            let mut tiles = self.assign(classes, home);
            if !puzzle.is_solvable(&tiles) {
                let (first, second) = self.cheapest_swap(classes, &tiles)?;
                tiles.swap(first, second);
            }
            Some((puzzle, tiles))
        })
    }

    /// For each cell, the cell that its tile is to end in.
    fn assign(&self, classes: &[Tile], home: usize) -> Vec<Tile> {
        let cells = 0..classes.len();
        let (mut ends, mut is_taken) = (vec![ANY; cells.len()], vec![false; cells.len()]);
        (ends[super::cell_of(classes, 0)], is_taken[home]) = (home as Tile, true);
        let mut by_class = Vec::from_iter(cells.clone());
        by_class.sort_by_key(|&cell| classes[cell]);
        for own in by_class.chunk_by(|&a, &b| classes[a] == classes[b]).skip(1) {
            let homes = self.homes(classes[own[0]]).iter().map(|&home| home.into());
            self.pair_up(own, homes.collect(), &mut ends, &mut is_taken);
        }
        let others = Vec::from_iter(cells.clone().filter(|&cell| ends[cell] == ANY));
        let open = cells.filter(|&cell| !is_taken[cell]).collect();
        self.pair_up(&others, open, &mut ends, &mut is_taken);
        ends
    }

    /// Gives each of `homes` one of the tiles in the cells `own`. Both are in reading order.
    fn pair_up(
        &self,
        own: &[usize],
        mut homes: Vec<usize>,
        ends: &mut [Tile],
        is_taken: &mut [bool],
    ) {
        const ROUNDS: usize = 4;
        /// With how many others a tile tries a trade in each round. To try all would be quadratic.
        const MOST_PARTNERS: usize = 128;
        homes.iter().for_each(|&home| is_taken[home] = true);
        let (staying, mut moving): (Vec<usize>, _) = own
            .iter()
            .partition(|cell| homes.binary_search(cell).is_ok());
        staying.iter().for_each(|&cell| ends[cell] = cell as Tile);
        homes.retain(|home| staying.binary_search(home).is_err());
        // Two tiles trade homes while that evens out their trips. Those past the last home are spare.
        let cost =
            |cell: usize, place: usize| homes.get(place).map_or(0, |&home| self.trip(cell, home));
        let stride = moving.len() / MOST_PARTNERS + 1;
        for round in 0..ROUNDS {
            for a in 0..homes.len() {
                for b in (a + 1 + round % stride..moving.len()).step_by(stride) {
                    if cost(moving[b], a) + cost(moving[a], b)
                        < cost(moving[a], a) + cost(moving[b], b)
                    {
                        moving.swap(a, b);
                    }
                }
            }
        }
        for (cell, home) in moving.into_iter().zip(homes) {
            ends[cell] = home as Tile;
        }
    }

    /// Two cells whose tiles are of one class, and lose little by trading their ends.
    fn cheapest_swap(&self, classes: &[Tile], ends: &[Tile]) -> Option<(usize, usize)> {
        let mut last_of_class = vec![None; classes.len()];
        let pair = |cell: usize| {
            Some((
                last_of_class[usize::from(classes[cell])].replace(cell)?,
                cell,
            ))
        };
        let cost = |cell: usize, other: usize| self.trip(cell, ends[other].into()) as i64;
        let loss = |&(a, b): &(usize, usize)| cost(a, b) + cost(b, a) - cost(a, a) - cost(b, b);
        (0..classes.len()).filter_map(pair).min_by_key(loss)
    }

    /// The farthest tiles decide how long a path is, so a trip counts squared.
    fn trip(&self, from: usize, to: usize) -> usize {
        self.shape.distance(from, to).pow(2)
    }
}
