//! Fills the table of a [`ClassPattern`], by a breadth-first search from all of its goals at once.
//!
//! The table is its own queue. A bit for each placement says whether any entry of its row is new,
//! and those entries are then found by their value.

use std::io;

use super::classes::{ClassIndex, ClassPattern, Counted, members};
use crate::{
    board::{Move, Puzzle},
    cancel::CancelToken,
    system::{Words, cpu},
};

type Sets = [u64; ClassPattern::MAX_CLASSES];

/// Entries are fetched ahead, and written once so many have been.
const BATCH: usize = 128;

struct Search<'a> {
    pattern: &'a ClassPattern,
    puzzle: Puzzle,
    index: ClassIndex,
    entries: &'a mut [u8],
    /// A bit for each placement that has entries of the next depth.
    next_rows: Vec<u64>,
    /// The placement and the entry of each board that has been generated and not yet written.
    batch: Vec<(usize, usize)>,
    reached: u64,
}

/// The cells that the classes take in one placement after another.
struct Placements<'a> {
    index: &'a ClassIndex,
    /// For each class, every choice among the open cells, in the order of their ranks.
    choices: Vec<Vec<u64>>,
    ranks: [usize; ClassPattern::MAX_CLASSES],
    sets: Sets,
}

impl ClassPattern {
    pub(super) fn scratch_bytes(&self) -> u64 {
        let placements = self.states() / self.other_cells() as u64;
        placements / 4 + 8 * self.ways().sum::<u64>()
    }

    /// Tells `progress` which share of the entries is done.
    pub(super) fn build(&self, cancel: &CancelToken, progress: impl Fn(f64)) -> io::Result<Words> {
        const ROWS_BETWEEN_CHECKS: usize = 1 << 16;
        let (states, index) = (self.states() as usize, ClassIndex::new(self));
        let rows = states / index.other_cells;
        let mut words = Words::zeroed(states.div_ceil(8))?;
        let mut placements = Placements::new(&index);
        let mut search = Search {
            pattern: self,
            puzzle: Puzzle::new(self.shape, 0, Move::ALL),
            index: ClassIndex::new(self),
            entries: bytemuck::cast_slice_mut(&mut words),
            next_rows: vec![0; rows.div_ceil(64)],
            batch: Vec::new(),
            reached: 0,
        };
        cpu::accelerated(
            #[inline(always)]
            || {
                for row in 0..rows {
                    search.add_goals(row, placements.get(row));
                    if row % ROWS_BETWEEN_CHECKS == 0 {
                        cancel.check()?;
                    }
                }
                search.write_batch(entry(0));
                for depth in 0.. {
                    let new_rows =
                        std::mem::replace(&mut search.next_rows, vec![0; rows.div_ceil(64)]);
                    if new_rows.iter().all(|&bits| bits == 0) {
                        break;
                    }
                    for (first, &bits) in (0..).step_by(64).zip(&new_rows) {
                        for row in members(bits).map(|bit| first + bit) {
                            search.expand(row, placements.get(row), depth);
                        }
                        if first % ROWS_BETWEEN_CHECKS == 0 {
                            cancel.check()?;
                            progress(search.reached as f64 / states as f64);
                        }
                    }
                    search.write_batch(entry(depth + 1));
                }
                io::Result::Ok(())
            },
        )?;
        Ok(words)
    }
}

fn entry(depth: u32) -> u8 {
    (depth.min(ClassPattern::MOST_DISTANCE) + 1) as u8
}

