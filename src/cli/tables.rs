//! `tilesolve tables`: the cache of tables.

use std::{io::Write, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, anyhow};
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
        let mut out = Stream::stdout(&session.reporter);
        match self.action {
            Action::Build(build) => build.run(session)?,
            Action::Remove(remove) => remove.run(session)?,
            Action::List(folder) => {
                let (cache, tables) = contents(&folder)?;
                for table in &tables {
                    let (size, name) = (format_bytes(table.bytes), printable(&table.name));
                    out.write_all(format!("{size:>6}  {name}\n").as_bytes())?;
                }
                session.reporter.note(&format!(
                    "{} in {}",
                    total(&tables),
                    cache.folder().display()
                ));
            }
            Action::Check(folder) => {
                let (cache, tables) = contents(&folder)?;
                let mut is_damaged = false;
                for table in &tables {
                    let verdict = cache
                        .check(&table.name)
                        .map_or_else(|why| format!("damaged: {why}"), |()| "ok".into());
                    is_damaged |= verdict != "ok";
                    out.write_all(format!("{}: {verdict}\n", printable(&table.name)).as_bytes())?;
                }
                session.reporter.note(&format!(
                    "checked {} in {}",
                    total(&tables),
                    cache.folder().display()
                ));
                if is_damaged {
                    session
                        .reporter
                        .hint("a damaged table is rebuilt when it is next needed");
                    return Ok(Completion::BadRows);
                }
            }
        }
        Ok(Completion::Answered)
    }
}

fn contents(folder: &CacheDir) -> Result<(Cache, Vec<Cached>)> {
    let cache = Cache::new(folder.cache_dir.clone());
    let tables = cache
        .list()
        .with_context(|| format!("cannot read {}", cache.folder().display()))?;
    Ok((cache, tables))
}

fn total(tables: &[Cached]) -> String {
    format!(
        "{} ({})",
        counted(tables.len() as u64, "table"),
        format_bytes(tables.iter().map(|table| table.bytes).sum())
    )
}

impl Build {
    fn run(self, session: &Session) -> Result<()> {
        let goal = Goal::parse(&self.goal, self.size).context("--goal")?;
        let name = self.heuristic.as_ref().map(Heuristic::to_string);
        let side = Preset::ALL
            .iter()
            .find(|preset| Some(preset.name) == name.as_deref())
            .map_or(4, |preset| preset.side);
        let shape = self
            .size
            .or(goal.shape())
            .map_or_else(|| Shape::new(side, side), Ok)?;
        let store = session.machine(&self.machine, 1)?.store;
        let builder = Solver::builder()
            .goal(goal)
            .maybe(SolverBuilder::heuristic, self.heuristic)
            .maybe(SolverBuilder::algorithm, self.algorithm)
            .maybe(SolverBuilder::cost, self.cost);
        builder
            .build_on(Arc::clone(&store))?
            .prepare(shape, self.all)
            .map_err(|why| anyhow!(why))?;
        let folder = store.cache.folder().display();
        anyhow::ensure!(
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
        let means = |given: &String, table: &Cached| {
            let is_of = |shape: Shape| table.name.contains(&format!("-{shape}-"));
            table.name == *given
                || given
                    .parse()
                    .is_ok_and(|shape: Shape| is_of(shape) || is_of(shape.transposed()))
        };
        if let Some(stranger) = self
            .names
            .iter()
            .find(|given| !tables.iter().any(|table| means(given, table)))
        {
            let known = tables.iter().map(|table| &*table.name);
            anyhow::ensure!(
                !tables.is_empty(),
                "there are no tables in {}",
                cache.folder().display()
            );
            return Err(Error::unknown("table", stranger, known).into());
        }
        tables.retain(|table| {
            self.names.is_empty() || self.names.iter().any(|given| means(given, table))
        });
        for table in &tables {
            cache
                .remove(&table.name)
                .with_context(|| format!("cannot remove {}", table.name))?;
        }
        session.reporter.note(&format!(
            "removed {} from {}",
            total(&tables),
            cache.folder().display()
        ));
        Ok(())
    }
}
