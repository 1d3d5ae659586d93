//! The textbook's beam search on a named heuristic, under any cost.
//!
//! Each layer keeps the children of least h, of equals those of least g, and of those the oldest. If
//! every move costs 1, that is the order of f = g + h. Under prices, f would have the beam shuffle
//! the cheap tiles without end. A board that some layer has kept is not kept again. The search ends
//! when it generates the goal, and fails if a layer has no new child.

use rustc_hash::FxHashSet;

use crate::{
    board::{Edge, Move, Tile},
    search::{Stop, Task, space::Cursor},
};

struct Child {
    g: u64,
    h: u32,
    /// Its parent's place among the links, and the edge from there. The start has none.
    link: Link,
    tiles: Box<[Tile]>,
    memo: Box<[u64]>,
}

type Link = Option<(usize, Edge)>;

impl Child {
    fn at(cursor: &Cursor<'_>, link: Link) -> Self {
        Self {
            g: cursor.g(),
            h: cursor.h(),
            link,
            tiles: cursor.tiles().into(),
            memo: cursor.memo().into(),
        }
    }
}

pub(super) fn search(task: &mut Task<'_>, width: usize) -> Result<(), Stop> {
    /// What a board takes beside its tiles and its memo, with the spare room of its lists.
    const OVERHEAD: usize = 160;
    let estimator = task.evaluator()?.as_dyn();
    let mut cursor = Cursor::new(task, estimator, task.tiles);
    task.begin_graph_search(cursor.h());
    if cursor.is_goal() {
        return Ok(());
    }
    let board_bytes = size_of_val(task.tiles) + size_of_val(cursor.memo()) + OVERHEAD;
    let mut memory = task.store.budget.lease();
    let (mut kept, mut links) = (FxHashSet::default(), Vec::new());
    let mut layer = vec![Child::at(&cursor, None)];
    while !layer.is_empty() {
        let (full, layer_size) = (links.len() + width, layer.len());
        let mut children = Vec::new();
        for parent in layer {
            if links.len() == full {
                break;
            }
            cursor.jump_to(&parent.tiles, parent.g, parent.h, &parent.memo);
            if !kept.insert(parent.tiles) {
                continue;
            }
            let bytes = ((kept.len() + layer_size + children.len()) * board_bytes) as u64;
            if bytes > memory.bytes() && !memory.resize_unless_small(bytes + bytes / 8) {
                return Err(Stop::Memory);
            }
            task.meter.expand()?;
            links.push(parent.link);
            for edge in cursor.edges_after(parent.link.map(|(_, edge)| edge.step)) {
                task.meter.counts.generated += 1;
                cursor.advance(edge);
                let link = Some((links.len() - 1, edge));
                if cursor.is_goal() {
                    *task.moves = path(link, &links);
                    return Ok(());
                }
                children.push(Child::at(&cursor, link));
                cursor.retreat();
            }
        }
        children.sort_by_key(|child| (child.h, child.g));
        layer = children;
    }
    Err(Stop::Unable(format!(
        "a beam of width {width} ran out of new boards; see --beam-width"
    )))
}

fn path(last: Link, links: &[Link]) -> Vec<Move> {
    let way_back = std::iter::successors(last, |&(parent, _)| links[parent]);
    let mut moves = Vec::from_iter(way_back.flat_map(|(_, edge)| edge.moves()));
    moves.reverse();
    moves
}
