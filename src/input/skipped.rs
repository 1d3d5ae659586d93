//! The account of the lines that belong to no record.

use std::collections::BTreeMap;

use super::line_kind::{holds_a_board, prefix};
use crate::error::excerpt;

/// Why a line is not data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aside {
    Title,
    Heading,
    Comment,
    Note,
    Unmatched,
}

impl Aside {
    fn noun(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Heading => "heading",
            Self::Comment => "comment",
            Self::Note => "closing note",
            Self::Unmatched => "unmatched line",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Skipped {
    /// How many there are of each kind, and the start of the first.
    kinds: BTreeMap<Aside, (u64, String)>,
    /// The first of these lines that holds a board.
    first_board: Option<(u64, Aside)>,
    /// The comments just before, in which a grid may stand, and the line after them.
    recent_comments: (Vec<u8>, u64),
}

impl Skipped {
    pub fn add(&mut self, aside: Aside, line: &[u8], number: u64) {
        let first = || (0, excerpt(prefix(line).trim(), 60));
        self.kinds.entry(aside).or_insert_with(first).0 += 1;
        if self.first_board.is_none() && (holds_a_board(line) || self.ends_a_grid(line, number)) {
            self.first_board = Some((number, aside));
        }
    }

    fn ends_a_grid(&mut self, line: &[u8], number: u64) -> bool {
        const LONGEST_GRID: usize = 256;
        let (rows, next_line) = &mut self.recent_comments;
        let row = (line.strip_prefix(b"#").or(line.strip_prefix(b"//"))).unwrap_or_default();
        if *next_line != number || rows.len() + row.len() > LONGEST_GRID {
            rows.clear();
        }
        *next_line = number + 1;
        rows.push(b'/');
        rows.extend(row.iter().take(LONGEST_GRID));
        holds_a_board(rows)
    }

    /// `skipped the title 'Week 3', 2 comments`.
    pub fn summary(&self) -> Option<String> {
        let worded = |(aside, (count, first)): (&Aside, &(u64, String))| match (count, aside) {
            (1, Aside::Comment) => "1 comment".to_owned(),
            (1, _) => format!("the {} '{first}'", aside.noun()),
            (_, Aside::Comment) => format!("{count} comments"),
            _ => format!("{count} {}s (the first '{first}')", aside.noun()),
        };
        let parts = Vec::from_iter(self.kinds.iter().map(worded));
        (!parts.is_empty()).then(|| format!("skipped {}", parts.join(", ")))
    }

    pub fn unused_board(&self) -> Option<String> {
        let (line, aside) = self.first_board?;
        Some(format!(
            "the {} on line {line} holds a board, which is not used",
            aside.noun()
        ))
    }
}
