//! [IDA*](crate::search::algorithms::idastar) over cost tables, on hundreds of boards at a time so
//! that their waits for memory overlap. It finds a path of the same cost.
//!
//! The recursion goes down a batch of boards where the textbook goes down one. The children of a
//! batch are sifted through the views one by one:
//!
//! ```text
//! depth 20     256 boards
//! children     770
//! first view   410 are left     fetched together, then read
//! second       250              the next batch, at depth 21
//! ```

use crate::{
    board::{Edge, Move, Puzzle, Slide, Tile},
    heuristic::{CostPdb, Estimator, Keys},
    search::{
        Stop, Task,
        packed::Packed,
        space::{Contour, deepen},
    },
    system::cpu,
};

const BATCH: usize = 256;

#[derive(Clone, Copy)]
struct Node {
    keys: Keys,
    /// A nibble for each cell.
    tiles: u64,
    g: u32,
    /// Its parent's place in the layer above.
    parent: u32,
    blank: u8,
    edge: Option<Edge>,
}

struct Search<'a> {
    puzzle: &'a Puzzle,
    pdb: &'a CostPdb,
    prices: [u32; 16],
    /// By the blank's cell, and then by 1 more than the last move, or 0 for none.
    edges: Vec<[Vec<Edge>; 5]>,
    goal: u64,
    /// At each depth, the children of the batch in hand above it.
    layers: Vec<Vec<Node>>,
}

pub(in crate::search) fn search(task: &mut Task<'_>, pdb: &CostPdb) -> Result<(), Stop> {
    let Task { puzzle, tables, .. } = *task;
    let edges_from = |blank| {
        std::array::from_fn(|last: usize| {
            let last = last.checked_sub(1).map(|last| Move::ALL[last]);
            tables.metric.edges(puzzle, blank, last).collect()
        })
    };
    let root = Node {
        keys: pdb.keys(task.tiles.iter().copied()),
        tiles: u64::pack(task.tiles),
        g: 0,
        parent: 0,
        blank: puzzle.blank(task.tiles) as u8,
        edge: None,
    };
    let mut search = Search {
        puzzle,
        pdb,
        prices: std::array::from_fn(|tile| tables.metric.price(tile as Tile)),
        edges: (0..puzzle.cells()).map(edges_from).collect(),
        goal: u64::pack(&puzzle.goal()),
        layers: vec![vec![root]],
    };
    let initial_h = pdb.start(task.tiles, &mut []);
    deepen(task, initial_h, |task, contour| {
        search.descend(0, task, contour)
    })
}

impl Search<'_> {
    /// Searches below the layer at `depth`.
    fn descend(
        &mut self,
        depth: usize,
        task: &mut Task<'_>,
        contour: &mut Contour,
    ) -> Result<(), Stop> {
        for (place, node) in self.layers[depth].iter().enumerate() {
            if node.tiles == self.goal && contour.admits(node.g.into()) {
                contour.found(node.g.into(), self.path(depth, place));
            }
        }
        if self.layers.len() == depth + 1 {
            self.layers.push(Vec::new());
        }
        let mut first = 0;
        while first < self.layers[depth].len() && !contour.is_settled() {
            let count = task
                .meter
                .expand_up_to(BATCH.min(self.layers[depth].len() - first))?;
            let mut children = std::mem::take(&mut self.layers[depth + 1]);
            cpu::accelerated(
                #[inline(always)]
                || {
                    children.clear();
                    for place in first..first + count {
                        self.expand(&self.layers[depth][place], place, &mut children);
                    }
                    task.meter.counts.generated += children.len() as u64;
                    self.sift(&mut children, contour);
                },
            );
            self.layers[depth + 1] = children;
            self.descend(depth + 1, task, contour)?;
            first += count;
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(&self, parent: &Node, place: usize, children: &mut Vec<Node>) {
        let home = self.puzzle.home;
        let start = usize::from(parent.blank);
        let last = parent.edge.map_or(0, |edge| edge.step as usize + 1);
        let mut child = *parent;
        for &edge in &self.edges[start][last] {
            // A longer edge follows the one that slides one tile less.
            if edge.cells == 1 {
                child = *parent;
            }
            let to = usize::from(child.blank);
            let from = self.puzzle.after(to, edge.step);
            let tile = child.tiles.tile(from);
            let slide = Slide { tile, from, to };
            let keys = self.pdb.moved(child.keys, slide);
            child = Node {
                keys: self.pdb.moved(
                    keys,
                    Slide {
                        tile: home,
                        from: to,
                        to: from,
                    },
                ),
                tiles: child.tiles.slid(slide, home),
                g: parent.g + self.prices[usize::from(tile)],
                parent: place as u32,
                blank: from as u8,
                edge: Some(edge),
            };
            children.push(child);
        }
    }

    /// Keeps the children that every view leaves within the contour.
    #[inline(always)]
    fn sift(&self, children: &mut Vec<Node>, contour: &mut Contour) {
        for view in self.pdb.views() {
            children.iter().for_each(|child| view.prefetch(&child.keys));
            let mut kept = 0;
            for place in 0..children.len() {
                let child = children[place];
                let is_vertical_next = child.edge.map(|edge| !edge.step.is_vertical());
                let f = child.g + view.value(&child.keys, is_vertical_next);
                children[kept] = child;
                kept += usize::from(contour.admits(f.into()));
            }
            children.truncate(kept);
        }
    }

    fn path(&self, depth: usize, mut place: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        for layer in self.layers[..=depth].iter().rev() {
            moves.extend(layer[place].edge.into_iter().flat_map(Edge::moves));
            place = layer[place].parent as usize;
        }
        moves.reverse();
        moves
    }
}
