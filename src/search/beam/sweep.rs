//! Brings every tile of a huge board near its home, many tiles at a time.
//!
//! A beam cannot copy such boards, but its blank stays for long in one neighbourhood. So a narrow
//! beam works in a small window, and the window sweeps over the board, pass after pass:
//!
//! ```text
//! > > > v     a pass makes less than one move for each cell,
//! v < < <     and seven in ten of them bring a tile nearer to its home
//! > > > >
//! ```
//!
//! The score is the sum of the tiles' squared distances, and of how far neighbours belong apart. The
//! beam keeps only the best board for each cell of the blank. Otherwise all its boards would soon
//! circle in one corner that they have already sorted.

use crate::{
    board::{Move, Puzzle, Tile},
    heuristic::{Manhattan, evaluate},
    search::{Meter, Stop},
    system::cpu,
};

/// The blank never enters a window's outer ring.
const SIDE: usize = 16;
const CELLS: usize = SIDE * SIDE;
const STEPS: [isize; 4] = [-(SIDE as isize), -1, 1, SIDE as isize];

/// A tile's home row and column.
type Home = [u8; 2];
/// The blank, or a cell beyond the board.
const NOTHING: Home = [u8::MAX; 2];

/// From one window's centre to the next.
const SPACING: usize = 9;
const MOVES_PER_WINDOW: usize = 64;
/// A narrower beam gets nowhere.
pub(super) const LEAST_WIDTH: usize = 18;

/// Makes the moves of pass after pass, for as long as they do better than construction would.
pub(super) fn search(
    puzzle: &Puzzle,
    tiles: &[Tile],
    width: usize,
    meter: &mut Meter<'_>,
    mut make: impl FnMut(Move),
) -> Result<(), Stop> {
    /// About what construction spends for each cell that a tile is from home, once all are near.
    const MOVES_PER_CELL: u32 = 16;
    let manhattan = Manhattan::new(&puzzle.clone().into());
    let mut distance = evaluate(&manhattan, tiles);
    let mut sweep = WindowSweep {
        puzzle,
        tiles: tiles.to_vec(),
        blank: puzzle.blank(tiles),
        moves: Vec::new(),
        beam: Beam::new(width),
    };
    for pass in 0.. {
        sweep.moves.clear();
        let ending = cpu::accelerated(
            #[inline(always)]
            || sweep.pass(pass, meter),
        );
        let left = evaluate(&manhattan, &sweep.tiles);
        if MOVES_PER_CELL * distance.saturating_sub(left) <= sweep.moves.len() as u32 {
            return ending;
        }
        distance = left;
        sweep.moves.iter().for_each(|&step| make(step));
        ending?;
    }
    Ok(())
}

struct WindowSweep<'a> {
    puzzle: &'a Puzzle,
    tiles: Vec<Tile>,
    blank: usize,
    /// Of this pass.
    moves: Vec<Move>,
    beam: Beam,
}

