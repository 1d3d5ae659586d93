//! Asks of several boards at once whether each has a path within one bound.
//!
//! Most have none, so their searches take whole rounds, however small they are:
//!
//! ```text
//! boards   nodes per round
//!   1          128
//!   3           42
//!  20           16       eight run at a time
//! ```

use super::{
    OPEN_LIST_ROOM,
    batched::{BatchedSearch, Descent, Ending},
    columns::MOST_PARENTS,
    kernel::Kernel,
    nodes::{self, ALLOWED_SHIFT},
    root::root,
};
use crate::{
    board::Move,
    search::{Meter, Stop, labels::Candidate},
    system::cpu::Simd,
};

/// Each board's estimate must be within `bound`, and its paths of that parity.
pub(in crate::search) fn paths_within(
    meter: &mut Meter<'_>,
    kernel: &Kernel,
    boards: &[&Candidate],
    bound: u32,
) -> Result<Vec<Option<Vec<Move>>>, Stop> {
    const LEAST_NODES: usize = 16;
    let mut paths = vec![None; boards.len()];
    if boards.is_empty() {
        return Ok(paths);
    }
    let nodes_per_round = (MOST_PARENTS / boards.len()).max(LEAST_NODES);
    let mut batch = BatchedSearch::new(kernel, Simd::allowed().unwrap_or(Simd::Off));
    let mut waiting = boards.iter().enumerate();
    loop {
        while batch.has_room()
            && let Some((index, board)) = waiting.next()
        {
            let mut root = root(kernel, &board.tiles, &board.memo, bound);
            if let Some(last) = board.last {
                nodes::header_mut(&mut root).state &=
                    !(1 << (ALLOWED_SHIFT + last.opposite() as u32));
            }
            let descent = Descent {
                bound,
                nodes_per_round,
                room: OPEN_LIST_ROOM,
                max_nodes: meter.nodes_left(),
            };
            batch.start(index, &root, descent);
        }
        if batch.is_empty() {
            return Ok(paths);
        }
        let Some(finished) = batch.advance() else {
            meter.check_stop()?;
            continue;
        };
        meter.add_up_to_the_limit(finished.counts);
        match finished.ending {
            Ending::Found(moves) => paths[finished.search_id] = Some(moves),
            Ending::Exhausted => {}
            Ending::OutOfNodes => return Err(Stop::Nodes),
        }
    }
}
