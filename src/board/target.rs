//! What any goal asks of a board: each tile has a class, and each cell wants one class or takes any.
//!
//! A class is named after its lowest tile, and the blank's is 0. On 3x3:
//!
//! ```text
//! goal               class of tiles 0 to 8    wanted in each cell
//! last               0 1 2 3 4 5 6 7 8        1 2 3/4 5 6/7 8 0
//! rows               0 1 1 1 4 4 4 7 7        1 1 1/4 4 4/7 7 0
//! 1 2 3/? ? ?/? ? ?  0 1 2 3 4 4 4 4 4        1 2 3/? ? ?/? ? ?
//! ```
//!
//! The tiles that a goal does not name are *free*, and make one class. A board *of classes* has
//! each tile's class in its place, and is all that a search needs.

use super::{ANY, Board, Goal, Move, Shape, Tile, check_tiles};
use crate::error::Error;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Target {
    pub shape: Shape,
    /// By the tile's number.
    class_of: Vec<Tile>,
    /// By the cell: a class, or [`ANY`].
    wanted: Vec<Tile>,
    /// By the class: the cells that want it, and how many of its tiles the board has.
    homes: Vec<Vec<Tile>>,
    counts: Vec<usize>,
}

impl Target {
    /// For boards with the same tiles as this one. Fails if no arrangement of them meets the goal.
    pub fn of(goal: &Goal, board: &Board) -> Result<Self, Error> {
        if board.has_equal_tiles && !goal.has_equal_tiles() {
            check_tiles(&board.tiles)?;
        }
        let mut target = Self::new(goal, board.shape)?;
        target.counts.fill(0);
        for class in target.classes(board) {
            target.counts[usize::from(class)] += 1;
        }
        let mut classes = target.homes.iter().zip(&target.counts).enumerate();
        match classes.find(|(_, (homes, count))| homes.len() > **count) {
            Some((tile, (homes, count))) => Err(Error::Tiles(format!(
                "the goal needs {} of tile {tile}, and the board has {count}",
                homes.len()
            ))),
            None => Ok(target),
        }
    }

    /// For boards that have as many of each named tile as the goal.
    pub fn new(goal: &Goal, shape: Shape) -> Result<Self, Error> {
        let (cells, cols) = (shape.cells(), shape.cols());
        // Each tile's class is the tile in the first cell of its line or layer, under `last`.
        let by_home = |first_cell: &dyn Fn((usize, usize)) -> usize| {
            let classes = (0..cells - 1).map(|home| first_cell(shape.place(home)) as Tile + 1);
            let wanted = Vec::from_iter(classes.chain([0]));
            ([&[0], &wanted[..cells - 1]].concat(), wanted)
        };
        let (class_of, wanted) = match goal {
            Goal::Rows => by_home(&|(row, _)| row * cols),
            Goal::Columns => by_home(&|(_, col)| col),
            Goal::Fringe => by_home(&|(row, col)| row.min(col) * (cols + 1)),
            Goal::Template(template) if template.shape == shape => {
                (classes_under(&template.cells), template.cells.clone())
            }
            Goal::Board(board) if board.shape == shape => {
                (classes_under(&board.tiles), board.tiles.clone())
            }
            _ => ((0..cells as Tile).collect(), goal.board(shape)?.tiles),
        };
        let mut homes = vec![Vec::new(); cells];
        for (cell, &class) in (0..).zip(&wanted).filter(|(_, class)| **class != ANY) {
            homes[usize::from(class)].push(cell);
        }
        let mut counts = Vec::from_iter(homes.iter().map(Vec::len));
        counts[0] = 1;
        let free = class_of
            .iter()
            .map(|&it| usize::from(it))
            .find(|&it| counts[it] == 0);
        if let Some(free) = free {
            counts[free] = cells - counts.iter().sum::<usize>();
        }
        Ok(Self {
            shape,
            class_of,
            wanted,
            homes,
            counts,
        })
    }

    /// A board with as many tiles of each class as it counts.
    pub fn usual_board(&self) -> Board {
        let own = |(class, &count): (Tile, &usize)| std::iter::repeat_n(class, count);
        let tiles = Vec::from_iter((0..).zip(&self.counts).flat_map(own));
        Board::with_equal_tiles(self.shape, tiles).expect("it counts one blank, and every cell")
    }

    #[inline]
    pub fn class_of(&self, tile: Tile) -> Tile {
        self.class_of[usize::from(tile)]
    }

    /// The board of classes.
    pub fn classes(&self, board: &Board) -> Vec<Tile> {
        board
            .tiles
            .iter()
            .map(|&tile| self.class_of(tile))
            .collect()
    }

    /// The class that a cell wants, unless it takes any.
    #[inline]
    pub fn wanted(&self, cell: usize) -> Option<Tile> {
        Some(self.wanted[cell]).filter(|&class| class != ANY)
    }