impl WindowSweep<'_> {
    #[inline(always)]
    fn pass(&mut self, pass: usize, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let sides = [self.puzzle.shape.rows(), self.puzzle.shape.cols()];
        // Passes go there and back along the rows, and then along the columns.
        let axis = pass / 2 % 2;
        let [lanes, stops] = [axis, 1 - axis].map(|axis| sides[axis].div_ceil(SPACING));
        for turn in 0..lanes * stops {
            let turn = if pass.is_multiple_of(2) {
                turn
            } else {
                lanes * stops - 1 - turn
            };
            let (lane, stop) = (turn / stops, turn % stops);
            let stop = if lane % 2 == 0 {
                stop
            } else {
                stops - 1 - stop
            };
            let mut centre = [0; 2];
            centre[axis] = (2 * lane + 1) * sides[axis] / (2 * lanes);
            centre[1 - axis] = (2 * stop + 1) * sides[1 - axis] / (2 * stops);
            let window = self.enter(centre);
            for step in self.beam.search(&window, MOVES_PER_WINDOW, meter)? {
                self.step(step);
            }
        }
        Ok(())
    }

    fn step(&mut self, step: Move) {
        let next = self.puzzle.after(self.blank, step);
        self.tiles.swap(self.blank, next);
        self.blank = next;
        self.moves.push(step);
    }

    /// Walks the blank into the window round `centre`.
    fn enter(&mut self, centre: [usize; 2]) -> Window {
        const INNER: usize = SIDE - 2;
        let sides = [self.puzzle.shape.rows(), self.puzzle.shape.cols()];
        let first = [0, 1].map(|axis| {
            centre[axis]
                .saturating_sub(INNER / 2)
                .min(sides[axis].saturating_sub(INNER))
        });
        for (axis, [back, on]) in [[Move::Up, Move::Down], [Move::Left, Move::Right]]
            .into_iter()
            .enumerate()
        {
            let at = usize::from(self.puzzle.place(self.blank)[axis]);
            (at..first[axis]).for_each(|_| self.step(on));
            (first[axis] + INNER..=at).for_each(|_| self.step(back));
        }
        let mut window = Window {
            homes: [NOTHING; CELLS],
            can_enter: [false; CELLS],
            origin: first.map(|first| first as i32 - 1),
            blank: 0,
        };
        for cell in 0..CELLS {
            let [row, col] = window.place(cell).map(|at| at as usize);
            if row < sides[0] && col < sides[1] {
                match self.tiles[row * sides[1] + col] {
                    tile if tile == self.puzzle.home => window.blank = cell,
                    tile => window.homes[cell] = self.puzzle.place(tile.into()),
                }
                window.can_enter[cell] = [cell / SIDE, cell % SIDE]
                    .iter()
                    .all(|at| (1..=INNER).contains(at));
            }
        }
        window
    }
}

struct Window {
    homes: [Home; CELLS],
    can_enter: [bool; CELLS],
    /// The board's row and column of its first cell.
    origin: [i32; 2],
    blank: usize,
}

impl Window {
    #[inline(always)]
    fn place(&self, cell: usize) -> [i32; 2] {
        [
            self.origin[0] + (cell / SIDE) as i32,
            self.origin[1] + (cell % SIDE) as i32,
        ]
    }

    /// How far the tiles must go along each axis, on average. The blank would gain by merely walking
    /// against that drift, and lose it all on its way back, so it is left out of the score.
    fn drift(&self) -> [i32; 2] {
        let cells = (0..CELLS).filter(|&cell| self.can_enter[cell] && cell != self.blank);
        [0, 1].map(|axis| {
            let way = |cell: usize| i32::from(self.homes[cell][axis]) - self.place(cell)[axis];
            cells.clone().map(way).sum::<i32>() / cells.clone().count() as i32
        })
    }

    /// How the score changes when the blank makes a step. `centre` is the origin plus the drift.
    #[inline(always)]
    fn change(homes: &[Home; CELLS], centre: [i32; 2], blank: usize, step: Move) -> i32 {
        let ahead = STEPS[step as usize];
        let sign = ahead.signum() as i32;
        let axis = usize::from(!step.is_vertical());
        let aside = [1, SIDE as isize][axis];
        let from = blank.wrapping_add_signed(ahead) % CELLS;
        let tile = homes[from];
        let way = i32::from(tile[axis]) - centre[axis] - [from / SIDE, from % SIDE][axis] as i32;
        let squares = 1 + 2 * way * sign;
        let apart = |cell: usize, offset: isize, axis: usize| {
            let other = homes[cell.wrapping_add_signed(offset) % CELLS][axis];
            let gap = i32::from(other) - i32::from(tile[axis]) - offset.signum() as i32;
            gap.abs() * i32::from(other != NOTHING[axis])
        };
        let adjacency = |cell: usize, onward: isize| {
            apart(cell, onward, axis) + apart(cell, aside, 1 - axis) + apart(cell, -aside, 1 - axis)
        };
        4 * squares + 3 * (adjacency(blank, -ahead) - adjacency(from, ahead))
    }
}

/// Ordered by its score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Child(i64);

impl Child {
    const NONE: Self = Self(i64::MAX);

