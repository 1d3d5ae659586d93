//! The insides of bracketed values: JSON, and the looser forms that Python prints.
//!
//! Only the nesting is followed here, so that a value need not be strict JSON, nor fit in a tree.

use std::borrow::Cow;

use crate::input::{
    fields::FieldType,
    limits::{DEEPEST_NESTING, too_deep},
};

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
/// With `one_list`, the first closed list ends the value too.
pub fn extent(text: &[u8], one_list: bool, ends: impl Fn(u8) -> bool) -> Extent {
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
            _ if is_closer(byte) && depth == 1 && one_list => return Extent::Length(at + 1),
            _ if is_closer(byte) => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    Extent::Unfinished
}

/// The bracketed value that `text` starts with, if it is closed.
pub fn closed_value(text: &[u8]) -> Option<&[u8]> {
    match extent(text, true, |_| false) {
        Extent::Length(length) => Some(&text[..length]),
        Extent::Unfinished | Extent::TooDeep => None,
    }
}

/// What stands between the commas of one bracketed value. An error is the last item.
pub fn parts(value: &[u8]) -> impl Iterator<Item = Result<&[u8], String>> + Clone {
    let value = value.trim_ascii();
    let inside = value.get(1..).filter(|_| is_opener(value[0]));
    let mut rest = Some(inside.ok_or("expected a JSON object or a list"));
    let next = move || {
        let text = match rest.take()? {
            Ok(text) => text,
            Err(why) => return Some(Err(why.into())),
        };
        let length = match extent(text, false, |byte| byte == b',') {
            Extent::Length(length) => length,
            Extent::Unfinished => return Some(Err("a bracket or a quote is never closed".into())),
            Extent::TooDeep => return Some(Err(too_deep())),
        };
        rest = match &text[length..] {
            [b',', after @ ..] => Some(Ok(after)),
            [_] | [_, b','] => None,
            _ => Some(Err("there is more text after the closing bracket")),
        };
        Some(Ok(text[..length].trim_ascii()))
    };
    std::iter::from_fn(next).filter(|part| !part.as_ref().is_ok_and(|part| part.is_empty()))
}

pub struct Member<'a> {
    pub name: Cow<'a, [u8]>,
    pub value: &'a [u8],
}

/// The members of an object.
pub fn members(object: &[u8]) -> impl Iterator<Item = Result<Member<'_>, String>> + Clone {
    parts(object).map(|part| {
        let part = part?;
        let colon = match extent(part, true, |byte| byte == b':') {
            Extent::Length(colon) if part.get(colon) == Some(&b':') => colon,
            _ => return Err("a member of the object has no name".into()),
        };
        Ok(Member {
            name: content(part[..colon].trim_ascii()).0,
            value: part[colon + 1..].trim_ascii(),
        })
    })
}

/// What a value holds, without its quotes and escapes.
pub fn content(value: &[u8]) -> (Cow<'_, [u8]>, FieldType) {
    match value {
        [b'"', inside @ .., b'"'] | [b'\'', inside @ .., b'\''] => {
            let has_escapes = memchr::memchr(b'\\', inside).is_some();
            let unescaped = has_escapes.then(|| serde_json::from_slice::<String>(value).ok());
            let text = unescaped.flatten().map(|text| text.into_bytes().into());
            (text.unwrap_or(Cow::Borrowed(inside)), FieldType::String)
        }
        b"null" | b"None" => (Cow::Borrowed(b""), FieldType::Untyped),
        _ => (value.into(), FieldType::Json),
    }
}
