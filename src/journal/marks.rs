//! How `--resume` and `merge` know that a file still holds the rows that its run wrote.
//!
//! The run record gets a [`Mark`] for the end of each piece, before the piece is written. So a slow
//! board's row has a mark of its own, and a torn write costs only rows that took milliseconds.

use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

use serde::{Deserialize, Serialize};

/// The start of a file, up to the end of a row. The header counts as bytes, but not as a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
// It is stored as an array, which serde reads into the fields in their order.
#[serde(into = "(u64, u64, u32)")]
pub struct Mark {
    pub rows: u64,
    pub bytes: u64,
    /// A CRC-32, because it can go on from its own value.
    pub crc: u32,
}

/// Marks in rising order. Each sums all that is before it, so any of them may be left out.
#[derive(Default)]
pub(super) struct Marks(Vec<Mark>);

/// How far a file agrees with its marks.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Agreement {
    /// What follows is a torn write, or a hole of zero bytes such as a failed disk leaves.
    UpTo(Mark),
    ChangedAfter(Mark),
}

impl Mark {
    /// The end of a whole file.
    pub fn of_file(path: &Path, rows: u64) -> io::Result<Self> {
        let mut file = BufReader::new(File::open(path)?);
        let mut mark = Self {
            rows,
            ..Self::default()
        };
        while let block @ [_, ..] = file.fill_buf()? {
            mark = mark.after(block, 0);
            let length = block.len();
            file.consume(length);
        }
        Ok(mark)
    }

    #[must_use]
    pub fn after(self, text: &[u8], rows: u64) -> Self {
        let mut crc = crc32fast::Hasher::new_with_initial(self.crc);
        crc.update(text);
        Self {
            rows: self.rows + rows,
            bytes: self.bytes + text.len() as u64,
            crc: crc.finalize(),
        }
    }
}

impl From<Mark> for (u64, u64, u32) {
    fn from(Mark { rows, bytes, crc }: Mark) -> Self {
        (rows, bytes, crc)
    }
}

impl Marks {
    const MOST: usize = 16 << 10;

    /// Thins out the older marks when there are too many, since files are torn at their end.
    pub fn push(&mut self, mark: Mark) {
        if self.0.len() == Self::MOST {
            let newer = self.0.split_off(Self::MOST / 2);
            let spacing = newer[0].bytes / (Self::MOST as u64 / 4) + 1;
            self.0.dedup_by_key(|older| older.bytes / spacing);
            self.0.extend(newer);
        }
        self.0.push(mark);
    }

    pub fn all(&self) -> &[Mark] {
        &self.0
    }

    /// The last mark that has no more than so many rows before it.
    pub fn last_within(&self, rows: u64) -> Mark {
        let within = self.0.iter().rfind(|mark| mark.rows <= rows);
        within.copied().unwrap_or_default()
    }

    pub fn cut_to(&mut self, last: Mark) {
        self.0.retain(|mark| mark.bytes <= last.bytes);
    }

    pub fn check(&self, mut file: impl BufRead) -> io::Result<Agreement> {
        let mut agreed = Mark::default();
        for &mark in &self.0 {
            let mut found = agreed;
            let mut has_zeros = false;
            while found.bytes < mark.bytes {
                let block = file.fill_buf()?;
                if block.is_empty() {
                    return Ok(Agreement::UpTo(agreed));
                }
                let length = (mark.bytes - found.bytes).min(block.len() as u64) as usize;
                found = found.after(&block[..length], 0);
                has_zeros |= memchr::memchr(0, &block[..length]).is_some();
                file.consume(length);
            }
            if (found.bytes, found.crc) == (mark.bytes, mark.crc) {
                agreed = mark;
            } else if has_zeros {
                break;
            } else {
                return Ok(Agreement::ChangedAfter(agreed));
            }
        }
        Ok(Agreement::UpTo(agreed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_few_marks_and_all_of_its_last() {
        let mut marks = Marks::default();
        let mut mark = Mark::default();
        for _ in 0..100_000 {
            mark = mark.after(b"row\n", 1);
            marks.push(mark);
        }
        assert!(marks.all().len() <= Marks::MOST);
        let file = b"row\n".repeat(100_000);
        let rows_kept = |bytes: usize| match marks.check(&file[..bytes]).unwrap() {
            Agreement::UpTo(mark) => mark.rows,
            changed => panic!("{changed:?}"),
        };
        assert_eq!(rows_kept(4 * 99_000 + 1), 99_000);
        assert!((4_900..=5_000).contains(&rows_kept(4 * 5_000)));
    }
}
