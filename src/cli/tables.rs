//! `tilesolve tables`: the cache of tables.

use std::{io::Write, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{Args, Subcommand};

use crate::{
    board::{Cost, Goal, Shape},
    error::Error,
    heuristic::Heuristic,
    ops::{Completion, MachineOptions, Session, names},
    output::{Stream, printable},
    report::figures::counted,
    solver::{Algorithm, Solver, SolverBuilder},
    system::format_bytes,
    tables::{Cache, Cached, Preset},
};

#[derive(Args)]
#[command(after_help = "\
Tables are built when a board first needs them, so none of this is required.

Examples:
  tilesolve tables build --size 5x5 --all
  tilesolve tables list")]
pub struct Tables {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Build the tables for a size now
    #[command(after_help = "Examples:\n  tilesolve tables build --size 4x4 --goal snail")]
    Build(Build),
    /// List the tables and their sizes
    #[command(after_help = "Examples:\n  tilesolve tables list --cache-dir /shared/tables")]
    List(CacheDir),
    /// Read every table, and check its sum
    #[command(after_help = "Examples:\n  tilesolve tables check")]
    Check(CacheDir),
    /// Delete tables
    #[command(
        after_help = "Examples:\n  tilesolve tables remove 5x5\n  tilesolve tables remove --all"
    )]
    Remove(Remove),
}

#[derive(Args)]
struct CacheDir {
    /// Where tables are kept [default: $TILESOLVE_CACHE_DIR, else the platform's cache folder]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
}

#[derive(Args)]
struct Build {
    /// Rows by columns [default: the goal's or the heuristic's, else 4x4]
    #[arg(long, value_name = "RxC")]
    size: Option<Shape>,
    /// Any goal that solve takes
    #[arg(long, default_value = "last")]
    goal: String,
    /// The tables of this heuristic [default: pdb]
    #[arg(long, value_name = "NAME", value_parser = names::heuristics(), hide_possible_values = true)]
    heuristic: Option<Heuristic>,
    /// The tables of this algorithm, such as lookup
    #[arg(short, long, value_name = "NAME", value_parser = names::algorithms(), hide_possible_values = true)]
    algorithm: Option<Algorithm>,
    /// The tables for this cost [default: unit]
    #[arg(long, value_name = "NAME", value_parser = names::costs(), hide_possible_values = true)]
    cost: Option<Cost>,
    /// Also build every table that a hard 24-puzzle could choose: 842 MiB in all
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    machine: MachineOptions,
}

#[derive(Args)]
struct Remove {
    /// Names as `tables list` gives them, or sizes such as 5x5
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Every table, as when no name is given
    #[arg(long, conflicts_with = "names")]
    all: bool,
    #[command(flatten)]
    cache: CacheDir,
}

impl Tables {
    pub fn run(self, session: &Session) -> Result<Completion> {
        let (mut out, reporter) = (Stream::stdout(&session.reporter), &session.reporter);
        match self.action {
            Action::Build(build) => build.run(session)?,
            Action::Remove(remove) => remove.run(session)?,
            Action::List(folder) => {
                let (cache, tables) = contents(&folder)?;
                for table in &tables {
                    let (size, name) = (format_bytes(table.bytes), printable(&table.name));
                    out.write_all(format!("{size:>6}  {name}\n").as_bytes())?;
                }
                reporter.note(&total(&tables, "in", &cache));
            }
            Action::Check(folder) => {
                let (cache, tables) = contents(&folder)?;
                let mut is_damaged = false;
                for table in &tables {
                    let damage = cache.check(&table.name).err();
                    is_damaged |= damage.is_some();
                    let verdict = damage.map_or("ok".into(), |why| format!("damaged: {why}"));
                    out.write_all(format!("{}: {verdict}\n", printable(&table.name)).as_bytes())?;
                }
                reporter.note(&format!("checked {}", total(&tables, "in", &cache)));
                if is_damaged {
                    reporter.hint("a damaged table is rebuilt when it is next needed");
                    return Ok(Completion::BadRows);
                }
            }
        }
        Ok(Completion::Answered)
    }
}

fn contents(folder: &CacheDir) -> Result<(Cache, Vec<Cached>)> {
    let cache = Cache::new(folder.cache_dir.clone());
    let unreadable = || format!("cannot read {}", cache.folder().display());
    let tables = cache.list().with_context(unreadable)?;
    Ok((cache, tables))
}

/// Such as `2 tables (3M) in FOLDER`.
fn total(tables: &[Cached], preposition: &str, cache: &Cache) -> String {
    let count = counted(tables.len() as u64, "table");
    let size = format_bytes(tables.iter().map(|table| table.bytes).sum());
    let folder = cache.folder().display();
    format!("{count} ({size}) {preposition} {folder}")
}

impl Build {
    fn run(self, session: &Session) -> Result<()> {
        let goal = Goal::parse(&self.goal, self.size).context("--goal")?;
        let name = self.heuristic.as_ref().map(Heuristic::to_string);
        let mut presets = Preset::ALL.iter();
        let preset = presets.find(|it| Some(it.name) == name.as_deref());
        let side = preset.map_or(4, |preset| preset.side);
        let shape = (self.size.or(goal.shape())).map_or_else(|| Shape::new(side, side), Ok)?;
        let store = session.machine(&self.machine, 1)?.store;
        let builder = Solver::builder()
            .goal(goal)
            .maybe(SolverBuilder::heuristic, self.heuristic)
            .maybe(SolverBuilder::algorithm, self.algorithm)
            .maybe(SolverBuilder::cost, self.cost);
        let solver = builder.build_on(Arc::clone(&store))?;
        solver.prepare(shape, self.all).map_err(|it| anyhow!(it))?;
        let folder = store.cache.folder().display();
        ensure!(
            !store.has_lost_a_table(),
            "the tables could not be kept in {folder}"
        );
        session.reporter.note(&format!(
            "every table that {shape} needs from the cache is in {folder}"
        ));
        Ok(())
    }
}

impl Remove {
    fn run(self, session: &Session) -> Result<()> {
        let (cache, mut tables) = contents(&self.cache)?;
        tables.extend(cache.leftovers()?);
        let is_unknown = |given: &&String| !tables.iter().any(|table| means(given, table));
        if let Some(stranger) = self.names.iter().find(is_unknown) {
            let folder = cache.folder().display();
            ensure!(!tables.is_empty(), "there are no tables in {folder}");
            let known = tables.iter().map(|table| &*table.name);
            bail!(Error::unknown("table", stranger, known));
        }
        if !self.names.is_empty() {
            tables.retain(|table| self.names.iter().any(|given| means(given, table)));
        }
        for Cached { name, .. } in &tables {
            (cache.remove(name)).with_context(|| format!("cannot remove {name}"))?;
        }
        (session.reporter).note(&format!("removed {}", total(&tables, "from", &cache)));
        Ok(())
    }
}

/// Whether the user has given the table's name or its size.
fn means(given: &str, table: &Cached) -> bool {
    let is_of = |shape: Shape| table.name.contains(&format!("-{shape}-"));
    let has_the_size = |shape: Shape| is_of(shape) || is_of(shape.transposed());
    table.name == given || given.parse().is_ok_and(has_the_size)
}