    #[inline(always)]
    fn new(score: i32, blank: usize, parent: usize, step: Move) -> Self {
        Self(i64::from(score) << 32 | (blank << 16 | parent << 8 | step as usize) as i64)
    }

    fn score(self) -> i32 {
        (self.0 >> 32) as i32
    }

    fn blank(self) -> usize {
        usize::from((self.0 >> 16) as u8)
    }

    fn parent(self) -> usize {
        usize::from((self.0 >> 8) as u8)
    }

    fn step(self) -> Move {
        Move::from_bits(self.0 as u64)
    }
}

struct Beam {
    width: usize,
    /// Those of this layer, and room for the next.
    boards: [Vec<[Home; CELLS]>; 2],
    /// Every layer in turn, and where each begins.
    trail: Vec<Child>,
    starts: Vec<usize>,
}

impl Beam {
    fn new(width: usize) -> Self {
        let width = width.min(CELLS / 2);
        Self {
            width,
            boards: std::array::from_fn(|_| vec![[NOTHING; CELLS]; width]),
            trail: Vec::new(),
            starts: Vec::new(),
        }
    }

    /// The best path of `depth` moves that it finds.
    #[inline(always)]
    fn search(
        &mut self,
        window: &Window,
        depth: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Move>, Stop> {
        let drift = window.drift();
        let centre = [0, 1].map(|axis| window.origin[axis] + drift[axis]);
        self.boards[0][0] = window.homes;
        self.trail.clear();
        self.trail.push(Child::new(0, window.blank, 0, Move::Up));
        self.starts.clear();
        self.starts.push(0);
        let mut best_by_blank = [Child::NONE; CELLS];
        let mut blanks = [0; CELLS];
        for made in 0..depth {
            let first = self.starts[made];
            let end = self.trail.len();
            if meter.expand_up_to(end - first)? < end - first {
                return Err(Stop::Nodes);
            }
            let mut reached = 0;
            let mut generated = 0;
            for (place, (parent, homes)) in
                self.trail[first..].iter().zip(&self.boards[0]).enumerate()
            {
                let mut offer = |step: Move| {
                    let blank = parent.blank().wrapping_add_signed(STEPS[step as usize]) % CELLS;
                    let is_way_back = (made > 0) & (step == parent.step().opposite());
                    let is_made = window.can_enter[blank] & !is_way_back;
                    let score =
                        parent.score() + Window::change(homes, centre, parent.blank(), step);
                    let child = Child::new(score, blank, place, step);
                    let child = std::hint::select_unpredictable(is_made, child, Child::NONE);
                    blanks[reached % CELLS] = blank;
                    reached += usize::from(is_made & (best_by_blank[blank] == Child::NONE));
                    best_by_blank[blank] = best_by_blank[blank].min(child);
                    generated += u64::from(is_made);
                };
                // Written out, so that each direction is compiled with its own offsets.
                offer(Move::Up);
                offer(Move::Left);
                offer(Move::Right);
                offer(Move::Down);
            }
            meter.counts.generated += generated;
            let take = |&blank: &usize| std::mem::replace(&mut best_by_blank[blank], Child::NONE);
            self.trail.extend(blanks[..reached].iter().map(take));
            self.starts.push(end);
            if reached > self.width {
                self.trail[end..].select_nth_unstable(self.width);
                self.trail.truncate(end + self.width);
            }
            let [parents, boards] = &mut self.boards;
            for (child, board) in self.trail[end..].iter().zip(boards) {
                *board = parents[child.parent()];
                board.swap(child.blank(), self.trail[first + child.parent()].blank());
            }
            self.boards.swap(0, 1);
        }
        Ok(self.best_path())
    }

    fn best_path(&self) -> Vec<Move> {
        let (last, earlier) = self.starts.split_last().expect("there is a first layer");
        let mut child = *self.trail[*last..]
            .iter()
            .min()
            .expect("the blank can always move");
        let mut moves = Vec::new();
        for start in earlier.iter().rev() {
            moves.push(child.step());
            child = self.trail[start + child.parent()];
        }
        moves.reverse();
        moves
    }
}
