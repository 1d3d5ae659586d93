//! A short cut for labelling millions of small boards: from an array straight to their lengths.
//!
//! The command's way, through records and rows, takes over three times as long. Whatever is out of the
//! ordinary, be it an option or one bad board, still goes that way.

use std::time::Instant;

use super::{
    Event, OnEvent,
    arguments::{Arguments, Setting},
    input::{Cells, Input},
    serve::{TICK, tell},
};
use crate::{
    board::{Goal, Shape, Tile, check_tiles},
    cli::CallError,
    output::{ResultColumn, Values},
    solver::{Algorithm, Solver},
    system::cpu,
    tables::{Names, PathTable},
};

/// The boards between two looks at the clock.
const BLOCK: usize = 2048;

/// `None` if the short cut does not serve this call.
pub(super) fn look_up(
    arguments: &Arguments,
    input: &Input<'_>,
    on_event: &mut OnEvent<'_>,
) -> Option<Result<ResultColumn, CallError>> {
    let ([boards], [name]) = (&input.columns[..], &input.names[..]) else {
        return None;
    };
    let shape = match *boards.sides() {
        [rows, cols] => Shape::new(rows, cols).ok()?,
        [9] => Shape::EIGHT_PUZZLE,
        _ => return None,
    };
    let goal = goal_of_a_plain_lookup(arguments).filter(|_| name == "board")?;
    let builder = Solver::builder().goal(goal).algorithm(Algorithm::Lookup);
    lengths(&builder.build().ok()?, &**boards, shape, on_event)
}

fn goal_of_a_plain_lookup(arguments: &Arguments) -> Option<Goal> {
    let mut goal = Goal::Last;
    let (mut is_lookup, mut is_only_lengths) = (false, false);
    for (name, setting) in &arguments.settings {
        let Setting::Values(values) = setting else {
            return None;
        };
        let [value] = &values[..] else {
            return None;
        };
        match (name.as_str(), value.to_str()?) {
            ("algorithm", "lookup") => is_lookup = true,
            ("columns", "path_length") if !is_only_lengths => is_only_lengths = true,
            ("goal", text) => goal = text.parse().ok()?,
            ("threads", _) => {}
            _ => return None,
        }
    }
    let is_plain = arguments.command == "solve" && arguments.heuristics.is_empty();
    (is_plain && is_lookup && is_only_lengths).then_some(goal)
}

fn lengths(
    solver: &Solver,
    array: &dyn Cells,
    shape: Shape,
    on_event: &mut OnEvent<'_>,
) -> Option<Result<ResultColumn, CallError>> {
    let (paths, names) = solver.stored_paths(shape)?;
    let count = array.count();
    let mut lengths = Vec::with_capacity(count);
    let mut missing = Vec::new();
    let (mut tiles, mut ranks) = (Vec::new(), Vec::new());
    let mut last_tick = Instant::now();
    for start in (0..count).step_by(BLOCK) {
        tiles.clear();
        array.copy_tiles(start..count.min(start + BLOCK), &mut tiles);
        cpu::accelerated(
            #[inline(always)]
            || match shape.cells() {
                // A length that is known to the compiler unrolls every loop.
                9 => push_ranks(tiles.chunks_exact(9), &paths, &names, &mut ranks),
                cells => push_ranks(tiles.chunks_exact(cells), &paths, &names, &mut ranks),
            },
        )?;
        // In a loop of their own, the reads of the table overlap.
        for distance in ranks.drain(..).map(|rank| paths.distance(rank)) {
            if distance.is_none() {
                missing.resize(count, false);
                missing[lengths.len()] = true;
            }
            lengths.push(distance.unwrap_or(0).into());
        }
        if last_tick.elapsed() >= TICK || lengths.len() == count {
            last_tick = Instant::now();
            let progress = Event::Progress {
                done: lengths.len() as u64,
                total: Some(count as u64),
                building: None,
            };
            if let Err(stop) = tell(on_event, progress) {
                return Some(Err(stop));
            }
        }
    }
    let values = Values::Integers(lengths);
    Some(Ok(ResultColumn::new("path_length".into(), values, missing)))
}

/// `None` if a board is invalid.
#[inline(always)]
fn push_ranks<'a>(
    boards: impl Iterator<Item = &'a [Tile]>,
    paths: &PathTable,
    names: &Names,
    ranks: &mut Vec<usize>,
) -> Option<()> {
    for board in boards {
        check_tiles(board).ok()?;
        ranks.push(paths.rank(board, names));
    }
    Some(())
}
