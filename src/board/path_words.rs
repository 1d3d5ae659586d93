//! Splits the text of a path into words, and reads them as numbers.

use super::Tile;
use crate::error::{Error, excerpt};

pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| byte.is_ascii_whitespace() || b",;[]()'\"->".contains(byte))
        .filter(|word| !word.is_empty())
}

pub(super) fn not_a(what: &str, word: &[u8]) -> Error {
    Error::Syntax(format!(
        "'{}' is not {what}",
        excerpt(&String::from_utf8_lossy(word), 20)
    ))
}

pub(super) fn number(word: &[u8]) -> Option<Tile> {
    std::str::from_utf8(word).ok()?.parse().ok()
}
