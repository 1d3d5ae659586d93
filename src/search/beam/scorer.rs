//! A [`Guide`]'s terms as tables, and the loops that update them for a block of boards.

use super::{
    guide::{AROUND, Guide, Offset},
    layer::{PIECE, Packed},
    network::Network,
};
use crate::board::{Move, Puzzle};

/// `N` is a power of two, and no less than the number of cells. Masking an index by it replaces a
/// check, so each table is padded until its last row has `N` entries. The blank's entries are 0.
pub(super) struct Scorer<const N: usize> {
    cells: usize,
    pub stage: usize,
    /// By a cell, then the tile in it.
    placement: Vec<i32>,
    /// For the neighbours at a tile's sides, and for those at its corners if they count. Each is by
    /// the tile, then the neighbour, then its place [`AROUND`] the tile.
    adjacency: Vec<Vec<[i16; 4]>>,
    /// By a tile, then another in its home line, then the side that the other is on.
    conflict: Vec<[i16; 4]>,
    /// By the blank's cell, then the move.
    links: Vec<[Option<Link>; 4]>,
    /// Each tile's home row, and its home column.
    homes: Box<[[u16; N]; 2]>,
    pub percent_local: i64,
    /// A part of the score that depends on the blank's cell alone, and is kept apart.
    pub blank_bias: Vec<i32>,
    pub network: Option<Network>,
}

/// What a move touches.
pub(super) struct Link {
    /// The blank's move, and the tile's cells before and after it.
    step: Move,
    from: u16,
    to: u16,
    /// The cells [`AROUND`] the tile. One that is off the board is given as the blank's cell.
    before: [[u16; 4]; 2],
    after: [[u16; 4]; 2],
    /// A slide keeps the order along its own direction. These are the two lines across it, in
    /// reading order.
    lines: [Line; 2],
    /// How many cells of each line come before the tile and after it, and the step between them.
    sides: [u8; 2],
    stride: u8,
}

#[derive(Clone, Copy)]
struct Line {
    number: u16,
    first_cell: u16,
    /// 1 if the tile enters it, and -1 if the tile leaves it.
    sign: i8,
}

pub(super) fn beside(puzzle: &Puzzle, cell: usize, offset: Offset) -> Option<usize> {
    let (sides, place) = (
        [puzzle.shape.rows(), puzzle.shape.cols()],
        puzzle.place(cell),
    );
    let along = |axis: usize| {
        let there = usize::from(place[axis]).checked_add_signed(offset[axis]);
        there.filter(|&there| there < sides[axis])
    };
    Some(along(0)? * sides[1] + along(1)?)
}

impl Link {
    fn new(puzzle: &Puzzle, to: usize, step: Move) -> Option<Self> {
        let from = puzzle.shape.neighbour(to, step)?;
        let around = |cell| {
            AROUND.map(|four| four.map(|offset| beside(puzzle, cell, offset).unwrap_or(to) as u16))
        };
        let (axis, strides) = (usize::from(!step.is_vertical()), [puzzle.shape.cols(), 1]);
        let line = |cell| {
            let number = puzzle.place(cell)[axis].into();
            let first_cell = number * strides[axis] as u16;
            let sign = if cell == to { 1 } else { -1 };
            Line {
                number,
                first_cell,
                sign,
            }
        };
        Some(Self {
            step,
            from: from as u16,
            to: to as u16,
            before: around(from),
            after: around(to),
            lines: [from.min(to), from.max(to)].map(line),
            sides: across(step).map(|side| puzzle.room(to, side)),
            stride: strides[1 - axis] as u8,
        })
    }
}

/// The two ways across a move, in reading order.
#[inline(always)]
fn across(step: Move) -> [Move; 2] {
    match step.is_vertical() {
        true => [Move::Left, Move::Right],
        false => [Move::Up, Move::Down],
    }
}

