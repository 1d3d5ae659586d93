//! The formats of outputs, and the one rule by which a command picks among them.

use std::{fmt, path::Path};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

/// The format of an output.
// Run records store these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Cells separated by commas, under a header.
    Csv,
    /// Cells apart by tabs, under a header.
    Tsv,
    /// A JSON object to a line.
    Jsonl,
    /// One JSON array of objects.
    Json,
    /// Typed columns with nulls.
    Parquet,
    /// A board to a line.
    Lines,
    /// A numpy array of shape (count, rows, columns).
    Npy,
    /// A table with aligned columns, for a terminal.
    Table,
    /// A Markdown table.
    Markdown,
    /// A LaTeX table.
    Latex,
    /// A picture.
    Svg,
    /// A page.
    Html,
    /// numpy's archive, with an array for each column.
    Npz,
}

use Format::*;

/// Each format's name, and the extensions that ask for it.
const NAMES: [(Format, &str, &[&str]); 13] = [
    (Csv, "csv", &["csv"]),
    (Tsv, "tsv", &["tsv", "tab"]),
    (Jsonl, "jsonl", &["jsonl", "ndjson"]),
    (Json, "json", &["json"]),
    (Parquet, "parquet", &["parquet"]),
    (Lines, "lines", &[]),
    (Npy, "npy", &["npy"]),
    (Table, "table", &[]),
    (Markdown, "markdown", &["md"]),
    (Latex, "latex", &["tex"]),
    (Svg, "svg", &["svg"]),
    (Html, "html", &["html", "htm"]),
    (Npz, "npz", &["npz"]),
];

/// The extensions of formats that no command writes, each group with advice.
const NEVER_WRITTEN: [(&str, &str); 3] = [
    (
        "gz zst bz2 xz",
        "the output is never compressed; leave out -o, and pipe it through gzip or zstd",
    ),
    (
        "pdf png eps ps jpg jpeg gif webp tif tiff bmp emf svgz",
        "pictures are written as SVG, which rsvg-convert turns into PDF or PNG",
    ),
    (
        "xlsx xls ods pkl pickle feather arrow h5 hdf5 pt zip",
        "choose another name",
    ),
];

impl Format {
    /// The formats of a result with a row for each board. In such a list, the first is the default.
    pub(crate) const OF_ROWS: &[Self] = &[Csv, Tsv, Jsonl, Json, Parquet];
    /// The same for the rows of `solve` and `verify`, which people read as they come.
    pub(crate) const OF_RESULTS: &[Self] = &[Csv, Tsv, Jsonl, Json, Parquet, Table];
    pub(crate) const OF_BOARDS: &[Self] = &[Lines, Csv, Tsv, Jsonl, Json, Parquet, Npy];
    pub(crate) const OF_DATASETS: &[Self] = &[Parquet, Npz, Csv, Jsonl];
    pub(crate) const OF_FIGURES: &[Self] =
        &[Table, Markdown, Latex, Csv, Tsv, Jsonl, Json, Parquet];

    /// What `--format` calls it.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The format that is `given`, else the one that the file's extension names, else the first of
    /// those that the output `allows`.
    pub(crate) fn choose(
        given: Option<Self>,
        file: Option<&Path>,
        allows: &[Self],
    ) -> Result<Self> {
        let extension = file.and_then(Path::extension).unwrap_or_default();
        let extension = &*extension.to_string_lossy().to_lowercase();
        let file = file.unwrap_or(Path::new("")).display();
        let is_listed = |(listed, _): &&(&str, _)| listed.split(' ').any(|it| it == extension);
        if let Some((_, advice)) = NEVER_WRITTEN.iter().find(is_listed) {
            bail!("{file} cannot be written as {extension}: {advice}");
        }
        let named = NAMES.iter().find(|(.., known)| known.contains(&extension));
        let format = given.or(named.map(|it| it.0)).unwrap_or(allows[0]);
        if !allows.contains(&format) {
            let allowed = Vec::from_iter(allows.iter().map(|it| it.name())).join(", ");
            match given {
                Some(_) => bail!("--format {format} is not possible here; choose from {allowed}"),
                None => {
                    bail!("{file} cannot be written as {format}: this output can only be {allowed}")
                }
            }
        }
        if format == Parquet && cfg!(not(feature = "parquet")) {
            bail!("this build has no Parquet; build it with the feature parquet");
        }
        Ok(format)
    }

    /// The delimiter, if the format has a header and quotes its cells as CSV does.
    pub(crate) fn delimiter(self) -> Option<u8> {
        match self {
            Csv => Some(b','),
            Tsv => Some(b'\t'),
            _ => None,
        }
    }

    /// Whether its rows are encoded as Arrow arrays, and not as text.
    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Parquet | Npy | Npz)
    }

    /// Whether its file can be made only once all the rows are known.
    pub(crate) fn is_packed(self) -> bool {
        self.is_binary() || self == Json
    }

    /// Whether it is laid out to be read, with rounded figures.
    pub(crate) fn is_for_people(self) -> bool {
        matches!(self, Table | Markdown | Latex)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_stand_in_the_order_of_the_variants() {
        for (format, name, _) in NAMES {
            assert_eq!(format.name(), name);
            assert_eq!(serde_json::to_value(format).unwrap(), name);
        }
    }
}
