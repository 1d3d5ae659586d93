//! Single moves.

use std::fmt;

/// One step of the **blank**. The tile that it changes places with goes the opposite way.
///
/// ```
/// use tilesolve::Move;
///
/// assert_eq!(Move::Up.opposite(), Move::Down);
/// assert_eq!(Move::Up.to_string(), "u");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Move {
    /// Written `u`.
    Up,
    /// Written `l`.
    Left,
    /// Written `r`.
    Right,
    /// Written `d`.
    Down,
}

impl Move {
    /// Every move, in the default order of search.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// Every move, in the order in which arrays and datasets number them.
    pub const ACTIONS: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The move that undoes this one.
    #[must_use]
    pub fn opposite(self) -> Self {
        Self::from_bits(3 - self as u64)
    }

    /// The move whose number is in the two lowest bits.
    pub(crate) const fn from_bits(bits: u64) -> Self {
        match bits & 3 {
            0 => Self::Up,
            1 => Self::Left,
            2 => Self::Right,
            _ => Self::Down,
        }
    }

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub(crate) fn letter(self) -> u8 {
        b"ulrd"[self as usize]
    }

    pub(crate) fn word(self) -> &'static str {
        ["up", "left", "right", "down"][self as usize]
    }

    /// Reads a letter of either case.
    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        // A table, because a `match` would mispredict on nearly every letter of a path.
        const MOVES: [Option<Move>; 256] = {
            let mut moves = [None; 256];
            let mut i = 0;
            while i < 8 {
                moves[b"ulrdULRD"[i] as usize] = Some(Move::from_bits(i as u64));
                i += 1;
            }
            moves
        };
        MOVES[usize::from(letter)]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::from(self.letter()).fmt(f)
    }
}
