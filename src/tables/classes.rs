//! Pattern databases for goals that many boards meet, and how their entries are numbered.
//!
//! A pattern tells some classes of tiles apart, and takes all other tiles as alike. A set of cells
//! is a word with a bit for each. Class by class, the index counts which of the cells that are
//! still open its tiles take. Its last digit is the blank's place among the cells that are left:
//!
//! ```text
//! a . b     a takes the 1st of 6 open cells      6 ways
//! . b 0     b takes the 2nd and 4th of 5        10 ways
//!           the blank takes the 3rd of 3         3 ways
//! ```

use crate::board::{Shape, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Class {
    /// The cells that want it.
    pub homes: u64,
    /// Its tiles, which are no fewer.
    pub count: u32,
}

/// What an entry counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counted {
    Moves,
    /// Those of the pattern's tiles, so that tables of different classes add up.
    OwnMoves,
    /// Moves that may slide a whole line.
    Lines,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ClassPattern {
    pub shape: Shape,
    pub classes: Vec<Class>,
    /// The cells in which the blank may end.
    pub blank: u64,
    pub counted: Counted,
}

/// By n, then k: the ways to choose k of n.
static BINOMIALS: [[u64; 64]; 64 + 1] = {
    let mut table = [[0; 64]; 64 + 1];
    let mut at = 0;
    while at < 65 * 64 {
        let (n, k) = (at / 64, at % 64);
        table[n][k] = match (n, k) {
            (_, 0) => 1,
            (0, _) => 0,
            _ => table[n - 1][k - 1] + table[n - 1][k],
        };
        at += 1;
    }
    table
};

impl ClassPattern {
    pub const MAX_CELLS: usize = 64;
    /// No table that fits in memory has so many.
    pub const MAX_CLASSES: usize = 16;
    /// An entry is min(distance, this) + 1, or 0 if there is no path.
    pub const MOST_DISTANCE: u32 = 254;

    /// For each class, the ways to place it after those before it.
    pub(super) fn ways(&self) -> impl Iterator<Item = u64> {
        self.classes.iter().scan(self.shape.cells(), |open, class| {
            let ways = BINOMIALS[*open][class.count as usize];
            *open -= class.count as usize;
            Some(ways)
        })
    }

    /// The cells of the blank and of the tiles that it does not tell apart.
    pub(super) fn other_cells(&self) -> usize {
        self.shape.cells()
            - self
                .classes
                .iter()
                .map(|it| it.count as usize)
                .sum::<usize>()
    }

    pub fn states(&self) -> u64 {
        self.ways()
            .fold(self.other_cells() as u64, u64::saturating_mul)
    }

    /// The one of its mirror images whose table serves them all, and the symmetry that gives it.
    /// `names` stand for its classes, and are put in their new order.
    pub fn canonical<T: Copy>(&self, names: &mut [T]) -> (Self, Symmetry) {
        let turned = |turn: Symmetry| {
            let cells = |set: u64| {
                members(set)
                    .map(|cell| 1 << turn.cell(self.shape, cell))
                    .sum()
            };
            let class = |it: &Class| Class {
                homes: cells(it.homes),
                ..*it
            };
            let mut classes = Vec::from_iter(self.classes.iter().map(class).zip(0..));
            classes.sort();
            (turn.shape(self.shape).cols(), classes, cells(self.blank))
        };
        let key = |&turn: &Symmetry| {
            let (cols, classes, blank) = turned(turn);
            (cols, Vec::from_iter(classes.iter().map(|it| it.0)), blank)
        };
        let turn = Symmetry::all().min_by_key(key).unwrap_or_default();
        let ((_, classes, blank), before) = (turned(turn), names.to_vec());
        for (name, &(_, place)) in names.iter_mut().zip(&classes) {
            *name = before[place];
        }
        let classes = classes.into_iter().map(|(class, _)| class).collect();
        let shape = turn.shape(self.shape);
        (
            Self {
                shape,
                classes,
                blank,
                ..*self
            },
            turn,
        )
    }

    /// It spells out the whole pattern, so that two never share a file.
    pub fn name(&self) -> String {
        let class = |it: &Class| match it.count == it.homes.count_ones() {
            true => format!("{:x}", it.homes),
            false => format!("{:x}of{}", it.homes, it.count),
        };
        let classes = Vec::from_iter(self.classes.iter().map(class)).join("_");
        let counted = match self.counted {
            Counted::Moves => "",
            Counted::OwnMoves => "-additive",
            Counted::Lines => "-mtm",
        };
        format!(
            "classes-{}-blank{:x}-cells{classes}{counted}",
            self.shape, self.blank
        )
    }
}

/// The cells of a set, in order.
#[inline(always)]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

/// Numbers the boards of one pattern.
pub(crate) struct ClassIndex {
    /// For each class, its tiles and its ways.
    pub(super) digits: Vec<(u32, usize)>,
    pub(super) all_cells: u64,
    pub(super) other_cells: usize,
}

impl ClassIndex {
    pub fn new(pattern: &ClassPattern) -> Self {
        let digits = pattern.classes.iter().zip(pattern.ways());
        Self {
            digits: digits
                .map(|(class, ways)| (class.count, ways as usize))
                .collect(),
            all_cells: u64::MAX >> (64 - pattern.shape.cells()),
            other_cells: pattern.other_cells(),
        }
    }

    /// The number of a placement of the classes, which take the cells in `sets`, and the cells
    /// that it leaves.
    #[inline(always)]
    pub(super) fn placement(&self, sets: &[u64]) -> (usize, u64) {
        let (mut number, mut open) = (0, self.all_cells);
        for (&(count, ways), &set) in self.digits.iter().zip(sets) {
            let (mut rank, mut left) = (0, set);
            for chosen in 1..count as usize + 1 {
                let below = !left & left.wrapping_sub(1);
                rank += BINOMIALS[(open & below).count_ones() as usize][chosen % 64];
                left &= left.wrapping_sub(1);
            }
            (number, open) = (number * ways + rank as usize, open & !set);
        }
        (number, open)
    }

    #[inline(always)]
    pub(super) fn with_blank(&self, (placement, open): (usize, u64), blank: usize) -> usize {
        placement * self.other_cells + (open & ((1 << blank) - 1)).count_ones() as usize
    }

    #[inline(always)]
    pub fn of(&self, sets: &[u64], blank: usize) -> usize {
        self.with_blank(self.placement(sets), blank)
    }
}
