//! What a learned guide sees of a board.
//!
//! Tile t belongs in cell t. A *feature* is a numbered fact, such as "a tile in this zone is one
//! row below its home". Each has weights, and a tile's are the sum of its features'. General facts
//! are learned quickly, and particular ones then correct them.
//!
//! One guide serves many puzzles: zones stretch with the board, and the board is turned so that the
//! blank's home is near the top left.

use crate::{
    board::{Move, Puzzle, Symmetry},
    search::beam::guide::Offset,
};

/// The most zones to a side.
const MOST_ZONES: usize = 7;

/// The Manhattan distance at which each stage after the first begins, in percent of a random
/// board's. Far from the goal, long trips count most. Near it, single tiles in the wrong order do.
const STAGE_STARTS: [usize; 4] = [22, 44, 66, 118];
const STAGES: usize = STAGE_STARTS.len() + 1;

/// Its value, and the number of values that it could have.
type Fact = (usize, usize);

pub struct Facts<const K: usize>(pub [Fact; K]);

impl<const K: usize> Facts<K> {
    #[inline(always)]
    pub fn features(&self) -> [usize; K] {
        let (mut features, mut first) = ([0; K], 0);
        for (feature, (value, values)) in features.iter_mut().zip(self.0) {
            *feature = first + value;
            first += values;
        }
        features
    }

    /// How many features of this kind there are.
    fn count(&self) -> usize {
        self.0.iter().map(|(_, values)| values).sum()
    }
}

/// The fact that both hold.
#[inline(always)]
fn both((first, firsts): Fact, (second, seconds): Fact) -> Fact {
    (first * seconds + second, firsts * seconds)
}

/// A number, cut to `reach` either way.
#[inline(always)]
fn within(number: isize, reach: usize) -> Fact {
    up_to((number + reach as isize).max(0), 2 * reach)
}

/// A number's size, cut to `most`.
#[inline(always)]
fn up_to(number: isize, most: usize) -> Fact {
    (number.unsigned_abs().min(most), most + 1)
}

#[inline(always)]
fn offset_within([down, right]: Offset, reach: usize) -> Fact {
    both(within(down, reach), within(right, reach))
}

/// The length of an offset, more roughly the longer it is.
#[inline(always)]
fn band([down, right]: Offset, most: usize) -> Fact {
    const BANDS: [isize; 9] = [0, 1, 2, 3, 3, 4, 4, 4, 5];
    up_to(BANDS[(down.abs() + right.abs()).min(8) as usize], most)
}

pub struct FeatureCounts {
    pub placement: usize,
    pub adjacency: usize,
    pub conflict: usize,
    pub blank: usize,
    pub inputs: usize,
}

pub struct View {
    /// The longest offset on the boards that the guide serves.
    reach: usize,
    pub home: usize,
    /// The Manhattan distance of a random board.
    usual_distance: usize,
    /// What a step down and a step to the right become when the board is turned.
    axes: [Offset; 2],
    /// Each cell's row and column on the turned board.
    places: Vec<Offset>,
    /// The row and the column of each cell's zone.
    zones: Vec<[Fact; 2]>,
}

impl View {
    pub fn new(longest: usize, puzzle: &Puzzle) -> Self {
        let (zones, home) = (longest.min(MOST_ZONES), puzzle.home.into());
        let symmetry = Symmetry::standard(puzzle.shape, home);
        let shape = symmetry.shape(puzzle.shape);
        // Only an edge of the board lies in an edge of the zones.
        let line = |place: usize, side: usize| match place {
            0 => 0,
            _ if place == side - 1 => zones - 1,
            _ => 1 + (2 * place - 1) * (zones - 2) / (2 * (side - 2)),
        };
        let zone = |(row, col)| [line(row, shape.rows()), line(col, shape.cols())];
        let places = (0..shape.cells()).map(|cell| shape.place(symmetry.cell(puzzle.shape, cell)));
        let axis = |step| [[-1, 0], [0, -1], [0, 1], [1, 0]][symmetry.step(step) as usize];
        Self {
            reach: longest - 1,
            home,
            usual_distance: shape.cells() * (shape.rows() + shape.cols()) / 3,
            axes: [Move::Down, Move::Right].map(axis),
            zones: (places.clone())
                .map(|place| zone(place).map(|line| (line, zones)))
                .collect(),
            places: places
                .map(|(row, col)| [row as isize, col as isize])
                .collect(),
        }
    }

    pub fn cells(&self) -> usize {
        self.places.len()
    }

    pub fn stage(&self, distance: usize) -> usize {
        STAGE_STARTS.partition_point(|start| start * self.usual_distance <= 100 * distance)
    }

