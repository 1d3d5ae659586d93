//! The lines that stand in for a Parquet file until it is complete: cells apart by tabs.
//!
//! | Cell | Value |
//! | --- | --- |
//! | Nothing | Null |
//! | `"text` | Text, with `\t`, `\n`, `\0` and `\\` for those bytes |
//! | `[1 2 3` | A list of numbers |
//! | Anything else | A number or a truth value, as JSON spells it |
//!
//! The header has each column's name, behind a letter for its type.
//!
//! A call gets its rows so too, but with every list and member of JSON bare, as JSON spells it.

use serde_json::value::RawValue;

use super::{RowFormat, jsonl::is_safe_number};
use crate::{
    board::Tile,
    input::FieldType,
    output::cell::{ValueType, push_numbers},
};

pub struct Spool<const FOR_A_CALL: bool>;

pub type TypedLines = Spool<true>;

const TYPE_LETTERS: [(u8, ValueType); 4] = [
    (b'i', ValueType::Integer),
    (b't', ValueType::Text),
    (b'l', ValueType::Tiles),
    (b'?', ValueType::Any),
];

const ESCAPES: [(u8, u8); 4] = [(b'\t', b't'), (b'\n', b'n'), (0, b'0'), (b'\\', b'\\')];

impl<const FOR_A_CALL: bool> RowFormat for Spool<FOR_A_CALL> {
    const HAS_HEADER: bool = true;

    #[inline(always)]
    fn new(_on_terminal: bool) -> Self {
        Self
    }

    fn header(&self, names: &[String], types: &[ValueType]) -> Vec<u8> {
        let mut header = Vec::new();
        for (name, own) in names.iter().zip(types) {
            let letter = TYPE_LETTERS.iter().find(|(_, known)| known == own);
            header.extend(letter.map(|(letter, _)| letter));
            push_escaped(&mut header, name.as_bytes());
            self.end_cell(&mut header);
        }
        self.end_row(&mut header, 0);
        header
    }

    #[inline(always)]
    fn null(&self, _out: &mut Vec<u8>) {}

    #[inline(always)]
    fn no_moves(&self, out: &mut Vec<u8>) {
        out.extend(FOR_A_CALL.then_some(b'"'));
    }

    #[inline(always)]
    fn plain(&self, out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        out.push(b'"');
        write(out);
    }

    fn text(&self, out: &mut Vec<u8>, text: &[u8], kind: FieldType) {
        let is_bare = match kind {
            FieldType::String => false,
            FieldType::Json if FOR_A_CALL => serde_json::from_slice::<&RawValue>(text).is_ok(),
            FieldType::Json if matches!(text, b"true" | b"false") => true,
            _ => text.trim_ascii() == text && str::from_utf8(text).is_ok_and(is_safe_number),
        };
        out.extend((!is_bare).then_some(b'"'));
        push_escaped(out, text);
    }

    fn tiles(&self, out: &mut Vec<u8>, tiles: Option<&[Tile]>, _width: usize) {
        if let Some(tiles) = tiles {
            out.push(b'[');
            push_numbers(out, tiles, if FOR_A_CALL { b',' } else { b' ' });
            out.extend(FOR_A_CALL.then_some(b']'));
        }
    }

    #[inline(always)]
    fn end_cell(&self, out: &mut Vec<u8>) {
        out.push(b'\t');
    }

    #[inline(always)]
    fn end_row(&self, out: &mut Vec<u8>, _start: usize) {
        out.pop();
        out.push(b'\n');
    }
}

fn push_escaped(out: &mut Vec<u8>, text: &[u8]) {
    for &byte in text {
        match ESCAPES.iter().find(|(raw, _)| *raw == byte) {
            Some(&(_, letter)) => out.extend([b'\\', letter]),
            None => out.push(byte),
        }
    }
}

pub fn push_unescaped(out: &mut Vec<u8>, mut text: &[u8]) {
    while let Some(at) = memchr::memchr(b'\\', text) {
        out.extend_from_slice(&text[..at]);
        let escape = ESCAPES
            .iter()
            .find(|(_, letter)| Some(letter) == text.get(at + 1));
        out.extend(escape.map(|(raw, _)| raw));
        text = text.get(at + 2..).unwrap_or_default();
    }
    out.extend_from_slice(text);
}

/// The cells of a line.
pub fn cells(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let mut next = 0;
    let ends = memchr::memchr_iter(b'\t', line).chain([line.len()]);
    ends.map(move |end| &line[std::mem::replace(&mut next, end + 1)..end])
}

/// The names and types that a header gives.
pub fn columns(header: &[u8]) -> Option<Vec<(String, ValueType)>> {
    let column = |cell: &[u8]| {
        let (letter, escaped) = cell.split_first()?;
        let (_, own) = TYPE_LETTERS.iter().find(|(known, _)| known == letter)?;
        let mut name = Vec::new();
        push_unescaped(&mut name, escaped);
        Some((String::from_utf8(name).ok()?, *own))
    };
    cells(header).map(column).collect()
}
