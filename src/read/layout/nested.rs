//! Records in brackets, whatever the line breaks: a JSON array, or what Python, numpy or MATLAB prints.

use super::{
    Cursor,
    values::{Extent, extent, is_closer, is_opener, key_and_value, string_length, too_deep},
};

#[derive(Clone, Debug)]
pub struct Nested {
    /// Whether the records are the items of a list, rather than values that follow one another.
    listed: bool,
    /// Whether that list is one member of an object, whose other members are passed over.
    pub wrapped: bool,
    /// The bracket of the list that is open.
    open: Option<u8>,
    lists_read: usize,
}

impl Nested {
    pub fn new(listed: bool, wrapped: bool) -> Self {
        Self {
            listed,
            wrapped,
            open: None,
            lists_read: 0,
        }
    }

    pub fn is_listed(&self) -> bool {
        self.listed
    }

    pub(super) fn cut(&mut self, cursor: &mut Cursor<'_>) -> Result<(), String> {
        while cursor.wants_more()
            && let Some(&byte) = cursor.text.get(cursor.at)
        {
            let rest = &cursor.text[cursor.at..];
            let is_between_lists = self.listed && self.open.is_none();
            let length = match byte {
                _ if byte.is_ascii_whitespace() || b",;\x1e".contains(&byte) => Some(1),
                b'#' | b'%' | b'`' => cursor.line_at(cursor.at).map(<[u8]>::len),
                _ if is_between_lists && self.wrapped && self.lists_read > 0 => Some(rest.len()),
                b'[' | b'{' | b'(' if is_between_lists => {
                    self.open = Some(byte);
                    Some(1)
                }
                _ if is_closer(byte) && self.listed => {
                    self.lists_read += usize::from(self.open.take().is_some());
                    Some(1)
                }
                _ if is_between_lists => self.between_lists(cursor)?,
                _ => self.record(cursor)?,
            };
            let Some(length) = length else { return Ok(()) };
            cursor.skip_to(cursor.at + length);
        }
        if cursor.ended && cursor.wants_more() && self.open.is_some() {
            return Err("the input ends before its list is closed".into());
        }
        Ok(())
    }

    /// Passes over what wraps a list, as in `array([...], dtype=int8)`. Anything else is a record.
    fn between_lists(&self, cursor: &mut Cursor<'_>) -> Result<Option<usize>, String> {
        let Some(line) = cursor.line_at(cursor.at) else {
            return Ok(None);
        };
        match line.iter().position(|&byte| byte == b'[') {
            Some(opener) if !line[0].is_ascii_digit() => Ok(Some(opener)),
            _ if line.starts_with(b"dtype=") || line.starts_with(b"shape=") => Ok(Some(line.len())),
            _ => self.record(cursor),
        }
    }

    /// Marks the value at the cursor, and returns its length.
    fn record(&self, cursor: &mut Cursor<'_>) -> Result<Option<usize>, String> {
        let rest = &cursor.text[cursor.at..];
        // Loose tiles make a row of a MATLAB matrix, with or without commas.
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_row = (1..5).contains(&digits) && self.open != Some(b'{');
        let length = match extent(rest, true, |byte| {
            matches!(byte, b';' | b'\n') || byte == b',' && !is_row
        }) {
            Extent::Length(length) => length.max(1),
            Extent::Unfinished if cursor.ended => rest.len(),
            Extent::Unfinished => return Ok(None),
            Extent::TooDeep => return Err(too_deep()),
        };
        let text = rest[..length].trim_ascii_end();
        let member = key_and_value(text).filter(|_| self.open == Some(b'{'));
        let key_length = text.len() - member.map_or(text, |(_, value)| value).len();
        cursor.skip_to(cursor.at + key_length);
        cursor.mark(cursor.at + text.len() - key_length);
        Ok(Some(length - key_length))
    }
}

/// Where the lists that could hold the records begin: the value at `start`, and those in its objects.
pub fn lists(text: &[u8], start: usize) -> Vec<usize> {
    const MOST: usize = 12;
    let (mut found, mut open, mut at) = (Vec::new(), Vec::new(), start);
    while let Some(&byte) = text
        .get(at)
        .filter(|_| found.len() < MOST && open.len() < 8)
    {
        if byte == b'"' {
            at += string_length(&text[at..]).unwrap_or(text.len()) - 1;
        } else if is_opener(byte) {
            if open.len() <= 2 && open.iter().all(|&outer| outer == b'{') {
                found.push(at);
            }
            open.push(byte);
        } else if is_closer(byte) && (open.pop().is_none() || open.is_empty()) {
            break;
        }
        at += 1;
    }
    found
}
