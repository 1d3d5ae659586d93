//! Where a bracketed value ends, in JSON and in the looser forms that Python prints.
//!
//! Only the nesting is followed here, so that a stream can be cut into records before any is read.

use crate::input::limits::DEEPEST_NESTING;

pub enum Extent {
    Length(usize),
    Unfinished,
    TooDeep,
}

pub fn is_opener(byte: u8) -> bool {
    matches!(byte, b'[' | b'{' | b'(')
}

pub fn is_closer(byte: u8) -> bool {
    matches!(byte, b']' | b'}' | b')')
}

/// Whether `text` starts with an object, and not with a set of tiles or a remark in braces.
pub fn is_object(text: &[u8]) -> bool {
    let Some(inside) = text.trim_ascii_start().strip_prefix(b"{") else {
        return false;
    };
    let inside = inside.trim_ascii_start();
    let is_key_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_ ".contains(byte);
    let bare_key = inside.iter().take_while(is_key_part).count();
    matches!(inside.first(), None | Some(b'"' | b'\'' | b'}'))
        || inside.get(bare_key) == Some(&b':')
}

/// The length of the string that `text` starts with. One that is left open ends with its line.
pub fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr3(text[0], b'\\', b'\n', text.get(at..)?)?;
        match text[at] {
            b'\\' => at += 2,
            b'\n' => return Some(at),
            _ => return Some(at + 1),
        }
    }
}

/// How far it is to the first byte outside all brackets and strings for which `ends` holds.
/// The first closed list ends the value too.
pub fn extent(text: &[u8], ends: impl Fn(u8) -> bool) -> Extent {
    let (mut at, mut depth) = (0, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            _ if depth == 0 && (ends(byte) || is_closer(byte)) => return Extent::Length(at),
            b'"' | b'\'' if at == 0 || !text[at - 1].is_ascii_alphanumeric() => {
                match string_length(&text[at..]) {
                    Some(length) => at += length - 1,
                    None => break,
                }
            }
            _ if is_opener(byte) && depth == DEEPEST_NESTING => return Extent::TooDeep,
            _ if is_opener(byte) => depth += 1,
            _ if is_closer(byte) && depth == 1 => return Extent::Length(at + 1),
            _ if is_closer(byte) => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    Extent::Unfinished
}

/// The bracketed value that `text` starts with, if it is closed.
pub fn closed_value(text: &[u8]) -> Option<&[u8]> {
    match extent(text, |_| false) {
        Extent::Length(length) if length > 0 && is_opener(text[0]) => Some(&text[..length]),
        _ => None,
    }
}
