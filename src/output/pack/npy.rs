//! Boards as a numpy array of shape (count, rows, columns).

use std::io::Write;

use anyhow::Result;
use arrow_array::{RecordBatch, cast::AsArray, types::Int16Type};

use super::Spool;

/// The spool's one column is a [`Grid`](crate::output::ColumnType::Grid).
pub fn pack(mut spool: Spool<'_>, out: &mut dyn Write) -> Result<()> {
    let mut shape = [0; 3];
    spool.scan(|batch| {
        let (rows, cols, _) = grids(batch);
        shape = [shape[0] + batch.num_rows(), rows, cols];
    })?;
    // The tiles are bytes wherever they fit.
    let bytes_per_tile = if shape[1] * shape[2] <= 256 { 1 } else { 2 };
    out.write_all(&header(shape, bytes_per_tile))?;
    while let Some(batch) = spool.next_batch()? {
        let tiles = grids(&batch).2.iter();
        let bytes = tiles.flat_map(|tile| tile.to_le_bytes().into_iter().take(bytes_per_tile));
        out.write_all(&Vec::from_iter(bytes))?;
    }
    Ok(())
}

/// The rows and the columns of a board, and all the tiles.
fn grids(batch: &RecordBatch) -> (usize, usize, &[i16]) {
    let boards = batch.column(0).as_fixed_size_list();
    let rows = boards.values().as_fixed_size_list();
    let tiles = rows.values().as_primitive::<Int16Type>().values();
    (
        boards.value_length() as usize,
        rows.value_length() as usize,
        tiles,
    )
}

fn header([count, rows, cols]: [usize; 3], bytes_per_tile: usize) -> Vec<u8> {
    /// The data starts at a multiple of this, and the longest header fits into it.
    const LENGTH: usize = 128;
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let number = if bytes_per_tile == 1 { "|u1" } else { "<u2" };
    let dict = format!(
        "{{'descr': '{number}', 'fortran_order': False, 'shape': ({count}, {rows}, {cols}), }}"
    );
    let rest = LENGTH - MAGIC.len() - 2;
    let padded = format!("{dict:width$}\n", width = rest - 1);
    [MAGIC, &(rest as u16).to_le_bytes(), padded.as_bytes()].concat()
}
