//! numpy's `.npy`: a header that is a Python dict, and then the numbers.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use arrow_array::{ArrayRef, FixedSizeListArray, PrimitiveArray, RecordBatch, types::*};
use arrow_buffer::{Buffer, MutableBuffer};
use arrow_schema::Field;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use crate::{
    board::{Board, Shape},
    error::{Error, excerpt},
    input::{
        limits::{BATCH_BYTES, BATCH_ROWS, MOST_FIELDS},
        line_kind::is_meant_as_board,
        options::ReadOptions,
        table_input::Batches,
        value::as_json,
    },
};

/// An array on disk, seen as lines that each have rows of numbers.
struct Array {
    file: File,
    data_start: u64,
    shape: [usize; 3],
    is_in_fortran_order: bool,
    number_bytes: usize,
    has_other_byte_order: bool,
    typed: fn(Buffer) -> ArrayRef,
}

/// How the lines of an array become the rows of a table.
#[derive(Clone, Copy)]
enum Arrangement {
    /// So many lines are one board.
    Boards(usize),
    /// A line has a board and other figures, so each of its numbers is a column.
    Columns,
}

pub fn open(file: File, options: &ReadOptions) -> Result<Batches> {
    let (mut array, dimensions) = Array::open(file)?;
    let arrangement = array.arrangement(options)?;
    let lines_per_row = match arrangement {
        Arrangement::Boards(lines) => lines,
        Arrangement::Columns => 1,
    };
    let rows = array.shape[0] / lines_per_row;
    let row_bytes = lines_per_row * array.cells() * array.number_bytes;
    let step = (BATCH_BYTES / row_bytes).clamp(1, BATCH_ROWS);
    let mut batch = move |first: usize, count: usize| {
        array.batch(first * lines_per_row, count * lines_per_row, arrangement)
    };
    let starts = (0..rows).step_by(step);
    Ok(Batches {
        kind: format!("a numpy array of shape {dimensions}"),
        schema: batch(0, 0)?.schema(),
        rows: Some(rows as u64),
        batches: Box::new(starts.map(move |first| batch(first, step.min(rows - first)))),
    })
}

fn read_header(file: &mut File) -> Result<NpyHeader> {
    /// numpy's own limit.
    const LONGEST: u64 = 10_000;
    /// The parser's time grows steeply with nesting, and an array of numbers has two brackets.
    const MOST_BRACKETS: usize = 8;
    let mut start = Vec::new();
    file.take(LONGEST).read_to_end(&mut start)?;
    let end = match start[..] {
        [_, _, _, _, _, _, 1, _, low, high, ..] => {
            10 + usize::from(u16::from_le_bytes([low, high]))
        }
        [_, _, _, _, _, _, _, _, a, b, c, d, ..] => 12 + u32::from_le_bytes([a, b, c, d]) as usize,
        _ => bail!("it is cut short"),
    };
    let header = start
        .get(..end)
        .context("its header is cut short, or too long")?;
    let brackets = header.iter().filter(|byte| b"([{".contains(byte)).count();
    ensure!(
        brackets <= MOST_BRACKETS,
        "it is a structured array; save it with astype(int)"
    );
    file.seek(SeekFrom::Start(end as u64))?;
    Ok(NpyHeader::from_reader(header)?)
}

impl Array {
    /// Also returns the shape as numpy writes it.
    fn open(mut file: File) -> Result<(Self, String)> {
        fn typed<T: ArrowPrimitiveType>(numbers: Buffer) -> ArrayRef {
            Arc::new(PrimitiveArray::<T>::new(numbers.into(), None))
        }
        let header = read_header(&mut file)?;
        let sides = Vec::from_iter(header.shape().iter().map(u64::to_string));
        let comma = if sides.len() == 1 { "," } else { "" };
        let dimensions = format!("({}{comma})", sides.join(", "));
        let shape = match *header.shape() {
            [cells] => [1, 1, cells],
            [lines, cells] => [lines, 1, cells],
            [lines, rows, cols] => [lines, rows, cols],
            _ => bail!("its shape is {dimensions}, and boards take one to three dimensions"),
        };
        ensure!(
            (1..=MOST_FIELDS as u64).contains(&shape[1].saturating_mul(shape[2])),
            "its shape is {dimensions}, which no board has"
        );
        let other_type = || {
            let name = excerpt(header.dtype().descr().trim_matches('\''), 40);
            format!("its type is {name}; save it with astype(int)")
        };
        let DType::Plain(number) = header.dtype() else {
            bail!(other_type());
        };
        let typed = match (number.type_char(), number.size_field()) {
            (TypeChar::Int, 1) => typed::<Int8Type>,
            (TypeChar::Int, 2) => typed::<Int16Type>,
            (TypeChar::Int, 4) => typed::<Int32Type>,
            (TypeChar::Int, 8) => typed::<Int64Type>,
            (TypeChar::Uint, 1) => typed::<UInt8Type>,
            (TypeChar::Uint, 2) => typed::<UInt16Type>,
            (TypeChar::Uint, 4) => typed::<UInt32Type>,
            (TypeChar::Uint, 8) => typed::<UInt64Type>,
            (TypeChar::Float, 2) => typed::<Float16Type>,
            (TypeChar::Float, 4) => typed::<Float32Type>,
            (TypeChar::Float, 8) => typed::<Float64Type>,
            _ => bail!(other_type()),
        };
        let data_start = file.stream_position()?;
        let held = file.metadata()?.len().saturating_sub(data_start);
        let numbers = shape.into_iter().fold(1, u64::saturating_mul);
        let needed = numbers.saturating_mul(number.size_field());
        ensure!(needed <= held, "it is cut short");
        ensure!(
            needed == held,
            "more data follows the array; save one array to a file"
        );
        let array = Self {
            file,
            data_start,
            shape: shape.map(|side| side as usize),
            is_in_fortran_order: header.order() == Order::Fortran,
            number_bytes: number.size_field() as usize,
            has_other_byte_order: number.endianness() != Endianness::of_machine(),
            typed,
        };
        Ok((array, dimensions))
    }

