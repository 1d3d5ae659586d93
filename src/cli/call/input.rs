//! The caller's columns, which become the reader's records a few thousand at a time.

use std::{io::Write, ops::Range};

use crate::{
    board::Tile,
    input::{GivenRecords, LONGEST_RECORD},
};

#[derive(Default)]
pub(super) struct Input<'a> {
    pub names: Vec<String>,
    pub columns: Vec<Box<dyn Cells + 'a>>,
    /// The rows that have been handed out.
    taken: usize,
}

pub(super) trait Cells {
    fn count(&self) -> usize;

    /// Appends the text of a cell.
    fn write(&self, row: usize, out: &mut Vec<u8>);

    /// A board's rows and columns or its number of cells, if this is an array.
    fn sides(&self) -> &[usize] {
        &[]
    }

    /// Appends the tiles of so many boards of an array. A number that is too large stays too large.
    fn copy_tiles(&self, _rows: Range<usize>, _out: &mut Vec<Tile>) {}
}

impl<'a> Input<'a> {
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    pub fn count(&self) -> usize {
        self.columns.first().map_or(0, |first| first.count())
    }

    pub fn add_texts(&mut self, name: &str, cells: Vec<String>) -> Result<(), String> {
        if let Some(index) = cells.iter().position(|cell| cell.len() > LONGEST_RECORD) {
            let row = index + 1;
            let most = LONGEST_RECORD >> 20;
            return Err(format!("row {row} of '{name}' is longer than {most} MiB"));
        }
        self.add(name, Box::new(cells))
    }

    pub fn add_array<T: Copy + Into<i128>>(
        &mut self,
        name: &str,
        tiles: &'a [T],
        sides: &[usize],
    ) -> Result<(), String> {
        /// A number and the mark after it take at most so many bytes.
        const LONGEST_TILE: usize = 41;
        let (cells, width) = match *sides {
            [cells] => (cells, cells),
            [rows, cols] => (rows.saturating_mul(cols), cols),
            _ => return Err(format!("a board of '{name}' must have one or two sides")),
        };
        if !(1..=LONGEST_RECORD / LONGEST_TILE).contains(&cells) {
            return Err(format!("a board of '{name}' cannot have {cells} tiles"));
        }
        if !tiles.len().is_multiple_of(cells) {
            return Err(format!("'{name}' ends in the middle of a board"));
        }
        let array = Array {
            tiles,
            sides: sides.to_vec(),
            cells,
            width,
            zeros: vec![vec!["0"; width].join(" "); cells / width]
                .join("/")
                .into(),
        };
        self.add(name, Box::new(array))
    }

    fn add(&mut self, name: &str, cells: Box<dyn Cells + 'a>) -> Result<(), String> {
        if let Some(first) = self.names.first().filter(|_| cells.count() != self.count()) {
            let (rows, own_rows) = (self.count(), cells.count());
            return Err(format!(
                "'{first}' has {rows} rows, but '{name}' has {own_rows}"
            ));
        }
        self.names.push(name.to_owned());
        self.columns.push(cells);
        Ok(())
    }

    pub fn next_records(&mut self) -> GivenRecords {
        let mut records = GivenRecords::after(self.taken as u64);
        let count = self.count();
        while self.taken < count && !records.is_full() {
            let write = |field: usize, out: &mut _| self.columns[field].write(self.taken, out);
            records.push(self.columns.len(), write);
            self.taken += 1;
        }
        records
    }
}

impl Cells for Vec<String> {
    fn count(&self) -> usize {
        self.len()
    }

    fn write(&self, row: usize, out: &mut Vec<u8>) {
        out.extend_from_slice(self[row].as_bytes());
    }
}

struct Array<'a, T> {
    tiles: &'a [T],
    sides: Vec<usize>,
    cells: usize,
    width: usize,
    /// The text of a board whose tiles are all 0.
    zeros: Vec<u8>,
}

impl<T: Copy + Into<i128>> Array<'_, T> {
    /// Every such board has the same length, so its tiles can be dropped into place.
    fn write_digits(&self, board: &[T], out: &mut Vec<u8>) {
        let start = out.len();
        out.extend_from_slice(&self.zeros);
        for (place, &tile) in out[start..].iter_mut().step_by(2).zip(board) {
            *place = b'0' + tile.into() as u8;
        }
    }
}

impl<T: Copy + Into<i128>> Cells for Array<'_, T> {
    fn count(&self) -> usize {
        self.tiles.len() / self.cells
    }

    fn write(&self, row: usize, out: &mut Vec<u8>) {
        let board = &self.tiles[row * self.cells..][..self.cells];
        if board.iter().all(|&tile| (0..10).contains(&tile.into())) {
            return self.write_digits(board, out);
        }
        for line in board.chunks(self.width) {
            for &tile in line {
                match tile.into() {
                    digit @ 0..10 => out.extend_from_slice(&[b'0' + digit as u8, b' ']),
                    two @ 10..100 => {
                        out.extend_from_slice(&[
                            b'0' + two as u8 / 10,
                            b'0' + two as u8 % 10,
                            b' ',
                        ]);
                    }
                    number => write!(out, "{number} ").expect("a list takes any bytes"),
                }
            }
            out.pop();
            out.push(b'/');
        }
        out.pop();
    }

    fn sides(&self) -> &[usize] {
        &self.sides
    }

    fn copy_tiles(&self, rows: Range<usize>, out: &mut Vec<Tile>) {
        let tiles = &self.tiles[rows.start * self.cells..rows.end * self.cells];
        let narrow = |&tile: &T| Tile::try_from(tile.into()).unwrap_or(Tile::MAX);
        out.extend(tiles.iter().map(narrow));
    }
}
