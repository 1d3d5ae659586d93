//! `merge`: the file that one process would have written. It takes a record's rows from each shard
//! in turn.

#[cfg(feature = "parquet")]
mod parquet;
mod text;

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Completion, Destination, Finished, MachineOptions, Output, Outputs, Session};
use crate::{
    input::Source,
    journal::{RunRecord, Shards},
    report::figures::counted,
};

/// Joins the shards of one run, which these files or folders hold. The result has their format.
pub fn merge(paths: &[PathBuf], output: &Output, session: &Session) -> Result<Finished> {
    anyhow::ensure!(
        output.destination != Destination::Memory,
        "merge writes a file or a stream"
    );
    // An unfinished shard has a record, but no file yet.
    let or_its_record = |path: &PathBuf| {
        let record = Some(RunRecord::path_for(path)).filter(|it| it.exists() && !path.exists());
        record.unwrap_or_else(|| path.clone())
    };
    let sources = Source::list(&Vec::from_iter(paths.iter().map(or_its_record)), &[])?;
    let shards = Shards::check(&sources)?;
    let format = shards.identity.format;
    output
        .format(&[format])
        .with_context(|| format!("the shards are {format}"))?;
    let machine = MachineOptions::default();
    let mut out = Outputs::new(sources, output.force, &machine, session).open(output, format)?;
    match format.is_binary() {
        #[cfg(feature = "parquet")]
        true => parquet::merge(&shards, &mut out, &session.cancel)?,
        _ => text::merge(&shards, &mut out, &session.cancel)?,
    }
    out.finish(&session.cancel)?;
    let (boards, count) = (
        counted(shards.rows, "board"),
        counted(shards.files.len() as u64, "shard"),
    );
    session
        .reporter
        .note(&format!("merged {boards} from {count}"));
    Ok(Completion::with_trouble(shards.has_trouble).into())
}
