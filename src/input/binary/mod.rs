//! The formats that are not text. Each writes its content as the text of a table, which is then
//! read like any other. To add one, write a file with a `FORMAT` and list it in [`FORMATS`].

mod guard;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::{
    fs::File,
    io::{self, BufWriter, PipeReader, Read, Seek, Write},
    path::Path,
    thread::{self, JoinHandle},
};

use anyhow::{Context, Result, bail, ensure};

use self::guard::without_panics;
use super::{bytes::Bytes, options::ReadOptions};

const FORMATS: &[BinaryFormat] = &[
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
    /// May settle options, for what its text cannot show.
    open: fn(File, &mut ReadOptions) -> Result<Opened>,
}

type WriteText = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + Send>;

struct Opened {
    description: String,
    warnings: Vec<String>,
    write_text: WriteText,
}

pub struct Converted {
    /// What the announcement calls the input.
    pub description: String,
    pub warnings: Vec<String>,
    pub text: Bytes,
}

pub fn format_of(magic: &[u8]) -> Option<&'static BinaryFormat> {
    FORMATS.iter().find(|format| magic == format.magic)
}

/// `path` is a file with the same `bytes`, if there is one.
pub fn convert(
    format: &'static BinaryFormat,
    path: Option<&Path>,
    bytes: Bytes,
    options: &mut ReadOptions,
) -> Result<Converted> {
    let file = path.map_or_else(|| copy_to_a_file(bytes), |path| Ok(File::open(path)?))?;
    let unreadable = || format!("it cannot be read as {}", format.noun);
    let opened = without_panics(|| (format.open)(file, options)).with_context(unreadable)?;
    let (text, writer) = io::pipe()?;
    let write = move || {
        let mut out = BufWriter::new(writer);
        without_panics(|| (opened.write_text)(&mut out)).with_context(unreadable)?;
        Ok(out.flush()?)
    };
    let writing = thread::Builder::new().spawn(write)?;
    Ok(Converted {
        description: opened.description,
        warnings: opened.warnings,
        text: Box::new(Conversion {
            text,
            writing: Some(writing),
        }),
    })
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

/// The text that a thread writes, and then its error if it ends in one.
struct Conversion {
    text: PipeReader,
    writing: Option<JoinHandle<Result<()>>>,
}

impl Read for Conversion {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        if let Some(writing) = self.writing.take_if(|_| count == 0) {
            let ending = writing
                .join()
                .unwrap_or_else(|_| bail!("its reader failed"));
            ending.map_err(|why| io::Error::other(format!("{why:#}")))?;
        }
        Ok(count)
    }
}
