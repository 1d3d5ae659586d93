//! Plain, slow answers that share no code with the crate. The tests and the benchmarks both use them.

// Each user takes only what it needs.
#![allow(dead_code)]

use std::collections::{HashMap, VecDeque};

pub type Tiles = Vec<u16>;

pub fn tiles(text: &str) -> Tiles {
    text.split([' ', '/'])
        .map(|tile| tile.parse().unwrap())
        .collect()
}

/// The `last` goal.
pub fn ordered(cells: usize) -> Tiles {
    (1..cells as u16).chain([0]).collect()
}

/// The board after the moves, unless one leaves it.
pub fn replay(board: &[u16], cols: usize, moves: &str) -> Option<Tiles> {
    let (mut board, mut blank) = (board.to_vec(), board.iter().position(|&tile| tile == 0)?);
    for letter in moves.chars() {
        let next = neighbour(blank, board.len(), cols, letter)?;
        board.swap(blank, next);
        blank = next;
    }
    Some(board)
}

fn neighbour(cell: usize, cells: usize, cols: usize, letter: char) -> Option<usize> {
    match letter {
        'u' => cell.checked_sub(cols),
        'd' => Some(cell + cols).filter(|&below| below < cells),
        'l' => (!cell.is_multiple_of(cols)).then(|| cell - 1),
        'r' => (cell % cols + 1 < cols).then_some(cell + 1),
        _ => None,
    }
}

pub fn children(board: &[u16], cols: usize) -> impl Iterator<Item = (&'static str, Tiles)> {
    ["u", "l", "r", "d"]
        .into_iter()
        .filter_map(move |letter| Some((letter, replay(board, cols, letter)?)))
}

/// The distance of every board that can reach the goal.
pub fn distances(goal: &[u16], cols: usize) -> HashMap<Tiles, usize> {
    let (mut found, mut queue) = (
        HashMap::from([(goal.to_vec(), 0)]),
        VecDeque::from([goal.to_vec()]),
    );
    while let Some(board) = queue.pop_front() {
        let distance = found[&board] + 1;
        for (_, child) in children(&board, cols) {
            found.entry(child.clone()).or_insert_with(|| {
                queue.push_back(child);
                distance
            });
        }
    }
    found
}

/// To the `last` goal.
pub fn manhattan(board: &[u16], cols: usize) -> usize {
    let placed = board
        .iter()
        .enumerate()
        .filter(|(_, tile)| **tile != 0)
        .map(|(cell, &tile)| (cell, usize::from(tile) - 1));
    placed
        .map(|(cell, home)| {
            (cell / cols).abs_diff(home / cols) + (cell % cols).abs_diff(home % cols)
        })
        .sum()
}

/// A board in a fixed array, so that the `pathfinding` crate is measured at its best.
fn successors<const N: usize>(
    board: &[u16; N],
) -> impl Iterator<Item = ([u16; N], usize)> + use<N> {
    let (board, blank) = (*board, board.iter().position(|&tile| tile == 0).unwrap());
    "ulrd".chars().filter_map(move |letter| {
        let mut child = board;
        child.swap(blank, neighbour(blank, N, N.isqrt(), letter)?);
        Some((child, 1))
    })
}

/// The shortest length by the `pathfinding` crate's A*, for a solvable square board.
pub fn pathfinding_astar<const N: usize>(board: &[u16]) -> usize {
    let estimate = |board: &[u16; N]| manhattan(board, N.isqrt());
    let goal = ordered(N);
    pathfinding::prelude::astar(&board.try_into().unwrap(), successors, estimate, |board| {
        board[..] == goal
    })
    .unwrap()
    .1
}

/// The same by its IDA*.
pub fn pathfinding_idastar<const N: usize>(board: &[u16]) -> usize {
    let estimate = |board: &[u16; N]| manhattan(board, N.isqrt());
    let goal = ordered(N);
    pathfinding::prelude::idastar(&board.try_into().unwrap(), successors, estimate, |board| {
        board[..] == goal
    })
    .unwrap()
    .1
}

/// Manhattan IDA* to the `last` goal, as the textbook has it.
#[derive(Default)]
pub struct Textbook {
    pub path: String,
    pub expanded: u64,
    pub generated: u64,
}

impl Textbook {
    pub fn solve(board: &[u16], cols: usize) -> Self {
        let mut this = Self::default();
        (manhattan(board, cols)..)
            .step_by(2)
            .find(|&bound| this.descend(board, &[], cols, bound));
        this
    }

    fn descend(&mut self, board: &[u16], parent: &[u16], cols: usize, bound: usize) -> bool {
        match manhattan(board, cols) {
            estimate if self.path.len() + estimate > bound => return false,
            0 => return true,
            _ => self.expanded += 1,
        }
        children(board, cols)
            .filter(|(_, child)| child != parent)
            .any(|(letter, child)| {
                self.generated += 1;
                self.path += letter;
                let found = self.descend(&child, board, cols, bound);
                self.path.truncate(self.path.len() - usize::from(!found));
                found
            })
    }
}
