//! `tilesolve merge`: the file that one process would have written.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::{Ending, options::OutputFile};
use crate::{
    cli::{console::Console, figures::counted},
    read::Source,
    run::{RunRecord, Shard},
    write::{Destination, RowReader},
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  tilesolve solve boards.txt --shard 0/2 -o shards/0.csv
  tilesolve solve boards.txt --shard 1/2 -o shards/1.csv
  tilesolve merge shards -o results.csv")]
pub struct Merge {
    /// The shards, in any order, or their folder. Each has its .run file beside it
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFile,
    /// Overwrite an unfinished run
    #[arg(long)]
    force: bool,
}

/// The shards of one run, checked against each other, by index.
struct Shards {
    first: RunRecord,
    paths: Vec<PathBuf>,
    rows: u64,
    has_trouble: bool,
}

impl Merge {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        /// For all the shards' buffers together.
        const BUFFERS: usize = 8 << 20;
        let sources = Source::list(&self.paths, &[])?;
        let shards = Shards::check(&sources)?;
        let path = self.output.path()?;
        if let Some(path) = path.filter(|_| !self.force)
            && RunRecord::load(path, u64::MAX)?.is_some_and(|record| record.end.is_none())
        {
            bail!(
                "{} holds an unfinished run; give --force to overwrite it",
                path.display()
            );
        }
        let mut out = Destination::open(path, &sources, console)?;
        path.into_iter()
            .for_each(|path| _ = fs::remove_file(RunRecord::path_for(path)));

        let format = shards.first.identity.format;
        let block = (BUFFERS / shards.paths.len()).clamp(1 << 10, 256 << 10);
        let mut files: Vec<_> = shards
            .paths
            .iter()
            .map(|path| (path, RowReader::new(path, format, block)))
            .collect();
        let changed = |path: &Path| format!("{} has changed since its run", path.display());
        let mut text = Vec::new();
        for (path, rows) in files.iter_mut().filter(|_| format.has_header()) {
            let header = rows.next()?.with_context(|| changed(path))?;
            ensure!(text.is_empty() || text == header, changed(path));
            header.clone_into(&mut text);
        }
        for turn in (0..files.len()).cycle().take(shards.rows as usize) {
            let (path, rows) = &mut files[turn];
            text.extend_from_slice(rows.next()?.with_context(|| changed(path))?);
            out.write_if_full(&mut text)?;
        }
        out.write(text)?;
        for (path, rows) in &mut files {
            ensure!(rows.next()?.is_none(), changed(path));
        }
        console.note(&format!(
            "merged {} from {}",
            counted(shards.rows, "row"),
            counted(files.len() as u64, "shard")
        ));
        Ok(Ending::with_trouble(shards.has_trouble))
    }
}

impl Shards {
    fn check(sources: &[Source]) -> Result<Self> {
        let mut first: Option<(RunRecord, &Path)> = None;
        let mut found = BTreeMap::new();
        let mut unfinished = Vec::new();
        let mut has_trouble = false;
        for source in sources {
            let Source::File {
                path,
                bytes: Some(bytes),
            } = source
            else {
                bail!("{} is not a regular file", source.name())
            };
            if path.extension().is_some_and(|end| end == "run") && path.with_extension("").is_file()
            {
                continue;
            }
            let name = path.display();
            let record = RunRecord::load(path, u64::MAX)?;
            let record = record.with_context(|| {
                format!("{name} is no shard: there is no run record {name}.run beside it")
            })?;
            let shard = record.identity.shard;
            has_trouble |= record.has_trouble;
            match record.end {
                Some(end) => ensure!(
                    end.bytes == *bytes,
                    "{name} (shard {shard}) has changed since its run"
                ),
                None => unfinished.push(format!("{name} (shard {shard})")),
            }
            if let Some((first, first_path)) = &first
                && let Some(difference) = difference(first, &record)
            {
                bail!(
                    "{name} is from another run than {}: it was run {difference}",
                    first_path.display()
                );
            }
            if let Some((twin, _)) =
                found.insert(shard.index, (path, record.end.map(|end| end.rows)))
            {
                bail!(
                    "shard {shard} is given twice, as {} and as {name}",
                    twin.display()
                );
            }
            first.get_or_insert((record, path));
        }
        let (first, _) = first.context("there are no shards to merge")?;
        let count = first.identity.shard.count;
        let missing = (0..count)
            .filter(|index| !found.contains_key(index))
            .map(|index| format!("shard {index}/{count}"));
        let faults = [
            ("missing", missing.take(100).collect()),
            ("unfinished", unfinished),
        ];
        let faults = faults
            .iter()
            .filter(|(_, shards)| !shards.is_empty())
            .map(|(fault, shards)| format!("{fault}: {}", shards.join(", ")));
        let faults = faults.collect::<Vec<_>>().join("; ");
        let is_to_do = |index: &u64| found.get(index).is_none_or(|(_, rows)| rows.is_none());
        let to_do: Vec<String> = (0..count)
            .filter(is_to_do)
            .take(10_000)
            .map(|index| index.to_string())
            .collect();
        ensure!(
            faults.is_empty(),
            "cannot merge; {faults}; to run again with --resume: {}",
            to_do.join(",")
        );

        let rows = found.values().filter_map(|(_, rows)| *rows).sum();
        if let Some((_, (path, _))) = found
            .iter()
            .find(|&(&index, &(_, own))| Some(Shard { index, count }.share_of(rows)) != own)
        {
            bail!("{} does not have its share of the rows", path.display());
        }
        Ok(Self {
            first,
            paths: found.into_values().map(|(path, _)| path.clone()).collect(),
            rows,
            has_trouble,
        })
    }
}

/// How `other` was run, if not like `first`.
fn difference(first: &RunRecord, other: &RunRecord) -> Option<String> {
    let count = other.identity.shard.count;
    let both_ended = first.end.is_some() && other.end.is_some();
    (first.identity.difference(&other.identity))
        .or_else(|| {
            (first.identity.shard.count != count).then(|| format!("as one of {count} shards"))
        })
        .or_else(|| (both_ended && first.read != other.read).then(|| "on other input".into()))
}
