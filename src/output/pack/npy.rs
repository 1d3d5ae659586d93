//! Columns as numpy arrays: one in a `.npy` file, or all in a `.npz` archive.

use std::io::Write;

use anyhow::{Context, Result};
use arrow_array::{
    ArrayRef,
    cast::AsArray,
    types::{Int16Type, Int64Type},
};
use arrow_schema::DataType;
use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

use super::Spool;

/// As `numpy.savez` writes it, but with no time in it, so that the same rows give the same bytes.
pub fn pack_archive(mut spool: Spool<'_>, out: &mut dyn Write) -> Result<()> {
    let schema = spool
        .next_batch()?
        .context("the rows have no header")?
        .schema();
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default())
        .large_file(true);
    let mut archive = ZipWriter::new_stream(out);
    for (column, field) in schema.fields().iter().enumerate() {
        archive.start_file(format!("{}.npy", field.name()), options)?;
        pack(&mut spool, column, &mut archive)?;
    }
    archive.finish()?;
    Ok(())
}

/// The `column` holds grids, masks or integers, and no nulls.
pub fn pack(spool: &mut Spool<'_>, column: usize, out: &mut dyn Write) -> Result<()> {
    let (mut count, mut sides, mut kind) = (0, Vec::new(), DataType::Null);
    spool.scan(|batch| {
        count += batch.num_rows();
        sides.clear();
        kind = flattened(batch.column(column), |side| sides.push(side))
            .data_type()
            .clone();
    })?;
    // The tiles are bytes wherever they fit.
    let (number, width) = match kind {
        DataType::Boolean => ("|b1", 1),
        DataType::Int16 if sides.iter().product::<usize>() <= 256 => ("|u1", 1),
        DataType::Int16 => ("<u2", 2),
        _ => ("<i8", 8),
    };
    out.write_all(&header(number, count, &sides))?;
    while let Some(batch) = spool.next_batch()? {
        let items = flattened(batch.column(column), drop);
        let bytes: Vec<u8> = match kind {
            DataType::Boolean => items.as_boolean().values().iter().map(u8::from).collect(),
            DataType::Int16 => (items.as_primitive::<Int16Type>().values().iter())
                .flat_map(|tile| tile.to_le_bytes().into_iter().take(width))
                .collect(),
            _ => (items.as_primitive::<Int64Type>().values().iter())
                .flat_map(|number| number.to_le_bytes())
                .collect(),
        };
        out.write_all(&bytes)?;
    }
    Ok(())
}

/// The items of nested lists. Each list's length goes to `each_side`, the outermost first.
fn flattened(mut array: &ArrayRef, mut each_side: impl FnMut(usize)) -> &ArrayRef {
    while let Some(lists) = array.as_fixed_size_list_opt() {
        each_side(lists.value_length() as usize);
        array = lists.values();
    }
    array
}

fn header(number: &str, count: usize, sides: &[usize]) -> Vec<u8> {
    /// The data starts at a multiple of this, and the longest header fits into it.
    const LENGTH: usize = 128;
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let sides = Vec::from_iter(sides.iter().map(|side| format!(" {side}"))).join(",");
    let dict =
        format!("{{'descr': '{number}', 'fortran_order': False, 'shape': ({count},{sides}), }}");
    let rest = LENGTH - MAGIC.len() - 2;
    let padded = format!("{dict:width$}\n", width = rest - 1);
    [MAGIC, &(rest as u16).to_le_bytes(), padded.as_bytes()].concat()
}
