//! What a learned scorer sees of a board.
//!
//! Tile t belongs in cell t, and the blank in cell 0. A *feature* is a numbered fact, such as "a
//! tile in this zone is one row below its home". Each has weights, and a tile's are the sum of its
//! features'. Zones stretch with the board, so that one scorer serves several shapes.

use crate::board::Shape;

/// The most zones to a side.
const MOST_ZONES: usize = 7;

/// Some facts, each as its value and the number of values that it could have.
pub struct Facts<const K: usize>(pub [(usize, usize); K]);

impl<const K: usize> Facts<K> {
    pub fn features(&self) -> [usize; K] {
        let mut first = 0;
        self.0.map(|(value, values)| {
            first += values;
            first - values + value
        })
    }

    /// How many features of this kind there are.
    fn all_features(&self) -> usize {
        self.0.iter().map(|(_, values)| values).sum()
    }
}

/// The fact that both hold.
fn both((first, firsts): (usize, usize), (second, seconds): (usize, usize)) -> (usize, usize) {
    (first * seconds + second, firsts * seconds)
}

/// An offset, cut to `reach` either way.
fn within(offset: isize, reach: usize) -> (usize, usize) {
    let cut = offset.clamp(-(reach as isize), reach as isize);
    (reach.wrapping_add_signed(cut), 2 * reach + 1)
}

pub struct View {
    /// The longest side that the scorer serves.
    longest: usize,
    /// Each cell's row and column.
    places: Vec<[isize; 2]>,
    /// The row and the column of each cell's zone.
    zones: Vec<[(usize, usize); 2]>,
}

impl View {
    pub fn new(longest: usize, shape: Shape) -> Self {
        let zones = longest.min(MOST_ZONES);
        // Only an edge of the board lies in an edge of the zones.
        let line = |place: usize, side: usize| match place {
            0 => 0,
            _ if place == side - 1 => zones - 1,
            _ => 1 + (2 * place - 1) * (zones - 2) / (2 * (side - 2)),
        };
        let zone = |(row, col)| [line(row, shape.rows()), line(col, shape.cols())];
        let places = (0..shape.cells()).map(|cell| shape.place(cell));
        Self {
            longest,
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

    /// Of tiles, of pairs and of the blank.
    pub fn feature_counts(&self) -> [usize; 3] {
        [
            self.tile(0, 0).all_features(),
            self.pair(0, 0, 0).all_features(),
            self.blank(0).all_features(),
        ]
    }

    pub fn tile(&self, tile: usize, cell: usize) -> Facts<7> {
        let [down, right] = self.offset(tile, cell);
        let band = match down.abs() + right.abs() {
            near @ 0..=2 => near as usize,
            3..=4 => 3,
            5..=7 => 4,
            _ => 5,
        };
        let (here, home) = (self.zone(cell), self.zone(tile));
        Facts([
            self.exactly([down, right]),
            both(here, (band, 6)),
            both(home, (band, 6)),
            both(here, within(down, 2)),
            both(here, within(right, 2)),
            both(home, within(down, 2)),
            both(home, within(right, 2)),
        ])
    }

    pub fn blank(&self, cell: usize) -> Facts<4> {
        let [row, col] = self.zones[cell];
        Facts([(0, 1), row, col, both(row, col)])
    }

    /// `second` is below `first` if `axis` is 0, and to its right if it is 1.
    pub fn pair(&self, axis: usize, first: usize, second: usize) -> Facts<2> {
        let [down, right] = self.offset(first, second);
        let nearby = both(within(down, 2), within(right, 2));
        Facts([
            both((axis, 2), self.exactly([down, right])),
            both((axis, 2), both(self.zone(first), nearby)),
        ])
    }

    /// In rows and columns.
    pub fn offset(&self, from: usize, to: usize) -> [isize; 2] {
        [0, 1].map(|axis| self.places[to][axis] - self.places[from][axis])
    }

    fn exactly(&self, [down, right]: [isize; 2]) -> (usize, usize) {
        let reach = self.longest - 1;
        both(within(down, reach), within(right, reach))
    }

    fn zone(&self, cell: usize) -> (usize, usize) {
        let [row, col] = self.zones[cell];
        both(row, col)
    }
}