    /// The numbers of a line.
    fn cells(&self) -> usize {
        self.shape[1] * self.shape[2]
    }

    /// An array of two dimensions does not say what its lines are, so its first ones are tried.
    fn arrangement(&mut self, options: &ReadOptions) -> Result<Arrangement> {
        const TRIED_LINES: usize = 16;
        let [lines, rows, cols] = self.shape;
        if rows > 1 || cols == 1 || lines == 0 {
            return Ok(Arrangement::Boards(1));
        }
        if options.names_a_column() {
            return Ok(Arrangement::Columns);
        }
        let mut first_boards = |count: usize, height: usize| -> Result<Vec<String>> {
            let batch = self.batch(0, count * height, Arrangement::Boards(height))?;
            Ok((0..count)
                .map(|row| as_json(batch.column(0), row))
                .collect())
        };
        for height in [options.size.map_or(cols, Shape::rows), lines] {
            if lines.is_multiple_of(height)
                && Shape::new(height, cols).is_ok()
                && is_meant_as_board(first_boards(1, height)?[0].as_bytes())
            {
                return Ok(Arrangement::Boards(height));
            }
        }
        let tried = first_boards(lines.min(TRIED_LINES), 1)?;
        let shape = options.size.or(Shape::square(cols));
        let fits = shape.is_some_and(|it| it.cells() == cols);
        let is_board = |line: &&String| match Board::parse(line, None) {
            Ok(_) | Err(Error::UnknownShape(_)) => true,
            Err(_) => fits && is_meant_as_board(line.as_bytes()),
        };
        Ok(match tried.iter().filter(is_board).count() {
            boards if 2 * boards > tried.len() || fits && boards > 0 => Arrangement::Boards(1),
            _ => Arrangement::Columns,
        })
    }

    fn batch(
        &mut self,
        first: usize,
        lines: usize,
        arrangement: Arrangement,
    ) -> Result<RecordBatch> {
        let ([_, rows, cols], size) = (self.shape, self.number_bytes);
        let bytes = self.read(first, lines)?;
        let Arrangement::Boards(height) = arrangement else {
            let column = |index| {
                let mut column = MutableBuffer::new(lines * size);
                let numbers = bytes.chunks(size).skip(index).step_by(cols);
                numbers.for_each(|number| column.extend_from_slice(number));
                ("", (self.typed)(column.into()))
            };
            return Ok(RecordBatch::try_from_iter((0..cols).map(column))?);
        };
        let lists_of = |length: usize, items: ArrayRef| -> ArrayRef {
            let item = Field::new_list_field(items.data_type().clone(), false).into();
            Arc::new(FixedSizeListArray::new(item, length as i32, items, None))
        };
        let numbers = (self.typed)(bytes.into());
        let boards = match (height * rows, cols) {
            (1, 1) => numbers,
            (1, cells) => lists_of(cells, numbers),
            (rows, cols) => lists_of(rows, lists_of(cols, numbers)),
        };
        Ok(RecordBatch::try_from_iter([("", boards)])?)
    }

    /// The numbers of so many lines, row by row and in this machine's byte order.
    fn read(&mut self, first: usize, lines: usize) -> Result<MutableBuffer> {
        let ([all_lines, rows, cols], cells, size) = (self.shape, self.cells(), self.number_bytes);
        let mut read_at = |number: usize, bytes: &mut [u8]| {
            let at = self.data_start + (number * size) as u64;
            self.file.seek(SeekFrom::Start(at))?;
            self.file.read_exact(bytes)
        };
        let mut bytes = MutableBuffer::from_len_zeroed(lines * cells * size);
        if self.is_in_fortran_order {
            // The file has one cell of all lines, and then the next cell.
            let mut run = vec![0; lines * size];
            for cell in 0..cells {
                let stored = cell / cols + rows * (cell % cols);
                read_at(first + all_lines * stored, &mut run)?;
                let places = bytes.chunks_mut(size).skip(cell).step_by(cells);
                for (place, number) in places.zip(run.chunks(size)) {
                    place.copy_from_slice(number);
                }
            }
        } else {
            read_at(first * cells, &mut bytes)?;
        }
        if self.has_other_byte_order && size > 1 {
            bytes.chunks_mut(size).for_each(<[u8]>::reverse);
        }
        Ok(bytes)
    }
}
