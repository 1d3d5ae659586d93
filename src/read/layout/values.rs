//! The insides of bracketed values: JSON, and the looser forms that Python prints.
//!
//! Only the nesting is followed here, so that a value need not be strict JSON, nor fit in a tree.

use std::borrow::Cow;

use super::super::cells::{FieldType, Fields};

pub(super) const MAX_DEPTH: usize = 64;

pub(super) enum Extent {
    Length(usize),
    Unfinished,
    TooDeep,
}

pub(super) fn is_opener(byte: u8) -> bool {
    matches!(byte, b'[' | b'{' | b'(')
}

pub(super) fn is_closer(byte: u8) -> bool {
    matches!(byte, b']' | b'}' | b')')
}

/// The length of the string that `text` starts with. One that is left open ends with its line.
pub(super) fn string_length(text: &[u8]) -> Option<usize> {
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
pub(super) fn extent(text: &[u8], one_list: bool, ends: impl Fn(u8) -> bool) -> Extent {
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
            _ if is_opener(byte) && depth == MAX_DEPTH => return Extent::TooDeep,
            _ if is_opener(byte) => depth += 1,
            _ if is_closer(byte) && depth == 1 && one_list => return Extent::Length(at + 1),
            _ if is_closer(byte) => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    Extent::Unfinished
}

pub(super) fn too_deep() -> String {
    format!("brackets are nested more than {MAX_DEPTH} deep")
}

/// Splits `"key": value`, if that is what `part` is.
pub(super) fn key_and_value(part: &[u8]) -> Option<(&[u8], &[u8])> {
    let Extent::Length(colon) = extent(part, true, |byte| byte == b':') else {
        return None;
    };
    (part.get(colon) == Some(&b':'))
        .then(|| (part[..colon].trim_ascii(), part[colon + 1..].trim_ascii()))
}

/// Visits what stands between the commas of one bracketed value.
fn each_part<'a>(
    record: &'a [u8],
    mut visit: impl FnMut(&'a [u8]) -> Result<(), String>,
) -> Result<(), String> {
    let record = record.trim_ascii();
    let mut rest = record
        .get(1..)
        .filter(|_| is_opener(record[0]))
        .ok_or("expected a JSON object or a list")?;
    for _ in 0..=Fields::MOST {
        let length = match extent(rest, false, |byte| byte == b',') {
            Extent::Length(length) => length,
            Extent::Unfinished => return Err("a bracket or a quote is never closed".into()),
            Extent::TooDeep => return Err(too_deep()),
        };
        let part = rest[..length].trim_ascii();
        if !part.is_empty() {
            visit(part)?;
        }
        match &rest[length..] {
            [b',', after @ ..] => rest = after,
            [_] | [_, b','] => return Ok(()),
            _ => return Err("there is more text after the closing bracket".into()),
        }
    }
    Err(format!("more than {} fields", Fields::MOST))
}

fn content(value: &[u8]) -> (Cow<'_, [u8]>, FieldType) {
    match value {
        [b'"', inside @ .., b'"'] | [b'\'', inside @ .., b'\''] => {
            let unescaped = inside
                .contains(&b'\\')
                .then(|| serde_json::from_slice::<String>(value).ok())
                .flatten();
            (
                unescaped.map_or(Cow::Borrowed(inside), |text| text.into_bytes().into()),
                FieldType::String,
            )
        }
        b"null" | b"None" => (Cow::Borrowed(b""), FieldType::Untyped),
        _ => (value.into(), FieldType::Json),
    }
}

pub(super) fn items(record: &[u8], cells: &mut Fields) -> Result<(), String> {
    each_part(record, |item| {
        let (text, kind) = content(item);
        cells.push(&text, kind);
        Ok(())
    })
}

/// Visits each member's name and value. A member of an inner object is named `outer.inner`.
fn each_member(
    record: &[u8],
    deep: bool,
    prefix: &[u8],
    visit: &mut dyn FnMut(&[u8], &[u8]),
) -> Result<(), String> {
    if !record.trim_ascii_start().starts_with(b"{") {
        return Err("expected a JSON object".into());
    }
    each_part(record, |part| {
        let (key, value) = key_and_value(part).ok_or("a member of the object has no name")?;
        let key = content(key).0;
        let name = if prefix.is_empty() {
            key
        } else {
            [prefix, b".", &key].concat().into()
        };
        if deep && value.starts_with(b"{") {
            return each_member(value, deep, &name, visit);
        }
        visit(&name, value);
        Ok(())
    })
}

pub(super) fn members(
    record: &[u8],
    deep: bool,
    names: &[String],
    cells: &mut Fields,
) -> Result<(), String> {
    let (mut expected, mut repeated) = (0, None);
    each_member(record, deep, b"", &mut |name, value| {
        let is_it = |index: &usize| names[*index].as_bytes() == name;
        let Some(index) = (expected..names.len()).chain(0..expected).find(is_it) else {
            cells.has_stranger = true;
            return;
        };
        if !cells.get(index).is_empty() {
            repeated = Some(index);
        }
        let (text, kind) = content(value);
        cells.set(index, &text, kind);
        expected = index + 1;
    })?;
    repeated.map_or(Ok(()), |index| {
        Err(format!(
            "the member '{}' appears twice",
            crate::error::excerpt(&names[index], 40)
        ))
    })
}

/// The names of an object's members, as far as they can be read.
pub fn member_names(record: &[u8], deep: bool) -> Vec<String> {
    let mut names = Vec::new();
    let _ = each_member(record, deep, b"", &mut |name, _| {
        names.push(String::from_utf8_lossy(name).into_owned())
    });
    names
}
