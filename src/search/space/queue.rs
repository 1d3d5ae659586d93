//! The open boards of a [`Graph`], for the searches that keep several lists or look before they take.

use super::{Graph, Id, TieBreak};
use crate::search::open_list::{Entry, Heap, OpenList};

/// An entry stays when its board is closed or reached more cheaply, and is skipped in its turn.
pub(in crate::search) struct Queue {
    /// Each board with the number of the opening that it was pushed for.
    heap: Heap<(Id, u32)>,
    pushed: u32,
}

impl Queue {
    pub fn new(ties: TieBreak) -> Self {
        let mut heap = Heap::default();
        heap.reset(ties);
        Self { heap, pushed: 0 }
    }

    pub fn push(&mut self, graph: &Graph<'_>, id: Id, priority: u64) {
        let entry = Entry {
            node: (id, graph[id].opening),
            h: graph[id].h,
            serial: self.pushed,
        };
        self.pushed = self.pushed.wrapping_add(1);
        self.heap.push(priority, graph[id].g, entry);
    }

    /// The first board that is still open, with its priority. Expanding it takes it off the queue.
    pub fn first(&mut self, graph: &Graph<'_>) -> Option<(Id, u64)> {
        while let Some((&(id, opening), priority)) = self.heap.peek() {
            if graph[id].is_open && graph[id].opening == opening {
                return Some((id, priority));
            }
            self.heap.pop();
        }
        None
    }
}
