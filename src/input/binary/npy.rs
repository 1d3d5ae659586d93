//! numpy's `.npy`: a header that is a Python dict, and then the numbers.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, Write},
};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{BinaryFormat, Opened};
use crate::input::{
    format::json::brackets::{content, members, parts},
    limits::MOST_FIELDS,
    options::ReadOptions,
};

pub const FORMAT: BinaryFormat = BinaryFormat {
    noun: "a numpy array",
    magic: b"\x93NUM",
    open,
};

/// numpy's own limit.
const LONGEST_HEADER: u32 = 10_000;

/// An array in Fortran order has its boards scattered, and is read whole.
const LARGEST_IN_FORTRAN_ORDER: u64 = 1 << 30;

#[derive(Clone, Copy)]
struct NumberType {
    /// `i`, `u` or `f`.
    kind: u8,
    size: usize,
    is_big_endian: bool,
}

struct Array {
    number: NumberType,
    is_in_fortran_order: bool,
    /// Lines of text, the rows of each, and the numbers of a row.
    shape: [usize; 3],
}

fn open(mut file: File, options: &mut ReadOptions) -> Result<Opened> {
    let (array, dimensions) = Array::from_header(&read_header(&mut file)?)?;
    let held = file.metadata()?.len() - file.stream_position()?;
    let size = array.number.size as u64;
    let needed = (array.shape.iter()).try_fold(size, |bytes, &side| bytes.checked_mul(side as u64));
    ensure!(
        needed.is_some_and(|needed| needed <= held),
        "it is cut short"
    );
    ensure!(
        needed == Some(held),
        "more data follows the array; save one array to a file"
    );
    ensure!(
        !array.is_in_fortran_order || held <= LARGEST_IN_FORTRAN_ORDER,
        "it is in Fortran order and larger than 1 GiB; save numpy.ascontiguousarray of it"
    );
    options.header = Some(false);
    Ok(Opened {
        description: format!("a numpy array of shape {dimensions}"),
        warnings: Vec::new(),
        write_text: Box::new(move |out| array.write(BufReader::new(file), out)),
    })
}

fn read_header(file: &mut File) -> Result<Vec<u8>> {
    let mut start = [0; 8];
    file.read_exact(&mut start).context("it is cut short")?;
    let mut length = [0; 4];
    let length_bytes = match start {
        [.., b'P', b'Y', 1, _] => 2,
        [.., b'P', b'Y', 2 | 3, _] => 4,
        _ => bail!("its version is unknown"),
    };
    (file.read_exact(&mut length[..length_bytes])).context("it is cut short")?;
    let length = u32::from_le_bytes(length);
    ensure!(
        length <= LONGEST_HEADER,
        "its header is longer than {LONGEST_HEADER} bytes"
    );
    let mut header = vec![0; length as usize];
    file.read_exact(&mut header).context("it is cut short")?;
    Ok(header)
}

impl Array {
    /// Also returns the shape as numpy writes it.
    fn from_header(header: &[u8]) -> Result<(Self, String)> {
        let member = |name: &str| {
            let found = members(header)
                .flatten()
                .find(|it| *it.name == *name.as_bytes());
            found
                .map(|member| member.value)
                .with_context(|| format!("its header has no '{name}'"))
        };
        let side = |part: Result<&[u8], String>| str::from_utf8(part.ok()?).ok()?.parse().ok();
        let sides: Option<Vec<usize>> = parts(member("shape")?).map(side).collect();
        let dimensions = String::from_utf8_lossy(member("shape")?).into_owned();
        let shape = match sides.as_deref() {
            Some(&[cells]) => [1, 1, cells],
            Some(&[lines, cells]) => [lines, 1, cells],
            Some(&[lines, rows, cols]) => [lines, rows, cols],
            _ => bail!("its shape is {dimensions}, and boards take one to three dimensions"),
        };
        let cells = shape[1].saturating_mul(shape[2]);
        ensure!(
            (1..=MOST_FIELDS).contains(&cells),
            "its shape is {dimensions}, which no board has"
        );
        let array = Self {
            number: NumberType::of(&content(member("descr")?).0)?,
            is_in_fortran_order: member("fortran_order")? == b"True",
            shape,
        };
        Ok((array, dimensions))
    }

    fn write(&self, mut data: impl Read, out: &mut dyn Write) -> Result<()> {
        let [lines, rows, cols] = self.shape;
        let size = self.number.size;
        let mut bytes = Vec::new();
        if self.is_in_fortran_order {
            data.read_to_end(&mut bytes)?;
        } else {
            bytes.resize(rows * cols * size, 0);
        }
        let mut text = Vec::new();
        for line in 0..lines {
            if !self.is_in_fortran_order {
                data.read_exact(&mut bytes)?;
            }
            text.clear();
            for cell in 0..rows * cols {
                let (row, col) = (cell / cols, cell % cols);
                let index = match self.is_in_fortran_order {
                    true => line + lines * (row + rows * col),
                    false => cell,
                };
                self.number
                    .write(&bytes[index * size..][..size], &mut text)?;
                text.push(match () {
                    _ if cell + 1 == rows * cols => b'\n',
                    _ if rows == 1 => b',',
                    _ if col + 1 == cols => b'/',
                    _ => b' ',
                });
            }
            out.write_all(&text)?;
        }
        Ok(())
    }
}

impl NumberType {
    fn of(description: &[u8]) -> Result<Self> {
        match *description {
            [
                order,
                kind @ (b'i' | b'u'),
                size @ (b'1' | b'2' | b'4' | b'8'),
            ]
            | [order, kind @ b'f', size @ (b'4' | b'8')] => Ok(Self {
                kind,
                size: usize::from(size - b'0'),
                is_big_endian: order == b'>',
            }),
            _ => Err(anyhow!(
                "its type is {}; save it with astype(int)",
                crate::error::excerpt(&String::from_utf8_lossy(description), 40)
            )),
        }
    }

    fn write(self, bytes: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        let add = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = match self.is_big_endian {
            true => bytes.iter().fold(0, add),
            false => bytes.iter().rev().fold(0, add),
        };
        let unused_bits = 64 - 8 * self.size;
        let signed = (bits << unused_bits) as i64 >> unused_bits;
        match (self.kind, self.size) {
            (b'u', _) => out.write_all(itoa::Buffer::new().format(bits).as_bytes()),
            (b'i', _) => out.write_all(itoa::Buffer::new().format(signed).as_bytes()),
            (_, 4) => write!(out, "{}", f32::from_bits(bits as u32)),
            _ => write!(out, "{}", f64::from_bits(bits)),
        }
    }
}
