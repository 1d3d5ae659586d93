//! A beam for a goal that many boards meet.
//!
//! If most tiles have one home each, the usual beam aims at one board that meets the goal. If not,
//! that would move many tiles for nothing. So a beam first runs on the board of classes, where a
//! tile counts its way to the nearest cell that wants it, and the usual one does only what is left.

use super::{
    choose::GUIDES,
    formulas::Formulas,
    guide::{Guide, Offset},
    reduce,
    search::{self, Effort, MAX_CELLS},
};
use crate::{
    board::{Move, Puzzle, Target, Tile},
    search::{Stop, Task, algorithms::construct},
};

/// Always leaves a path in the task. An error says why a beam had to stop early.
pub(super) fn search(task: &mut Task<'_>, target: &Target) -> Result<(), Stop> {
    let cells = task.puzzle.cells();
    let singles = target
        .named_classes()
        .filter(|&class| target.count(class) == 1);
    if cells > MAX_CELLS || 4 * singles.count() >= 3 * cells {
        return task.with_one_goal(reduce::search);
    }
    construct::search(task)?;
    let constructed = std::mem::take(task.moves);
    let result = search_classes(task, target);
    if constructed.len() < task.moves.len() {
        *task.moves = constructed;
    }
    result
}

fn search_classes(task: &mut Task<'_>, target: &Target) -> Result<(), Stop> {
    let [_, formula] = GUIDES;
    task.heuristic = formula;
    let blank_home = target
        .blank_cells()
        .last()
        .expect("the blank may end somewhere");
    let puzzle = Puzzle::new(target.shape, blank_home as Tile, Move::ALL);
    let guide = ClassGuide {
        target,
        blank_home,
        formulas: Formulas::new(&puzzle, 0),
    };
    let effort = Effort {
        guide: &guide,
        width: reduce::width_for_one_beam(task),
        most_moves: usize::MAX,
    };
    task.meter.begin_iteration();
    let names = Vec::from_iter(task.tiles.iter().map(|&class| guide.name(class)));
    let mut found = search::search(&puzzle, &names, &effort, &mut task.meter, task.store);
    if let Some(length) = target.first_met(task.tiles, &found.moves) {
        found.moves.truncate(length);
        *task.moves = found.moves;
        return Ok(());
    }
    let mut tiles = task.tiles.to_vec();
    task.puzzle.play(&mut tiles, &found.moves);
    let result = task.with_board(task.puzzle, &tiles, |rest| {
        rest.with_one_goal(reduce::search)
    });
    task.moves.splice(..0, found.moves);
    found.ending.and(result)
}

/// The formulas, on a board where each tile is named after the first cell that wants its class.
struct ClassGuide<'a> {
    target: &'a Target,
    blank_home: usize,
    formulas: Formulas<'a>,
}

impl ClassGuide<'_> {
    /// The free tiles are named after a cell that takes any.
    fn name(&self, class: Tile) -> Tile {
        let is_open = |&cell: &usize| cell != self.blank_home && self.target.wanted(cell).is_none();
        match self.target.homes(class) {
            _ if class == 0 => self.blank_home as Tile,
            [first, ..] => *first,
            [] => (0..).find(is_open).expect("a free tile has a cell") as Tile,
        }
    }

    /// Only tiles that have one home each belong next to each other, or in an order.
    fn are_single(&self, names: [usize; 2]) -> bool {
        let count = |name| {
            self.target
                .wanted(name)
                .map(|class| self.target.count(class))
        };
        names.map(count) == [Some(1); 2]
    }
}

impl Guide for ClassGuide<'_> {
    fn placement(&self, stage: usize, name: usize, cell: usize) -> i32 {
        // Any tile that ends in the blank's home keeps the blank out of it.
        let is_in_the_way = i32::from(self.target.wanted(cell) == Some(0));
        let Some(class) = self
            .target
            .wanted(name)
            .filter(|&class| self.target.homes(class)[0] == name as Tile)
        else {
            return is_in_the_way;
        };
        let homes = self.target.homes(class).iter();
        let ways = homes.map(|&home| self.formulas.placement(stage, home.into(), cell));
        ways.min().unwrap_or(0)
    }

    fn adjacency(&self, stage: usize, offset: Offset, first: usize, second: usize) -> i16 {
        i16::from(self.are_single([first, second]))
            * self.formulas.adjacency(stage, offset, first, second)
    }

    fn conflict(&self, stage: usize, first: usize, second: usize) -> i16 {
        i16::from(self.are_single([first, second])) * self.formulas.conflict(stage, first, second)
    }

    fn blank(&self, _: usize, _: usize) -> i32 {
        0
    }

    fn percent_local(&self) -> i64 {
        self.formulas.percent_local()
    }
}