impl<const N: usize> Scorer<N> {
    pub fn new(puzzle: &Puzzle, guide: &dyn Guide, stage: usize) -> Self {
        let (cells, home) = (puzzle.cells(), usize::from(puzzle.home));
        let padded = cells * cells + N;
        let (mut placement, mut conflict) = (vec![0; padded], vec![[0; 4]; padded]);
        let mut adjacency = vec![vec![[0; 4]; padded]; 1 + usize::from(guide.counts_corners())];
        for tile in (0..cells).filter(|&tile| tile != home) {
            for cell in 0..cells {
                placement[cell * cells + tile] = guide.placement(stage, tile, cell);
            }
            for other in (0..cells).filter(|&other| other != home && other != tile) {
                let (pair, swapped) = (tile * cells + other, other * cells + tile);
                for (table, around) in adjacency.iter_mut().zip(AROUND) {
                    for later in 2..4 {
                        table[pair][later] = guide.adjacency(stage, around[later], tile, other);
                        table[swapped][3 - later] = table[pair][later];
                    }
                }
                for (axis, side) in [(0, Move::Right), (1, Move::Down)] {
                    if puzzle.place(tile)[axis] == puzzle.place(other)[axis] {
                        conflict[pair][side as usize] = guide.conflict(stage, tile, other);
                        conflict[swapped][side.opposite() as usize] = conflict[pair][side as usize];
                    }
                }
            }
        }
        let links = |blank| Move::ALL.map(|step| Link::new(puzzle, blank, step));
        let homes =
            |axis: usize| std::array::from_fn(|tile| puzzle.place(tile % cells)[axis].into());
        Self {
            cells,
            stage,
            placement,
            adjacency,
            conflict,
            links: (0..cells).map(links).collect(),
            homes: Box::new([0, 1].map(homes)),
            percent_local: guide.percent_local(),
            blank_bias: (0..cells).map(|cell| guide.blank(stage, cell)).collect(),
            network: guide.network(stage),
        }
    }

    pub fn bytes(&self) -> usize {
        let network = self.network.as_ref().map_or(0, Network::bytes);
        let pairs = (1 + self.adjacency.len()) * size_of_val(&*self.conflict);
        size_of_val(&*self.placement) + pairs + size_of_val(&*self.links) + network
    }

    /// From one board's first tile to the next board's.
    pub fn stride(&self) -> usize {
        self.cells.next_multiple_of(PIECE)
    }

