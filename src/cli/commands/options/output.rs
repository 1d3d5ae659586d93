//! The flags that say where results go, and in which format.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, builder::PossibleValue};

use crate::write::Format;

#[derive(Args)]
pub struct OutputFile {
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputFile {
    /// `None` for standard output.
    pub fn path(&self) -> Result<Option<&Path>> {
        let path = self
            .output
            .as_deref()
            .filter(|path| *path != Path::new("-"));
        match path.and_then(Path::extension).and_then(OsStr::to_str) {
            Some("gz" | "zst") => {
                bail!(
                    "the output is never compressed; leave out -o, and pipe it through gzip or zstd"
                )
            }
            _ => Ok(path),
        }
    }

    pub fn format(&self, given: Option<Format>) -> Format {
        given.unwrap_or_else(|| Format::of(self.output.as_deref()))
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}
