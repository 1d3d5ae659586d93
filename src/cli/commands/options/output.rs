//! The flags that say where results go, and in which format.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, builder::PossibleValue};

use crate::{
    cli::console::Console,
    input::Source,
    output::{Column, Format},
    run::Outputs,
};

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

    /// The file as it was given. `None` for standard output.
    pub fn named(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| *path != Path::new("-"))
    }

    /// The file for an output that is text.
    pub fn path(&self) -> Result<Option<&Path>> {
        self.path_for("text")
    }

    /// The file for an output in this format.
    pub fn path_for(&self, format: &str) -> Result<Option<&Path>> {
        self.named()
            .map(|path| check_name(path, format).map(|()| path))
            .transpose()
    }

    /// The format of rows, and their file.
    pub fn rows(
        &self,
        given: Option<Format>,
        console: &Console,
    ) -> Result<(Format, Option<&Path>)> {
        let format = self.format(console.guest().map(|_| Format::Typed).or(given));
        let path = self.path_for(format.name())?;
        let is_json = |extension: &OsStr| extension.eq_ignore_ascii_case("json");
        if given.is_none() && path.and_then(Path::extension).is_some_and(is_json) {
            console.hint("this is JSON lines; for one JSON array, give --format json");
        }
        Ok((format, path))
    }

    pub fn format(&self, given: Option<Format>) -> Format {
        given.unwrap_or_else(|| Format::of(self.output.as_deref()))
    }
}

/// Refuses a name that promises another format, if either that or the real one is binary.
pub fn check_name(path: &Path, format: &str) -> Result<()> {
    const BINARY: [&str; 14] = [
        "parquet", "npy", "npz", "xlsx", "xls", "ods", "pkl", "pickle", "feather", "arrow", "h5",
        "hdf5", "pt", "zip",
    ];
    const TEXT: [&str; 5] = ["csv", "tsv", "jsonl", "json", "txt"];
    let misleads = |promised: &str| {
        BINARY.contains(&promised) || BINARY.contains(&format) && TEXT.contains(&promised)
    };
    let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default();
    match &*extension.to_ascii_lowercase() {
        "gz" | "zst" => {
            bail!("the output is never compressed; leave out -o, and pipe it through gzip or zstd")
        }
        promised if promised != format && misleads(promised) => bail!(
            "{} would hold {format}, not {promised}; choose another name or format",
            path.display()
        ),
        _ => Ok(()),
    }
}

pub fn columns_help<C: Column>() -> String {
    let names: Vec<&str> = C::names().collect();
    format!(
        "Exactly these, or after a + the defaults and these: any of the input's own, and {}",
        names.join(", ")
    )
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}
