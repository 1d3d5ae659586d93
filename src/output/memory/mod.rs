//! An output that is a caller's memory: what a command writes becomes typed columns.

mod column;
mod result;

use anyhow::{Context, Result, ensure};

use self::column::GrowingColumn;
pub use self::result::{ResultColumn, Values};
use super::format::spool;
use crate::{
    board::{Board, BoardReader, Shape, Spelling, Tile},
    system::{format_bytes, memory_limit},
};

/// Any machine has this much, so a smaller result need not ask.
const ALWAYS_THERE: u64 = 16 << 20;

/// Is written whole rows at a time.
pub struct MemoryOutput {
    content: Content,
    /// How many bytes it may take, once that has been found out.
    limit: Option<u64>,
}

enum Content {
    /// Rows as the [`spool`] has them. There are no columns until the header has come.
    Columns(Vec<GrowingColumn>),
    /// A board to a line, all of one shape.
    Boards(Option<Shape>, Vec<Tile>),
}

impl MemoryOutput {
    pub fn of_rows() -> Self {
        Self::of(Content::Columns(Vec::new()))
    }

    pub fn of_boards() -> Self {
        Self::of(Content::Boards(None, Vec::new()))
    }

    fn of(content: Content) -> Self {
        Self {
            content,
            limit: None,
        }
    }

    /// `expected` is the number of rows in all, as far as it is known.
    pub fn write(&mut self, bytes: &[u8], expected: u64) -> Result<()> {
        let needed = match &mut self.content {
            Content::Columns(columns) => {
                add_rows(columns, bytes).context("a row is torn; this is a bug in tilesolve")?;
                columns.iter().map(GrowingColumn::bytes).sum()
            }
            Content::Boards(shape, tiles) => {
                add_boards(shape, tiles, bytes)?;
                let all_tiles = expected.saturating_mul(shape.map_or(0, Shape::cells) as u64);
                let all_tiles = all_tiles.max(tiles.len() as u64);
                all_tiles.saturating_mul(size_of::<Tile>() as u64)
            }
        };
        if needed > ALWAYS_THERE {
            let limit = *self.limit.get_or_insert_with(|| memory_limit(None));
            ensure!(
                needed <= limit,
                "the result would take more than the {} of memory that there is; ask for it in parts",
                format_bytes(limit)
            );
        }
        Ok(())
    }

    /// Leaves it empty.
    pub fn take(&mut self) -> Vec<ResultColumn> {
        match std::mem::replace(self, Self::of_rows()).content {
            Content::Columns(columns) => columns.into_iter().map(GrowingColumn::finish).collect(),
            Content::Boards(None, _) => Vec::new(),
            Content::Boards(Some(shape), tiles) => {
                let values = Values::Boards(shape, tiles);
                vec![ResultColumn::new("board".into(), values, Vec::new())]
            }
        }
    }
}

fn add_rows(columns: &mut Vec<GrowingColumn>, bytes: &[u8]) -> Option<()> {
    for line in lines(bytes) {
        if columns.is_empty() {
            let header = spool::columns(line)?.into_iter();
            columns.extend(header.map(|(name, declared)| GrowingColumn::new(name, declared)));
            continue;
        }
        let mut cells = spool::cells(line);
        for column in columns.iter_mut() {
            column.push(cells.next()?);
        }
    }
    Some(())
}

fn add_boards(shape: &mut Option<Shape>, tiles: &mut Vec<Tile>, bytes: &[u8]) -> Result<()> {
    let mut reader = BoardReader::default();
    let mut board = Board::placeholder();
    for line in lines(bytes) {
        reader.read(line, Spelling::default(), &mut board)?;
        *shape = Some(board.shape());
        tiles.extend_from_slice(board.tiles());
    }
    Ok(())
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut next = 0;
    let ends = memchr::memchr_iter(b'\n', bytes);
    ends.map(move |end| &bytes[std::mem::replace(&mut next, end + 1)..end])
}
