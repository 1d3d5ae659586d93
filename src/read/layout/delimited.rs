//! Fields apart by a delimiter or by spaces. Quotes hold a field together, and so do brackets round tiles.

use super::{
    super::cells::{FieldType, Fields},
    quoted,
};

/// The spaces before a field.
pub(super) fn indent(text: &[u8], delimiter: u8) -> usize {
    text.iter()
        .take_while(|&&byte| byte == b' ' && delimiter != b' ')
        .count()
}

/// The length of the list of tiles that `text` starts with, or 0.
fn bracketed(text: &[u8]) -> usize {
    let mut depth = 0;
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'[' | b'(' | b'{' if depth < 4 => depth += 1,
            b']' | b')' | b'}' if depth == 1 => return at + 1,
            b']' | b')' | b'}' if depth > 1 => depth -= 1,
            _ if depth > 0 && (byte.is_ascii_digit() || b" ,;.'xX_*".contains(byte)) => {}
            _ => break,
        }
    }
    0
}

/// Adds the quoted field that `text` starts with, and returns its length.
fn push_quoted(text: &[u8], delimiter: u8, cells: &mut Fields) -> Option<usize> {
    let length = quoted::field(text, delimiter, |_| {})?;
    cells.push(b"", FieldType::Untyped);
    let field = text[..length].trim_ascii_end();
    quoted::field(field, delimiter, |content| cells.extend_last(content));
    Some(length)
}

#[inline]
pub(super) fn at_delimiter(
    mut rest: &[u8],
    delimiter: u8,
    cells: &mut Fields,
) -> Result<(), String> {
    if delimiter == b'|' && rest.trim_ascii_start().starts_with(b"|") {
        // The outer bars of a Markdown table part nothing.
        rest = &rest.trim_ascii()[1..];
        rest = rest.strip_suffix(b"|").unwrap_or(rest);
    }
    while cells.len() <= Fields::MOST {
        let indented = &rest[indent(rest, delimiter)..];
        let field_end = |text: &[u8], from| {
            from + text[from..]
                .iter()
                .take_while(|&&byte| byte != delimiter)
                .count()
        };
        let end = if indented.first() == Some(&b'"') {
            rest = indented;
            push_quoted(rest, delimiter, cells).ok_or("a quote is never closed")?
        } else {
            let end = field_end(rest, rest.len() - indented.len() + bracketed(indented));
            cells.push(
                if delimiter == b'|' {
                    rest[..end].trim_ascii()
                } else {
                    &rest[..end]
                },
                FieldType::Untyped,
            );
            end
        };
        match rest.get(end + 1..) {
            Some(after) => rest = after,
            None => break,
        }
    }
    Ok(())
}

pub(super) fn at_spaces(record: &[u8], gap: usize, cells: &mut Fields) {
    let plain;
    let mut rest = record.trim_ascii();
    if !rest.is_ascii() {
        plain = String::from_utf8_lossy(rest).replace(
            |character: char| character.is_whitespace() && character != '\t',
            " ",
        );
        rest = plain.trim().as_bytes();
    }
    // `Case #1` is a name, and `# slow` a comment.
    let starts_comment =
        |text: &[u8]| text[0] == b'#' && !text.get(1).is_some_and(u8::is_ascii_digit);
    while !rest.is_empty() && !starts_comment(rest) && cells.len() <= Fields::MOST {
        let space = if rest.contains(&b'\t') { b'\t' } else { b' ' };
        let is_quoted = rest[0] == b'"';
        let end = if let Some(length) = is_quoted.then(|| push_quoted(rest, space, cells)).flatten()
        {
            length
        } else {
            let is_gap = |at: &usize| rest[*at] == b'\t' || rest[*at..].starts_with(&b"  "[..gap]);
            let end = (bracketed(rest)..rest.len())
                .find(is_gap)
                .unwrap_or(rest.len());
            cells.push(&rest[..end], FieldType::Untyped);
            end
        };
        rest = rest[end..].trim_ascii_start();
    }
}
