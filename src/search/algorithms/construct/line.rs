//! Solves one edge of the core. The board is seen turned, so that the edge is always the top row.

use super::PartialSolution;
use crate::board::Move;

/// A row and a column in the turned view.
type Spot = [i32; 2];

const STEPS: [Spot; 4] = [[-1, 0], [0, -1], [0, 1], [1, 0]];

pub(super) struct Line<'s, 'a> {
    partial: &'s mut PartialSolution<'a>,
    /// The board's axis along which the view's rows are counted, and whether from its far end.
    axis: usize,
    is_flipped: bool,
    /// The board's row and column of the view's corner.
    origin: Spot,
    sides: Spot,
    /// How many tiles of the top row are in place, and must stay.
    placed: i32,
}

fn distance(a: Spot, b: Spot) -> i32 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

fn beside(spot: Spot, step: Spot) -> Spot {
    [spot[0] + step[0], spot[1] + step[1]]
}

/// The one or two spots next to `from` that are nearer to `to`.
fn nearer(from: Spot, to: Spot) -> impl Iterator<Item = Spot> {
    let steps = [
        [(to[0] - from[0]).signum(), 0],
        [0, (to[1] - from[1]).signum()],
    ];
    steps
        .into_iter()
        .filter(|step| *step != [0, 0])
        .map(move |step| beside(from, step))
}

impl<'s, 'a> Line<'s, 'a> {
    pub fn new(axis: usize, is_flipped: bool, partial: &'s mut PartialSolution<'a>) -> Self {
        let (mut origin, sides) = (
            partial.corner.map(|first| first as i32),
            [axis, 1 - axis].map(|axis| partial.sides[axis] as i32),
        );
        origin[axis] += if is_flipped { sides[0] - 1 } else { 0 };
        Self {
            partial,
            axis,
            is_flipped,
            origin,
            sides,
            placed: 0,
        }
    }

    #[inline]
    fn cell(&self, [row, col]: Spot) -> usize {
        let mut place = self.origin;
        place[self.axis] += if self.is_flipped { -row } else { row };
        place[1 - self.axis] += col;
        place[0] as usize * self.partial.puzzle.shape.cols() + place[1] as usize
    }

    #[inline]
    fn spot(&self, cell: usize) -> Spot {
        let place = self.partial.puzzle.place(cell);
        [self.axis, 1 - self.axis].map(|axis| (i32::from(place[axis]) - self.origin[axis]).abs())
    }

    fn blank(&self) -> Spot {
        self.spot(self.partial.blank())
    }

    /// Where the tile that belongs in this column of the top row is.
    fn tile_for(&self, col: i32) -> Spot {
        self.spot(self.partial.cells[self.cell([0, col])].into())
    }

    #[inline]
    fn is_open(&self, [row, col]: Spot) -> bool {
        (0..self.sides[0]).contains(&row)
            && (if row == 0 { self.placed } else { 0 }..self.sides[1]).contains(&col)
    }

    pub fn is_solved(&self) -> bool {
        (0..self.sides[1]).all(|col| self.tile_for(col) == [0, col])
    }

    /// Solves the line, and takes it out of the core.
    pub fn solve(mut self) {
        let last = self.sides[1] - 1;
        for col in 0..last {
            self.bring(col, [0, col], |_| false);
            self.placed += 1;
        }
        if self.tile_for(last) != [0, last] {
            self.place_the_last(last);
        }
        self.partial.corner[self.axis] += usize::from(!self.is_flipped);
        self.partial.sides[self.axis] -= 1;
    }

    /// Moves the tile for `col` to `target`, or until it `is_near_enough`. Going round a corner
    /// costs the blank 2 moves and going straight on 4, so the cheaper step makes a zigzag.
    fn bring(&mut self, col: i32, target: Spot, is_near_enough: impl Fn(Spot) -> bool) {
        loop {
            let (tile, blank) = (self.tile_for(col), self.blank());
            let cost = |next: &Spot| {
                let is_behind = (0..2)
                    .any(|axis| blank[axis] == tile[axis] && next[axis] == tile[axis])
                    && distance(blank, *next) > distance(blank, tile);
                (
                    distance(blank, *next) + 2 * i32::from(is_behind),
                    (target[0] - next[0]).abs().max((target[1] - next[1]).abs()),
                )
            };
            let next = nearer(tile, target)
                .filter(|&next| self.is_open(next) && !is_near_enough(tile))
                .min_by_key(cost);
            let Some(next) = next else { return };
            self.lead_blank(next, tile, |_| false);
            self.step_to(tile);
        }
    }