    /// The cells that want a class, in reading order. The free class has none.
    #[inline]
    pub fn homes(&self, class: Tile) -> &[Tile] {
        &self.homes[usize::from(class)]
    }

    pub fn count(&self, class: Tile) -> usize {
        self.counts[usize::from(class)]
    }

    /// The classes of tiles that some cell wants, in the order of their first cells.
    pub fn named_classes(&self) -> impl Iterator<Item = Tile> + Clone {
        let is_first = |&(cell, class): &(Tile, Tile)| {
            ![0, ANY].contains(&class) && self.homes(class)[0] == cell
        };
        let cells = (0..).zip(self.wanted.iter().copied());
        cells.filter(is_first).map(|(_, class)| class)
    }

    pub fn free_tiles(&self) -> usize {
        let named = self.named_classes().map(|class| self.count(class));
        self.wanted.len() - 1 - named.sum::<usize>()
    }

    /// How many more tiles a named class has than cells. Those may end in any `?`.
    #[inline]
    pub fn spare(&self, class: Tile) -> usize {
        self.count(class) - self.homes(class).len()
    }

    /// The cells in which the blank may end.
    pub fn blank_cells(&self) -> impl Iterator<Item = usize> + Clone {
        let class = if self.homes[0].is_empty() { ANY } else { 0 };
        (0..self.wanted.len()).filter(move |&cell| self.wanted[cell] == class)
    }

    /// The parity of every path from a board with its blank in this cell, if they all have one.
    pub fn path_parity(&self, blank: usize) -> Option<u32> {
        let home = *self.homes[0].first()?;
        Some(self.shape.distance(blank, home.into()) as u32 % 2)
    }

    #[inline]
    pub fn accepts(&self, cell: usize, class: Tile) -> bool {
        [class, ANY].contains(&self.wanted[cell])
    }

    #[inline]
    pub fn is_met(&self, class_in: impl Fn(usize) -> Tile) -> bool {
        (0..self.wanted.len()).all(|cell| self.accepts(cell, class_in(cell)))
    }

    #[inline]
    pub fn is_met_by(&self, board: &Board) -> bool {
        self.is_met(|cell| self.class_of(board.tiles[cell]))
    }

    /// After how many of these legal moves a board of classes first meets the goal.
    pub fn first_met(&self, classes: &[Tile], moves: &[Move]) -> Option<usize> {
        let (mut classes, mut blank) = (classes.to_vec(), super::cell_of(classes, 0));
        let unmet = |classes: &[Tile], cell: usize| usize::from(!self.accepts(cell, classes[cell]));
        let mut left: usize = (0..classes.len()).map(|cell| unmet(&classes, cell)).sum();
        for (made, &step) in moves.iter().enumerate() {
            if left == 0 {
                return Some(made);
            }
            let next = self.shape.neighbour(blank, step)?;
            left -= unmet(&classes, blank) + unmet(&classes, next);
            classes.swap(blank, next);
            left += unmet(&classes, blank) + unmet(&classes, next);
            blank = next;
        }
        (left == 0).then_some(moves.len())
    }

    /// How far a tile is from the nearest cell that wants its class, but no more than `most`.
    /// Where some of the class need not go anywhere, it is no more than 1.
    #[inline]
    pub fn distance(&self, class: Tile, cell: usize, most: usize) -> usize {
        let homes = self.homes(class);
        if class == 0 || homes.is_empty() || self.wanted[cell] == class {
            0
        } else if most == 1 || self.spare(class) > 0 {
            1
        } else {
            let ways = homes
                .iter()
                .map(|&home| self.shape.distance(cell, home.into()));
            ways.fold(most, usize::min)
        }
    }

    /// A lower bound on the moves of a board of classes: the sum of its tiles' [`Self::distance`]s,
    /// less the spare tiles. For one goal board and no `most`, it is the Manhattan distance.
    pub fn bound(&self, classes: &[Tile], most: usize) -> usize {
        let tiles = classes.iter().enumerate();
        let all: usize = tiles
            .map(|(cell, &class)| self.distance(class, cell, most))
            .sum();
        all - self
            .named_classes()
            .map(|class| self.spare(class))
            .sum::<usize>()
    }
}

/// Each named tile is a class, and all others are one more.
fn classes_under(template: &[Tile]) -> Vec<Tile> {
    let mut is_named = vec![false; template.len()];
    for &tile in template.iter().filter(|&&tile| tile != ANY).chain(&[0]) {
        is_named[usize::from(tile)] = true;
    }
    let mut free = None;
    let class = |(tile, is_named)| match is_named {
        true => tile,
        false => *free.get_or_insert(tile),
    };
    (0..).zip(is_named).map(class).collect()
}
