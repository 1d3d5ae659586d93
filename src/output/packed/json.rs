//! One JSON array, with an object to a line.

use std::{
    fs::File,
    io::{BufRead, BufReader, Write},
};

use anyhow::Result;

use super::Packing;
use crate::output::{Destination, Format, RowReader};

pub const PACKING: Packing = Packing {
    pack,
    unpack,
    is_binary: false,
};

fn pack(lines: &File, out: &mut (dyn Write + Send)) -> Result<()> {
    let mut rows = RowReader::new(lines, Format::Json, Destination::WORTH_WRITING);
    let mut before: &[u8] = b"\n";
    out.write_all(b"[")?;
    while let Some(row) = rows.next()? {
        out.write_all(std::mem::replace(&mut before, b",\n"))?;
        out.write_all(row.trim_ascii_end())?;
    }
    Ok(out.write_all(b"\n]\n")?)
}

fn unpack(array: File, out: &mut dyn Write) -> Result<()> {
    for line in BufReader::new(array).split(b'\n') {
        let line = line?;
        if line.starts_with(b"{") {
            out.write_all(line.strip_suffix(b",").unwrap_or(&line))?;
            out.write_all(b"\n")?;
        }
    }
    Ok(())
}