    pub fn feature_counts(&self) -> FeatureCounts {
        FeatureCounts {
            placement: self.placement(0, 0, 0).count(),
            adjacency: self.adjacency(0, [0, 1], 0, 0).count(),
            conflict: self.conflict(0, 0, 0).count(),
            blank: self.blank(0, 0).count(),
            inputs: self.inputs(0, 0).count(),
        }
    }

    #[inline(always)]
    pub fn inputs(&self, tile: usize, cell: usize) -> Facts<9> {
        let offset @ [down, right] = self.offset(tile, cell);
        let (here, home) = (self.zone(cell), self.zone(tile));
        Facts([
            offset_within(offset, self.reach),
            both(here, band(offset, 5)),
            both(home, band(offset, 5)),
            both(here, within(down, 2)),
            both(here, within(right, 2)),
            both(home, within(down, 2)),
            both(home, within(right, 2)),
            both(self.seen_from_home(tile), band(offset, 3)),
            both(self.seen_from_home(cell), band(offset, 3)),
        ])
    }

    #[inline(always)]
    pub fn placement(&self, stage: usize, tile: usize, cell: usize) -> Facts<14> {
        let (stage, offset) = ((stage, STAGES), self.offset(tile, cell));
        let [down, right] = [offset[0].abs(), offset[1].abs()];
        let sides = both(
            up_to(down.max(right), self.reach),
            up_to(down.min(right), self.reach),
        );
        let mut facts = [(0, 0); 14];
        facts[..9].copy_from_slice(&self.inputs(tile, cell).0);
        facts[9..].copy_from_slice(&[
            sides,
            both(stage, sides),
            both(stage, both(self.zone(tile), band(offset, 2))),
            both(stage, both(self.seen_from_home(tile), band(offset, 2))),
            both(self.zone(cell), self.zone(tile)),
        ]);
        Facts(facts)
    }

    #[inline(always)]
    pub fn blank(&self, stage: usize, cell: usize) -> Facts<7> {
        let (stage, [row, col]) = ((stage, STAGES), self.zones[cell]);
        let from_home = self.seen_from_home(cell);
        let length = band(self.offset(self.home, cell), 5);
        Facts([
            (0, 1),
            row,
            col,
            both(row, col),
            from_home,
            stage,
            both(stage, length),
        ])
    }

    #[inline(always)]
    pub fn adjacency(
        &self,
        stage: usize,
        [down, right]: Offset,
        first: usize,
        second: usize,
    ) -> Facts<4> {
        let turned = |axis: usize| down * self.axes[0][axis] + right * self.axes[1][axis];
        let ([down, right], first, second) = match [turned(0), turned(1)] {
            [down, right] if [down, right] < [0, 0] => ([-down, -right], second, first),
            offset => (offset, first, second),
        };
        // Where the second belongs, seen from the first: along the way to where it is, and across.
        let homes = self.offset(first, second);
        let along = within(homes[0] * down + homes[1] * right, 2 * self.reach);
        let across = up_to(homes[0] * right - homes[1] * down, 2 * self.reach);
        let general = both(up_to(down * right, 1), both(along, across));
        let side = up_to(3 * down + right - 1, 3);
        Facts([
            general,
            both((stage, STAGES), general),
            both(side, offset_within(homes, self.reach)),
            both(side, both(self.zone(first), offset_within(homes, 2))),
        ])
    }

    #[inline(always)]
    pub fn conflict(&self, stage: usize, first: usize, second: usize) -> Facts<4> {
        let is_reversed = (usize::from(second < first), 2);
        let [down, right] = self.offset(first, second);
        let (axis, apart) = (usize::from(down == 0), up_to(down + right, 6));
        let (first, second) = match down + right > 0 {
            true => (first, second),
            false => (second, first),
        };
        let line = both((axis, 2), self.zones[first][1 - axis]);
        let ends = both(self.zones[first][axis], self.zones[second][axis]);
        let line_from_home = within(self.offset(self.home, first)[1 - axis], 3);
        Facts([
            is_reversed,
            both(is_reversed, both((stage, STAGES), apart)),
            both(is_reversed, line_from_home),
            both(is_reversed, both(line, ends)),
        ])
    }

    /// On the turned board.
    #[inline(always)]
    pub fn offset(&self, from: usize, to: usize) -> Offset {
        let (from, to) = (self.places[from], self.places[to]);
        [to[0] - from[0], to[1] - from[1]]
    }

    /// Where a cell is, seen from the blank's home.
    #[inline(always)]
    fn seen_from_home(&self, cell: usize) -> Fact {
        offset_within(self.offset(self.home, cell), 3)
    }

    #[inline(always)]
    fn zone(&self, cell: usize) -> Fact {
        let [row, col] = self.zones[cell];
        both(row, col)
    }
}
