//! Pattern databases for a goal that many boards meet.
//!
//! | The goal | Its tables |
//! | --- | --- |
//! | Has few boards of classes | One, of exact distances |
//! | Leaves few tiles free, and counts moves | Some that count their own tiles' moves, and add up |
//! | Any other | Some that count all moves, of which the greatest holds |

use std::sync::Arc;

use super::{ClassBound, Context, Estimator, Evaluator, Parent, Relaxation, max::Max};
use crate::{
    board::{Cost, Slide, Symmetry, Target, Tile},
    system::{Budget, cpu},
    tables::{ByteTable, Class, ClassIndex, ClassPattern, Counted, Store},
};

/// Enough for `rows` on 4x4, and for the first row of 5x5.
const MOST_STATES: u64 = 260_000_000;
/// For one of several tables. Enough for six tiles on 4x4.
const MOST_STATES_OF_A_PART: u64 = 60_000_000;

/// The memo has each table's value.
struct ClassPdb {
    views: Vec<TableView>,
    is_additive: bool,
}

/// One table, and the way from a board to its index.
struct TableView {
    table: Arc<ByteTable>,
    index: ClassIndex,
    /// For each class, its place among the pattern's sets of cells, or [`OTHERS`], or [`BLANK`].
    places: [u8; ClassPattern::MAX_CELLS],
    /// Where each cell is in the table's mirror image of the board.
    cells: [u8; ClassPattern::MAX_CELLS],
}

const OTHERS: u8 = ClassPattern::MAX_CLASSES as u8;
const BLANK: u8 = OTHERS + 1;

fn pattern_of(target: &Target, classes: &[Tile], counted: Counted) -> ClassPattern {
    let class = |&class: &Tile| Class {
        homes: target.homes(class).iter().map(|cell| 1 << cell).sum(),
        count: target.count(class) as u32,
    };
    ClassPattern {
        shape: target.shape,
        classes: classes.iter().map(class).collect(),
        blank: target.blank_cells().map(|cell| 1 << cell).sum(),
        counted,
    }
}

/// The classes that a table of exact distances tells apart. If every tile has its cell, those of
/// the largest class get theirs by elimination.
fn all_classes(target: &Target) -> Vec<Tile> {
    let mut classes = Vec::from_iter(target.named_classes());
    if target.free_tiles() == 0 && classes.iter().all(|&class| target.spare(class) == 0) {
        let largest = classes
            .iter()
            .copied()
            .max_by_key(|&class| target.count(class));
        classes.retain(|&class| Some(class) != largest);
    }
    classes
}

/// The entries of the table of exact distances, if it is small enough to be made.
pub(crate) fn complete_table_size(target: &Target, budget: &Budget) -> Option<u64> {
    let fits = target.shape.cells() <= ClassPattern::MAX_CELLS;
    let states = fits.then(|| pattern_of(target, &all_classes(target), Counted::Moves).states());
    let most = (budget.limit() / 3 * 2).clamp(1 << 20, MOST_STATES);
    states.filter(|&states| states <= most)
}

pub(super) fn prepare(target: &Arc<Target>, context: &Context<'_>) -> Result<Evaluator, String> {
    let (cost, store, cells) = (context.metric.cost, context.store, target.shape.cells());
    if cells > ClassPattern::MAX_CELLS {
        let most = ClassPattern::MAX_CELLS;
        return Err(format!(
            "tables for this goal serve up to {most} cells; use manhattan"
        ));
    }
    let is_complete = complete_table_size(target, &store.budget).is_some();
    let counted = match cost {
        Cost::MultiTile => Counted::Lines,
        _ if !is_complete && 4 * target.free_tiles() < cells => Counted::OwnMoves,
        _ => Counted::Moves,
    };
    let groups = match is_complete {
        true => vec![all_classes(target)],
        false => groups(target, counted, &store.budget),
    };
    let view = |group| TableView::new(target, group, counted, store);
    let tables = Evaluator::other(ClassPdb {
        views: groups.into_iter().map(view).collect::<Result<_, _>>()?,
        is_additive: counted == Counted::OwnMoves,
    });
    if is_complete || counted == Counted::OwnMoves {
        return Ok(tables);
    }
    let manhattan = Evaluator::other(ClassBound::new(Relaxation::Manhattan, target, cost));
    Ok(Evaluator::other(Max(vec![tables, manhattan])))
}

