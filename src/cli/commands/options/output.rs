//! The flags that say where results go, and in which format.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, builder::PossibleValue};

use crate::{cli::console::Console, read::Source, run::Outputs, write::Format};

#[derive(Args)]
pub struct OutputFile {
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Overwrite an unfinished run
    #[arg(long)]
    pub force: bool,
}

impl OutputFile {
    /// The way to open this output, and any other of a command that reads these `inputs`.
    pub fn among<'a>(&self, inputs: &'a [Source], console: &Arc<Console>) -> Outputs<'a> {
        Outputs::new(inputs, console.clone(), self.force)
    }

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
