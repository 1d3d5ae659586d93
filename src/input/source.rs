//! The inputs of a run, in order.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result, anyhow, ensure};
use arrow_array::RecordBatch;
use same_file::Handle;
use walkdir::WalkDir;

use crate::{board::Board, error::excerpt};

#[derive(Clone, Debug)]
pub enum Source {
    /// A file, as it was when it was listed.
    File {
        path: PathBuf,
        /// `None` for a pipe or a device, which can be read only once.
        bytes: Option<u64>,
        modified: Option<SystemTime>,
    },
    Stdin,
    Arguments(Vec<String>),
    /// A table in memory.
    Table(RecordBatch),
}

/// Why an input fails if it is no longer what was listed.
pub const CHANGED: &str = "it changed while it was being read";

/// Whether a file or a folder within a folder is an input. Data sets keep their own notes under
/// names such as `_SUCCESS` and `README.md`, and `r.csv.part` is an unfinished result.
fn is_data(name: &Path) -> bool {
    const RESULTS: [&str; 13] = [
        "csv", "tsv", "txt", "json", "jsonl", "ndjson", "parquet", "npy", "npz", "md", "tex",
        "html", "svg",
    ];
    let ends_in = |name: &Path, known: &[&str]| {
        (name.extension()).is_some_and(|end| known.iter().any(|it| end.eq_ignore_ascii_case(it)))
    };
    let is_unfinished = ends_in(name, &["part"]) && ends_in(&name.with_extension(""), &RESULTS);
    !is_unfinished
        && name != Path::new("README.md")
        && !matches!(name.as_os_str().as_encoded_bytes(), [b'.' | b'_', ..])
}

/// Fails if a board was typed in place of a file's name, with or without quotes.
fn check_are_no_board(paths: &[PathBuf]) -> Result<()> {
    let missing = paths.iter().filter(|path| !path.exists());
    let missing = Vec::from_iter(missing.map(|path| path.display().to_string()));
    for text in missing.first().into_iter().chain([&missing.join(" ")]) {
        let shown = excerpt(text, 80);
        ensure!(
            text.parse::<Board>().is_err(),
            "there is no file '{shown}'; for a board, give --board '{shown}'"
        );
    }
    Ok(())
}

impl Source {
    /// The paths, then the boards. A missing file is an error here, before any work is done.
    pub fn list(paths: &[PathBuf], boards: &[String]) -> Result<Vec<Self>> {
        check_are_no_board(paths)?;
        let mut sources = Vec::new();
        for path in paths {
            if path == Path::new("-") {
                sources.push(Self::Stdin);
            } else if path.is_dir() {
                let is_shown = |entry: &walkdir::DirEntry| {
                    entry.depth() == 0 || is_data(entry.file_name().as_ref())
                };
                let entries = WalkDir::new(path).follow_links(true).sort_by_file_name();
                for entry in entries.into_iter().filter_entry(is_shown) {
                    let entry =
                        entry.map_err(|why| anyhow!("cannot read {}: {why}", path.display()))?;
                    if entry.file_type().is_file() {
                        sources.push(Self::file(entry.path())?);
                    }
                }
            } else {
                sources.push(Self::file(path)?);
            }
        }
        if !boards.is_empty() {
            sources.push(Self::Arguments(boards.to_vec()));
        } else if paths.is_empty() {
            sources.push(Self::Stdin);
        }
        Ok(sources)
    }

    fn file(path: &Path) -> Result<Self> {
        let metadata =
            fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        let can_be_reread =
            metadata.is_file() && !path.starts_with("/dev/stdin") && !path.starts_with("/dev/fd");
        Ok(Self::File {
            path: path.to_owned(),
            bytes: can_be_reread.then_some(metadata.len()),
            modified: metadata.modified().ok(),
        })
    }

    /// Fails if this is a regular file whose length or time is no longer what it was.
    pub(super) fn check_unchanged(&self) -> Result<()> {
        if let (Self::File { path, modified, .. }, Some(bytes)) = (self, self.bytes()) {
            let now = fs::metadata(path).context(CHANGED)?;
            let is_unchanged = now.len() == bytes && now.modified().ok() == *modified;
            ensure!(is_unchanged, CHANGED);
        }
        Ok(())
    }

    /// What the `source` column calls it.
    pub fn name(&self) -> String {
        match self {
            Self::File { path, .. } => path.display().to_string(),
            Self::Stdin => "stdin".into(),
            Self::Arguments(_) | Self::Table(_) => "argument".into(),
        }
    }

    /// The size, unless it is a stream.
    pub fn bytes(&self) -> Option<u64> {
        match self {
            Self::File { bytes, .. } => *bytes,
            Self::Stdin => None,
            Self::Arguments(_) | Self::Table(_) => Some(0),
        }
    }

    /// The rows of a table in memory.
    pub(super) fn rows(&self) -> Option<u64> {
        match self {
            Self::Table(table) => Some(table.num_rows() as u64),
            _ => None,
        }
    }

    /// The path, if the input can be read from it again.
    pub fn regular_file(&self) -> Option<&Path> {
        match self {
            Self::File { path, bytes, .. } => bytes.map(|_| &**path),
            Self::Stdin | Self::Arguments(_) | Self::Table(_) => None,
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::File { path, .. } => Box::new(File::open(path)?),
            Self::Stdin => Box::new(io::stdin()),
            Self::Arguments(boards) => Box::new(io::Cursor::new(boards.join("\0"))),
            Self::Table(_) => return Err(io::ErrorKind::Unsupported.into()),
        })
    }

    /// Whether this is that very file, under any name.
    pub fn is(&self, file: &Handle) -> bool {
        match self {
            // Opening a named pipe would block, and it cannot be overwritten anyway.
            Self::File { path, .. } => {
                path.is_file() && Handle::from_path(path).is_ok_and(|own| own == *file)
            }
            Self::Stdin => Handle::stdin().is_ok_and(|own| own == *file),
            Self::Arguments(_) | Self::Table(_) => false,
        }
    }
}