impl Search<'_> {
    #[inline(always)]
    fn add_goals(&mut self, row: usize, (sets, open): (&Sets, u64)) {
        let mut classes = self.pattern.classes.iter().zip(sets);
        if classes.all(|(class, set)| set & class.homes == class.homes) {
            for blank in members(open & self.pattern.blank) {
                self.generate((row, open), blank, entry(0));
            }
        }
    }

    /// Generates the children of those boards of one placement that are at `depth`.
    #[inline(always)]
    fn expand(&mut self, row: usize, (sets, open): (&Sets, u64), depth: u32) {
        let (width, counted) = (self.index.other_cells, self.pattern.counted);
        let (mut blanks, mut left) = (0, open);
        for &value in &self.entries[row * width..][..width] {
            blanks |= left & left.wrapping_neg() & u64::from(value == entry(depth)).wrapping_neg();
            left &= left.wrapping_sub(1);
        }
        if counted == Counted::OwnMoves {
            blanks = self.spread((row, open), blanks, entry(depth));
        }
        for start in members(blanks) {
            for step in Move::ALL {
                let room = self.puzzle.room(start, step);
                let reach = if counted == Counted::Lines {
                    room
                } else {
                    room.min(1)
                };
                let (mut moved, mut placement, mut blank) = (*sets, (row, open), start);
                for _ in 0..reach {
                    let from = self.puzzle.after(blank, step);
                    if open >> from & 1 == 0 {
                        for set in &mut moved[..self.index.digits.len()] {
                            *set ^= (*set >> from & 1) * (1 << from | 1 << blank);
                        }
                        placement = self.index.placement(&moved);
                    }
                    blank = from;
                    self.generate(placement, blank, entry(depth + 1));
                }
            }
        }
    }

    /// Gives `value` to every cell that the blank reaches for free from `blanks`, and returns them all.
    #[inline(always)]
    fn spread(&mut self, (row, open): (usize, u64), mut blanks: u64, value: u8) -> u64 {
        let mut waiting = blanks;
        while let Some(cell) = members(waiting).next() {
            let around: u64 = self.puzzle.exits(cell).map(|(_, next)| 1 << next).sum();
            waiting = (waiting | around & open & !blanks) & !(1 << cell);
            blanks |= around & open;
            let entry = &mut self.entries[self.index.with_blank((row, open), cell)];
            self.reached += u64::from(std::mem::replace(entry, value) == 0);
        }
        blanks
    }

    #[inline(always)]
    fn generate(&mut self, placement: (usize, u64), blank: usize, value: u8) {
        let entry = self.index.with_blank(placement, blank);
        cpu::prefetch(self.entries, entry);
        self.batch.push((placement.0, entry));
        if self.batch.len() == BATCH {
            self.write_batch(value);
        }
    }

    #[inline(always)]
    fn write_batch(&mut self, value: u8) {
        for (row, entry) in self.batch.drain(..) {
            if self.entries[entry] == 0 {
                self.entries[entry] = value;
                self.next_rows[row / 64] |= 1 << (row % 64);
                self.reached += 1;
            }
        }
    }
}

impl<'a> Placements<'a> {
    fn new(index: &'a ClassIndex) -> Self {
        // Gosper's rule gives the next larger word with as many bits.
        let next = |&set: &u64| {
            let carried = set.wrapping_add(set & set.wrapping_neg());
            Some(carried | ((set ^ carried) >> 2).checked_shr(set.trailing_zeros())?)
        };
        let choices = |&(count, ways): &(u32, usize)| {
            std::iter::successors(Some((1 << count) - 1), next)
                .take(ways)
                .collect()
        };
        Self {
            index,
            choices: index.digits.iter().map(choices).collect(),
            ranks: [usize::MAX; _],
            sets: [0; _],
        }
    }

    /// The cells of each class, and those that are left. It is quickest for numbers that are close.
    #[inline(always)]
    fn get(&mut self, number: usize) -> (&Sets, u64) {
        let (mut first_changed, mut left) = (usize::MAX, number as u32);
        for (class, &(_, ways)) in self.index.digits.iter().enumerate().rev() {
            let rank = (left % ways as u32) as usize;
            left /= ways as u32;
            if std::mem::replace(&mut self.ranks[class], rank) != rank {
                first_changed = class;
            }
        }
        let mut open = self.index.all_cells;
        for (class, choices) in self.choices.iter().enumerate() {
            if class >= first_changed {
                self.sets[class] = deposit(choices[self.ranks[class]], open);
            }
            open &= !self.sets[class];
        }
        (&self.sets, open)
    }
}

/// Those of the `open` cells whose places among them are in `choice`.
#[inline(always)]
fn deposit(mut choice: u64, mut open: u64) -> u64 {
    let mut set = 0;
    while open != 0 {
        set |= open & open.wrapping_neg() & (choice & 1).wrapping_neg();
        (choice, open) = (choice >> 1, open & (open - 1));
    }
    set
}
