//! The formats that are not text. Each gives a typed table, except for a workbook, whose sheet is
//! read as CSV. To add one, write a file with a `FORMAT` and list it in [`FORMATS`].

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
    bytes::Bytes,
    options::{Declined, ReadOptions},
    table_input::Batches,
};

const FORMATS: &[BinaryFormat] = &[
    ipc::FILE,
    ipc::STREAM,
    npy::FORMAT,
    #[cfg(feature = "parquet")]
    parquet::FORMAT,
    #[cfg(feature = "xlsx")]
    xlsx::FORMAT,
];

/// These formats are not read from start to end, so one that is piped or compressed goes to a
/// temporary file first. This is the most that does.
const LARGEST_COPY: u64 = 4 << 30;

pub struct BinaryFormat {
    /// With its article: `a Parquet file`.
    noun: &'static str,
    magic: &'static [u8],
    open: fn(File, &ReadOptions) -> Result<Opened>,
}

pub struct Opened {
    /// What the announcement calls the input.
    pub description: String,
    pub hints: Vec<String>,
    pub content: Content,
}

pub enum Content {
    Table(Batches),
    #[cfg_attr(not(feature = "xlsx"), allow(dead_code))]
    Sheet(Sheet),
}

pub struct Sheet {
    pub csv: Bytes,
    pub has_unsaved_formulas: bool,
}

impl Opened {
    fn table(description: String, table: Batches) -> Self {
        Self {
            description,
            hints: Vec::new(),
            content: Content::Table(table),
        }
    }
}

impl BinaryFormat {
    /// Runs a step of the format's reader, and words its errors and its panics.
    fn attempt<R>(&self, read: impl FnOnce() -> Result<R>) -> Result<R> {
        without_panics(read).map_err(|why| match why.is::<Declined>() {
            true => why,
            false => why.context(format!("it cannot be read as {}", self.noun)),
        })
    }
}

pub fn format_of(magic: &[u8]) -> Option<&'static BinaryFormat> {
    FORMATS
        .iter()
        .find(|format| magic.starts_with(format.magic))
}

/// `path` is a file with the same `bytes`, if there is one.
pub fn open(
    format: &'static BinaryFormat,
    path: Option<&Path>,
    bytes: Bytes,
    options: &ReadOptions,
) -> Result<Opened> {
    let file = path.map_or_else(|| copy_to_a_file(bytes), |path| Ok(File::open(path)?))?;
    let mut opened = format.attempt(|| (format.open)(file, options))?;
    if let Content::Table(table) = &mut opened.content {
        let mut batches = std::mem::replace(&mut table.batches, Box::new(std::iter::empty()));
        let next = move || format.attempt(|| batches.next().transpose()).transpose();
        table.batches = Box::new(std::iter::from_fn(next));
    }
    Ok(opened)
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