    /// Sets the terms of whole boards.
    pub fn evaluate<T: Packed>(&self, puzzle: &Puzzle, boards: &[T], terms: &mut [i32]) {
        terms.fill(0);
        for cell in 0..self.cells {
            let placement = &self.placement[cell * self.cells..][..N];
            for (board, terms) in boards.chunks_exact(self.stride()).zip(&mut *terms) {
                *terms += placement[board[cell].into() % N];
            }
            for (table, around) in self.adjacency.iter().zip(AROUND) {
                let [first, second] =
                    [2, 3].map(|at| beside(puzzle, cell, around[at]).unwrap_or(cell));
                for (board, terms) in boards.chunks_exact(self.stride()).zip(&mut *terms) {
                    let adjacency = self.row(table, board[cell].into());
                    *terms += i32::from(adjacency[board[first].into() % N][2]);
                    *terms += i32::from(adjacency[board[second].into() % N][3]);
                }
            }
            for (axis, side, along) in [(0, Move::Right, 1), (1, Move::Down, puzzle.shape.cols())] {
                let line = u16::from(puzzle.place(cell)[axis]);
                let later = usize::from(puzzle.room(cell, side));
                for (board, terms) in boards.chunks_exact(self.stride()).zip(&mut *terms) {
                    if self.homes[axis][board[cell].into() % N] == line {
                        let conflict = self.row(&self.conflict, board[cell].into());
                        let with =
                            |steps: usize| conflict[board[cell + (steps + 1) * along].into() % N];
                        *terms += (0..later)
                            .map(|steps| i32::from(with(steps)[side as usize]))
                            .sum::<i32>();
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn row<'a>(&self, table: &'a [[i16; 4]], tile: usize) -> &'a [[i16; 4]] {
        // Bounds on both factors spare a check for overflow.
        let first = (tile % N) * (self.cells % (2 * N));
        &table[first..first + N]
    }

    #[inline(always)]
    pub fn link(&self, blank: usize, step: Move) -> &Link {
        let link = self.links[blank][step as usize].as_ref();
        link.expect("the move is legal")
    }

    /// Gives each board's child the board's `terms`, and the change in placement and adjacency. Its
    /// flag is 0 or 1 if the tile's home is in that one of the link's lines, and else more.
    #[inline(always)]
    pub fn slide<T: Packed>(
        &self,
        link: &Link,
        boards: &[T],
        terms: &[i32],
        children: &mut [i32],
        flags: &mut [i32],
    ) {
        let slide = match (link.step, self.adjacency.len()) {
            (Move::Up, 1) => Self::slide_by::<T, 0, 1>,
            (Move::Left, 1) => Self::slide_by::<T, 1, 1>,
            (Move::Right, 1) => Self::slide_by::<T, 2, 1>,
            (Move::Down, 1) => Self::slide_by::<T, 3, 1>,
            (Move::Up, _) => Self::slide_by::<T, 0, 2>,
            (Move::Left, _) => Self::slide_by::<T, 1, 2>,
            (Move::Right, _) => Self::slide_by::<T, 2, 2>,
            (Move::Down, _) => Self::slide_by::<T, 3, 2>,
        };
        slide(self, link, boards, terms, children, flags);
    }

    /// It is compiled for each direction, and so knows which neighbours the two cells share.
    #[inline(never)]
    fn slide_by<T: Packed, const STEP: usize, const TABLES: usize>(
        &self,
        link: &Link,
        boards: &[T],
        terms: &[i32],
        children: &mut [i32],
        flags: &mut [i32],
    ) {
        let (stride, step) = (self.stride(), Move::ALL[STEP]);
        // This changes no cell. It shows the compiler that the loop needs no checks.
        let cell = |cell: u16| usize::from(cell).min(stride - 1);
        let (from, mut before, mut after) = (cell(link.from), [[0; 4]; 2], [[0; 4]; 2]);
        for (kind, at) in (0..4 * TABLES).map(|both| (both / 4, both % 4)) {
            (before[kind][at], after[kind][at]) =
                (cell(link.before[kind][at]), cell(link.after[kind][at]));
        }
        for (side, [ahead, behind]) in across(step).into_iter().zip(CORNERS[STEP]) {
            (before[1][behind], after[1][ahead]) =
                (after[0][side as usize], before[0][side as usize]);
        }
        let placement = |cell: u16| &self.placement[usize::from(cell) * self.cells..][..N];
        let (left, entered) = (placement(link.from), placement(link.to));
        let tables = [0, TABLES - 1].map(|kind| &self.adjacency[kind][..self.conflict.len()]);
        let homes = &self.homes[usize::from(!step.is_vertical())];
        let first_line = link.lines[0].number;
        let count = children.len();
        let (terms, flags) = (&terms[..count], &mut flags[..count]);
        for (board, place) in boards.chunks_exact(stride).zip(0..count) {
            let tile = board[from].into() % N;
            let mut change = entered[tile] - left[tile];
            for kind in 0..TABLES {
                let adjacency = self.row(tables[kind], tile);
                for at in 0..4 {
                    let with = |cell: usize| i32::from(adjacency[board[cell].into() % N][at]);
                    // The blank is behind the tile after the move, and ahead of it before.
                    if (kind, at) != (0, STEP) {
                        change += with(after[kind][at]);
                    }
                    if (kind, at) != (0, 3 - STEP) {
                        change -= with(before[kind][at]);
                    }
                }
            }
            children[place] = terms[place] + change;
            flags[place] = homes[tile].wrapping_sub(first_line).into();
        }
    }

    /// Sets the change in conflicts for the boards at `places`, whose `flags` are 0 or 1.
    #[inline(never)]
    pub fn conflicts<T: Packed>(
        &self,
        link: &Link,
        boards: &[T],
        places: &[u32],
        flags: &[i32],
        changes: &mut [i32],
    ) {
        let (stride, along) = (self.stride(), usize::from(link.stride));
        let [earlier, later] = link.sides.map(usize::from);
        let sides = across(link.step);
        for (&place, change) in places.iter().zip(changes) {
            let board = &boards[place as usize * stride..][..stride];
            let conflict = self.row(&self.conflict, board[usize::from(link.from)].into());
            let line = &link.lines[flags[place as usize] as usize % 2];
            let (first, mut sum) = (usize::from(line.first_cell), 0);
            let own = first + earlier * along;
            for (side, mut cell, end) in [
                (sides[0], first, own),
                (sides[1], own + along, own + later * along + 1),
            ] {
                let board = &board[..end];
                while let Some(&other) = board.get(cell) {
                    sum += i32::from(conflict[other.into() % N][side as usize]);
                    cell += along;
                }
            }
            *change = i32::from(line.sign) * sum;
        }
    }
}

/// For each move and each side [`across`] it, the two corners on that side: ahead and behind.
const CORNERS: [[[usize; 2]; 2]; 4] = [
    [[0, 2], [1, 3]],
    [[0, 1], [2, 3]],
    [[1, 0], [3, 2]],
    [[2, 0], [3, 1]],
];
