//! What an answer says of its board.

use super::grade::{Rejection, invalid, wrong};
use crate::{
    board::{Cost, Notation},
    error::excerpt,
};

/// Over a hundred times the path that construction finds on the largest board.
const LONGEST_CLAIM: u64 = 1_000_000_000;

/// The fields of an answer. One is `None` if the answers have no such column.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub moves: Option<&'a [u8]>,
    pub notation: Notation,
    /// Why there is no one answer to grade.
    pub unread: Option<&'a Rejection>,
    pub length: Option<&'a [u8]>,
    pub status: Option<&'a [u8]>,
    /// The true distance, which is trusted.
    pub known: Option<&'a [u8]>,
}

impl Claim<'_> {
    pub(super) fn says_unsolvable(self) -> bool {
        let says_so = |text: &[u8]| {
            text.eq_ignore_ascii_case(b"unsolvable") || matches!(text, b"-1" | b"-1.0")
        };
        self.moves.is_some_and(says_so)
            || self.length.is_some_and(says_so)
            || self.is_empty() && self.status.is_some_and(says_so)
    }

    pub(super) fn is_empty(self) -> bool {
        self.moves.unwrap_or_default().is_empty() && self.length.unwrap_or_default().is_empty()
    }

    pub(super) fn known_distance(self, cost: Cost) -> Option<f64> {
        let distance: f64 = str::from_utf8(self.known?).ok()?.parse().ok()?;
        let is_possible = cost.has_fractions() || distance.fract() == 0.0;
        (is_possible && (0.0..f64::INFINITY).contains(&distance)).then_some(distance)
    }

    /// Whether the known distance is given, but is none.
    pub fn has_unusable_known(self, cost: Cost) -> bool {
        let is_given = |text: &[u8]| !matches!(text, b"" | b"-1" | b"-1.0");
        self.known.is_some_and(is_given) && self.known_distance(cost).is_none()
    }

    pub(super) fn length(self) -> Result<Option<u64>, Rejection> {
        let Some(text) = self.length.map(String::from_utf8_lossy) else {
            return Ok(None);
        };
        match text.parse::<f64>() {
            Ok(length) if length > LONGEST_CLAIM as f64 => wrong(format!(
                "{} moves are more than any path has",
                excerpt(&text, 30)
            )),
            Ok(length) if length >= 0.0 && length.fract() == 0.0 => Ok(Some(length as u64)),
            _ if text.is_empty() && self.moves.is_some() => Ok(None),
            _ if text.is_empty() => wrong("there is no answer"),
            _ => invalid(format!("'{}' is not a length", excerpt(&text, 20))),
        }
    }
}
