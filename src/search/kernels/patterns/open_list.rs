//! The boards that a search has yet to expand, the highest priority first.
//!
//! Order changes nothing in an iteration that fails, but the last one ends at its first solution.
//! A board with few moves left and slack to spare is likeliest to lead there. Taking those first
//! saves half of the last iteration, against a plain stack. With two views:
//!
//! ```text
//! moves left   slacks   priority
//!     30        0, 0    (0 * 4 - 30) / 2 = -15
//!     35        1, 2    (3 * 4 - 35) / 2 = -12    goes first
//! ```
//!
//! There is a stack for each priority, and they are shifted so that the lowest is 0.

use super::nodes::NodeId;
use crate::system::lanes::Lanes;

const EMPTY: NodeId = NodeId::MAX;
const STACKS: usize = u64::BITS as usize;
/// No priority is this high.
const TOP: u32 = STACKS as u32 - 1;

pub(super) struct OpenList {
    /// The top node of each stack.
    tops: [NodeId; STACKS],
    /// A bit for each stack that is not empty.
    occupied: u64,
    len: usize,
    /// With more boards than this, new ones go on the [`TOP`] stack. That is a plain depth-first
    /// search, which needs little memory.
    room: usize,
    /// The lowest stack that new boards may go on.
    floor: u32,
}

/// What a unit of slack in one view is worth, in sixteenths of a move.
pub(super) fn slack_worth(views: usize) -> u32 {
    /// For a unit in every view, in moves. It did best on seeded boards.
    const WORTH: u32 = 7;
    16 * WORTH / views as u32
}

#[inline(always)]
pub(super) fn priority<L: Lanes>(
    l: L,
    moves_left: L::Vector,
    total_slack: L::Vector,
    slack_worth: u32,
) -> L::Vector {
    /// More moves left than this all count the same.
    const HORIZON: u32 = 112;
    let nearness = l.splat(HORIZON) - l.min(moves_left, l.splat(HORIZON));
    let worth = nearness + ((total_slack * l.splat(slack_worth)) >> l.splat(4));
    l.min(worth >> l.splat(1), l.splat(TOP - 1))
}

impl OpenList {
    pub fn new(room: usize) -> Self {
        Self {
            tops: [EMPTY; STACKS],
            occupied: 0,
            len: 0,
            room,
            floor: 0,
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, node: NodeId, priority: u32, links: &mut [NodeId]) {
        let stack = (priority | self.floor) as usize % STACKS;
        links[node as usize] = std::mem::replace(&mut self.tops[stack], node);
        self.occupied |= 1 << stack;
        self.len += 1;
    }

    /// Fills `taken`, which must be no longer than the open list.
    #[inline(always)]
    pub fn take(&mut self, taken: &mut [NodeId], links: &mut [NodeId]) {
        self.floor = if self.len > self.room { TOP } else { 0 };
        self.len -= taken.len();
        let mut slots = taken.iter_mut();
        while slots.len() > 0 {
            let stack = self.occupied.ilog2() as usize;
            let mut node = self.tops[stack];
            for slot in &mut slots {
                *slot = node;
                node = links[node as usize];
                if node == EMPTY {
                    self.occupied ^= 1 << stack;
                    break;
                }
            }
            self.tops[stack] = node;
        }
    }
}