/// Runs of classes in reading order, each as long as fits in a table.
fn groups(target: &Target, counted: Counted, budget: &Budget) -> Vec<Vec<Tile>> {
    let most = MOST_STATES_OF_A_PART.min(budget.limit() / target.shape.cells() as u64 * 2);
    let fits = |group: &[Tile]| pattern_of(target, group, counted).states() <= most;
    let classes = Vec::from_iter(target.named_classes());
    let (mut groups, mut start) = (Vec::new(), 0);
    while start < classes.len() {
        let ends = (start + 1..=classes.len()).take_while(|&end| fits(&classes[start..end]));
        let Some(end) = ends.last() else {
            start += 1;
            continue;
        };
        // Tables that do not add up may overlap, so the last need not be a small one.
        while counted != Counted::OwnMoves && start > 0 && fits(&classes[start - 1..end]) {
            start -= 1;
        }
        groups.push(classes[start..end].to_vec());
        start = end;
    }
    groups
}

impl TableView {
    fn new(
        target: &Target,
        mut group: Vec<Tile>,
        counted: Counted,
        store: &Store,
    ) -> Result<Self, String> {
        let (pattern, turn): (_, Symmetry) =
            pattern_of(target, &group, counted).canonical(&mut group);
        let mut places = [OTHERS; _];
        places[0] = BLANK;
        for (place, class) in (0..).zip(group) {
            places[usize::from(class)] = place;
        }
        let last = target.shape.cells() - 1;
        Ok(Self {
            table: store.class_table(&pattern)?,
            index: ClassIndex::new(&pattern),
            places,
            cells: std::array::from_fn(|cell| turn.cell(target.shape, cell.min(last)) as u8),
        })
    }

    /// Of the board after a slide, if one is given.
    #[inline(always)]
    fn value(&self, tiles: &[Tile], slide: Option<Slide>) -> u64 {
        let mut sets = [0u64; 32];
        let mut toggle = |class: Tile, cell: usize| {
            sets[usize::from(self.places[usize::from(class) % 64]) % 32] ^=
                1 << self.cells[cell % 64];
        };
        tiles
            .iter()
            .enumerate()
            .for_each(|(cell, &class)| toggle(class, cell));
        if let Some(Slide { tile, from, to }) = slide {
            for (class, cell) in [(tile, from), (tile, to), (0, from), (0, to)] {
                toggle(class, cell);
            }
        }
        let index = self
            .index
            .of(&sets, sets[usize::from(BLANK)].trailing_zeros() as usize);
        self.table.entries()[index].saturating_sub(1).into()
    }
}

impl ClassPdb {
    #[inline(always)]
    fn evaluate(&self, tiles: &[Tile], step: Option<(Slide, &[u64])>, memo: &mut [u64]) -> u32 {
        for (place, (view, value)) in self.views.iter().zip(&mut *memo).enumerate() {
            *value = match step {
                Some((slide, known))
                    if self.is_additive && view.places[usize::from(slide.tile)] == OTHERS =>
                {
                    known[place]
                }
                _ => view.value(tiles, step.map(|(slide, _)| slide)),
            };
        }
        match self.is_additive {
            true => memo.iter().sum::<u64>() as u32,
            false => memo.iter().max().map_or(0, |&value| value as u32),
        }
    }
}

impl Estimator for ClassPdb {
    fn memo_words(&self) -> usize {
        self.views.len()
    }

    fn start(&self, tiles: &[Tile], memo: &mut [u64]) -> u32 {
        self.evaluate(tiles, None, memo)
    }

    fn step(&self, parent: Parent<'_>, slide: Slide, memo: &mut [u64]) -> u32 {
        cpu::accelerated(
            #[inline(always)]
            || self.evaluate(parent.tiles, Some((slide, parent.memo)), memo),
        )
    }
}
