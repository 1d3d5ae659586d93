//! `--pattern`: each match of the user's expression is a record, and its named groups are fields.

use regex_lite::Regex;

use crate::input::{
    cursor::Cursor,
    detect::{Reading, Sample},
    fields::{FieldType, Fields},
    layout::{Fielding, Layout, Syntax},
    line_kind,
    skipped::Aside,
};

/// A match may span lines. One that ends this near the end of the text may still grow.
const LOOKAHEAD: usize = 64 << 10;

struct Pattern {
    regex: Regex,
    /// The groups that are fields. Group 0 is the whole match.
    groups: Vec<usize>,
}

pub fn probe(sample: &Sample<'_>, regex: &Regex) -> Option<Reading> {
    let named = regex.capture_names().enumerate();
    let mut groups: Vec<(usize, &str)> = named.filter_map(|(at, name)| Some((at, name?))).collect();
    if groups.is_empty() {
        groups.push((usize::from(regex.captures_len() > 1), "board"));
    }
    let names = groups.iter().map(|(_, name)| name.to_string()).collect();
    let syntax = Pattern {
        regex: regex.clone(),
        groups: groups.iter().map(|(group, _)| *group).collect(),
    };
    let mut layout = sample.layout(syntax, Fielding::Named);
    layout.set_names(names, groups.len());
    sample.reading_of_fields(layout, 0)
}

impl Syntax for Pattern {
    fn name(&self) -> String {
        "matches of the pattern".into()
    }

    fn cut(&self, cursor: &mut Cursor<'_>, _: &Layout) -> Result<(), String> {
        let whole_lines = match memchr::memrchr(b'\n', cursor.text) {
            _ if cursor.ended => cursor.text.len(),
            last => last.map_or(0, |last| last + 1),
        };
        let mut pieces = cursor.text[..whole_lines].utf8_chunks();
        let text = pieces.next().map_or("", |piece| piece.valid());
        let near_end = text.len().saturating_sub(LOOKAHEAD);
        let is_at_rest = cursor.ended || cursor.is_paused;
        let settled = if is_at_rest { text.len() } else { near_end };
        let mut unmatched_end = if cursor.ended { text.len() } else { near_end };
        let from = cursor.at.min(text.len());
        let matches = self.regex.find_iter(&text[from..]);
        for found in matches.filter(|found| !found.is_empty()) {
            let (start, end) = (from + found.start(), from + found.end());
            if end > settled || !cursor.wants_more() {
                unmatched_end = unmatched_end.min(start);
                break;
            }
            pass_unmatched(cursor, start);
            cursor.skip_to(start);
            cursor.mark(end);
            cursor.skip_to(end);
            cursor.progress.is_within_a_line = !found.as_str().ends_with('\n');
        }
        pass_unmatched(cursor, unmatched_end);
        if cursor.ended && cursor.wants_more() {
            pass_unmatched(cursor, usize::MAX);
        }
        Ok(())
    }

    fn split(&self, record: &[u8], _: &Layout, fields: &mut Fields) -> Result<(), String> {
        let text = String::from_utf8_lossy(record);
        let captures = self.regex.captures(&text);
        let captures = captures.ok_or("the pattern depends on the text around its match")?;
        for &group in &self.groups {
            let field = captures.get(group).map_or("", |found| found.as_str());
            fields.push(field.as_bytes(), FieldType::Untyped);
        }
        Ok(())
    }
}

/// Moves past the lines that end before `end`, and accounts for those that no match touches.
fn pass_unmatched(cursor: &mut Cursor<'_>, end: usize) {
    while cursor.at < end {
        // Matches may be many to a line, so the search for its end stops at the next.
        let rest = &cursor.text[cursor.at..cursor.text.len().min(end)];
        let line = match memchr::memchr(b'\n', rest) {
            Some(length) => &rest[..length],
            None if end > cursor.text.len() && !rest.is_empty() => rest,
            None => return,
        };
        let is_touched = std::mem::take(&mut cursor.progress.is_within_a_line);
        if is_touched || line_kind::without_content(line) == Some(line_kind::LineKind::Empty) {
            cursor.pass(line);
        } else {
            cursor.set_aside(line, Aside::Unmatched);
        }
    }
}
