//! All shortest paths from one board, as a graph in which they share the boards that they pass.

use crate::board::{Frame, Move};

/// Boards are numbered from the start's 0, and every move leads to a higher number. Those with no
/// moves meet the goal.
pub(crate) struct ShortestPaths {
    /// For each board, its moves in move order, each with the board that it leads to.
    moves: Vec<[Option<(Move, usize)>; 4]>,
}

impl ShortestPaths {
    /// Just the start.
    pub(super) fn new() -> Self {
        let moves = vec![[None; 4]];
        Self { moves }
    }

    /// Returns its number.
    pub(super) fn add_board(&mut self) -> usize {
        self.moves.push([None; 4]);
        self.moves.len() - 1
    }

    pub(super) fn add_move(&mut self, from: usize, step: Move, to: usize) {
        let place = self.moves[from].iter_mut().find(|it| it.is_none());
        *place.expect("a board has at most four moves") = Some((step, to));
    }

    /// Turns inner moves into the user's.
    pub fn leave(&mut self, frame: &Frame) {
        for (step, _) in self.moves.iter_mut().flatten().flatten() {
            frame.leave(std::slice::from_mut(step));
        }
    }

    /// It is 1 for a board that meets the goal, and `None` if a signed 64-bit column cannot hold it.
    pub fn count(&self) -> Option<u64> {
        let mut counts = vec![0; self.moves.len()];
        for (board, moves) in self.moves.iter().enumerate().rev() {
            let onward = moves.iter().flatten().map(|&(_, next)| counts[next]);
            counts[board] = onward.reduce(u64::saturating_add).unwrap_or(1);
        }
        Some(counts[0]).filter(|&count| i64::try_from(count).is_ok())
    }

    pub(super) fn bytes(&self) -> usize {
        self.moves.capacity() * size_of_val(&self.moves[0])
    }

    /// The paths, sorted by move order.
    pub fn iter(&self) -> impl Iterator<Item = Vec<Move>> {
        let at = |(board, choice): (usize, usize)| *self.moves[board].get(choice)?;
        // Each board of the path in hand, and which of its moves comes next.
        let mut stack = vec![(0, 0)];
        std::iter::from_fn(move || {
            while let Some((_, next)) = at(*stack.last()?) {
                stack.push((next, 0));
            }
            let path = stack.iter().filter_map(|&it| Some(at(it)?.0)).collect();
            while let Some((board, choice)) = stack.pop() {
                if at((board, choice + 1)).is_some() {
                    stack.push((board, choice + 1));
                    break;
                }
            }
            Some(path)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_is_too_large_is_none_and_the_paths_are_still_listed() {
        let mut paths = ShortestPaths::new();
        for doublings in 1..70 {
            let next = paths.add_board();
            paths.add_move(next - 1, Move::Up, next);
            paths.add_move(next - 1, Move::Left, next);
            assert_eq!(paths.count(), (doublings < 63).then(|| 1 << doublings));
        }
        assert_eq!(paths.iter().next(), Some(vec![Move::Up; 69]));
    }
}
