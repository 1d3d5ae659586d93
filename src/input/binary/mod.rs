//! The formats that are not text. Each gives a typed table, except for a workbook, whose sheet is
//! read as CSV. To add one, write a function that opens it, and list it in [`FORMATS`].

mod guard;
mod ipc;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::{
    fs::File,
    io::{self, Read, Seek},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use self::guard::without_panics;
use super::{
    bytes::Bytes, context::InputContext, limits::LARGEST_COPY, options::Declined,
    table_input::Batches,
};

const FORMATS: &[BinaryFormat] = &[
    BinaryFormat {
        noun: "a Feather file",
        magic: ipc::FILE_START,
        open: |file, context| ipc::open_file(file, &context.options).map(Opened::Table),
    },
    BinaryFormat {
        noun: "an Arrow stream",
        magic: b"\xff\xff\xff\xff",
        open: |file, context| ipc::open_stream(file, &context.options).map(Opened::Table),
    },
    BinaryFormat {
        noun: "a numpy array",
        magic: b"\x93NUM",
        open: |file, context| npy::open(file, &context.options).map(Opened::Table),
    },
    #[cfg(feature = "parquet")]
    BinaryFormat {
        noun: "a Parquet file",
        magic: b"PAR1",
        open: |file, context| parquet::open(file, &context.options).map(Opened::Table),
    },
    #[cfg(feature = "xlsx")]
    BinaryFormat {
        noun: "an Excel workbook",
        magic: b"PK\x03\x04",
        open: |file, context| xlsx::open(file, context).map(Opened::Csv),
    },
];

pub struct BinaryFormat {
    noun: &'static str,
    magic: &'static [u8],
    open: fn(File, &mut InputContext) -> Result<Opened>,
}

pub enum Opened {
    Table(Batches),
    #[cfg_attr(not(feature = "xlsx"), allow(dead_code))]
    Csv(Bytes),
}

pub fn format_of(magic: &[u8]) -> Option<&'static BinaryFormat> {
    FORMATS.iter().find(|it| magic.starts_with(it.magic))
}

impl BinaryFormat {
    /// `path` is a file with the same `bytes`, if there is one.
    pub fn read(
        &'static self,
        path: Option<&Path>,
        bytes: Bytes,
        context: &mut InputContext,
    ) -> Result<Opened> {
        let file = path.map_or_else(|| copy_to_a_file(bytes), |path| Ok(File::open(path)?))?;
        let mut opened = self.attempt(|| (self.open)(file, context))?;
        if let Opened::Table(table) = &mut opened {
            let mut batches = std::mem::replace(&mut table.batches, Box::new(std::iter::empty()));
            let next = move || self.attempt(|| batches.next().transpose()).transpose();
            table.batches = Box::new(std::iter::from_fn(next));
        }
        Ok(opened)
    }

    /// Runs a step of the format's reader, and words its errors and its panics.
    fn attempt<R>(&self, read: impl FnOnce() -> Result<R>) -> Result<R> {
        without_panics(read).map_err(|why| match why.is::<Declined>() {
            true => why,
            false => why.context(format!("it cannot be read as {}", self.noun)),
        })
    }
}

fn copy_to_a_file(bytes: Bytes) -> Result<File> {
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    let copied = io::copy(&mut bytes.take(LARGEST_COPY + 1), &mut file)?;
    ensure!(
        copied <= LARGEST_COPY,
        "it is larger than {} GiB; give it as a file that is not compressed",
        LARGEST_COPY >> 30
    );
    file.rewind()?;
    Ok(file)
}