    /// Takes the blank round `tile` to `target`, or until it `is_near_enough`.
    fn lead_blank(&mut self, target: Spot, tile: Spot, is_near_enough: impl Fn(Spot) -> bool) {
        loop {
            let blank = self.blank();
            if blank == target || is_near_enough(blank) {
                return;
            }
            // Of two ways, take the one that pushes a tile towards its own home.
            let loss = |next: &Spot| {
                let home = self.spot(self.partial.tiles[self.cell(*next)].into());
                distance(blank, home) - distance(*next, home)
            };
            let open = nearer(blank, target).filter(|&next| self.is_open(next) && next != tile);
            if let Some(next) = open
                .filter(|_| distance(blank, target) > 3)
                .min_by_key(loss)
            {
                self.step_to(next);
                continue;
            }
            // Near the tile and the solved row, the way may have to bend.
            let mut route = Vec::new();
            let mut lengths = (distance(blank, target)..).step_by(2);
            lengths
                .find(|&length| self.find_route([tile, blank], target, tile, length, &mut route));
            route.into_iter().rev().for_each(|next| self.step_to(next));
        }
    }

    /// A depth-first search for a way of exactly `length` steps, which it lists backwards.
    fn find_route(
        &self,
        [last, from]: [Spot; 2],
        target: Spot,
        tile: Spot,
        length: i32,
        route: &mut Vec<Spot>,
    ) -> bool {
        let fits = |&next: &Spot| {
            distance(next, target) < length && next != last && next != tile && self.is_open(next)
        };
        let mut onward = STEPS
            .into_iter()
            .map(|step| beside(from, step))
            .filter(fits);
        let next = onward.find(|&next| {
            length == 1 || self.find_route([from, next], target, tile, length - 1, route)
        });
        route.extend(next);
        next.is_some()
    }

    /// The corner's tile cannot get in without moving its neighbour. So both, and the blank, are
    /// brought into the 3x2 cells there, where a search takes no time.
    fn place_the_last(&mut self, last: i32) {
        let is_inside =
            |[row, col]: Spot| (0..3).contains(&row) && (last - 1..=last).contains(&col);
        self.bring(last, [1, last], is_inside);
        let tile = self.tile_for(last);
        let free_row = if tile == [1, last - 1] { 2 } else { 1 };
        self.lead_blank([free_row, last - 1], tile, is_inside);

        // Each entry is the blank and the two tiles, with the entry that it came from.
        let mut reached = vec![([self.blank(), [0, last - 1], tile], 0)];
        let mut at = 0;
        while reached[at].0[1..] != [[0, last - 1], [0, last]] {
            let spots = reached[at].0;
            for next in STEPS
                .into_iter()
                .map(|step| beside(spots[0], step))
                .filter(|&next| is_inside(next))
            {
                let mut moved = spots.map(|spot| if spot == next { spots[0] } else { spot });
                moved[0] = next;
                if reached.iter().all(|(known, _)| *known != moved) {
                    reached.push((moved, at));
                }
            }
            at += 1;
        }
        let backwards: Vec<usize> = std::iter::successors(Some(at), |&at| Some(reached[at].1))
            .take_while(|&at| at > 0)
            .collect();
        backwards
            .into_iter()
            .rev()
            .for_each(|at| self.step_to(reached[at].0[0]));
    }

    #[inline]
    fn step_to(&mut self, next: Spot) {
        let step = match self.cell(next) as isize - self.partial.blank() as isize {
            -1 => Move::Left,
            1 => Move::Right,
            ..=0 => Move::Up,
            _ => Move::Down,
        };
        self.partial.step(step);
    }
}
