//! The boards that an iteration has yet to expand, the most promising first.
//!
//! Order changes nothing in an iteration that fails, but the last one ends at its first solution.
//! A deep board with slack to spare is likeliest to lead there. Taking those first saves half of
//! the last iteration, against a plain stack.

use super::node::Node;

/// What one rise of slack in every view is worth, in moves of depth.
const SLACK_WORTH: usize = 8;
/// With more boards than this waiting, new ones go on top as on a stack, which bounds the memory.
const CROWDED: usize = 8192;

pub(super) struct Agenda<const CELLS: usize, const TRACKS: usize> {
    /// By promise.
    buckets: Vec<Vec<Node<CELLS, TRACKS>>>,
    top: usize,
    len: usize,
    /// In 256ths, for each rise of slack in one view.
    slack_worth: usize,
    /// Above any promise.
    ceiling: usize,
}

impl<const CELLS: usize, const TRACKS: usize> Agenda<CELLS, TRACKS> {
    pub fn new(views: usize) -> Self {
        Self {
            buckets: Vec::new(),
            top: 0,
            len: 0,
            slack_worth: 256 * SLACK_WORTH / views,
            ceiling: 0,
        }
    }

    pub fn restart(&mut self, root: Node<CELLS, TRACKS>, bound: usize) {
        if self.len > 0 {
            self.buckets.iter_mut().for_each(Vec::clear);
        }
        (self.top, self.len) = (0, 0);
        self.ceiling = bound
            + 1
            + root
                .slack
                .iter()
                .map(|&slack| slack as usize)
                .sum::<usize>()
                * self.slack_worth
                / 256;
        self.buckets
            .resize(self.buckets.len().max(self.ceiling + bound + 1), Vec::new());
        self.push(root.depth, root.total_slack(), &root);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds a copy of `node`, for the caller to make into a board with this depth and slack.
    #[inline(always)]
    pub fn push(
        &mut self,
        depth: u16,
        total_slack: usize,
        node: &Node<CELLS, TRACKS>,
    ) -> &mut Node<CELLS, TRACKS> {
        let bonus = if self.len < CROWDED {
            total_slack * self.slack_worth / 256
        } else {
            self.ceiling
        };
        let promise = usize::from(depth) + bonus;
        (self.top, self.len) = (self.top.max(promise), self.len + 1);
        let bucket = &mut self.buckets[promise];
        bucket.extend_from_slice(std::slice::from_ref(node));
        bucket.last_mut().expect("it has just been pushed")
    }

    /// Fills `taken` with the most promising boards. There must be enough.
    #[inline(always)]
    pub fn take(&mut self, taken: &mut [Node<CELLS, TRACKS>]) {
        self.len -= taken.len();
        let mut wanted = taken.len();
        loop {
            let bucket = &mut self.buckets[self.top];
            let (left, count) = (
                bucket.len().saturating_sub(wanted),
                bucket.len().min(wanted),
            );
            wanted -= count;
            taken[wanted..][..count].copy_from_slice(&bucket[left..]);
            bucket.truncate(left);
            if wanted == 0 {
                return;
            }
            self.top -= 1;
        }
    }
}
