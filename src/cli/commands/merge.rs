//! `tilesolve merge`: the file that one process would have written.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use clap::Args;

use super::{Ending, options::OutputFile};
use crate::{
    cli::{console::Console, figures::counted, signals},
    input::Source,
    output::Format,
    run::Shards,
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
}

impl Merge {
    pub fn run(self, console: &Arc<Console>) -> Result<Ending> {
        let sources = Source::list(&self.paths, &[])?;
        let mut shards = Shards::check(&sources)?;
        let format = shards.format.name();
        let path = self.output.path_for(format)?;
        if path.is_some_and(|path| promises_other_than(format, path)) {
            console.hint(&format!("this is {format}, as the shards are"));
        }
        let out = self.output.among(&sources, console).whole(path)?;
        signals::let_it_save(|| out.write_with(|out| shards.write(out, console.token())))?;
        console.note(&format!(
            "merged {} from {}",
            counted(shards.rows, "row"),
            counted(shards.count() as u64, "shard")
        ));
        Ok(Ending::with_trouble(shards.has_trouble))
    }
}

fn promises_other_than(format: &str, path: &Path) -> bool {
    let is_named = |other: &&Format| path.extension().is_some_and(|it| it == other.name());
    let promised = Format::ALL.iter().find(is_named);
    promised.is_some_and(|promised| promised.name() != format)
}
