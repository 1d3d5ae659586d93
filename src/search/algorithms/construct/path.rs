//! A path that shortens itself as it grows.

use crate::board::Move;

/// Twelve moves round a 2x2 square bring every tile back.
const RING: usize = 12;

#[derive(Clone, Default)]
pub(super) struct TautPath(Vec<Move>);

impl TautPath {
    pub fn into_moves(self) -> Vec<Move> {
        self.0
    }

    /// A move straight back cancels the last. More than half a ring goes round the other way instead.
    #[inline]
    pub fn push(&mut self, step: Move) {
        if self.0.last() == Some(&step.opposite()) {
            self.0.pop();
            return;
        }
        self.0.push(step);
        let Some(&turn) = self.0.last_chunk::<{ RING / 2 + 1 }>() else {
            return;
        };
        // With no move straight back in it, a run in which each move undoes the last but one is a circle.
        if turn
            .windows(3)
            .rev()
            .all(|three| three[2] == three[0].opposite())
        {
            self.0.truncate(self.0.len() - turn.len());
            (turn.len()..RING)
                .rev()
                .for_each(|skipped| self.push(turn[skipped % 4].opposite()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detours_are_cut() {
        for (long, short) in [
            ("rrlldu", ""),
            ("rdlurdl", "druld"),
            ("rdlurdlurdlu", ""),
            ("rdlurd", "rdlurd"),
        ] {
            let mut path = TautPath::default();
            long.bytes()
                .for_each(|letter| path.push(Move::from_letter(letter).unwrap()));
            assert_eq!(
                path.into_moves()
                    .iter()
                    .map(Move::to_string)
                    .collect::<String>(),
                short
            );
        }
    }
}
